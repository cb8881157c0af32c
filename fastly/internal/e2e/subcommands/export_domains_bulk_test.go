//go:build !race

package subcommands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func TestManyDomainsAreExportedAsAList(t *testing.T) {
	a := newCLIAccount(t)
	id, draft := a.createService("shops", "vcl")
	// Older Terraform generates null for an empty comment, which plans the default.
	a.Do("PUT", "/service/"+id, "comment", "all shops")
	for _, name := range site.NumberedDomains(model.ManyDomains) {
		a.Do("POST", draft+"/domain", "name", name)
	}
	a.Do("POST", draft+"/domain", "name", "www.example.com", "comment", "the front door")
	_, files, exported := a.export(id + "@1")
	assert.Equal(t, 1, strings.Count(files["service-shops.tf"], "domain {"))
	assert.Contains(t, files["service-shops.tf"], "  domains = [\n    \"n1.example.com\",\n    \"n10.example.com\",\n")
	a.requireOnlyImports(exported, 1)
	assert.Len(t, exported.State("fastly_service.shops").At("domains").Items(), model.ManyDomains)

	// The configuration that Terraform generates has the form that the import stored.
	generated, result := acctest.GenerateConfig(a.Workspace, "fastly_service.shops", id+"/domains")
	assert.Contains(t, result.Text(), acctest.ImportsOnly)
	assert.Equal(t, 1, strings.Count(generated.Read("generated.tf"), "domain {"))
}

func TestAPlanWithManyDomainBlocksMentionsTheListOnce(t *testing.T) {
	const advice = "Many domains are faster with the domains argument"
	w := acctest.New(t)
	w.Emulator()
	services := func(count, blocks int) string {
		return fmt.Sprintf(`resource "fastly_service" "many" {
			count = %d
			name  = "s${count.index}"
			dynamic "domain" {
				for_each = range(%d + count.index)
				content { name = "n${domain.key}.s${count.index}.example.com" }
			}
		}`, count, blocks)
	}
	assert.NotContains(t, w.Plan(services(1, model.ManyDomains-1)).Text(), advice)
	// Terraform drops a warning that repeats another, so the services differ in size. Only its JSON does not fold those that share a title.
	w.Config(services(2, model.ManyDomains))
	assert.Equal(t, 1, strings.Count(w.Must("plan", "-json").Output, `"summary":"`+advice))
}
