package pinned

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestQueryFindsServices(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	site, app, gone := site.MadeInTheUI(w, "www", "vcl"), site.MadeInTheUI(w, "app", "wasm"), site.MadeInTheUI(w, "gone", "vcl")
	w.Do("POST", site.Path("1")+"/backend", "name", "origin", "address", "origin.example.net")
	w.Do("PUT", site.Path("1")+"/activate")
	w.Do("DELETE", "/service/"+gone.ID)
	found := regexp.MustCompile(`service_id=\w+ \w+`)

	w.Write("find.tfquery.hcl", "list \"fastly_service\" \"first\" {\nprovider = fastly\nlimit = 1\n}")
	assert.Equal(t, []string{"service_id=" + app.ID + " app"}, found.FindAllString(w.Must("query").Text(), -1))
	assert.Len(t, w.Emulator().Requests(), 1)

	w.Write("find.tfquery.hcl", `list "fastly_service" "all" { provider = fastly }`)
	assert.Equal(t, []string{"service_id=" + app.ID + " app", "service_id=" + site.ID + " www"},
		found.FindAllString(w.Must("query", "-generate-config-out=generated.tf").Text(), -1))
	assert.Contains(t, w.Read("generated.tf"), "origin.example.net")
	assert.Contains(t, w.Must("plan").Text(), "2 to import, 0 to add, 0 to change, 0 to destroy")
	assert.Empty(t, w.Writes())

	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &emulator.Fault{Status: http.StatusUnauthorized} })
	refused := w.Run("query")
	assert.Equal(t, 1, refused.Status)
	assert.Contains(t, refused.Text(), "Listing the services failed")
}
