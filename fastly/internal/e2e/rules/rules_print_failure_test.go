package rules

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// secretThatGoes is a resource that holds a secret, and a change that moves or removes it, which Fastly refuses.
type secretThatGoes struct {
	name, resourceType string
	// before and after are the resource's arguments. In them, SECRET stands for a text that starts with "hunter" and names the case.
	before, after string
	// identify returns the other arguments, given the resource's label. It makes what they refer to.
	identify func(w *acctest.Workspace, label string) string
	// A write gets the status if its path has both fails and the value of the attribute idAttribute.
	idAttribute, fails string
	status             int
	// live is the path that lists what holds the secret, given the resource's state.
	live func(state acctest.JSON) string
}

func secretsInServices(status int) []secretThatGoes {
	inService := func(name, collection, before, after string) secretThatGoes {
		return secretThatGoes{name, "fastly_service", before, after,
			func(_ *acctest.Workspace, label string) string {
				return fmt.Sprintf("name = %q\nforce_destroy = true\ndomain { name = \"%[1]s.${local.domain}\" }", label)
			},
			"id", "/" + collection, status,
			func(s acctest.JSON) string {
				return "/service/" + s.Text("id") + "/version/" + s.Text("active_version") + "/" + collection
			}}
	}
	header := site.OrderedHeader("key", `sensitive("\"SECRET\"")`)
	return []secretThatGoes{
		inService("snippet", "snippet", snippetOf(`sensitive("# SECRET")`), snippetOf(`"# public"`)),
		inService("domains", "domain", `domains = [sensitive("SECRET.test")]`, `domains = []`),
		inService("ordered-header", "header", header, site.OrderedHeader("first", `"req.url"`)+header),
	}
}

func secretsInOtherTypes() []secretThatGoes {
	inStore := func(name, before, after string, status int) secretThatGoes {
		return secretThatGoes{name, "fastly_configstore_entries", "entries = { " + before + " }", "entries = { " + after + " }",
			func(w *acctest.Workspace, label string) string {
				return fmt.Sprintf("store_id = %q\nmanage_entries = true", w.Do("POST", "/resources/stores/config", "name", label).Text("id"))
			},
			"store_id", "/item", status,
			func(s acctest.JSON) string { return "/resources/stores/config/" + s.Text("store_id") + "/items" }}
	}
	return []secretThatGoes{
		{"pinned", "fastly_service_domain", `comment = sensitive("SECRET")`, `comment = "public"`,
			func(w *acctest.Workspace, label string) string {
				return fmt.Sprintf("service_id = %q\nversion = 1\nname = \"%s.test\"", site.MadeInTheUI(w, label, "vcl").ID, label)
			},
			"service_id", "/domain/", http.StatusBadRequest,
			func(s acctest.JSON) string { return "/service/" + s.Text("service_id") + "/version/1/domain" }},
		{"ordinary", "fastly_dns_zone", `description = sensitive("SECRET")`, `description = "public"`,
			func(_ *acctest.Workspace, label string) string { return fmt.Sprintf(`name = "%s.example.com."`, label) },
			"id", "/zones/", http.StatusBadRequest,
			func(s acctest.JSON) string { return fixture.ZonesPath + "/" + s.Text("id") }},
		inStore("value", `a = sensitive("SECRET")`, `a = "public"`, http.StatusBadRequest),
		inStore("key", `(sensitive("SECRET")) = "1"`, `a = "1"`, http.StatusBadRequest),
		// The outcome of a write that gets a server error is not known, and private state records that.
		inStore("value-in-doubt", `a = sensitive("SECRET")`, `a = "public"`, http.StatusBadGateway),
		inStore("key-in-doubt", `(sensitive("SECRET")) = "1"`, `a = "1"`, http.StatusBadGateway),
	}
}

// failingResource is one of the two resources of a secretThatGoes. In the end, the change to one is retried and that to the other reverted.
type failingResource struct {
	secretThatGoes
	label, identity, ending string
	// provider is the argument that gives the resource a provider of its own while its writes fail, if it needs one.
	provider string
}

func (r failingResource) address() string { return r.resourceType + "." + r.label }

func (r failingResource) config(arguments string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n%s\n}\n", r.resourceType, r.label, r.identity, strings.ReplaceAll(arguments, "SECRET", "hunter-"+r.label))
}

// failingResources returns the resources of the cases, and writes the providers that they need.
func failingResources(w *acctest.Workspace, cases []secretThatGoes) (all []failingResource) {
	for _, s := range cases {
		for name, ending := range map[string]string{"retried": s.after, "reverted": s.before} {
			label := s.name + "-" + name
			r := failingResource{secretThatGoes: s, label: label, identity: s.identify(w, label), ending: ending}
			// A provider that has met the write limit sends no more writes, so one case would keep the others from making their drafts.
			if s.status == http.StatusTooManyRequests {
				w.Write(label+".tf", fixture.OnLines(fmt.Sprintf(`provider "fastly" { alias = %q; base_url = %q; api_key = %q; max_rate_limit_wait = "0s" }`, label, w.URL, acctest.Token)))
				r.provider = "\nprovider = fastly." + label
			}
			all = append(all, r)
		}
	}
	return all
}

// refuseWrites has each resource's write fail, and returns a map that gets the label of each that has been sent.
func refuseWrites(w *acctest.Workspace, all []failingResource) *sync.Map {
	ids, refused := table{}, &sync.Map{}
	for _, r := range all {
		ids[r.label] = w.State(r.address()).Text(r.idAttribute)
	}
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		for _, r := range all {
			if request.IsWrite() && strings.Contains(request.Path, ids[r.label]) && strings.Contains(request.Path, r.fails) {
				refused.Store(r.label, true)
				fault := &emulator.Fault{Status: r.status}
				if r.status == http.StatusTooManyRequests {
					fault.Header = http.Header{"Fastly-Ratelimit-Remaining": {"0"}, "Fastly-Ratelimit-Reset": {"4102444800"}}
				}
				return fault
			}
		}
		return nil
	})
	return refused
}

// failedApplyRow takes all of the cases through a failed apply in one configuration.
func failedApplyRow(name string, cases []secretThatGoes) ruleRow {
	return ruleRow{"failed apply: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		all := failingResources(w, cases)
		var before, failing, after, ending string
		var eachFails []string
		atFirst, atLast := table{}, table{}
		for _, r := range all {
			before, after, ending = before+r.config(r.before), after+r.config(r.after), ending+r.config(r.ending)
			failing += r.config(r.after + r.provider)
			eachFails = append(eachFails, "with "+r.address()+",")
			atFirst[r.label], atLast[r.label] = "true", fmt.Sprint(strings.Contains(r.ending, "SECRET"))
		}
		hasSecret := func() table {
			has := table{}
			for _, r := range all {
				has[r.label] = fmt.Sprint(strings.Contains(w.Get(r.live(w.State(r.address()))).Text(), "hunter"))
			}
			return has
		}
		// Terraform prints only the first of several warnings that have one title, unless it prints JSON, and so could cover up a leak.
		hidden := []string{"hunter", "similar warning"}
		isHarmless := func(output string) {
			t.Helper()
			for line := range strings.Lines(output) {
				for _, text := range hidden {
					assert.NotContains(t, line, text)
				}
			}
		}
		plan := func() string {
			return w.Must("plan", "-json", "-out=next.tfplan").Output + w.Must("show", "next.tfplan").Output
		}
		w.ApplyOnly(before)
		refused := refuseWrites(w, all)
		return ruleChange{Config: failing, ApplyRefuses: eachFails, Hidden: hidden, Live: hasSecret, Want: atFirst, Then: func() {
			for _, r := range all {
				_, wasSent := refused.Load(r.label)
				assert.True(t, wasSent, "%s failed before its own write", r.label)
			}
			isHarmless(w.Must("show").Output)
			// A second failure, and then a refresh that is stored, start from the state that the first left.
			isHarmless(plan())
			again := w.Run("apply", "-json", "next.tfplan").Output
			assert.Equal(t, len(all), strings.Count(again, `"type":"apply_errored"`), again)
			isHarmless(again)
			w.Emulator().Inject(nil)
			w.Config(after)
			isHarmless(w.Must("apply", "-refresh-only", "-auto-approve").Output + w.Must("show").Output)
			w.Config(ending)
			isHarmless(plan() + summariesOfPlan(t, w) + printedBy(t, w, "summary --show-text plan.json"))
			isHarmless(w.Must("apply", "-json", "next.tfplan").Output + w.Must("show").Output)
			w.RequireEmptyPlan()
			assert.Equal(t, atLast, hasSecret())
			assert.NotContains(t, w.Read("terraform.tfstate")+fmt.Sprint(w.Emulator().Requests()), "hidden")
		}}
	}}
}

func init() {
	addRows(onlyHarmlessIsPrinted,
		failedApplyRow("a write is refused", append(secretsInServices(http.StatusBadRequest), secretsInOtherTypes()...)),
		// At the write limit, a service has its draft to save in private state.
		failedApplyRow("the write limit is reached", secretsInServices(http.StatusTooManyRequests)))
}
