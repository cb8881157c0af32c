package entries

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	privateItemType   = "fastly_service_private_dictionary_item"
	privateItemConfig = `service_id = service, dictionary_id = private, key = "k", value_wo = "v"`
)

// requestsOf returns the method and the last path segment of each request that a step sends.
func requestsOf(a *resourcetest.Account, step func() *resourcetest.Result) (sent []string) {
	a.ResetRequests()
	step().OK()
	for _, r := range a.Requests() {
		sent = append(sent, r.Method+" "+path.Base(r.Path))
	}
	return sent
}

func TestPrivateItemsShareALookAtTheirDictionary(t *testing.T) {
	a := withDictionaries(t)
	var created, destroyed []resourcetest.Change
	for _, key := range []string{"a", "b", "c"} {
		r := a.Resource(privateItemType)
		created, destroyed = append(created, r.To(`service_id = service, dictionary_id = private, value_wo = "v", key = "`+key+`"`)), append(destroyed, r.To(removed))
	}
	// Before each write, the service is seen to exist and Fastly to refuse the list.
	check, versions := []string{"GET " + a.Vars["service"], "GET items"}, []string{"GET details", "GET dictionary"}
	look, plan := slices.Concat(check, versions), func() *resourcetest.Result { return a.Plan(created...) }
	assert.ElementsMatch(t, look, requestsOf(a, plan))
	assert.ElementsMatch(t, slices.Concat(look, slices.Repeat(append(check, "GET info", "PATCH items"), 3)),
		requestsOf(a, func() *resourcetest.Result { return a.ApplyUnplanned(created...) }))
	assert.ElementsMatch(t, look, requestsOf(a, plan))
	assert.ElementsMatch(t, look, requestsOf(a, func() *resourcetest.Result { return a.Resource(privateItemType).Import("${service}/${private}/a") }))
	assert.ElementsMatch(t, slices.Concat(versions, slices.Repeat(append(check, "PATCH items"), 3)),
		requestsOf(a, func() *resourcetest.Result { return a.ApplyUnplanned(destroyed...) }))
}

func TestAPrivateItemIsNotWrittenToADictionaryThatHasBecomeReadableInTheSameRun(t *testing.T) {
	a := withDictionaries(t)
	var lists atomic.Int32
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if path.Base(r.Path) == "items" && lists.Add(1) > 1 {
			return &emulator.Fault{Body: "[]"}
		}
		return nil
	})
	a.ApplyUnplanned(a.Resource(privateItemType).To(privateItemConfig)).Fails("not write-only")
	assert.Empty(t, a.Writes())
}

func TestEveryPrivateItemOfADeletedServiceLeavesState(t *testing.T) {
	a := withDictionaries(t)
	other := strings.Replace(privateItemConfig, `"k"`, `"other"`, 1)
	first, second := a.Create(privateItemType, privateItemConfig), a.Create(privateItemType, other)
	a.Fail("GET", "/service/${service}", emulator.Fault{Body: `{"id":"any","deleted_at":"2026-01-01T00:00:00Z"}`})
	assert.Equal(t, "unknown", a.Plan(first.To(privateItemConfig), second.To(other)).OK().Planned.Get("id"))
}

func TestAPrivateItemIsRefusedAReadableDictionaryEvenWithAllowOverwrite(t *testing.T) {
	withDictionaries(t).Resource(privateItemType).Apply(items(`key = "k", value_wo = "v", allow_overwrite = true`)).Refused("not write-only")
}

func TestARefreshReadsTheServiceAndTheDictionaryAtOnce(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(privateItemType, privateItemConfig)
	itemsAsked := make(chan struct{})
	noteItems := sync.OnceFunc(func() { close(itemsAsked) })
	a.Inject(func(request emulator.Request) *emulator.Fault {
		switch path.Base(request.Path) {
		case "items":
			noteItems()
		case a.Vars["service"]:
			select {
			case <-itemsAsked:
			case <-time.After(5 * time.Second):
				t.Error("the dictionary was not read until the service had been")
			}
		}
		return nil
	})
	assert.False(t, r.Plan(privateItemConfig).OK().Changes)
}

func TestAnImportReadsEachKVItemOnce(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	const config = `store_id = store, items = { a = "1", b = "2" }`
	a.Create("fastly_kvstore_items", config)
	r, reads := a.Resource("fastly_kvstore_items"), []string{"GET keys", "GET a", "GET b"}
	assert.ElementsMatch(t, reads, requestsOf(a, func() *resourcetest.Result { return r.Import("${store}") }))
	assert.JSONEq(t, `{"a":"1","b":"2"}`, r.Get("items"))
	assert.ElementsMatch(t, reads, requestsOf(a, func() *resourcetest.Result { return r.Plan(config) }), "the next refresh reads them again")
}

func TestARefreshReadsAgainOnlyTheKVItemThatHasChanged(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	r := a.Create("fastly_kvstore_items", `store_id = store, items = { a = "1", b = "2" }`)
	a.Send(`PUT /resources/stores/kv/${store}/keys/a {}`)
	assert.ElementsMatch(t, append(slices.Repeat([]string{"GET keys", "GET a"}, 3), "GET b"), requestsOf(a, r.Refresh))
	assert.JSONEq(t, `{"a":"{}","b":"2"}`, r.Get("items"))
}

func TestAnApplyReadsOnlyTheKVItemsThatItWrites(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	r, edited := a.Create("fastly_kvstore_items", `store_id = store, items = { a = "1", b = "1" }`), `store_id = store, items = { a = "1", b = "2" }`
	apply := func(config string) []string {
		return requestsOf(a, func() *resourcetest.Result { return a.ApplyUnplanned(r.To(config)) })
	}
	a.Send(`PUT /resources/stores/kv/${store}/keys/a {"since":"the plan"}`)
	assert.Equal(t, []string{"GET keys", "GET b", "PUT batch", "GET keys", "GET b"}, apply(edited))
	assert.True(t, r.Plan(edited).OK().Changes, "the next plan shows the change to the other key")

	a.Send("DELETE /resources/stores/kv/${store}/keys/a")
	assert.ElementsMatch(t, []string{"GET keys", "DELETE a", "GET keys", "DELETE b", "GET keys"}, apply(removed), "one list confirms that a has gone")
}

func TestAnImportAndItsPlanListAContainerOnce(t *testing.T) {
	forEachType(t, func(t *testing.T, c testedType) {
		config := c.enforced("old", ip1)
		id := c.Create(c.resourceType, config).Get("id")
		lists := func(step func() *resourcetest.Result) int {
			return len(slices.DeleteFunc(requestsOf(c.Account, step), func(request string) bool { return request == "GET "+c.Vars["service"] }))
		}
		r := c.Resource(c.resourceType)
		assert.Equal(t, 1, lists(func() *resourcetest.Result { return r.PlanImport(id, config) }))
		assert.Equal(t, 1, lists(func() *resourcetest.Result { return r.Import(id) }))
		later := lists(func() *resourcetest.Result { return r.Plan(config) })
		assert.Contains(t, []int{1, 2}, later, "a later run lists it again, and may first look for the container")
	})
}

// Each read guards a write or confirms it. Each list confirms a 404 that has no body.
func TestTheRequestsOfASecret(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/secret {"name":"s"}`)
	for n := range 99 {
		a.Send(fmt.Sprintf(`POST /resources/stores/secret/${store}/secrets {"name":"other%d","secret":"dg=="}`, n))
	}
	r := a.Resource("fastly_secretstore_secret")
	apply := func(config string) string {
		return strings.Join(requestsOf(a, func() *resourcetest.Result { return a.ApplyUnplanned(r.To(config)) }), ", ")
	}
	assert.Equal(t, "GET token, GET secrets, GET token, GET secrets, POST secrets, GET token", apply(`store_id = store, name = "token", value_wo = "v"`))
	assert.Equal(t, "DELETE token, GET token, GET secrets", apply(removed))
}

func TestTheReadsOfSecretsDoNotTakeTurns(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/secret {"name":"s"}`)
	create := func(name string) *resourcetest.Resource {
		return a.Create("fastly_secretstore_secret", `store_id = store, value_wo = "v", name = "`+name+`"`)
	}
	first, second := create("first"), create("second")
	var reads atomic.Int32
	bothAsked := make(chan struct{})
	a.Inject(func(request emulator.Request) *emulator.Fault {
		if request.IsWrite() {
			return nil
		}
		if reads.Add(1) == 2 {
			close(bothAsked)
		}
		select {
		case <-bothAsked:
		case <-time.After(5 * time.Second):
			t.Error("one secret was not read back until the other had been")
		}
		return nil
	})
	a.DestroyTogether(first, second).OK()
	assert.Empty(t, a.Live("/resources/stores/secret/${store}/secrets").Each("data", "name"))
}
