package check

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

func TestADefaultFormatIsShortenedWithTheSameFindings(t *testing.T) {
	messages := func(service program.Service) (found []string) {
		for _, finding := range checker.Service(service) {
			found = append(found, finding.Place()+": "+finding.Message())
		}
		return found
	}
	lacksMacros := one("vcl", "main", "main", true, "content", "sub vcl_deliver {}\nsub vcl_log {}\n")
	for _, kind := range model.Where(catalog.For(catalog.Delivery), model.IsLogging) {
		for _, version := range []int{1, 2} {
			for _, main := range []model.Blocks{nil, lacksMacros} {
				state := servicetest.State(main, one(kind.Name, "logs", "format_version", version))
				short := VCLOf(state)
				assert.Less(t, len(short.Endpoints[0].Format.Text), 40, kind.Name)
				assert.Equal(t, messages(ProgramOf(state, nil)), messages(short), kind.Name)
			}
		}
	}
}
