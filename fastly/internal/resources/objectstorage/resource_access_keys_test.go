package objectstorage

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const keyType, key = "fastly_object_storage_access_keys", `description = "d", permission = "read-only-objects", buckets = ["b", "a"], `

func TestTheSecretSurvivesARefresh(t *testing.T) {
	a := resourcetest.New(t, Types())
	r, imported := a.Resource(keyType), a.Resource(keyType)
	r.Converges(key)
	assert.Equal(t, "secret-of-"+r.Get("id"), r.Get("secret_key"))
	assert.Equal(t, []string{r.Get("access_key_id")}, a.Live("/resources/object-storage/access-keys").Each("data", "access_key"))
	assert.True(t, accessKeySchema()["secret_key"].Sensitive)
	r.Apply(key + `description = ""`).Refused("description is empty")
	imported.Import(r.Get("id")).OK()
	assert.Contains(t, imported.Get("buckets"), `"a"`)

	a.Fail("GET", r.Get("id"), emulator.Fault{Body: `{"access_key":"` + r.Get("id") + `","description":"d","permission":"read-only-objects","buckets":["a","b"]}`})
	assert.False(t, r.Plan(key).OK().Changes, "another order of buckets would replace the key")
}

func TestAKeyWhoseSecretWasLostStaysOutOfState(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Fail("POST", "", emulator.Fault{Status: 503, AfterEffect: true})
	r := a.Resource(keyType)
	r.Apply(key).Fails("did not arrive").Fails("delete it unless someone else made it")
	assert.False(t, r.Exists())
	assert.Len(t, a.Writes(), 1)
}
