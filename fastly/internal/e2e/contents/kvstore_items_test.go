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
	"terraform-provider-fastly/fastly/internal/emulator"
)

// kvStore is a KV store that was made outside Terraform.
type kvStore struct {
	t  *testing.T
	w  *acctest.Workspace
	id string
}

func newKVStore(t *testing.T, w *acctest.Workspace, name string) kvStore {
	return kvStore{t, w, w.Do("POST", "/resources/stores/kv", "name", name).Text("id")}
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
	first, second := newKVStore(t, w, "first"), newKVStore(t, w, "second")

	refused := w.PlanFails(first.config(`sensitive({ (join("-", ["hush", "key?"])) = "1", ".." = "2", a = null })`),
		"keys(items)[2]: a key in a KV store cannot contain #", `keys(items)[0]: a key in a KV store cannot be "."`)
	assert.NotContains(t, refused.Output, "hush-key")
	first.call("PUT", "other", "\xff")
	const items = `{ "p/é b.txt" = "one\r\n", "p/empty" = "", "p/c" = "3" }`
	want := table{"other": "\xff", "p/é b.txt": "one\r\n", "p/empty": "", "p/c": "3"}
	w.Emulator().ResetRequests()
	w.Apply(first.config(items))
	assert.Len(t, w.Writes(), 3)
	assert.Equal(t, want, first.stored())

	importing := func(id string) string {
		return first.config(items) + fmt.Sprintf("import {\n to = fastly_kvstore_items.x\n id = %q\n}\n", id)
	}
	assert.Contains(t, w.Sibling().Plan(importing(first.id+"/p/")).Output, "1 to import, 0 to add, 1 to change")
	w.Sibling().PlanFails(importing(first.id), "Terraform cannot hold (1)")

	first.call("PUT", "p/c", "edited")
	first.call("DELETE", "p/empty", "")
	w.ApplyOnly(first.config(items))
	assert.Equal(t, want, first.stored())
	assert.Equal(t, "theirs", first.call("GET", "p/c", "").Header().Get("Metadata"))

	w.Emulator().ResetRequests()
	w.ApplyOnly(fixture.WithUnknownIDs(first.config(items), 1))
	assert.Empty(t, w.Writes(), "an unknown ID that ends the same is no change")

	const edited = `{ "p/c" = "", new = "4" }`
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if strings.HasSuffix(r.Path, "/batch") {
			return &emulator.Fault{Status: http.StatusOK, Body: `{"errors": [{"index": 0, "reason": "no room"}]}`}
		}
		return nil
	})
	w.ApplyFails(first.config(edited), "no room")
	w.Emulator().Inject(nil)
	assert.Equal(t, want, first.stored())
	w.Apply(first.config(edited))
	assert.Equal(t, table{"other": "\xff", "p/c": "", "new": "4"}, first.stored())

	w.ApplyOnly(second.config(`{ for i in range(20) : "k${i}" => i }`))
	assert.Equal(t, table{"other": "\xff"}, first.stored())
	assert.Len(t, second.stored(), 20)
	w.Destroy()
	assert.Empty(t, second.stored())

	w.ApplyOnly(second.config("{}"))
	w.Do("DELETE", second.path())
	assert.Contains(t, w.Plan(first.config("{}")).Output, "1 to add, 0 to change, 0 to destroy")
}
