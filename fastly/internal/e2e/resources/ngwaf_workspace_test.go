package resources

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// firewallResource writes a resource whose type is fastly_ngwaf_ and then kind, from arguments that are separated by semicolons.
func firewallResource(kind, name, arguments string) string {
	return fmt.Sprintf("resource \"fastly_ngwaf_%s\" %q {\n%s\n}\n", kind, name, strings.ReplaceAll(arguments, "; ", "\n"))
}

func minimalWorkspace(name string) string {
	return firewallResource("workspace", name, `name = "site `+name+`"; description = ""; mode = "log"; attack_signal_thresholds {}`)
}

// postWorkspace creates a workspace outside Terraform, and returns its ID.
func postWorkspace(w *acctest.Workspace, name string) string {
	return w.DoJSON("POST", fixture.FirewallAPI+"/workspaces", object{"name": name, "description": "", "mode": "log"}).Text("id")
}

var fullWorkspace = firewallResource("workspace", "a", `name = "site a"; description = "old"; mode = "block"; ip_anonymization = "hashed"; `+
	`client_ip_headers = ["X-Real-IP", "Fastly-Client-IP"]; default_blocking_response_code = 302; default_redirect_url = "https://example.com/no"; `+
	`attack_signal_thresholds {; one_minute = 5; ten_minutes = 6; one_hour = 7; immediate = true; }`)

func TestNGWAFWorkspaceClearsItsValuesInPlace(t *testing.T) {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{EmptyValuesClear: true}))
	w.Apply(fullWorkspace)
	id := w.IDOf("fastly_ngwaf_workspace.a")
	path := fixture.FirewallAPI + "/workspaces/" + id
	assert.Equal(t, "[X-Real-IP Fastly-Client-IP]", w.Get(path).Text("client_ip_headers"))
	assert.Equal(t, "map[immediate:true one_hour:7 one_minute:5 ten_minutes:6]", w.Get(path).Text("attack_signal_thresholds"))

	// The name and the mode are unknown in the plan, which must not replace the workspace.
	w.Apply(`resource "terraform_data" "late" { input = "log" }` + "\n" + firewallResource("workspace", "a",
		`name = terraform_data.late.output; mode = terraform_data.late.output; description = ""; attack_signal_thresholds {}`))
	assert.Equal(t, id, w.IDOf("fastly_ngwaf_workspace.a"))
	stored := w.Get(path)
	assert.Equal(t, "log", stored.Text("name"))
	assert.Empty(t, stored.At("client_ip_headers").Items())
	assert.Empty(t, stored.Text("description")+stored.Text("ip_anonymization")+stored.Text("default_redirect_url"))
	assert.Equal(t, "406", stored.Text("default_blocking_response_code"))
	assert.Equal(t, "map[one_hour:100 one_minute:1 ten_minutes:60]", stored.Text("attack_signal_thresholds"))
}

func TestNGWAFWorkspaceListAndSignalRefusals(t *testing.T) {
	w := acctest.New(t)
	accented := firewallResource("account_signal", "accented", `name = "accented"; applies_to = ["*"]; description = "`+strings.Repeat("é", 140)+`"`)
	refused := w.PlanFails(strings.NewReplacer("302", "303", "one_hour = 7", "one_hour = 0").Replace(fullWorkspace)+accented+
		firewallResource("account_list", "l", `name = "one"; type = "cidr"; entries = []`)+
		firewallResource("account_signal", "s", `name = "ab"; applies_to = [" "]; description = "`+strings.Repeat("a", 141)+`"`),
		"default_blocking_response_code has to be 301", "one_hour to be in the range (1 - 10000)", "type to be one of",
		"name has 2 characters", "description has 141 characters", `"applies_to.0" to not be an empty string`)
	assert.NotContains(t, refused.Text(), "account_signal.accented")
}

func TestNGWAFWorkspaceListAndSignalDataSources(t *testing.T) {
	w := acctest.New(t)
	var names []string
	var id string
	for i := range 205 {
		names = append(names, fmt.Sprintf("name %03d", i))
		id = postWorkspace(w, names[i])
	}
	paths := map[string]string{"account": fixture.FirewallAPI, "workspace": fixture.FirewallAPI + "/workspaces/" + id}
	config := `data "fastly_ngwaf_workspaces" "all" {}` + "\n"
	for scope, path := range paths {
		for _, name := range names {
			w.DoJSON("POST", path+"/signals", object{"name": name, "description": scope})
		}
		w.DoJSON("POST", path+"/lists", object{"name": "Some List", "description": scope, "type": "ip", "entries": []string{"192.0.2.1"}})
	}
	for _, kind := range []string{"lists", "signals"} {
		config += fmt.Sprintf("data \"fastly_ngwaf_account_%s\" \"all\" {}\ndata \"fastly_ngwaf_workspace_%[1]s\" \"all\" { workspace_id = %q }\n", kind, id)
	}
	w.ApplyOnly(config)
	assert.Equal(t, names, w.State("data.fastly_ngwaf_workspaces.all").At("workspaces").Each("name"))
	for scope, prefix := range map[string]string{"account": "corp.", "workspace": "site."} {
		signals, first := w.State("data.fastly_ngwaf_"+scope+"_signals.all").At("signals"), w.Get(paths[scope]+"/signals").At("data", "0")
		assert.Equal(t, names, signals.Each("name"))
		assert.Equal(t, object{"id": first.Text("id"), "name": first.Text("name"), "description": scope, "tag_name": first.Text("reference_id")}, signals.At("0").Value)
		stored := w.Get(paths[scope]+"/lists").At("data", "0")
		assert.Equal(t, []any{object{
			"id": stored.Text("id"), "name": "Some List", "description": scope, "type": "ip", "reference_id": prefix + "some-list",
			"created_at": stored.Text("created_at"), "updated_at": stored.Text("updated_at"),
		}}, w.State("data.fastly_ngwaf_"+scope+"_lists.all").At("lists").Value)
	}

	// A missing workspace is an error even if Fastly answers its list with an empty one.
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if strings.HasSuffix(r.Path, "/lists") {
			return &emulator.Fault{Body: `{"data":[],"meta":{"total":0}}`}
		}
		return nil
	})
	missing := w.PlanFails(strings.ReplaceAll(config, id, "missing"))
	assert.Equal(t, 2, strings.Count(missing.Text(), `the workspace does not exist`))
}
