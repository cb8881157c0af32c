package service

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestTheProviderProtectsAHotfixedItem(t *testing.T) {
	w := acctest.New(t)
	w.Provider(site.Refusing)
	config := func(mode int, more string) string {
		return site.Config(site.Origin+site.Block("dictionary", "d", "")) + fmt.Sprintf(`resource "fastly_service_dictionary_items" "d" {
			service_id    = fastly_service.www.id
			dictionary_id = one(fastly_service.www.dictionary).dictionary_id
			manage_items  = true
			items         = { mode = "%d" }
			%s
		}`, mode, more)
	}
	w.ApplyOnly(config(1, ""))
	item := site.At(w, site.WWW).ID + "/dictionary/" + w.State("fastly_service_dictionary_items.d").Text("dictionary_id") + "/item/mode"
	hotfix := func(value string) { w.Do("PUT", "/service/"+item, "item_value", value) }
	live := func() string { return w.Get("/service/" + item).Text("item_value") }

	hotfix("9")
	overwrite := regexp.MustCompile(`overwrite_outside_change = "\w+"`).FindString(w.PlanFails(config(1, ""), "overwrite 1 key that someone wrote").Text())
	assert.Contains(t, w.Must("plan", "-destroy").Text(), "2 to destroy")
	w.Must("apply", "-refresh-only", "-auto-approve")
	w.PlanFails(config(1, ""), "overwrite 1 key that someone wrote", overwrite)
	w.ApplyOnly(config(1, overwrite))
	assert.Equal(t, "1", live())

	w.Config(config(2, overwrite))
	w.Must("plan", "-out=plan")
	hotfix("8")
	assert.Contains(t, w.Run("apply", "plan").Text(), "its plan did not see")
	assert.Equal(t, "8", live())

	w.SavePlan(config(8, overwrite))
	caughtUp := w.Summary("--fail-on", "default")
	assert.Contains(t, caughtUp, "Nothing changes at Fastly", "the gate passes the update that records a hotfix")
	w.Apply(config(8, overwrite))
	w.ApplyOnly(config(2, overwrite))
	assert.Equal(t, "2", live())
}

func TestTheGateStopsAnUndoingAfterARefreshOnlyApply(t *testing.T) {
	w := acctest.New(t)
	config := func(ttl string) string {
		return site.Config(site.Origin+site.Block("acl", "a", "force_destroy = true")+"\ndefault_ttl = "+ttl) + `resource "fastly_service_acl_entries" "a" {
			service_id     = fastly_service.www.id
			acl_id         = one(fastly_service.www.acl).acl_id
			manage_entries = true
			entry { ip = "192.0.2.1" }
		}
		`
	}
	w.ApplyOnly(config("60"))
	remote := site.At(w, site.WWW)
	w.Do("PUT", remote.Path("1")+"/clone")
	w.Do("PUT", remote.Path("2")+"/settings", "general.default_ttl", "5")
	w.Do("PUT", remote.Path("2")+"/activate")
	w.Do("POST", "/service/"+remote.ID+"/acl/"+w.State("fastly_service_acl_entries.a").Text("acl_id")+"/entry", "ip", "192.0.2.9")
	w.Must("apply", "-refresh-only", "-auto-approve")

	// Only the plan that Terraform makes during the apply knows that the TTL goes back.
	late := config("terraform_data.ttl.output") + `resource "terraform_data" "ttl" { input = 60 }`
	w.SavePlan(late)
	summary := w.Summary()
	assert.Contains(t, summary, "fastly_service.www: The provider found that this undoes")
	assert.Contains(t, summary, "fastly_service_acl_entries.a: The provider found that this undoes")
	w.Apply(late)
}
