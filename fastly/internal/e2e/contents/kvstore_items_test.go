package contents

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
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// kvStore is a KV store that was made outside Terraform.
type kvStore struct {
	t  *testing.T
	w  *acctest.Workspace
	id string
}

func newKVStore(t *testing.T, w *acctest.Workspace) kvStore {
	return kvStore{t, w, w.Do("POST", "/resources/stores/kv", "name", "store").Text("id")}
}

func (s kvStore) path() string { return "/resources/stores/kv/" + s.id }

func (s kvStore) config(items string) string {
	return fmt.Sprintf("resource \"fastly_kvstore_items\" \"x\" {\n store_id = %q\n items = %s\n}\n", s.id, items)
}

// call sends a request for one key, outside Terraform. A write gives the item the metadata "theirs".
func (s kvStore) call(method, key, value string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(s.t.Context(), method, s.path()+"/keys/"+url.PathEscape(key), strings.NewReader(value))
	request.Header = http.Header{"Fastly-Key": {"token"}, "Metadata": {"theirs"}}
	reply := httptest.NewRecorder()
	s.w.Emulator().ServeHTTP(reply, request)
	require.Less(s.t, reply.Code, 300)
	return reply
}

func (s kvStore) keys() []string { return s.w.Get(s.path() + "/keys").At("data").Each() }

func (s kvStore) stored() table {
	held := table{}
	for _, key := range s.keys() {
		held[key] = s.call("GET", key, "").Body.String()
	}
	return held
}

func TestKVStoreItems(t *testing.T) {
	w := acctest.New(t)
	store := newKVStore(t, w)

	refused := w.PlanFails(store.config(`sensitive({ (join("-", ["hush", "key?"])) = "1", ".." = "2", a = null })`),
		"keys(items)[2]: a key in a KV store cannot contain #", `keys(items)[0]: a key in a KV store cannot be "."`)
	assert.NotContains(t, refused.Output, "hush-key")
	store.call("PUT", "other", "\xff")
	const items = `{ "p/é b.txt" = "one\r\n", "p/empty" = "", "p/c" = "3" }`
	want := table{"other": "\xff", "p/é b.txt": "one\r\n", "p/empty": "", "p/c": "3"}
	w.Emulator().ResetRequests()
	w.Apply(store.config(items))
	assert.Len(t, w.Writes(), 3)
	assert.Equal(t, want, store.stored())

	importing := func(id string) string {
		return store.config(items) + fmt.Sprintf("import {\n to = fastly_kvstore_items.x\n id = %q\n}\n", id)
	}
	assert.Contains(t, w.Sibling().Plan(importing(store.id+"/p/")).Output, "1 to import, 0 to add, 1 to change")
	w.Sibling().PlanFails(importing(store.id), "Terraform cannot hold (1)")

	store.call("PUT", "p/c", "edited")
	store.call("DELETE", "p/empty", "")
	w.ApplyOnly(store.config(items))
	assert.Equal(t, want, store.stored())
	assert.Equal(t, "theirs", store.call("GET", "p/c", "").Header().Get("Metadata"))

	w.Emulator().ResetRequests()
	w.ApplyOnly(fixture.WithUnknownIDs(store.config(items), 1))
	assert.Empty(t, w.Writes(), "an unknown ID that ends the same is no change")

	w.Destroy()
	assert.Equal(t, table{"other": "\xff"}, store.stored())
}
