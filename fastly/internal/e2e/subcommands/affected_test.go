package subcommands

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// pinnedServices returns a configuration that has, for each name in the map, a service and a fastly_service_dictionary with the
// given arguments. The arguments are separated by semicolons, and "-" leaves the dictionary out.
func pinnedServices(dictionaries map[string]string) (config string) {
	for name, arguments := range dictionaries {
		config += fmt.Sprintf("resource \"fastly_service\" %[1]q {\nname = %[1]q\nforce_destroy = true\n}\n", name)
		if arguments != "-" {
			config += fmt.Sprintf("resource \"fastly_service_dictionary\" %[1]q {\nservice_id = fastly_service.%[1]s.id\nname = \"d\"\n%s\n}\n",
				name, strings.ReplaceAll(arguments, "; ", "\n"))
		}
	}
	return config
}

func (a cliAccount) affected(arguments ...string) string {
	output, err := a.Subcommand(nil, append([]string{"affected"}, arguments...)...)
	require.NoError(a.t, err)
	return output
}

func TestAffectedMarksTheVersionsThatNeedAClone(t *testing.T) {
	a := newCLIAccount(t)
	const first = "version = 1"
	a.ApplyOnly(pinnedServices(map[string]string{
		"added": "-", "changed": first, "destroyed": first, "draft": first, "local": first, "moved": first, "same": first, "unknown": first,
	}))
	ids := map[string]string{}
	for _, listed := range a.Get("/service").Items() {
		if ids[listed.Text("name")] = listed.Text("id"); listed.Text("name") != "draft" {
			a.Do("PUT", "/service/"+listed.Text("id")+"/version/1/activate")
		}
	}
	a.Do("PUT", "/service/"+ids["moved"]+"/version/1/clone")
	a.Do("PUT", "/service/"+ids["moved"]+"/version/2/activate")

	plan := a.SavePlan(`resource "terraform_data" "later" { input = true }` + "\n" + pinnedServices(map[string]string{
		"added": first, "changed": first + "; write_only = true", "draft": first + "; write_only = true", "local": first + "; force_destroy = true",
		"moved": "version = 2", "new": first, "same": first, "unknown": first + "; write_only = terraform_data.later.output",
	}))
	var found []string
	for _, p := range a.Parse([]byte(a.affected("--json", plan))).At("pins").Items() {
		assert.Equal(t, ids[p.Text("service_name")], p.Text("service_id"))
		found = append(found, fmt.Sprintf("%s %s %s", p.Text("resources"), p.Text("version"), p.Text("needs_clone")))
	}
	assert.Equal(t, []string{
		"[fastly_service_dictionary.new] 1 false",
		"[fastly_service_dictionary.added] 1 true",
		"[fastly_service_dictionary.changed] 1 true",
		"[fastly_service_dictionary.draft] 1 false",
		"[fastly_service_dictionary.moved] 2 false",
		"[fastly_service_dictionary.unknown] 1 true",
	}, found)

	table := a.affected(plan)
	assert.Regexp(t, `^SERVICE +NAME +VERSION +NEEDS CLONE +RESOURCES\n\(unknown\) +- +1 +no +fastly_service_dictionary.new\n`, table)
	assert.Regexp(t, ids["changed"]+` +"changed" +1 +yes `, table)

	a.Write("plan.json", "\ufeff"+strings.ReplaceAll(a.Read("plan.json"), "\n", "\r\n"))
	assert.Equal(t, table, a.affected(plan), "as saved on Windows")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(a.Read("plan.json"))
	require.NoError(t, err)
	a.Write("plan.json", wide)
	assert.Equal(t, table, a.affected(plan), "as redirected by Windows PowerShell")
}

func TestAffectedTakesOnlyAPlan(t *testing.T) {
	a := newCLIAccount(t)
	const nested = "resource \"fastly_service\" \"www\" {\nname = \"www\"\ndomain { name = \"www.example.com\" }\n}\n"
	plan := a.SavePlan(nested)
	assert.Equal(t, "The plan changes no pinned version.\n", a.affected(plan))
	assert.JSONEq(t, `{"pins": []}`, a.affected(plan, "--json"))

	a.Must("apply", "tfplan")
	a.Write("state.json", a.Must("show", "-json").Output)
	a.Write("empty.json", "")
	a.Write("cut.json", a.Read("plan.json")[:200])
	a.Write("failed.json", `{"format_version": "1.2", "planned_values": {}, "errored": true}`)
	for name, phrase := range map[string]string{
		"tfplan": "is not the whole output", "state.json": "is not the whole output", "terraform.tfstate": "is not the whole output",
		"empty.json": "is not the whole output", "cut.json": "is not the whole output", "missing.json": "terraform show -json", "failed.json": "a plan that failed",
	} {
		_, err := a.Subcommand(nil, "affected", filepath.Join(a.Dir, name))
		assert.ErrorContains(t, err, phrase, name)
	}
	_, err := a.Subcommand(nil, "affected")
	assert.ErrorContains(t, err, "give one file")
}
