package service

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

var serviceTypeNames = []string{"fastly_service", "fastly_service_vcl", "fastly_service_compute"}

// onEachType returns a service of each type, named www, with the same body. In it, ZONE stands for a domain of that service's own.
func onEachType(w *acctest.Workspace, body string) (config string) {
	for i, typeName := range serviceTypeNames {
		own := strings.ReplaceAll(body, "ZONE", fmt.Sprintf("s%d.example.com", i))
		if typeName == "fastly_service_compute" {
			own += fmt.Sprintf("\npackage { filename = %q }", w.Package("app.tar.gz", "code"))
		}
		config += fmt.Sprintf("resource %q \"www\" {\nname = %[1]q\nforce_destroy = true\n%s\n}\n", typeName, own)
	}
	return config
}

// domainForms has the first labels of a service's domains: in state's list, in state's blocks, and in the active version.
type domainForms struct{ list, blocks, live, version string }

func firstLabels(names []string) string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i], _, _ = strings.Cut(name, ".")
	}
	return strings.Join(labels, " ")
}

func domainFormsOf(w *acctest.Workspace, address string) domainForms {
	state, r := w.State(address), site.At(w, address)
	var listed []string
	for _, name := range state.At("domains").Items() {
		listed = append(listed, name.Text())
	}
	forms := domainForms{firstLabels(listed), firstLabels(state.At("domain").Each("name")), firstLabels(r.Live("domain").Each("name")), r.Active()}
	if state.At("domains").Value == nil {
		forms.list = "null"
	}
	return forms
}

func requireOnEachType(t *testing.T, w *acctest.Workspace, want domainForms) {
	t.Helper()
	for _, typeName := range serviceTypeNames {
		require.Equal(t, want, domainFormsOf(w, typeName+".www"), typeName)
	}
}

const wwwBlock = `domain { name = "www.ZONE" }` + "\n"

func TestDomainsAreSetChangedAndCleared(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`plan_summary = "full"`)
	w.Emulator()
	w.ApplyOnly(onEachType(w, site.DomainList("c.ZONE", "A.ZONE", "b.ZONE")))
	requireOnEachType(t, w, domainForms{list: "c A b", live: "a b c", version: "1"})

	// Neither the order, nor capitals, nor what the lines of a file bring with them, is a change.
	w.Config(onEachType(w, `domains = concat(split("\n", "\uFEFFB.ZONE\r\n a.ZONE\r\nc.ZONE\r\n"), [null])`))
	w.RequireEmptyPlan()

	changed := onEachType(w, wwwBlock+site.DomainList("d.ZONE", "c.ZONE", "a.ZONE"))
	assert.Contains(t, w.ApplyOnly(changed).Text(), `- domain "b.s0.example.com" + domain "d.s0.example.com" + domain "www.s0.example.com"`)
	requireOnEachType(t, w, domainForms{list: "d c a", blocks: "www", live: "a c d www", version: "2"})

	w.Apply(onEachType(w, wwwBlock+"domains = null"))
	requireOnEachType(t, w, domainForms{list: "null", blocks: "www", live: "www", version: "3"})
	w.Apply(onEachType(w, wwwBlock+"domains = []"))
	requireOnEachType(t, w, domainForms{blocks: "www", live: "www", version: "3"})
}

func TestDomainsImportIntoEitherForm(t *testing.T) {
	w := acctest.New(t)
	config := onEachType(w, site.DomainList("www.ZONE", "a.ZONE")+site.Block("domain", "shop.ZONE", `comment = "the shop"`))
	w.ApplyOnly(config)
	w.Emulator().ResetRequests()
	for suffix, updatesState := range map[string]bool{"": true, "@1/domains": false} {
		adopter, imports := w.Sibling(), ""
		for _, typeName := range serviceTypeNames {
			imports += fmt.Sprintf("import {\nto = %s.www\nid = %q\n}\n", typeName, w.IDOf(typeName+".www")+suffix)
		}
		// An import knows neither force_destroy nor the package's file.
		text := adopter.Apply(imports + withoutStateOnlyArguments.ReplaceAllString(config, "") + `output "names" { value = join(" ", sort(fastly_service.www.domains)) }`).Text()
		assert.Equal(t, updatesState, !strings.Contains(text, "3 to import, 0 to add, 0 to change"), text)
		assert.Contains(t, text, `names = "a.s0.example.com www.s0.example.com"`)
		assert.Equal(t, "shop", domainFormsOf(adopter, site.WWW).blocks)
	}
	assert.Empty(t, w.Writes())
}

var withoutStateOnlyArguments = regexp.MustCompile(`(?m)^(force_destroy|package) .*$`)

func TestUnknownDomainsNeverContradictThePlan(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	// Each step makes local.later, an empty string, unknown again.
	apply := func(step int, body string) {
		w.ApplyOnly(fmt.Sprintf("resource \"terraform_data\" \"later\" { input = %d }\nlocals { later = substr(terraform_data.later.output, 0, 0) == \"\" && terraform_data.later.output > 0 ? \"\" : \"x\" }\n", step) + onEachType(w, body))
	}
	apply(1, `domains = split(",", "b.ZONE,a.ZONE${local.later}")`)
	requireOnEachType(t, w, domainForms{list: "b a", live: "a b", version: "1"})
	// The names turn out to be those in state, in another order.
	apply(2, `domains = ["a.ZONE", "b.ZONE${local.later}", local.later]`)
	requireOnEachType(t, w, domainForms{list: "b a", live: "a b", version: "1"})
	// The block turns out to take a name from the list.
	apply(3, `domains = ["c.ZONE", "a.ZONE"]`+"\n"+`domain { name = "b.ZONE${local.later}" }`)
	requireOnEachType(t, w, domainForms{list: "c a", blocks: "b", live: "a b c", version: "2"})
	// The pattern turns out to match a name that has left the list.
	apply(4, `domains = ["a.ZONE"]`+"\n"+site.Block("domain", "b.ZONE", "")+`ignore_objects = ["domain/c.*${local.later}"]`)
	requireOnEachType(t, w, domainForms{list: "c a", blocks: "b", live: "a b c", version: "2"})
	apply(5, `domains = local.later == "" ? null : ["x.ZONE"]`+"\n"+site.Block("domain", "b.ZONE", "")+`ignore_objects = ["domain/c.*"]`)
	requireOnEachType(t, w, domainForms{list: "null", blocks: "b", live: "b c", version: "3"})
	w.RequireEmptyPlan()
}

func TestDomainsSurviveAFailedApplyADraftAndAMovedBlock(t *testing.T) {
	w := acctest.New(t)
	const official = "fastly_service_vcl.www"
	w.ApplyOnly(site.ConfigOf("fastly_service_vcl", site.DomainList("b.example.com", "a.example.com")))
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if strings.HasSuffix(r.Path, "/activate") {
			return &emulator.Fault{Status: 400}
		}
		return nil
	})
	changed := site.DomainList("c.example.com", "a.example.com")
	w.ApplyFails(site.ConfigOf("fastly_service_vcl", changed), "activating version 2")
	assert.Equal(t, domainForms{list: "(hidden by the provider: old text 1) a", blocks: "www", live: "a b www", version: "1"}, domainFormsOf(w, official))

	w.Emulator().Inject(nil)
	w.Apply(site.ConfigOf("fastly_service_vcl", changed+asDraft+"stage = true"))
	assert.Equal(t, domainForms{list: "c a", blocks: "www", live: "a b www", version: "1"}, domainFormsOf(w, official))
	draft := w.State(official).Text("staged_version")

	w.NeedsTerraform("1.8.0")
	text := w.Apply(site.Config(changed) + "moved {\nfrom = " + official + "\nto = " + site.WWW + "\n}").Text()
	assert.Contains(t, text, "+ 1 domain - 1 domain")
	assert.Equal(t, domainForms{list: "c a", blocks: "www", live: "a c www", version: draft}, domainFormsOf(w, site.WWW))
}

func TestDomainsUnderIgnoreChangesAndWithASensitiveName(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.Apply(site.Config(`domains = ["a.example.com", sensitive("b.example.com")]`))
	site.At(w, site.WWW).Hotfix(func(version string) {
		w.Do("POST", version+"/domain", "name", "theirs.example.com", "comment", "by hand")
	})
	w.Apply(site.Config(site.Origin + site.DomainList("other.example.com") + "lifecycle { ignore_changes = [domains] }"))
	assert.Equal(t, domainForms{list: "a b theirs", blocks: "www", live: "a b theirs www", version: "3"}, domainFormsOf(w, site.WWW))
	assert.Equal(t, "by hand", site.At(w, site.WWW).Live("domain").Text("theirs.example.com", "comment"))
}
