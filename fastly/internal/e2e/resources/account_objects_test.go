package resources

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// The tests in this file are about rules that DNS, observability and object storage share.

func TestWritesToTheAccountDoNotOverlap(t *testing.T) {
	w := acctest.New(t)
	overlapped := w.WatchForOverlaps()
	for _, name := range []string{"first", "second"} {
		named := fmt.Sprintf("name = %q\n", name)
		w.ApplyOnly(observabilityConfig(named+"source = \"stats\"\nmetric = \"m\"", "period = \"5m\"\nthreshold = 1",
			named+"type = \"jsm\"\nconfig = { apikey = \"secret\" }", named) + "\n" +
			dnsResource("fastly_dns_zone", "z", named) +
			dnsResource("fastly_tsig_key", "k", named, `algorithm = "hmac-sha256"`, `secret = "Zmlyc3Q="`) +
			dnsResource("fastly_object_storage_access_keys", "k", fmt.Sprintf("description = %q", name), `permission = "read-only-admin"`))
	}
	w.Destroy()
	assert.False(t, overlapped())
	assert.Len(t, w.Writes(), 20)
}

func TestAnUnknownValueReplacesNoZoneKeyOrAlertUnlessItChanges(t *testing.T) {
	w := acctest.New(t)
	// Each new revision makes all of the values unknown until apply.
	config := func(revision int, zone, bucket, source string) string {
		return fmt.Sprintf(`
			resource "terraform_data" "late" {
			  input = { revision = %d, zone = %q, bucket = %q, source = %q, description = "logs", permission = "read-only-objects" }
			}
			locals { late = terraform_data.late.output }
			resource "fastly_dns_zone" "x" { name = local.late.zone }
			resource "fastly_object_storage_access_keys" "x" {
			  description = local.late.description
			  permission  = local.late.permission
			  buckets     = [local.late.bucket]
			}
			resource "fastly_alert" "x" {
			  name       = "x"
			  metric     = "status_5xx"
			  source     = local.late.source
			  service_id = %q
			  evaluation_strategy {
			    type      = "above_threshold"
			    period    = "5m"
			    threshold = 1
			  }
			}`, revision, zone, bucket, source, w.Get("/service").Text("www", "id"))
	}
	w.Do("POST", "/service", "name", "www")
	w.ApplyOnly(config(1, "a.example.", "a", "stats"))
	key := w.State("fastly_object_storage_access_keys.x")

	w.Emulator().ResetRequests()
	assert.Contains(t, w.ApplyOnly(config(2, "A.example", "a", "stats")).Output, "0 to add, 4 to change, 0 to destroy")
	assert.Equal(t, key, w.State("fastly_object_storage_access_keys.x"))

	changed := config(3, "b.example.", "b", "domains")
	w.ApplyFails(changed, "The next apply then replaces the resource", "Provider produced inconsistent final plan")
	assert.Empty(t, w.Writes())
	assert.Contains(t, w.ApplyOnly(changed).Output, "3 added, 0 changed, 3 destroyed")
	assert.Equal(t, []string{"b.example."}, w.Get(fixture.ZonesPath).At("data").Each("name"))
	assert.Equal(t, []string{"domains"}, w.Get(fixture.AlertDefinitionsPath).At("data").Each("source"))
	assert.Equal(t, []string{"[b]"}, w.Get("/resources/object-storage/access-keys").At("data").Each("buckets"))
}

func TestAnAlertFollowsAReplacedServiceInOneApply(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config("") + observabilityConfig("name = \"x\"\nmetric = \"m\"\nsource = \"domains\"\nservice_id = fastly_service.www.id",
		"period = \"5m\"\nthreshold = 1", "name = \"x\"\ntype = \"jsm\"\nconfig = { apikey = \"secret\" }", `name = "x"`))
	former := w.IDOf(site.WWW)
	w.Must("apply", "-auto-approve", "-replace", site.WWW)
	assert.NotEqual(t, former, w.IDOf(site.WWW))
	assert.Equal(t, []string{w.IDOf(site.WWW)}, w.Get(fixture.AlertDefinitionsPath).At("data").Each("service_id"))
}
