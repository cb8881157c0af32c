package subcommands

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

const ignoreFirewall = `ignore_objects = ["dictionary/Edge_Security", "snippet/ngwaf_config_*"]`

// withFirewall returns an active service that has what the older form of the Next-Gen WAF adds.
func withFirewall(w *acctest.Workspace) site.Remote {
	w.Emulator()
	r := site.MadeInTheUI(w, "www", "vcl")
	dictionaryWith(r, "Edge_Security", map[string]string{"Enabled": "100"})
	for _, part := range []string{"init", "miss"} {
		w.Do("POST", r.Path("1")+"/snippet", "name", "ngwaf_config_"+part, "type", part, "dynamic", "1", "content", "# the WAF's code")
	}
	w.Do("PUT", r.Path("1")+"/activate")
	return r
}

// adopt returns a resource for the service, with its domain and whatever body adds.
func adopt(r site.Remote, resourceType, body string) string {
	domain := r.Get(r.Path("1") + "/domain").Each("name")[0]
	return fmt.Sprintf("resource %q \"www\" {\nname = \"www\"\ncomment = \"\"\n%s%s\n}\n", resourceType, site.Block("domain", domain, ""), body)
}

func importBlock(r site.Remote, resourceType string) string {
	return fmt.Sprintf("import {\nto = %s.www\nid = %q\n}\n", resourceType, r.ID)
}

func TestAnImportBlockThatWouldDeleteTheFirewallGivesTheLine(t *testing.T) {
	w := acctest.New(t)
	r := withFirewall(w)
	config := func(body string) string { return adopt(r, "fastly_service", body) + importBlock(r, "fastly_service") }

	const ownPattern = `ignore_objects = ["condition/$${a} \"b\""`
	w.PlanFails(config(ownPattern+"]"), ownPattern+`, "dictionary/Edge_Security", "snippet/ngwaf_config_*"]`)

	// A pattern may not match a block, and an object that is ignored already needs no second pattern.
	const partly = `ignore_objects = ["dictionary/Edge_*"`
	declared := "\n" + site.Block("dynamicsnippet", "ngwaf_config_init", `type = "init"`)
	const line = partly + `, "dynamicsnippet/ngwaf_config_miss"]`
	w.PlanFails(config(partly+"]"+declared), line)

	assert.NotContains(t, w.Apply(config(line+declared)).Text(), "Next-Gen WAF")
	assert.Empty(t, w.Writes())
}

func TestAnApplyThatTheFirewallsItemsStopGivesTheLine(t *testing.T) {
	w := acctest.New(t)
	r := withFirewall(w)
	snippets := site.Block("dynamicsnippet", "ngwaf_config_init", `type = "init"`) + site.Block("dynamicsnippet", "ngwaf_config_miss", `type = "miss"`)
	w.Config(adopt(r, "fastly_service_vcl", snippets))
	w.Must("import", "fastly_service_vcl.www", r.ID)
	const ignoreDictionary = `ignore_objects = ["dictionary/Edge_Security"]`
	assert.Contains(t, w.Must("plan", "-out=saved").Text(), ignoreDictionary)
	failed := w.Run("apply", "saved")
	assert.Equal(t, 1, failed.Status)
	assert.Contains(t, failed.Text(), "it has items")
	assert.Contains(t, failed.Text(), ignoreDictionary)

	assert.NotContains(t, w.Apply(adopt(r, "fastly_service_vcl", snippets+ignoreDictionary)).Text(), "Next-Gen WAF")
	assert.Empty(t, w.Writes())
}

func TestAPlanThatTheFirewallsDictionaryStopsGivesTheLine(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	r := site.MadeInTheUI(w, "www", "wasm")
	w.Do("POST", r.Path("1")+"/dictionary", "name", "Edge_Security", "write_only", "true")
	const compute = "fastly_service_compute"
	w.PlanFails(adopt(r, compute, "activate = false")+importBlock(r, compute), "it may have items", `ignore_objects = ["dictionary/Edge_Security"]`)
}

func TestExportLeavesTheFirewallAlone(t *testing.T) {
	a := newCLIAccount(t)
	report, files, exported := a.export(withFirewall(a.Workspace).ID, "--contents")
	assert.Contains(t, report, "ignore_objects leaves them alone")
	assert.Contains(t, files["service-www.tf"], ignoreFirewall)
	assert.Len(t, files, 2, "neither the items nor the code is written")
	exported.Apply("")
	assert.Empty(t, a.Writes())
}

func TestGeneratedConfigLeavesTheFirewallAlone(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.15.0")
	adopter, _ := acctest.GenerateConfig(w, site.WWW, withFirewall(w).ID)
	assert.Contains(t, acctest.Result{Output: adopter.Read("generated.tf")}.Text(), ignoreFirewall)
	assert.NotContains(t, adopter.Read("generated.tf"), "ngwaf_config_init")
	adopter.Must("apply", "-auto-approve")
	adopter.RequireEmptyPlan()
	assert.Empty(t, w.Writes())
}
