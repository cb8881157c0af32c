package versions

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/review/release"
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

func TestTheLineageOfAVersion(t *testing.T) {
	const port = "/backend/o port=81"
	for name, row := range map[string]struct {
		// Each step takes a minute, unless it starts with +.
		steps string
		want  release.Lineage
	}{
		"a fresh draft":                  {"1/clone,2/activate,2/clone,3" + port, release.Fresh},
		"a staged one":                   {"1/clone,2/activate,2/clone,3" + port + ",3/activate/staging", release.Fresh},
		"a rolled back version":          {"1/clone,1/clone,3" + port + ",3/activate,1/activate", release.Locked},
		"a sibling of a hotfix":          {"1/clone,1/clone,2" + port + ",2/activate", release.Predates},
		"a sibling in the same second":   {"1/clone,2" + port + ",1/clone,+2/activate", release.Restores},
		"a sibling that is staged later": {"1/clone,1/clone,2" + port + ",2/activate,3/activate/staging", release.Restores},
		"one that edits other lines":     {"1/clone,1/clone,2/snippet/s content=%23x%0A%23b,3/snippet/s content=%23a%0A%23y,2/activate,3/activate/staging", release.Restores},
		"the same line edited again":     {"1/clone,2/snippet/s content=%23x%0A%23b,2/activate,2/clone,3/snippet/s content=%23y%0A%23b", release.Fresh},
		"a draft that was locked":        {"1/clone,2/activate,2/clone,3" + port + ",3/lock", release.Fresh},
		"one after an abandoned one":     {"1/clone,2" + port + ",2/lock,2/clone", release.Fresh},
		"a third value":                  {"1/clone,2" + port + ",2/activate,2/clone,3/backend/o port=82", release.Fresh},
		"no clear previous version":      {"1/clone,2/activate,1 comment=later,2/clone", ""},
		"a clone of a withdrawn one":     {"1/clone,2" + port + ",2/activate,1/activate,2/clone", release.Restores},
		"another edit after a rollback":  {"1/clone,2" + port + ",2/activate,1/activate,1/clone,3/backend/o weight=5", release.Fresh},
		"a draft of the first version":   {"+1/clone,+1/clone,3" + port, release.Fresh},
	} {
		var minutes atomic.Int64
		a := resourcetest.NewWith(t, Types(), emulator.Options{Now: func() time.Time { return time.Unix(1e9+60*minutes.Load(), 0) }})
		a.MakeService("service")
		a.Send("POST /service/${service}/version/1/backend name=o&address=o.test")
		a.Send("POST /service/${service}/version/1/snippet name=s&type=recv&dynamic=0&content=%23a%0A%23b")
		for step := range strings.SplitSeq("1/activate,"+row.steps, ",") {
			step, isAtOnce := strings.CutPrefix(step, "+")
			if !isAtOnce {
				minutes.Add(1)
			}
			a.Send("PUT /service/${service}/version/" + step)
		}
		read := a.Read(release.DataSource, "service_id = service, version = 3").OK().Planned
		listed, _ := release.Decode(read.Get(release.Attribute))
		assert.Equal(t, row.want, listed.Lineage, name)
	}
}
