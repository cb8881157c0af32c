package versions

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestTheVersionsOfAService(t *testing.T) {
	const versionsType = "fastly_service_version"
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	for _, step := range []string{"1/clone", "1/clone", "1/clone", "1/lock", "2/activate", "3/activate/staging"} {
		a.Send("PUT /service/${service}/version/" + step)
	}
	read := a.Read(versionsType, "service_id = service").OK().Planned
	for path, want := range map[string]string{
		"latest_version": "4", "active_version": "2", "staging_version": "3", "locked_versions.0": "1", "locked_versions.1": "2",
		"versions.1.active": "true", "versions.1.staging": "false", "versions.2.staging": "true", "versions.3.locked": "false",
	} {
		assert.Equal(t, want, read.Get(path), path)
	}
	a.Read(versionsType, `service_id = ""`).Fails("service_id is empty")
	a.MakeService("deleted")
	a.Send("DELETE /service/${deleted}")
	a.Read(versionsType, "service_id = deleted").Fails("has been deleted")
}

func TestTextThatIsNoPackageHasNoHash(t *testing.T) {
	resourcetest.New(t, Types()).Read("fastly_package_hash", `content = "YQ=="`).Fails("is not a Compute package")
}
