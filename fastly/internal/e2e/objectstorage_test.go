package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestObjectStorageAccessKeys(t *testing.T) {
	const path, address = "/resources/object-storage/access-keys", "fastly_object_storage_access_keys.k"
	w := acctest.New(t)
	config := func(description, permission, buckets string) string {
		return fmt.Sprintf(`resource "fastly_object_storage_access_keys" "k" {
			  description = %q
			  permission  = %q
			  buckets     = %s
			}`, description, permission, buckets)
	}
	held := func(member string) []string { return w.Get(path).At("data").Each(member) }

	limited := config("logs", "read-only-objects", `["b", "a"]`)
	w.FailEachOnce(true)
	w.ApplyFails(limited, "Apply again to replace the key")
	assert.Equal(t, []string{w.IDOf(address)}, held("access_key"))
	w.Emulator().Inject(nil)
	assert.Contains(t, w.Apply(limited).Output, "1 added, 0 changed, 1 destroyed")
	assert.Equal(t, []string{w.State(address).Text("access_key_id")}, held("access_key"))
	assert.Equal(t, []string{"[b a]"}, held("buckets"))
	assert.Equal(t, "secret-of-"+w.IDOf(address), w.State(address).Text("secret_key"))
	w.ImportsCleanly(limited, address)

	admin := config("all", "read-write-admin", "null")
	w.Apply(admin)
	assert.Equal(t, []string{"all"}, held("description"))
	assert.Equal(t, []string{"read-write-admin"}, held("permission"))
	assert.Empty(t, w.Get(path).At("data", "0", "buckets").Items())

	w.Do("DELETE", path+"/"+w.IDOf(address))
	assert.Contains(t, w.ApplyOnly(admin).Output, "1 added, 0 changed, 0 destroyed")
	w.Destroy()
	assert.Empty(t, held("access_key"))
}
