package subcommands

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// dangers returns each danger of the saved plan as "type address: message".
func (a cliAccount) dangers() (all []string) {
	for _, danger := range a.Parse([]byte(a.Summary("--json"))).At("dangers").Items() {
		all = append(all, danger.Text("type")+" "+danger.Text("address")+": "+danger.Text("message"))
	}
	return all
}

// shell runs a command line that may name terraform and terraform-provider-fastly.
func (a cliAccount) shell(commands string) acctest.Result {
	path := filepath.Dir(a.Sibling().UseBinary())
	a.Write("commands.sh", fmt.Sprintf("PATH=%q:$PATH\nunset NO_COLOR\nterraform() { \"$TERRAFORM\" \"$@\"; }\n%s", path, commands))
	return a.RunScript("commands.sh")
}

func TestSummaryOfTheGuidesExample(t *testing.T) {
	a := newCLIAccount(t)
	config := func(port int, vcl, more string) string {
		return site.Config(site.OnPort(port) + site.Block("snippet", "redirect", fmt.Sprintf(`type = "recv"; content = %q`, vcl)) + more)
	}
	const vcl = "if (req.url == \"/old\") {\n  error 601;\n}\n"
	a.ApplyOnly(config(80, vcl, `comment = "Storefront"`+"\n"+site.Block("domain", "old.example.com", "")+site.Block("dictionary", "flags", "force_destroy = true")))
	r := site.At(a.Workspace, site.WWW)
	r.Hotfix(func(version string) {
		a.Do("PUT", version, "comment", "Incident 7")
		a.Do("PUT", version+"/backend/origin", "port", "8080")
	})
	a.Config(config(80, strings.Replace(vcl, "/old", "/older", 1), `comment = "Shop"`))
	piped := a.shell(strings.Replace(acctest.GuideExample(t, "review", "summary -\n"), "tfplan\n", "tfplan > /dev/null\n", 1))
	assert.Equal(t, acctest.GuideExample(t, "review", "Data is lost:"), piped.Output)

	a.Write("plan.json", a.Must("show", "-json", "tfplan").Output)
	a.Emulator().ResetRequests()
	resource := a.Parse([]byte(a.Summary("--json"))).At("resources").Items()[0]
	assert.Equal(t, "map[activated:true new:true staged:false unknown:false]", resource.Text("version"))
	assert.Contains(t, a.Summary("--json"), `"undoes_outside_change": true`)
	gate := acctest.GuideExample(t, "review", "--fail-on default plan.json")
	for kinds, status := range map[string]int{"default": 2, "vcl_error,wider_access": 0, "data_los": 1, "new_5xx": 1} {
		assert.Equal(t, status, a.shell(strings.Replace(gate, "default", kinds, 1)).Status, kinds)
	}
	assert.Empty(t, a.Emulator().Requests())

	if runtime.GOOS == "linux" { // Other systems' script takes other flags.
		const onATerminal = "script --quiet --command 'terraform-provider-fastly summary plan.json' /dev/null"
		assert.Contains(t, a.shell(onATerminal).Output, "\x1b[31m  - domain \"old.example.com\"\x1b[0m")
		assert.NotContains(t, a.shell("NO_COLOR=1 "+onATerminal).Output, "\x1b")
	}

	_, err := a.Subcommand(nil, "summary", "--json", "--markdown", "plan.json")
	assert.ErrorContains(t, err, "give either --markdown or --json")

	a.Write("state.json", a.Must("show", "-json").Output)
	for _, name := range []string{"tfplan", "state.json", "terraform.tfstate", "main.tf", "missing.json", "-"} {
		output, err := a.Subcommand(nil, "summary", name)
		assert.ErrorContains(t, err, "terraform show -json tfplan > plan.json", name)
		assert.Empty(t, output)
	}
}

// siteNamed is a service with a domain of its own name.
func siteNamed(name, body string) string {
	return strings.ReplaceAll(site.Config(body), "www", name)
}

func TestSummarySaysWhatHappensToTheVersion(t *testing.T) {
	a := newCLIAccount(t)
	moving := site.Block("domain", "moving.example.com", "")
	cases := map[string]struct{ before, after, outcome string }{
		"draft":     {site.OnPort(1), site.OnPort(2) + "activate = false", "1 change, in a new version that will be left as a draft."},
		"staged":    {site.OnPort(1), site.OnPort(2) + "activate = false\nstage = true", "1 change, in a new version that will be staged."},
		"promoted":  {site.OnPort(1) + "activate = false", site.OnPort(1), ": the existing version 1 will be activated."},
		"unknown":   {site.OnPort(1), site.OnPort(2) + "activate = terraform_data.later.output", "activated, staged or left as a draft (known after apply)."},
		"product":   {"", "product_enablement { websockets = true }", "1 change, with no new version."},
		"state":     {"", `outside_changes = "refuse"`, "Nothing changes at Fastly: the apply updates only Terraform's state."},
		"giver":     {moving, "", "1 change, in a new version that will be activated."},
		"taker":     {"", moving + "allow_domain_gap = true\ndepends_on = [fastly_service.giver]", "1 change, in a new version that will be activated."},
		"off":       {"", "", ": the existing version 1 will be activated."},
		"overruled": {site.OnPort(1), site.OnPort(3), "1 change, in a new version that will be activated."},
		"snippet":   {"", "", "1 change, in a new version that will be activated."},
	}
	before, after := "", `resource "terraform_data" "later" { input = true }`
	for name, c := range cases {
		before, after = before+siteNamed(name, c.before), after+siteNamed(name, c.after)
	}
	a.ApplyOnly(before + siteNamed("gone", ""))
	at := func(name string) site.Remote { return site.At(a.Workspace, "fastly_service."+name) }
	a.Do("PUT", at("off").Path("1")+"/deactivate")
	at("overruled").Hotfix(func(version string) { a.Do("PUT", version+"/backend/origin", "port", "2") })
	at("snippet").Hotfix(func(version string) {
		a.Do("POST", version+"/snippet", "name", "block", "type", "recv", "dynamic", "0", "content", "# hotfix")
	})

	a.SavePlan(after)
	outcomes := map[string]string{}
	for _, resource := range a.Parse([]byte(a.Summary("--json"))).At("resources").Items() {
		name := strings.TrimPrefix(resource.Text("address"), "fastly_service.")
		outcomes[name] = resource.Text("outcome")
		assert.Equal(t, fmt.Sprint(name == "state"), resource.Text("state_only"), name)
	}
	for name, c := range cases {
		assert.Contains(t, outcomes[name], c.outcome, name)
	}
	assert.Equal(t, []string{
		`data_loss fastly_service.gone: Service "gone" is deleted, with all its versions, items, entries and dynamic snippets.`,
		`domain_removed fastly_service.giver: On no service until the resource that takes it is live: domain "moving.example.com".`,
		`domain_removed fastly_service.gone: No longer served: domain "gone.example.com".`,
		`undoes_outside_change fastly_service.off: Version 1 was deactivated outside this resource, and the apply activates the service again.`,
		`undoes_outside_change fastly_service.overruled: This undoes what was changed outside this resource, in version 2: backend "origin".`,
		`undoes_outside_change fastly_service.snippet: This undoes what was changed outside this resource, in version 2: snippet "block".`,
		`immediate fastly_service.product: These change with no new version, so a rollback does not undo them: the product websockets.`,
	}, a.dangers())
	assert.Contains(t, a.Summary(), "The plan also changes 1 resource of other providers.")

	// The tests have no official provider, so this is our plan under its address.
	ours := a.dangers()
	a.Write("plan.json", strings.ReplaceAll(a.Read("plan.json"), a.Parse([]byte(a.Read("plan.json"))).At("resource_changes").Items()[0].Text("provider_name"), "example.com/fastly/fastly"))
	assert.Contains(t, a.changesByResource()["fastly_service.draft"], `~ backend "origin": port 1 -> 2`)
	assert.Equal(t, ours, a.dangers())
}

func TestSummaryOfPinnedResourcesAndContents(t *testing.T) {
	a := newCLIAccount(t)
	a.NeedsTerraform("1.11.0")
	config := site.Config(site.Block("dictionary", "d", "")+site.Block("dictionary", "private", "write_only = true")+site.Block("acl", "a", "")+site.Block("dynamicsnippet", "s", `type = "recv"`)) + `
locals { dictionaries = { for d in fastly_service.www.dictionary : d.name => d.dictionary_id } }
resource "fastly_service_dictionary_items" "a" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.d
  ownership     = "declared"
  items         = { same = "1", edited = "old", hotfixed = "1", removed = "1" }
}
resource "fastly_service_dictionary_items" "b" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.d
  ownership     = "declared"
  items         = { other = "1" }
}
resource "fastly_service_private_dictionary_item" "token" {
  service_id       = fastly_service.www.id
  dictionary_id    = local.dictionaries.private
  key              = "token"
  value_wo         = "hunter"
  value_wo_version = 1
}
resource "fastly_service_acl_entries" "a" {
  service_id = fastly_service.www.id
  acl_id     = one(fastly_service.www.acl).acl_id
  ownership  = "declared"
  entry {
    ip      = "192.0.2.0"
    subnet  = "24"
    comment = "old"
  }
}
resource "fastly_service_dynamic_snippet_content" "s" {
  service_id      = fastly_service.www.id
  snippet_id      = one(fastly_service.www.dynamicsnippet).snippet_id
  manage_snippets = true
  content         = "# old"
}
resource "fastly_service" "pinned" {
  name          = "pinned"
  force_destroy = true
}
resource "fastly_service_backend" "origin" {
  service_id = fastly_service.pinned.id
  version    = 1
  name       = "origin"
  address    = "old.example.net"
}
resource "fastly_service_dictionary" "flags" {
  service_id    = fastly_service.pinned.id
  version       = 1
  name          = "flags"
  force_destroy = false
}
`
	a.ApplyOnly(config)
	a.SavePlan(strings.Replace(config, "force_destroy = false", "force_destroy = true", 1))
	assert.Equal(t, "Nothing changes at Fastly\n\nfastly_service_dictionary.flags\n  Nothing changes at Fastly: the apply updates only Terraform's state.\n"+
		"  ~ arguments: force_destroy false -> true\n", a.Summary())

	items := a.State("fastly_service_dictionary_items.a")
	a.Do("PUT", "/service/"+items.Text("service_id")+"/dictionary/"+items.Text("dictionary_id")+"/item/hotfixed", "item_value", "2")
	a.SavePlan(strings.NewReplacer(`old"`, `new"`, "old.", "new.", `, removed = "1"`, "", `{ other = "1" }`, "{}\nskip_delete = true",
		"value_wo_version = 1", "value_wo_version = 2").Replace(config))
	text := a.SummaryWithoutSecrets("--show-text")
	for _, shown := range []string{
		"It is pinned to version 1 of service \"pinned\", which it does not activate.\n" + `  ~ backend "origin": address "old.example.net" -> "new.example.net"`,
		"It stops managing 1 key, which will stay at Fastly.",
		`  ~ item "edited": value "old" -> "new"
  ~ item "hotfixed": value "2" -> "1" (undoes a change made outside this resource)
  - item "removed": value "1"
`,
		`~ entry "192.0.2.0/24": comment "old" -> "new"`, `~ item "token": value_wo_version 1 -> 2`, "      -# old\n      +# new\n",
	} {
		assert.Contains(t, text, shown)
	}
	assert.Equal(t, []string{
		`data_loss fastly_service_dictionary_items.a: Deleted at once, and no rollback brings them back: item "removed".`,
		`undoes_outside_change fastly_service_dictionary_items.a: This undoes what was changed outside this resource: item "hotfixed".`,
		`immediate fastly_service_dynamic_snippet_content.s: Written with no new version: snippet_content.`,
	}, a.dangers())
}

func TestSummaryInMarkdownKeepsTextAsTextAndFitsAComment(t *testing.T) {
	a := newCLIAccount(t)
	const name = "@team `a` | <b>\"#1\" </details>"
	a.ApplyOnly(site.Config(site.Block("dictionary", "d", "")))
	config := func(vcl string) string {
		return strings.Replace(site.Config(site.Block("snippet", "s", `type = "recv"`+"\ncontent = "+vcl)), `= "www"`, "= "+acctest.Quote(name), 1)
	}
	a.SavePlan(config(acctest.Quote("/*\n```\n</details> @team\n````\n\x1b[2J */")))
	markdown := a.Summary("--markdown", "--show-text")
	assert.Contains(t, markdown, "Service `` \"@team `a` | <b>\\\"#1\\\" </details>\" ``: 3 changes")
	prose, block, _ := strings.Cut(markdown, "<details><summary>3 changes</summary>\n\n`````diff\n")
	assert.Contains(t, prose, "- **Data is lost:** `fastly_service.www`: dictionary `\"d\"` is removed. It has no force_destroy, so the apply fails unless it is empty.")
	assert.True(t, strings.HasSuffix(block, "\n`````\n\n</details>\n"), block)
	assert.Contains(t, block, "+     ```\n+     </details> @team\n+     ````\n+     \\x1b[2J */\n")

	a.SavePlan(config(`join("\n", [for i in range(1000) : "# ${i} ${format("%0100d", 0)}"])`))
	markdown = a.Summary("--markdown")
	assert.InDelta(t, 64_768, len(markdown), 768)
	for _, kept := range []string{"This was cut to fit a comment", "Data is lost", `- dictionary "d"`, "more lines\n"} {
		assert.Contains(t, markdown, kept)
	}
	assert.Contains(t, a.Summary(), "+# 999 ")
}

func TestSummaryOfDraftsLinksActionsAndBookkeeping(t *testing.T) {
	a := newCLIAccount(t)
	a.NeedsTerraform("1.14.0")
	const store = "resource \"fastly_kvstore\" \"s\" { name = \"s\" }\nresource \"fastly_domain\" \"d\" { fqdn = \"docs.example.com\" }\n"
	const items = "resource \"fastly_kvstore_items\" \"i\" {\nstore_id = fastly_kvstore.s.id\nitems = { a = \"1\" }\n}\n"
	const link = "resource \"fastly_domain_service_link\" \"l\" {\ndomain_id = fastly_domain.d.id\nservice_id = fastly_service.www.id\n}\n"
	a.ApplyOnly(site.Config(site.OnPort(1)) + store + items + link + siteNamed("forgotten", "") + siteNamed("old", ""))
	r := site.At(a.Workspace, site.WWW)
	a.Must("state", "rm", "fastly_kvstore_items.i")
	a.Must("import", "fastly_kvstore_items.i", a.IDOf("fastly_kvstore.s"))
	a.Config(site.Config(site.OnPort(2) + "activate = false"))
	a.Must("apply", "-auto-approve", "-target="+site.WWW)

	a.SavePlan(site.Config(site.OnPort(2)) + store + strings.Replace(siteNamed("old", ""), `"old" {`, `"new" {`, 1) + `
moved {
  from = fastly_service.old
  to   = fastly_service.new
}
removed {
  from = fastly_service.forgotten
  lifecycle { destroy = false }
}
action "fastly_purge" "pages" {
  config {
    service_id = fastly_service.www.id
    keys       = ["pages"]
  }
}
action "fastly_service_version_activate" "back" {
  config {
    service_id = fastly_service.new.id
    version    = 1
  }
}
resource "terraform_data" "deploy" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.fastly_purge.pages, action.fastly_service_version_activate.back]
    }
  }
}`)
	assert.Equal(t, []string{
		`domain_removed fastly_domain_service_link.l: No longer served: domain "docs.example.com".`,
		`releases_draft action.fastly_service_version_activate.back: The apply activates version 1 of service "old". The plan's JSON does not show what that version holds. ` +
			`To list its changes, take the action's version from the data source fastly_service_version_changes.`,
		`destroys_resource fastly_domain_service_link.l: It will be destroyed.`,
		`immediate action.fastly_purge.pages: The apply purges 1 surrogate key from the cache of service "www".`,
	}, a.dangers())
	sections := a.changesByResource()
	assert.Equal(t, stateOnly+"\n  It has moved from \"fastly_service.old\".", sections["fastly_service.new"])
	assert.Equal(t, stateOnly+"\n  Terraform forgets the existing object, and Fastly keeps it.", sections["fastly_service.forgotten"])
	assert.Contains(t, sections["fastly_kvstore_items.i"], "It stops managing 1 key, which will stay at Fastly.")
	_, arguments, _ := strings.Cut(sections[site.WWW], "terraform-provider-fastly diff ")
	arguments, listed, _ := strings.Cut(arguments, "\n")
	assert.Equal(t, r.ID+"@1 "+r.ID+"@2", arguments)
	assert.Contains(t, listed, "port 1 -> 2")
	assert.Contains(t, a.diff(arguments).Output, "port 1 -> 2")
}
