package resources

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

func TestNGWAFListsAndSignalsMoveAndComeBack(t *testing.T) {
	w := acctest.New(t)
	first, second := postWorkspace(w, "first"), postWorkspace(w, "second")
	config := func(workspaceID string) string {
		parent := fmt.Sprintf("workspace_id = %q; ", workspaceID)
		return firewallResource("workspace_list", "x", parent+`name = "Office IPs 2"; type = "ip"; entries = ["192.0.2.1"]`) +
			firewallResource("account_list", "x", `name = "Bad_bots"; type = "string"; entries = ["a"]`) +
			firewallResource("workspace_signal", "x", parent+`name = "Log-in try"`) +
			firewallResource("account_signal", "x", `name = "Partner"; applies_to = ["*"]`) + minimalWorkspace("x")
	}
	paths := map[string]string{
		"workspace_list": "/workspaces/" + second + "/lists", "workspace_signal": "/workspaces/" + second + "/signals",
		"account_list": "/lists", "account_signal": "/signals", "workspace": "/workspaces",
	}
	pathOf := func(kind string) string {
		return fixture.FirewallAPI + paths[kind] + "/" + w.IDOf("fastly_ngwaf_"+kind+".x")
	}
	deleteAll := func() {
		for kind := range paths {
			w.Do("DELETE", pathOf(kind))
		}
	}

	// The plan knows each reference_id but the one whose name has an underscore.
	created := w.ApplyOnly(config(first)).Text()
	for _, planned := range []string{`"site.office-ips-2"`, `"site.log-in-try"`, `"corp.partner"`, "(known after apply)"} {
		assert.Equal(t, 1, strings.Count(created, "+ reference_id = "+planned), planned)
	}
	assert.Equal(t, "[*]", w.State("fastly_ngwaf_account_list.x").Text("applies_to"))

	assert.Contains(t, w.Apply(config(second)).Output, "2 added, 0 changed, 2 destroyed")
	assert.Empty(t, w.Get(fixture.FirewallAPI+"/workspaces/"+first+"/lists").At("data").Items())
	assert.Empty(t, w.Get(fixture.FirewallAPI+"/workspaces/"+first+"/signals").At("data").Items())
	for kind := range paths {
		assert.Equal(t, w.Get(pathOf(kind)).Text("reference_id"), w.State("fastly_ngwaf_"+kind+".x").Text("reference_id"), kind)
	}

	deleteAll()
	assert.Contains(t, w.ApplyOnly(config(second)).Output, "5 added, 0 changed, 0 destroyed")
	deleteAll()
	assert.Contains(t, w.Must("destroy", "-auto-approve", "-refresh=false").Output, "5 destroyed")
}

func TestNGWAFListAndSignalAreRenamedAndDestroyedWithTheirRule(t *testing.T) {
	w := acctest.New(t)
	workspaceID := postWorkspace(w, "first")
	config := func(name string) string {
		parent := fmt.Sprintf("workspace_id = %q; ", workspaceID)
		shared := parent + fmt.Sprintf("name = %q; lifecycle { create_before_destroy = true }", name)
		return firewallResource("workspace_signal", "s", shared) + firewallResource("workspace_list", "l", shared+`; type = "ip"; entries = ["192.0.2.1"]`) +
			firewallResource("workspace_rule", "r", parent+`type = "request"; description = "tag"; enabled = true; `+
				`condition {; field = "ip"; operator = "in_list"; value = fastly_ngwaf_workspace_list.l.reference_id; }; `+
				`action {; type = "add_signal"; signal = fastly_ngwaf_workspace_signal.s.reference_id; }`)
	}
	path := fixture.FirewallAPI + "/workspaces/" + workspaceID
	w.ApplyOnly(config("Old name"))
	assert.Contains(t, w.ApplyOnly(config("New name")).Output, "2 added, 1 changed, 2 destroyed")
	rule := w.Get(path+"/rules").At("data", "0")
	assert.Equal(t, []string{"site.new-name", "site.new-name"}, []string{rule.Text("conditions", "0", "value"), rule.Text("actions", "0", "signal")})
	w.Destroy()
	assert.Empty(t, w.Get(path+"/signals").At("data").Items())
	assert.Empty(t, w.Get(path+"/lists").At("data").Items())
}
