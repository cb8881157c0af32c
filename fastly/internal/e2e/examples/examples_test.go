package examples

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// ownTests are the folders of examples that a TestExamples test of their own runs.
var ownTests = []string{"actions", "data-sources", "domain-tls-purge", "firewall", "functions", "orchestration-actions", "orchestration-cli", "pull-request", "resources"}

func TestExamples(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir(acctest.InRepository("examples"))
	require.NoError(t, err)
	for _, folder := range folders {
		if slices.Contains(ownTests, folder.Name()) {
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			w := acctest.CopyExample(t, folder.Name())
			w.Must("apply", "-auto-approve")
			w.RequireEmptyPlan()
			w.Must("destroy", "-auto-approve", "-refresh=false")
			assert.Empty(t, w.Get("/service").Items())
		})
	}
}

func TestExamplesUnderTerraformTest(t *testing.T) {
	w := acctest.CopyExample(t, "modules")
	w.NeedsTerraform("1.6.0")
	assert.Contains(t, w.Must("test").Text(), "2 passed, 0 failed")
	assert.Contains(t, strings.Join(w.Writes(), "\n"), "/version/2/activate")
}

func TestExamplesOfActionsAndLists(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.14.0")
	w.ApplyOnly(site.Config(site.Origin) + `variable "service_version" { default = 2 }`)
	r := site.At(w, site.WWW)
	copyIn := func(name, example string) {
		content, err := os.ReadFile(acctest.InRepository("examples", example))
		require.NoError(t, err)
		w.Write(name, string(content))
	}
	w.Emulator().ResetRequests()
	for _, address := range []string{"fastly_service_version_clone.active", "fastly_service_version_stage.pinned", "fastly_purge.catalog", "fastly_service_version_activate.pinned"} {
		actionType, _, _ := strings.Cut(address, ".")
		copyIn("action.tf", "actions/"+actionType+"/action.tf")
		w.Must("apply", "-auto-approve", "-invoke=action."+address)
	}
	assert.Equal(t, []string{
		"PUT " + r.Path("1") + "/clone", "PUT " + r.Path("2") + "/activate/staging", "POST /service/" + r.ID + "/purge", "PUT " + r.Path("2") + "/activate",
	}, w.Writes())

	w.Write("find.tfquery.hcl", acctest.GuideExample(t, "querying", `list "fastly_service"`))
	assert.Contains(t, w.Must("query").Text(), "service_id="+r.ID)
}

func TestExamplesWithTheFirewall(t *testing.T) {
	w := acctest.CopyExample(t, "firewall")
	w.Must("apply", "-auto-approve")
	w.RequireEmptyPlan()
	id := w.IDOf("fastly_ngwaf_workspace.www")
	on, settings := site.At(w, site.WWW).Product("ngwaf")
	assert.True(t, on)
	assert.Equal(t, id, settings.Text("workspace_id"))
	rule := w.Get(fixture.WorkspaceRulesPath(id)).At("data", "0")
	assert.Equal(t, "site.office-networks", rule.Text("conditions", "0", "value"))
	assert.Equal(t, "password", rule.Text("conditions", "1", "conditions", "1", "conditions", "0", "value"))
	assert.Equal(t, "site.login-attempt", rule.Text("rate_limit", "signal"))
	assert.Equal(t, []string{"slack"}, w.Get("/ngwaf/v1/workspaces/"+id+"/alerts").At("data").Each("type"))

	collections := []string{"/ngwaf/v1/workspaces", "/notifications/integrations", "/alerts/definitions", "/observability/dashboards"}
	for _, path := range collections {
		assert.Len(t, w.Get(path).At("data").Items(), 1, path)
	}
	w.Destroy()
	assert.Empty(t, w.Get("/service").Items())
	for _, path := range collections {
		assert.Empty(t, w.Get(path).At("data").Items(), path)
	}
}

func TestExamplesWithADomainTLSAndAPurge(t *testing.T) {
	w := acctest.CopyExample(t, "domain-tls-purge")
	w.Must("apply", "-auto-approve")
	w.RequireEmptyPlan()

	service := "/service/" + w.IDOf("fastly_service.www")
	items := service + "/dictionary/" + w.State("fastly_service_dictionary_items.redirects").Text("dictionary_id") + "/items"
	assert.Equal(t, []string{w.IDOf("fastly_service.www")}, w.Get(site.DomainsPath).At("data").Each("service_id"))
	assert.Equal(t, []string{"issued"}, w.Get(fixture.SubscriptionsPath).At("data").Each("attributes", "state"))
	assert.Equal(t, []string{"/new"}, w.Get(items).Each("item_value"))
	assert.Contains(t, w.Writes(), "POST "+service+"/purge_all")

	w.Emulator().ResetRequests()
	w.Must("apply", "-auto-approve", `-var=redirects={"/old" = "/newer"}`)
	assert.Equal(t, []string{"PATCH " + items, "POST " + service + "/purge_all"}, w.Writes())

	w.Destroy()
	assert.Empty(t, w.Get("/service").Items())
	assert.Empty(t, w.Get(site.DomainsPath).At("data").Items())
	assert.Empty(t, w.Get(fixture.SubscriptionsPath).At("data").Items())
}
