package subcommands

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// changesByResource returns the lines of the text that are under each resource's address.
func (a cliAccount) changesByResource() map[string]string {
	sections := map[string]string{}
	for section := range strings.SplitSeq(strings.TrimSpace(a.SummaryWithoutSecrets()), "\n\n") {
		address, lines, _ := strings.Cut(section, "\n")
		sections[address] = lines
	}
	return sections
}

const stateOnly = "  Nothing changes at Fastly: the apply updates only Terraform's state."

func TestSummaryOfTheDomainsList(t *testing.T) {
	a := newCLIAccount(t)
	list := func(names string) string { return "domains = [" + names + "]\n" }
	commented := func(name string) string { return site.Block("domain", name, `comment = "kept"`) }
	const newVersion = "in a new version that will be activated.\n"
	cases := map[string]struct{ before, after, want string }{
		"leaves":   {list(`"a.test", "b.test"`), list(`"B.test"`), newVersion + `  - domain "a.test"`},
		"order":    {list(`"c.test", "d.test"`), list(`"d.test", "c.test"`) + site.Refusing, stateOnly},
		"listed":   {commented("e.test"), list(`"e.test"`), stateOnly},
		"unlisted": {list(`"f.test"`), site.Block("domain", "f.test", ""), stateOnly},
		"giver":    {list(`"g.test"`), "", `  - domain "g.test"`},
		"taker":    {"", list(`"g.test"`) + "allow_domain_gap = true\ndepends_on = [fastly_service.giver]", `  + domain "g.test"`},
		"secret":   {list(`sensitive("hunter.test"), "h.test"`), list(`"h.test", sensitive("hunter2.test")`), "  - domain (sensitive name)\n  + domain (sensitive name)"},
	}
	var before, after string
	for name, c := range cases {
		before, after = before+siteNamed(name, c.before), after+siteNamed(name, c.after)
	}
	a.ApplyOnly(before)
	a.SavePlan(after)
	sections := a.changesByResource()
	for name, c := range cases {
		assert.Contains(t, sections["fastly_service."+name], c.want, name)
	}
	assert.Equal(t, []string{
		`domain_removed fastly_service.giver: On no service until the resource that takes it is live: domain "g.test".`,
		`domain_removed fastly_service.leaves: No longer served: domain "a.test".`,
		`domain_removed fastly_service.secret: No longer served: domain (sensitive name).`,
	}, a.dangers())

	a.Must("apply", "tfplan")
	a.SavePlan(strings.NewReplacer(list(`"e.test"`), commented("e.test"), `"B.test"`, "terraform_data.later.output").Replace(after) +
		`resource "terraform_data" "later" { input = "b.test" }`)
	assert.Equal(t, stateOnly, a.changesByResource()["fastly_service.listed"], "Fastly still has the comment")
	assert.Equal(t, []string{
		`domain_removed fastly_service.leaves: Some domain names are not known until apply, so these may no longer be served: domain "B.test".`,
	}, a.dangers())
}

func TestSummaryOfTheEntriesMap(t *testing.T) {
	a := newCLIAccount(t)
	const blocks = "entry {\nip = \"192.0.2.0\"\nsubnet = \"24\"\ncomment = \"office\"\n}\nentry {\nip = \"2001:db8::1\"\nnegated = true\n}"
	const asMap = `entries = { "192.0.2.0/24" = "office", "!2001:DB8:0::1/128" = "" }`
	cases := map[string]struct{ before, after, want string }{
		"to_map":    {blocks, asMap, stateOnly},
		"to_blocks": {asMap, blocks, stateOnly},
		"edited": {asMap, `entries = { "!192.0.2.0/24" = sensitive("hunter"), "10.0.0.1" = "new" }`, `  + entry "10.0.0.1": comment "new"
  ~ entry "192.0.2.0/24": negated false -> true, comment (sensitive)
  - entry "2001:db8::1": negated true`},
		"secret": {"entries = {}", `entries = { (sensitive("10.0.0.1")) = "hunter" }`, "  + entry (sensitive name)"},
	}
	var acls, before, after string
	for name, c := range cases {
		acls += site.Block("acl", name, "")
		resource := fmt.Sprintf("resource \"fastly_service_acl_entries\" %[1]q {\nservice_id = fastly_service.www.id\nownership = \"declared\"\n"+
			"acl_id = one([for acl in fastly_service.www.acl : acl.acl_id if acl.name == %[1]q])\n", name)
		before, after = before+resource+c.before+"\n}\n", after+resource+c.after+"\n}\n"
	}
	a.ApplyOnly(site.Config(acls) + before)
	a.SavePlan(site.Config(acls) + after)
	sections := a.changesByResource()
	for name, c := range cases {
		assert.Contains(t, sections["fastly_service_acl_entries."+name], c.want, name)
	}
	assert.Contains(t, a.dangers(), `data_loss fastly_service_acl_entries.edited: Deleted at once, and no rollback brings them back: entry "2001:db8::1".`)
}

// The apply that follows shows that summary was right about each mode.
func TestSummaryAgreesWithWhatEachModeDeletes(t *testing.T) {
	a := newCLIAccount(t)
	cases := map[string]struct {
		start, arguments, want string
		live                   []string
	}{
		"default":       {"", "", "- entry \"gone\"", []string{"kept", "new"}},
		"skips":         {"", "skip_delete = true", "It stops managing 1 key", []string{"gone", "kept", "new"}},
		"overwrites":    {"", "allow_overwrite = true", "+ entry \"new\"", []string{"kept", "new"}},
		"imported":      {"import", "", "It stops managing 1 key", []string{"gone", "kept", "new"}},
		"imported_all":  {"import", "manage_entries = true", "- entry (old name hidden)", []string{"kept", "new"}},
		"imported_once": {"import", "manage_entries = false", "Nothing changes at Fastly", []string{"gone", "kept"}},
		"released":      {"release", "", "Nothing changes at Fastly", []string{"gone", "kept"}},
	}
	var before, after string
	for name, c := range cases {
		start := fmt.Sprintf("resource \"fastly_configstore\" %[1]q { name = %[1]q }\nresource \"fastly_configstore_entries\" %[1]q {\nstore_id = fastly_configstore.%[1]s.id\n", name)
		before, after = before+start+"entries = { kept = 1, gone = 1 }\n}\n", after+start+c.arguments+"\nentries = { kept = 1, new = 1 }\n}\n"
	}
	a.ApplyOnly(before)
	for name, c := range cases {
		if address := "fastly_configstore_entries." + name; c.start == "import" {
			after += fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", address, a.IDOf(address))
			a.Must("state", "rm", address)
		}
	}
	a.Write("terraform.tfstate", regexp.MustCompile(`(?s)("fastly_configstore_entries",\s+"name": "released".*?"imported": )false`).ReplaceAllString(a.Read("terraform.tfstate"), "${1}null"))
	a.SavePlan(after)
	sections := a.changesByResource()
	assert.Contains(t, a.dangers(), "immediate fastly_configstore_entries.overwrites: With allow_overwrite = true, what is shown as added may overwrite what Fastly already has.")
	a.Must("apply", "tfplan")
	for name, c := range cases {
		assert.Contains(t, sections["fastly_configstore_entries."+name], c.want, name)
		assert.ElementsMatch(t, c.live, a.Get("/resources/stores/config/"+a.IDOf("fastly_configstore."+name)+"/items").Each("item_key"), name)
	}
}
