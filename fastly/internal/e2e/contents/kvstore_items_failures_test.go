package contents

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// failWriteOf refuses the write of key.
func failWriteOf(w *acctest.Workspace, key string) {
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() && strings.HasSuffix(r.Path, "/"+key) {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: `{"detail": "no room"}`}
		}
		return nil
	})
}

// manyKVItems has the keys k000 to k020, which are more than are written at once.
const manyKVItems = `{ for i in range(21) : format("k%03d", i) => "new" }`

func TestKVItemsOfAFailedCreateAreTracked(t *testing.T) {
	w := acctest.New(t)
	store := newKVStore(t, w)
	store.call("PUT", "k000", "theirs")
	failWriteOf(w, "k020")
	w.ApplyFails(store.config(manyKVItems+"\nallow_overwrite = true"), "no room")
	assert.Len(t, store.keys(), 20)
	assert.Len(t, w.State("fastly_kvstore_items.x").At("items").Keys(), 19)

	w.Emulator().Inject(nil)
	w.ApplyOnly(store.config(`{ other = "1" }`))
	assert.Equal(t, []string{"k000", "other"}, store.keys(), "replacing the tainted resource keeps the key that was there before")
}

func TestKVItemsKeepImportedKeysThatAreNotDeclared(t *testing.T) {
	w := acctest.New(t)
	store := newKVStore(t, w)
	for key, value := range (table{"a": "1", "b": "2", "theirs": "3", "logo.png": "\xff", "e\u0301": "", "%": ""}) {
		store.call("PUT", key, value)
	}
	config := store.config(`{ a = "edited", b = "2" }`) + fmt.Sprintf("import {\n to = fastly_kvstore_items.x\n id = %q\n}\n", store.id)
	w.PlanFails(config, "items that Terraform cannot hold (3)")
	for _, key := range []string{"logo.png", "e\u0301", "%"} {
		store.call("DELETE", key, "")
	}

	assert.Contains(t, w.ApplyOnly(config).Text(), "does not delete 1 key")
	assert.Equal(t, table{"a": "edited", "b": "2", "theirs": "3"}, store.stored())
	w.ApplyOnly(store.config(`{ a = "edited" }`))
	assert.Equal(t, []string{"a", "theirs"}, store.keys(), "a key that has been declared is deleted")
}

// kvStoreResource is a store that Terraform manages, and whose keys it may delete.
func kvStoreResource(name string) string {
	return fmt.Sprintf("resource \"fastly_kvstore\" \"s\" {\n name = %q\n force_destroy = true\n}\n", name)
}

func TestRenamingAKVStoreWarnsThatItsKeysGo(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(kvStoreResource("old"))
	store := kvStore{t, w, w.IDOf("fastly_kvstore.s")}
	store.call("PUT", "a", "1")
	store.call("PUT", "theirs", "2")
	items := strings.Replace(store.config(`{ a = "1" }`), `"`+store.id+`"`, "fastly_kvstore.s.id", 1)
	w.Config(kvStoreResource("old") + items)
	w.Must("import", "fastly_kvstore_items.x", store.id)

	renamed := w.ApplyOnly(kvStoreResource("new") + items).Text()
	assert.Contains(t, renamed, "The contents of "+store.id+" are deleted with it")
	assert.NotContains(t, renamed, "Contents stay")
	assert.NotContains(t, renamed, "writes the new contents first")
	assert.Equal(t, table{"a": "1"}, kvStore{t, w, w.IDOf("fastly_kvstore.s")}.stored())
}
