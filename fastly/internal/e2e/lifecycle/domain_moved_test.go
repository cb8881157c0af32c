package lifecycle

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/crud"
)

func TestMovedFromTheFormerDomainTypes(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.8.0")
	serviceID := w.Do("POST", "/service", "name", "www").Text("id")
	id := w.DoJSON("POST", site.DomainsPath, object{"fqdn": "www.example.com", "description": "shop", "service_id": serviceID}).Text("id")
	writeState := func(schemaVersion int) {
		w.Write("terraform.tfstate", officialState(t,
			officialResource("fastly_domain_v1", schemaVersion, object{"id": id, "domain_id": id, "fqdn": "www.example.com", "description": "shop", "service_id": serviceID}),
			officialResource("fastly_domain_v1_service_link", 0, object{"id": id, "domain_id": id, "service_id": serviceID})))
		replaceProvider(w, officialAddress, crud.ProviderAddress)
	}
	resources := fmt.Sprintf(`
		resource "fastly_domain" "www" {
		  fqdn        = "www.example.com"
		  description = "shop"
		  lifecycle { ignore_changes = [service_id] }
		}
		resource "fastly_domain_service_link" "www" {
		  domain_id  = fastly_domain.www.domain_id
		  service_id = %q
		}
		`, serviceID)
	config := resources + acctest.GuideExample(t, "switching", "from = fastly_domain_v1.www")

	writeState(1)
	w.PlanFails(config, "this fastly_domain_v1 was written by a later provider, at schema version 1")
	w.PlanFails(resources+"moved {\nfrom = fastly_domain_v1_service_link.www\nto = fastly_domain.www\n}",
		"fastly_domain_v1_service_link cannot be moved to fastly_domain: only fastly_domain_v1 can")

	writeState(0)
	w.Emulator().ResetRequests()
	applied := w.Apply(config).Text()
	assert.Contains(t, applied, "fastly_domain_v1.www has moved to fastly_domain.www")
	assert.Contains(t, applied, "fastly_domain_v1_service_link.www has moved to fastly_domain_service_link.www")
	assert.Contains(t, applied, "0 added, 0 changed, 0 destroyed")
	assert.Empty(t, w.Writes())
	assert.Equal(t, id, w.IDOf("fastly_domain.www"))
	assert.Equal(t, serviceID, w.Get(site.DomainsPath+"/"+id).Text("service_id"))

	w.Destroy()
	assert.Empty(t, w.Get(site.DomainsPath).At("data").Items(), "the moved resource should still manage the domain")
}
