package kv_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const kvItemsType = "fastly_kvstore_items"

// withKVStores has the empty stores first and second.
func withKVStores(t *testing.T) *resourcetest.Account {
	a := resourcetest.New(t, entries.Types())
	a.Make("first", "POST /resources/stores/kv name=first")
	a.Make("second", "POST /resources/stores/kv name=second")
	return a
}

func kvKeysPath(store string) string { return "/resources/stores/kv/${" + store + "}/keys" }

// manyItems returns an items argument with the keys key0, key1 and so on.
func manyItems(count int) string {
	var pairs []string
	for n := range count {
		pairs = append(pairs, fmt.Sprintf(`key%d = "new"`, n))
	}
	return "items = { " + strings.Join(pairs, ", ") + " }"
}

// liveKV returns a store's items, each as in "a=1".
func liveKV(a *resourcetest.Account, store string) (pairs []string) {
	for _, key := range a.Live(kvKeysPath(store)).Each("data", "") {
		pairs = append(pairs, key+"="+a.Send("GET "+kvKeysPath(store)+"/"+key))
	}
	return pairs
}

func TestKVItemsSplitBatchesBySizeAndSurviveLostReplies(t *testing.T) {
	a := withKVStores(t)
	// Two of these are too large to share a batch once they are in base64, although their text alone would fit.
	a.Vars["large"] = strings.Repeat("x", 1_600_000)
	a.LoseFirstReplies()
	r := a.Create(kvItemsType, `store_id = first, items = { a = 1, b = 2, c = 3 }`)
	a.ResetRequests()
	r.Apply(`store_id = first, items = { a = large, b = large, c = "small" }`).OK()
	var batches [][]string
	for _, request := range a.Requests() {
		if request.IsWrite() {
			assert.LessOrEqual(t, len(request.Body), 4<<20)
			batches = append(batches, regexp.MustCompile(`"key":"\w+"`).FindAllString(request.Body, -1))
		}
	}
	alone, together := []string{`"key":"a"`}, []string{`"key":"b"`, `"key":"c"`}
	assert.ElementsMatch(t, [][]string{alone, alone, together, together}, batches)

	r.Apply(`store_id = first, items = { c = "edited" }`).OK()
	assert.Equal(t, []string{"c=edited"}, liveKV(a, "first"))
	assert.JSONEq(t, `{"c":"edited"}`, r.Get("items"))
}

func TestKVItemsOfAFailedUpdateAreTracked(t *testing.T) {
	a := withKVStores(t)
	r := a.Create(kvItemsType, `store_id = first, items = { old = 1 }`)
	// These are more keys than are written at once.
	a.Fail("PUT", "/key9", emulator.Fault{Status: 400, Body: `{"detail": "no room"}`, AfterEffect: true})
	r.Apply("store_id = first, " + manyItems(21)).Fails("no room")
	assert.Len(t, r.Each("items", ""), 22)

	// The write takes effect, and then the store cannot be read to find that out.
	a.Inject(func(request emulator.Request) *emulator.Fault {
		if request.IsWrite() || len(liveKV(a, "second")) > 0 {
			return &emulator.Fault{Status: 400, AfterEffect: true}
		}
		return nil
	})
	r.Apply(`store_id = second, items = { moved = 2 }`).Fails("Injected fault")
	assert.Len(t, liveKV(a, "first"), 22, "the old store keeps its items until the new one is complete")
	assert.Equal(t, []string{"moved=2"}, liveKV(a, "second"))

	a.Inject(nil)
	r.Converges(`store_id = second, items = { other = 3 }`)
	assert.Equal(t, []string{"other=3"}, liveKV(a, "second"), "the key whose write was in doubt is not forgotten")
}

func TestKVItemsAreEditedMovedAndLeaveWithTheirStore(t *testing.T) {
	const edited = `store_id = first, items = { c = "", new = 4 }`
	a := withKVStores(t)
	a.Send("PUT " + kvKeysPath("first") + "/other {}")
	r := a.Create(kvItemsType, `store_id = first, items = { b = 2, c = 3 }`)
	a.Fail("PUT", "/batch", emulator.Fault{Status: 200, Body: `{"errors": [{"index": 0, "reason": "no room"}]}`})
	r.Apply(edited).Fails("no room")
	assert.Equal(t, []string{"b=2", "c=3", "other={}"}, liveKV(a, "first"))
	a.Inject(nil)
	r.Converges(edited)
	assert.Equal(t, []string{"c=", "new=4", "other={}"}, liveKV(a, "first"))

	r.Apply("store_id = second, " + manyItems(20)).OK()
	assert.Equal(t, []string{"other={}"}, liveKV(a, "first"))
	assert.Len(t, liveKV(a, "second"), 20)
	r.Apply(resourcetest.Removed).OK()
	assert.Empty(t, liveKV(a, "second"))

	r.Apply("store_id = second, items = {}").OK()
	a.Send("DELETE /resources/stores/kv/${second}")
	r.Refresh().OK()
	assert.False(t, r.Exists())
}
