package rules

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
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

// printedOfPlan returns all that a plan of the present configuration, and its summary in each format, print.
func printedOfPlan(t *testing.T, w *acctest.Workspace) (plan, summaries string) {
	plan = w.Must("plan", "-out=next.tfplan").Output
	w.Write("plan.json", w.Must("show", "-json", "next.tfplan").Output)
	for _, format := range []string{"", "--markdown", "--json"} {
		summaries += printedBy(t, w, "summary plan.json "+format)
	}
	return plan, summaries
}

// secretThatGoes is a configuration that holds a secret, and one that moves or removes it.
type secretThatGoes struct {
	name, before, after string
	// fails matches the path of the write that Fastly refuses, with the status.
	fails  string
	status int
	// live is the path that lists what holds the secret, given the resource's state.
	address string
	live    func(state acctest.JSON) string
}

func (s secretThatGoes) arrange(t *testing.T, w *acctest.Workspace, ending string) ruleChange {
	w.Provider(`max_rate_limit_wait = "0s"`)
	w.ApplyOnly(s.before)
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() || !strings.Contains(r.Path, s.fails) {
			return nil
		}
		return &emulator.Fault{Status: s.status, Header: http.Header{"Fastly-Ratelimit-Remaining": {"0"}, "Fastly-Ratelimit-Reset": {"4102444800"}}}
	})
	live := func() table {
		return table{"has the secret": fmt.Sprint(strings.Contains(w.Get(s.live(w.State(s.address))).Text(), "hunter"))}
	}
	return ruleChange{Config: s.after, ApplyRefuses: []string{"Error"}, Hidden: []string{"hunter"}, Live: live, Want: table{"has the secret": "true"}, Then: func() {
		assert.NotContains(t, w.Must("show").Output, "hunter")
		// A second failure, and then a refresh that is stored, start from the state that the first left.
		assert.NotContains(t, w.ApplyFails(s.after).Output, "hunter")
		w.Emulator().Inject(nil)
		assert.NotContains(t, w.Must("apply", "-refresh-only", "-auto-approve").Output+w.Must("show").Output, "hunter")
		w.Config(ending)
		plan, summaries := printedOfPlan(t, w)
		assert.NotContains(t, plan+summaries+printedBy(t, w, "summary --show-text plan.json"), "hunter")
		assert.NotContains(t, w.Apply(ending).Output+w.Must("show").Output, "hunter")
		assert.Equal(t, fmt.Sprint(strings.Contains(ending, "hunter")), live()["has the secret"])
		assert.NotContains(t, w.Read("terraform.tfstate")+fmt.Sprint(w.Emulator().Requests()), "hidden")
	}}
}

func init() {
	const secret = `sensitive("\"hunter\"")`
	active := func(collection string) func(acctest.JSON) string {
		return func(s acctest.JSON) string {
			return "/service/" + s.Text("id") + "/version/" + s.Text("active_version") + "/" + collection
		}
	}
	snippet := func(content string) string {
		return site.Config(site.Block("snippet", "s", `type = "recv"; content = `+content))
	}
	items := func(items string) string {
		return "resource \"fastly_configstore\" \"s\" { name = \"s\" }\nresource \"fastly_configstore_entries\" \"it\" {\n" +
			"store_id = fastly_configstore.s.id\nmanage_entries = true\nentries = { " + items + " }\n}\n"
	}
	listItems := func(s acctest.JSON) string { return "/resources/stores/config/" + s.Text("store_id") + "/items" }
	pinned := func(comment string) string {
		return "resource \"fastly_service\" \"www\" { name = \"www\" }\nresource \"fastly_service_domain\" \"it\" {\n" +
			"service_id = fastly_service.www.id\nversion = 1\nname = \"a.test\"\ncomment = " + comment + "\n}\n"
	}
	zone := func(description string) string {
		return "resource \"fastly_dns_zone\" \"it\" {\nname = \"example.com.\"\ndescription = " + description + "\n}\n"
	}
	stories := []secretThatGoes{
		{"pinned", pinned(`sensitive("hunter")`), pinned(`"public"`), "/domain/", http.StatusBadRequest, "fastly_service_domain.it",
			func(s acctest.JSON) string { return "/service/" + s.Text("service_id") + "/version/1/domain" }},
		{"item's value", items(`a = sensitive("hunter")`), items(`a = "public"`), "/item", http.StatusBadRequest, "fastly_configstore_entries.it", listItems},
		{"item's key", items(`(sensitive("hunter")) = "1"`), items(`a = "1"`), "/item", http.StatusBadRequest, "fastly_configstore_entries.it", listItems},
		// The outcome of a write that gets a server error is not known, and private state records that.
		{"item's value, outcome unknown", items(`a = sensitive("hunter")`), items(`a = "public"`), "/item", http.StatusBadGateway, "fastly_configstore_entries.it", listItems},
		{"item's key, outcome unknown", items(`(sensitive("hunter")) = "1"`), items(`a = "1"`), "/item", http.StatusBadGateway, "fastly_configstore_entries.it", listItems},
		{"ordinary", zone(`sensitive("hunter")`), zone(`"public"`), "/zones/", http.StatusBadRequest, "fastly_dns_zone.it",
			func(s acctest.JSON) string { return "/dns/v1/zones/" + s.Text("id") }},
	}
	// At the write limit, a service has its draft to save in private state.
	for failure, status := range map[string]int{"refused": http.StatusBadRequest, "at the write limit": http.StatusTooManyRequests} {
		stories = append(stories,
			secretThatGoes{"snippet " + failure, snippet(`sensitive("# hunter")`), snippet(`"# public"`), "/snippet", status, site.WWW, active("snippet")},
			secretThatGoes{"domains " + failure, site.Config(`domains = [sensitive("hunter.test")]`), site.Config(`domains = []`), "/domain", status, site.WWW, active("domain")},
			secretThatGoes{"ordered_header " + failure, site.Config(site.OrderedHeader("key", secret)),
				site.Config(site.OrderedHeader("first", `"req.url"`) + site.OrderedHeader("key", secret)), "/header", status, site.WWW, active("header")})
	}
	for _, s := range stories {
		for name, ending := range map[string]string{"retried": s.after, "reverted": s.before} {
			addRows(onlyHarmlessIsPrinted, ruleRow{"failed apply: " + s.name + ", " + name, func(t *testing.T, w *acctest.Workspace) ruleChange { return s.arrange(t, w, ending) }})
		}
	}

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

	for name, list := range map[string]string{"twice": `["hunter.test", "HUNTER.test"]`, "malformed": `["https://hunter x/"]`} {
		addRows(onlyHarmlessIsPrinted, ruleRow{"error: a name in domains that is " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(""))
			// Terraform quotes the configuration's own lines in an error, so the names are in a variable.
			w.Env = []string{"TF_VAR_names=" + list}
			return ruleChange{Config: "variable \"names\" {\ntype = list(string)\nsensitive = true\n}\n" + site.Config("domains = var.names"),
				PlanRefuses: []string{"domains"}, Hidden: []string{"hunter", "HUNTER"}, Live: func() table { return table{"active": site.At(w, site.WWW).Active()} }}
		}})
	}

	config := snippet(`"# ours"`) + items(`a = "ours"`)
	for name, stored := range map[string]bool{"found by the plan": false, "stored by an earlier refresh": true} {
		addRows(onlyHarmlessIsPrinted, ruleRow{"hotfix: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(config)
			r, store := site.At(w, site.WWW), "/resources/stores/config/"+w.IDOf("fastly_configstore.s")
			r.Hotfix(func(version string) {
				w.Do("PUT", version, "comment", "hunter")
				w.Do("PUT", version+"/snippet/s", "content", "# ours\n# hunter")
				w.Do("POST", version+"/header", "name", "h", "type", "request", "action", "set", "dst", "http.A", "src", `"hunter"`)
			})
			w.Do("PUT", store+"/item/a", "item_value", "hunter")
			w.Do("PUT", store+"/item/hunter", "item_value", "1")
			if stored {
				w.Must("apply", "-refresh-only", "-auto-approve")
			}
			_, summaries := printedOfPlan(t, w)
			versions := fmt.Sprintf(" %[1]s@1 %[1]s@2", r.ID)
			for _, output := range []string{summaries, printedBy(t, w, "diff --markdown"+versions), printedBy(t, w, "diff --json"+versions)} {
				assert.NotContains(t, output, "hunter")
				assert.Contains(t, output, "--show-text")
			}
			assert.Contains(t, printedBy(t, w, "summary --show-text plan.json"), "-# hunter")
			assert.Contains(t, printedBy(t, w, "diff --markdown --show-text"+versions), "# hunter")
			return ruleChange{Config: config, Want: table{"content": "# ours"}, Live: func() table { return table{"content": r.Live("snippet/s").Text("content")} }}
		}})
	}

	for name, c := range map[string]struct {
		collection, kind, argument, value string
		form                              []string
	}{
		"health check's header": {"healthcheck", "healthcheck", "headers", `["Authorization: hunter"]`, []string{"host", "h", "path", "/", "headers[]", "Authorization: hunter"}},
		"health check's query":  {"healthcheck", "healthcheck", "path", "/up?k=hunter", []string{"host", "h", "path", "/up?k=hunter"}},
		"request header":        {"header", "header", "source", `"hunter"`, []string{"type", "request", "action", "set", "dst", "http.X-Key", "src", `"hunter"`}},
		"logging URL":           {"logging/https", "logging_https", "url", "https://logs.example.net/hunter", []string{"url", "https://logs.example.net/hunter"}},
	} {
		addRows(onlyHarmlessIsPrinted, ruleRow{"export: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
			r := site.MadeInTheUI(w, "www", "vcl")
			w.Do("POST", r.Path("1")+"/"+c.collection, append(c.form, "name", "it")...)
			w.Do("PUT", r.Path("1")+"/activate")
			printed := printedBy(t, w, "export --out exported "+r.ID)
			assert.NotContains(t, fmt.Sprint(printed, acctest.FilesIn(t, w.Dir+"/exported")), "hunter")
			printedBy(t, w, "export --keep-text --out kept "+r.ID)
			assert.Contains(t, w.Read("kept/service-www.tf"), "hunter")
			w.Env = []string{"TF_VAR_www_it_" + c.argument + "=" + c.value}
			return ruleChange{Config: w.Read("exported/service-www.tf"), Hidden: []string{"hunter"},
				Live: func() table { return table{"live": r.Live(c.collection).Text()} },
				Then: func() {
					w.NeedsTerraform("1.15.0")
					for address, id := range map[string]string{site.WWW: r.ID, "fastly_service_" + c.kind + ".it": r.ID + "/1/it"} {
						adopter, result := acctest.GenerateConfig(w, address, id)
						assert.NotContains(t, adopter.Read("generated.tf")+result.Output, "hunter")
						assert.NotZero(t, result.Status, "an apply would overwrite the credential")
					}
				}}
		}})
	}
}
