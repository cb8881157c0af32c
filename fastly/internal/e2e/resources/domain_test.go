package resources

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestDomainsAndLinks(t *testing.T) {
	w := acctest.New(t)
	first, second := w.Do("POST", "/service", "name", "first").Text("id"), w.Do("POST", "/service", "name", "second").Text("id")
	config := func(name, service, description string) string {
		return fmt.Sprintf(`
			resource "fastly_domain" "own" {
			  fqdn        = %[1]q
			  service_id  = %[2]q
			  description = %[3]q
			}
			resource "fastly_domain_v1" "shared" {
			  fqdn        = "shared.example.com"
			  description = %[3]q
			  lifecycle { ignore_changes = [service_id] }
			}
			resource "fastly_domain_v1_service_link" "shared" {
			  domain_id  = fastly_domain_v1.shared.domain_id
			  service_id = %[2]q
			}
			resource "fastly_domain" "linked" { fqdn = "linked.example.com" }
			resource "fastly_domain_service_link" "linked" {
			  domain_id  = fastly_domain.linked.id
			  service_id = %[2]q
			}`, name, service, description)
	}
	held := func(member string) []string { return w.Get(site.DomainsPath).At("data").Each(member) }

	w.FailEachOnce(true)
	w.Apply(config("WWW.Bücher.example.", first, "a & b"))
	assert.Equal(t, []string{"linked.example.com", "shared.example.com", "www.xn--bcher-kva.example"}, held("fqdn"))
	assert.Equal(t, []string{first, first, first}, held("service_id"))

	changed := config("www.bücher.example", second, "")
	assert.Contains(t, w.Apply(changed).Output, "0 added, 4 changed, 0 destroyed")
	assert.Equal(t, []string{second, second, second}, held("service_id"))
	assert.Equal(t, []string{"", "", ""}, held("description"))
	w.Emulator().Inject(nil)
	importable, _, _ := strings.Cut(changed, `resource "fastly_domain" "linked"`)
	w.ImportsCleanly(importable, "fastly_domain.own", "fastly_domain_v1.shared", "fastly_domain_v1_service_link.shared")
	w.Sibling().PlanFails(`resource "fastly_domain" "x" { fqdn = "linked.example.com" }`, "import it as "+w.IDOf("fastly_domain.linked"))

	w.Do("DELETE", site.DomainsPath+"/"+w.IDOf("fastly_domain.own"))
	w.DoJSON("PATCH", site.DomainsPath+"/"+w.IDOf("fastly_domain.linked"), object{"service_id": nil})
	assert.Contains(t, w.ApplyOnly(changed).Output, "2 added, 0 changed, 0 destroyed")

	w.ApplyOnly(`resource "fastly_domain" "own" { fqdn = "www.bücher.example" }` + "\n" + `resource "fastly_domain" "linked" { fqdn = "linked.example.com" }`)
	assert.Equal(t, []string{"", ""}, held("service_id"))
	w.Destroy()
	assert.Empty(t, held("fqdn"))
}
