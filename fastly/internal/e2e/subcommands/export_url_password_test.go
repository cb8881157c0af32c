package subcommands

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

const exportURLWithPassword = "https://shipper:hunter2@logs.example.net/in" //nolint:gosec // A made-up password.

func exportServiceWithPasswordInURL(w *acctest.Workspace) site.Remote {
	r := site.MadeInTheUI(w, "www", "vcl")
	w.Do("POST", r.Path("1")+"/logging/https", "name", "audit", "url", exportURLWithPassword)
	w.Do("POST", r.Path("1")+"/logging/https", "name", "open", "url", "https://open.example.net/in")
	w.Do("POST", r.Path("1")+"/healthcheck", "name", "up", "host", "h", "path", "/", "headers[]", "Referer: "+exportURLWithPassword)
	w.Do("POST", r.Path("1")+"/snippet", "name", "note", "type", "recv", "dynamic", "0", "content", "# https://u:in-vcl@example.net")
	w.Do("PUT", r.Path("1")+"/activate")
	return r
}

func TestExportMakesAVariableOfAURLWithAPassword(t *testing.T) {
	a := newCLIAccount(t)
	report, files, exported := a.export("--keep-text", exportServiceWithPasswordInURL(a.Workspace).ID)
	assert.NotContains(t, fmt.Sprint(report, files), "hunter2")
	assert.Contains(t, files["service-www.tf"], "https://open.example.net/in")
	assert.Contains(t, report, "snippet-note.vcl has a password in a URL")

	exported.Env = []string{"TF_VAR_www_audit_url=" + exportURLWithPassword, `TF_VAR_www_up_headers=["Referer: ` + exportURLWithPassword + `"]`}
	assert.NotContains(t, exported.Must("apply", "-auto-approve").Output, "hunter2")
	assert.Empty(t, a.Writes())
}

func TestGeneratedConfigLeavesOutAURLWithAPassword(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.15.0")
	r := exportServiceWithPasswordInURL(w)
	for address, id := range map[string]string{site.WWW: r.ID, "fastly_service_logging_https.audit": r.ID + "/1/audit"} {
		adopter, result := acctest.GenerateConfig(w, address, id)
		assert.NotZero(t, result.Status, "an apply would overwrite the URL")
		assert.Contains(t, adopter.Read("generated.tf"), "fill this in")
		assert.Contains(t, adopter.Read("generated.tf"), `"audit"`)
		assert.NotContains(t, adopter.Read("generated.tf")+result.Output, "hunter2")
	}
}

func TestTheFullSummaryHidesAPasswordInAURL(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`plan_summary = "full"`)
	config := func(url string) string {
		return site.Config(site.Block("logging_https", "audit", fmt.Sprintf("url = sensitive(%q)", url)))
	}
	w.ApplyOnly(config(exportURLWithPassword))
	planned := w.Plan(config("https://shipper:hunter3@logs.example.net/in")).Text()
	assert.Contains(t, planned, `logging_https "audit": url`)
	assert.NotContains(t, planned, "hunter")
}
