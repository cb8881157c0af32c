package stores

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const removed = resourcetest.Removed

// fillers have the request that puts something in a store of each type.
var fillers = map[string]string{
	"fastly_configstore": "PUT /resources/stores/config/${store}/item/a item_value=1",
	"fastly_kvstore":     `PUT /resources/stores/kv/${store}/keys/a {}`,
	"fastly_secretstore": `POST /resources/stores/secret/${store}/secrets {"name":"a","secret":"YQ=="}`,
	"fastly_compute_acl": `PATCH /resources/acls/${store}/entries {"entries":[{"op":"create","prefix":"10.0.0.0/8","action":"ALLOW"}]}`,
}

func filled(t *testing.T, storeType, config string) (*resourcetest.Account, *resourcetest.Resource) {
	a := resourcetest.New(t, Types())
	r := a.Create(storeType, config)
	a.Vars["store"] = r.Get("id")
	a.Send(fillers[storeType])
	a.ResetRequests()
	return a, r
}

func TestContentsAreLostOnlyWithForceDestroy(t *testing.T) {
	for storeType := range fillers {
		t.Run(storeType, func(t *testing.T) {
			a, r := filled(t, storeType, `name = "a"`)
			if plan := r.Plan(removed); storeType == "fastly_kvstore" {
				plan.Fails("This fastly_kvstore cannot be destroyed").Fails("has contents").Fails("not known to delete")
				r.Plan(`name = "b"`).Fails("This KV store cannot be replaced")
			} else {
				plan.OK().Warns("destroying it fails")
			}
			a.ApplyUnplanned(r.To(removed)).Fails("still has contents")
			r.Apply(`name = "b", force_destroy = true`).Refused("cannot be replaced")
			a.Plan(r.Replace(`name = "a"`)).Fails("cannot be replaced")
			assert.False(t, r.Plan(`name = unknown`).OK().Replaces)
			r.Converges(`name = "a", force_destroy = true`)
			assert.True(t, r.Plan(`name = "b"`).OK().Warns("are deleted with it").Replaces)
			assert.Empty(t, a.Writes())
			r.Apply(removed).OK().Warns("are deleted with it")

			a.Create(storeType, `name = "a"`).Apply(removed).OK().Warns("")
		})
	}
}

func TestALinkedStoreKeepsItsContents(t *testing.T) {
	a, r := filled(t, "fastly_kvstore", `name = "a", force_destroy = true`)
	a.MakeService("service")
	a.Send("POST /service/${service}/version/1/resource name=link&resource_id=${store}")
	r.Plan(removed).OK()
	a.Send("PUT /service/${service}/version/1/activate")
	r.Apply(removed).Refused("links to the KV store").Fails("remove that resource_link block")
	r.Apply(`name = "renamed", force_destroy = true`).Fails("links to the KV store").Fails("remove that resource_link block")
	a.ApplyUnplanned(r.To(removed)).Fails("no key was deleted")
	assert.Empty(t, a.Writes())

	a.Send("PUT /service/${service}/version/1/deactivate")
	r.Apply(removed).OK()
	assert.Empty(t, a.Live("/resources/stores/kv").Each("data", "name"))
}

func TestOneStaleReadIsNotBelieved(t *testing.T) {
	for pathEnd, fault := range map[string]emulator.Fault{"/items": {Body: "[]"}, "": {Status: 404}} {
		a, r := filled(t, "fastly_configstore", `name = "a"`)
		stale := true
		a.Inject(func(request emulator.Request) *emulator.Fault {
			if stale && strings.HasSuffix(request.Path, a.Vars["store"]+pathEnd) {
				stale = false
				return &fault
			}
			return nil
		})
		r.Plan(removed).OK().Warns("is not empty")
	}
}

func TestAStoreIsNotCreatedTwice(t *testing.T) {
	for storeType := range fillers {
		a := resourcetest.New(t, Types())
		id := a.Create(storeType, `name = "a"`).Get("id")
		a.Resource(storeType).Apply(`name = "a"`).Refused("with the ID " + id)
		a.Create(storeType, `name = "ab"`)
		assert.Contains(t, a.Read(storeType+"s", "").OK().Planned.Get(""), fmt.Sprintf(`{"id":%q,"name":"a"}`, id))
	}
}

func TestAKVStoreCannotMove(t *testing.T) {
	a := resourcetest.New(t, Types())
	r := a.Create("fastly_kvstore", `name = "a", location = "EU"`)
	assert.Contains(t, a.Writes()[0], "?location=EU")
	r.Apply(`name = "a", location = "US"`).Refused("A KV store cannot move")
	assert.Equal(t, "EU", r.Plan(`name = "a"`).OK().Planned.Get("location"))
	assert.True(t, r.Plan(`name = "b", location = "US"`).OK().Replaces)
	a.Create("fastly_kvstore", `name = "anywhere"`).Apply(`name = "anywhere", location = "US"`).Refused("A KV store cannot move")

	imported := a.Resource("fastly_kvstore")
	imported.Import(r.Get("id")).OK()
	imported.Converges(`name = "a", location = "EU"`)
	imported.Apply(`name = "a", location = "US"`).Refused("A KV store cannot move")
}

func TestAStoreMayGoWithTheResourceThatDeletesItsContents(t *testing.T) {
	types := Types()
	types.Resources = append(types.Resources, entries.Types().Resources...)
	a := resourcetest.New(t, types)
	r := a.Create("fastly_kvstore", `name = "a"`)
	a.Vars["store"] = r.Get("id")
	items := a.Create("fastly_kvstore_items", `store_id = store, items = { ours = 1 }`)
	a.Plan(items.To(removed), r.To(removed)).OK().Warns("")
	a.Send(fillers["fastly_kvstore"])
	a.Plan(items.To(removed), r.To(removed)).Fails("not known to delete")
}

func TestAnEmptyStoreThatIsLinkedIsLeftForFastlyToRefuse(t *testing.T) {
	a := resourcetest.New(t, Types())
	r := a.Create("fastly_secretstore", `name = "a"`)
	assert.Equal(t, "null", r.Get("force_destroy"), "a default would be a change to the official provider's state")
	a.MakeService("service")
	a.Send("POST /service/${service}/version/1/resource name=link&resource_id=" + r.Get("id"))
	a.Send("PUT /service/${service}/version/1/activate")
	r.Plan(removed).OK()
	r.Apply(removed).Fails("If a service links to the secret store")
	a.Fail("POST", "", emulator.Fault{Status: 409})
	a.Resource("fastly_secretstore").Apply(`name = "b"`).Fails("Choose another name")
}

func TestAStoreIsCreatedWhetherAMissIsEmptyOrNotFound(t *testing.T) {
	for storeType, empty := range map[string]string{"config": `[]`, "kv": `{"data":[]}`, "secret": `{"data":[]}`} {
		for _, miss := range []emulator.Fault{{Status: 404}, {Status: 404, Body: `{"msg":"Record not found"}`}, {Body: empty}} {
			a := resourcetest.New(t, Types())
			a.Fail("GET", "/resources/stores/"+storeType, miss)
			a.Resource("fastly_" + storeType + "store").Converges(`name = "a"`)
		}
	}
}

func TestSecretStoresAreListedInLargePages(t *testing.T) {
	a := resourcetest.New(t, Types())
	for i := range 100 {
		a.Send(fmt.Sprintf(`POST /resources/stores/secret {"name":"store%d"}`, i))
	}
	assert.Contains(t, a.Read("fastly_secretstores", "").OK().Planned.Get("stores"), "store99")
	assert.Len(t, a.Requests(), 1)
}

func TestTheSecretsOfAStoreAreListedInLargePages(t *testing.T) {
	a, r := filled(t, "fastly_secretstore", `name = "s"`)
	for i := range 99 {
		a.Send(fmt.Sprintf(`POST /resources/stores/secret/${store}/secrets {"name":"secret%d","secret":"YQ=="}`, i))
	}
	a.ApplyUnplanned(r.To(removed)).Fails("still has contents")
	assert.Len(t, a.Requests(), 1)
}
