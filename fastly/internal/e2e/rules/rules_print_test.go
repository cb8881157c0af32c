package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/api"
)

// printedBy returns what a subcommand prints, in the build that the rules are tried on.
func printedBy(t *testing.T, w *acctest.Workspace, arguments string) string {
	folder := *rulesProvider
	if folder == "" {
		folder = strings.TrimSuffix(w.Sibling().UseBinary(), "terraform-provider-fastly")
	}
	w.Write("print.sh", fmt.Sprintf("export %s=%s FASTLY_API_KEY=%s\n%q/terraform-provider-fastly %s\n", api.URLVariable, w.URL, acctest.Token, folder, arguments))
	result := w.RunScript("print.sh")
	require.Zero(t, result.Status, result.Output)
	return result.Output
}

// summariesOfPlan returns the summary of the saved plan next.tfplan in each format.
func summariesOfPlan(t *testing.T, w *acctest.Workspace) (summaries string) {
	w.Write("plan.json", w.Must("show", "-json", "next.tfplan").Output)
	for _, format := range []string{"", "--markdown", "--json"} {
		summaries += printedBy(t, w, "summary plan.json "+format)
	}
	return summaries
}

func snippetOf(content string) string {
	return site.Block("snippet", "s", `type = "recv"; content = `+content)
}

func init() {
	for name, body := range map[string]string{"list": `domains = sensitive(["hunter.test"])`, "block": `domain { name = sensitive("hunter.test") }`} {
		addRows(onlyHarmlessIsPrinted, ruleRow{"plan summary: domain " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(""))
			r := site.At(w, site.WWW)
			return ruleChange{Config: site.Config(body), Hidden: []string{"hunter"}, Want: table{"served": "true"},
				Live: func() table {
					return table{"served": fmt.Sprint(strings.Contains(r.Live("domain").Text(), "hunter.test"))}
				}}
		}})
	}

	addRows(onlyHarmlessIsPrinted, ruleRow{"error: a name in domains", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		w.ApplyOnly(site.Config(""))
		refused := func(name, list string) ruleChange {
			// Terraform quotes the configuration's own lines in an error, so the names are in a variable.
			return ruleChange{Name: name, Before: func() { w.Env = []string{"TF_VAR_names=" + list} },
				Config:      "variable \"names\" {\ntype = list(string)\nsensitive = true\n}\n" + site.Config("domains = var.names"),
				PlanRefuses: []string{"domains"}, Hidden: []string{"hunter", "HUNTER"}, Live: func() table { return table{"active": site.At(w, site.WWW).Active()} }}
		}
		return inTurn(refused("is there twice", `["hunter.test", "HUNTER.test"]`), refused("is malformed", `["https://hunter x/"]`))
	}})

	config := site.Config(snippetOf(`"# ours"`)) + fixture.OnLines(`resource "fastly_configstore" "s" { name = "s" }
		resource "fastly_configstore_entries" "it" { store_id = fastly_configstore.s.id; manage_entries = true; entries = { a = "ours" } }`)
	addRows(onlyHarmlessIsPrinted, ruleRow{"hotfix", func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.ApplyOnly(config)
		r, store := site.At(w, site.WWW), "/resources/stores/config/"+w.IDOf("fastly_configstore.s")
		r.Hotfix(func(version string) {
			w.Do("PUT", version, "comment", "hunter")
			w.Do("PUT", version+"/snippet/s", "content", "# ours\n# hunter")
			w.Do("POST", version+"/header", "name", "h", "type", "request", "action", "set", "dst", "http.A", "src", `"hunter"`)
		})
		w.Do("PUT", store+"/item/a", "item_value", "hunter")
		w.Do("PUT", store+"/item/hunter", "item_value", "1")
		hidesText := func(output, of string) {
			assert.NotContains(t, output, "hunter", of)
			assert.Contains(t, output, "--show-text", of)
		}
		checkSummaries := func(of string) {
			w.Must("plan", "-out=next.tfplan")
			hidesText(summariesOfPlan(t, w), of)
			assert.Contains(t, printedBy(t, w, "summary --show-text plan.json"), "-# hunter", of)
		}
		checkSummaries("a hotfix that the plan finds")
		w.Must("apply", "-refresh-only", "-auto-approve")
		checkSummaries("a hotfix that an earlier refresh has stored")

		versions := fmt.Sprintf(" %[1]s@1 %[1]s@2", r.ID)
		for _, command := range []string{"diff --markdown", "diff --json"} {
			hidesText(printedBy(t, w, command+versions), command)
		}
		assert.Contains(t, printedBy(t, w, "diff --markdown --show-text"+versions), "# hunter")
		return ruleChange{Config: config, Want: table{"content": "# ours"}, Live: func() table { return table{"content": r.Live("snippet/s").Text("content")} }}
	}})

	addRows(onlyHarmlessIsPrinted, ruleRow{"export", arrangeExport})
}

// credentials has the places where a credential is ordinary text. Each is in the service that is named for it.
var credentials = []struct {
	service, collection, kind, argument, value string
	form                                       []string
}{
	{"probe", "healthcheck", "healthcheck", "headers", `["Authorization: hunter"]`, []string{"host", "h", "path", "/", "headers[]", "Authorization: hunter"}},
	{"query", "healthcheck", "healthcheck", "path", "/up?k=hunter", []string{"host", "h", "path", "/up?k=hunter"}},
	{"request", "header", "header", "source", `"hunter"`, []string{"type", "request", "action", "set", "dst", "http.X-Key", "src", `"hunter"`}},
	{"logging", "logging/https", "logging_https", "url", "https://logs.example.net/hunter", []string{"url", "https://logs.example.net/hunter"}},
}

func arrangeExport(t *testing.T, w *acctest.Workspace) ruleChange {
	var ids, config string
	services := map[string]site.Remote{}
	for _, c := range credentials {
		r := site.MadeInTheUI(w, c.service, "vcl")
		w.Do("POST", r.Path("1")+"/"+c.collection, append(c.form, "name", "it")...)
		w.Do("PUT", r.Path("1")+"/activate")
		services[c.service], ids = r, ids+" "+r.ID
	}
	printed := printedBy(t, w, "export --out exported"+ids)
	assert.NotContains(t, fmt.Sprint(printed, acctest.FilesIn(t, w.Dir+"/exported")), "hunter")
	printedBy(t, w, "export --keep-text --out kept"+ids)
	for _, c := range credentials {
		assert.Contains(t, w.Read("kept/service-"+c.service+".tf"), "hunter")
		config += w.Read("exported/service-" + c.service + ".tf")
		w.Env = append(w.Env, "TF_VAR_"+c.service+"_it_"+c.argument+"="+c.value)
	}
	live := func() table {
		held := table{}
		for _, c := range credentials {
			held[c.service] = services[c.service].Live(c.collection).Text()
		}
		return held
	}
	return ruleChange{Config: config, Hidden: []string{"hunter"}, Live: live, Then: func() {
		w.NeedsTerraform("1.15.0")
		for _, c := range credentials {
			service := services[c.service].ID
			for address, id := range map[string]string{site.WWW: service, "fastly_service_" + c.kind + ".it": service + "/1/it"} {
				adopter, result := acctest.GenerateConfig(w, address, id)
				assert.NotContains(t, adopter.Read("generated.tf")+result.Output, "hunter")
				assert.NotZero(t, result.Status, "an apply of %s would overwrite the credential of %s", address, c.service)
			}
		}
	}}
}
