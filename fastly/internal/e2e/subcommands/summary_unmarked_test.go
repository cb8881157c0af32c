package subcommands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// Fastly keeps no marks, so the text that a refresh or an import brings in has none.
func TestSummaryOfWhatOnlyFastlyHas(t *testing.T) {
	a := newCLIAccount(t)
	snippet := func(content string) string { return site.Block("snippet", "s", `type = "recv"; content = `+content) }
	domains := func(secret string) string { return fmt.Sprintf("domains = [sensitive(%q)]\n", secret) }
	plain := site.OrderedHeader("h", `"req.url"`)
	unchanged := siteNamed("renamed", site.OnPort(80)+site.OrderedHeader("h", `sensitive("\"hunter\"")`)) + siteNamed("hotfixed", snippet(`"# ours"`)) + siteNamed("reordered", plain)
	imported := "resource \"fastly_service\" \"imported\" {\nname = \"imported\"\n%s}\n"
	a.ApplyOnly(unchanged + siteNamed("back", site.OnPort(81)+snippet(`sensitive("# hunter")`)) + siteNamed("edited", plain) + siteNamed("both", site.OnPort(80)+plain) +
		fmt.Sprintf(imported, domains("hunter.test")+site.OrderedHeader("old", `sensitive("\"hunter\"")`)))
	importedID := a.IDOf("fastly_service.imported")
	a.Must("state", "rm", "fastly_service.imported")
	unchanged += siteNamed("back", site.OnPort(80)+snippet(`"# public"`))
	a.ApplyOnly(unchanged + siteNamed("edited", plain) + siteNamed("both", site.OnPort(80)+plain))

	at := func(name string) site.Remote { return site.At(a.Workspace, "fastly_service."+name) }
	a.Do("PUT", at("back").Path("1")+"/activate")
	at("hotfixed").Hotfix(func(version string) { a.Do("PUT", version+"/snippet/s", "content", "# theirs") })
	at("renamed").Hotfix(func(version string) {
		a.Do("PUT", version+"/header/h", "name", "h2")
		a.Do("PUT", version+"/backend/origin", "address", "theirs.test")
	})
	for _, name := range []string{"reordered", "edited"} {
		at(name).Hotfix(func(version string) { a.Do("PUT", version+"/header/h", "priority", "5") })
	}
	at("both").Hotfix(func(version string) { a.Do("PUT", version+"/backend/origin", "port", "81") })
	a.SavePlan(unchanged + siteNamed("edited", site.OnPort(80)+plain) + siteNamed("both", site.OnPort(80)+plain) +
		fmt.Sprintf(imported, domains("hunter2.test")+site.OrderedHeader("new", `sensitive("\"hunter2\"")`)) +
		fmt.Sprintf("import {\nto = fastly_service.imported\nid = %q\n}\n", importedID))

	sections := a.changesByResource()
	for name, phrases := range map[string][]string{
		"back":     {"port 81 -> 80", "-(old text hidden)\n      +# public"},
		"renamed":  {`- header "h2"`, "source (old text hidden)", `address "theirs.test" -> "origin.example.net"`},
		"imported": {"- domain (sensitive name)", `- header "old"`},
		"hotfixed": {"-(old text hidden)\n      +# ours"},
		"both":     {"priorities of ordered_header blocks"},
	} {
		for _, phrase := range phrases {
			assert.Contains(t, sections["fastly_service."+name], phrase, name)
		}
	}
	assert.Contains(t, strings.Join(a.dangers(), "\n"), "fastly_service.back: This undoes a rollback to version 1, made outside this resource: ")
	assert.NotContains(t, sections["fastly_service.reordered"], "0 changes")
	dangers := strings.Join(a.dangers(), "\n")
	for name, isUndone := range map[string]bool{"reordered": true, "edited": true, "both": false} {
		assert.Equal(t, isUndone, strings.Contains(dangers, "undoes_outside_change fastly_service."+name+": Version 2 was made outside"), name)
	}
}

// An action writes no state, so nothing tells its rollback from a person's. No message may claim to know which it was.
func TestUndoingAnActionsRollbackBlamesNobody(t *testing.T) {
	a := newCLIAccount(t)
	a.NeedsTerraform("1.14.0")
	a.ApplyOnly(site.Config(site.OnPort(80)))
	config := site.Config(site.OnPort(81)) + fmt.Sprintf(
		"action \"fastly_service_version_activate\" \"back\" {\nconfig {\nservice_id = %q\nversion = 1\n}\n}\n", a.IDOf(site.WWW))
	a.ApplyOnly(config)
	a.Must("apply", "-auto-approve", "-invoke=action.fastly_service_version_activate.back")
	require.Equal(t, "1", site.At(a.Workspace, site.WWW).Active())

	warned := a.Plan(config).Text()
	assert.Contains(t, warned, "Changes made outside this resource came with version 1")
	a.SavePlan(config)
	assert.Equal(t, []string{
		`undoes_outside_change fastly_service.www: This undoes a rollback to version 1, made outside this resource: backend "origin".`,
	}, a.dangers())
	assert.NotContains(t, warned+a.Summary()+a.Summary("--markdown"), "outside Terraform")
}
