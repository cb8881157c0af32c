package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestKVStoreItems(t *testing.T) {
	w := acctest.New(t)
	const stores, address = "/resources/stores/kv", "fastly_kvstore_items.x"
	first, second := w.Do("POST", stores, "name", "first").Text("id"), w.Do("POST", stores, "name", "second").Text("id")
	config := func(store, items string) string {
		return fmt.Sprintf("resource \"fastly_kvstore_items\" \"x\" {\n store_id = %q\n items = %s\n}\n", store, items)
	}
	call := func(method, store, key, value string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(t.Context(), method, stores+"/"+store+"/keys/"+url.PathEscape(key), strings.NewReader(value))
		request.Header = http.Header{"Fastly-Key": {"token"}, "Metadata": {"theirs"}}
		reply := httptest.NewRecorder()
		w.Emulator().ServeHTTP(reply, request)
		require.Less(t, reply.Code, 300)
		return reply
	}
	stored := func(store string) table {
		held := table{}
		for _, key := range w.Get(stores + "/" + store + "/keys").At("data").Each() {
			held[key] = call("GET", store, key, "").Body.String()
		}
		return held
	}

	w.PlanFails(config(first, `{ "a?" = "1", ".." = "2" }`), "cannot contain #", `cannot be "."`)
	call("PUT", first, "other", "\xff")
	const items = `{ "p/é b.txt" = "one\r\n", "p/empty" = "", "p/c" = "3" }`
	want := table{"other": "\xff", "p/é b.txt": "one\r\n", "p/empty": "", "p/c": "3"}
	w.Emulator().ResetRequests()
	w.Apply(config(first, items))
	assert.Len(t, w.Writes(), 1)
	assert.Equal(t, want, stored(first))

	importing := func(id string) string {
		return config(first, items) + fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", address, id)
	}
	assert.Contains(t, w.Sibling().Plan(importing(first+"/p/")).Output, "1 to import, 0 to add, 0 to change")
	w.Sibling().PlanFails(importing(first), "1 key", "Terraform cannot hold")

	call("PUT", first, "p/c", "edited")
	call("DELETE", first, "p/empty", "")
	w.ApplyOnly(config(first, items))
	assert.Equal(t, want, stored(first))
	assert.Equal(t, "theirs", call("GET", first, "p/c", "").Header().Get("Metadata"))

	w.Emulator().ResetRequests()
	w.ApplyOnly(entriesWithUnknownIDs(config(first, items), 1))
	assert.Empty(t, w.Writes(), "an unknown ID that ends the same is no change")

	const edited = `{ "p/c" = "", new = "4" }`
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method == http.MethodPut {
			return &emulator.Fault{Status: http.StatusOK, Body: `{"errors": [{"index": 0, "reason": "no room"}]}`}
		}
		return nil
	})
	w.ApplyFails(config(first, edited), "no room")
	w.Emulator().Inject(nil)
	assert.Equal(t, want, stored(first))
	w.Apply(config(first, edited))
	assert.Equal(t, table{"other": "\xff", "p/c": "", "new": "4"}, stored(first))

	w.ApplyOnly(config(second, `{ for i in range(501) : "k${i}" => i }`))
	assert.Equal(t, table{"other": "\xff"}, stored(first))
	assert.Len(t, stored(second), 501)
	w.Destroy()
	assert.Empty(t, stored(second))

	w.ApplyOnly(config(second, "{}"))
	w.Do("DELETE", stores+"/"+second)
	assert.Contains(t, w.Plan(config(first, "{}")).Output, "1 to add, 0 to change, 0 to destroy")
}
