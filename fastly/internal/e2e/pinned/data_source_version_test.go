package pinned

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestVersionDataSource(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	r, fresh := site.MadeInTheUI(w, "www", "vcl"), site.MadeInTheUI(w, "fresh", "wasm")
	w.Do("PUT", r.Path("1")+"/activate")
	r.Hotfix(func(version string) { w.Do("PUT", version, "comment", "second") })
	w.Do("PUT", r.Path("2")+"/clone")
	w.Do("PUT", r.Path("2")+"/clone")
	w.Do("PUT", r.Path("3")+"/activate/staging")

	config := fmt.Sprintf(`
data "fastly_service_version" "www" { service_id = %q }
data "fastly_service_version" "fresh" { service_id = %q }`, r.ID, fresh.ID)
	w.ApplyOnly(config)
	for name, want := range map[string]string{"www": "4 2 3 [1 2]", "fresh": "1 0 0 []"} {
		found := w.State("data.fastly_service_version." + name)
		assert.Equal(t, want, fmt.Sprint(found.Text("latest_version"), " ", found.Text("active_version"), " ", found.Text("staging_version"), " ", found.Text("locked_versions")))
	}
	var rows []string
	for _, version := range w.State("data.fastly_service_version.www").At("versions").Items() {
		rows = append(rows, fmt.Sprint([]string{version.Text("number"), version.Text("active"), version.Text("staging"), version.Text("locked"), version.Text("comment")}))
		assert.Equal(t, w.Get(r.Path(version.Text("number"))).Text("created_at"), version.Text("created_at"))
	}
	assert.Equal(t, []string{"[1 false false true ]", "[2 true false true second]", "[3 false true false second]", "[4 false false false second]"}, rows)

	w.Do("DELETE", "/service/"+fresh.ID)
	w.PlanFails(config, "has been deleted")
}
