package resources

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func TestObjectStorageSecretComesOnlyFromTheCreate(t *testing.T) {
	const address, config = "fastly_object_storage_access_keys.k", `
		resource "fastly_object_storage_access_keys" "k" {
		  description = "logs"
		  permission  = "read-only-objects"
		}`
	w := acctest.New(t)
	w.FailEachOnce(true)
	w.ApplyFails(config, "delete it unless someone else made it")
	w.Emulator().Inject(nil)
	const keys = "/resources/object-storage/access-keys"
	w.Do("DELETE", keys+"/"+w.Get(keys).Text("data", "0", "access_key"))
	assert.Contains(t, w.ApplyOnly(config).Output, "1 added, 0 changed, 0 destroyed")
	assert.Equal(t, []string{w.State(address).Text("access_key_id")}, w.Get(keys).At("data").Each("access_key"))
	assert.Equal(t, "secret-of-"+w.IDOf(address), w.State(address).Text("secret_key"))
	w.PlanFails(strings.Replace(config, `"logs"`, `""`, 1), "description is empty")
}
