package contents

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

const aclAddress = "fastly_service_acl_entries.x"

func (c containers) editACL(operations ...object) {
	c.DoJSON(http.MethodPatch, c.ACLPath(), object{"entries": operations})
	c.Emulator().ResetRequests()
}

func (c containers) aclEntryID(ip string) string {
	return fixture.TableOf(c.Get(c.ACLPath()), "ip", "id")[ip]
}

func (c containers) aclImport(suffix string) string {
	return fmt.Sprintf("import {\n to = %s\n id = \"%s/%s%s\"\n}\n", aclAddress, c.Service, c.ACL, suffix)
}

func TestACLMapIsSetChangedRestoredAndCleared(t *testing.T) {
	c := newContainers(acctest.New(t))
	config := func(entries string) string { return c.aclConfig(manageAll + "\nentries = " + entries) }
	c.ApplyOnly(config(`{ "10.0.0.1" = "", "10.0.0.2/32" = "café", "! 10.1.0.0/16\r" = "guests", "2001:DB8:0::1" = "", "0.0.0.0/0" = "all" }`))
	assert.Equal(t, table{fixture.IP1: "", fixture.IP2 + "/32": "café", "!10.1.0.0/16": "guests", "2001:db8::1": "", "0.0.0.0/0": "all"}, c.StoredACL())
	assert.Empty(t, c.State(aclAddress).At("entry").Items())

	c.Config(config(`{ " 10.0.0.1/32 " = "", "10.0.0.2" = "café", "!10.1.0.0/16" = "guests", "2001:db8::1/128" = "", "0.0.0.0/0" = "all" }`))
	c.RequireEmptyPlan()

	// An entry that is changed in another spelling is updated in place.
	id := c.aclEntryID(fixture.IP2)
	changed := config(`{ "10.0.0.3" = "", "!10.0.0.2" = "", "10.1.0.0/16" = "guests", "2001:db8::1/128" = "", "0.0.0.0/0" = "all" }`)
	wanted := table{fixture.IP3: "", "!" + fixture.IP2 + "/32": "", "10.1.0.0/16": "guests", "2001:db8::1": "", "0.0.0.0/0": "all"}
	c.ApplyOnly(changed)
	assert.Equal(t, wanted, c.StoredACL())
	assert.Equal(t, id, c.aclEntryID(fixture.IP2))

	c.editACL(object{"op": "update", "id": id, "negated": 0}, object{"op": "update", "id": c.aclEntryID("0.0.0.0"), "comment": "theirs"},
		object{"op": "delete", "id": c.aclEntryID("10.1.0.0")}, object{"op": "create", "ip": fixture.OtherWritersIP}, object{"op": "create", "ip": fixture.IP3, "subnet": 32})
	c.Apply(changed)
	assert.Equal(t, wanted, c.StoredACL())

	c.Apply(config("{}"))
	assert.Empty(t, c.StoredACL())
}

func TestACLChangesFormWithoutAWrite(t *testing.T) {
	const blocks = `
		entry { ip = "10.0.0.1" }
		entry {
		  ip      = "2001:DB8::"
		  subnet  = 32
		  negated = true
		  comment = "guests"
		}`
	const asMap = `
		entries = { "10.0.0.1/32" = "", "!2001:db8::/32" = "guests" }`
	modes := map[string]string{"managed": manageAll, "declared": fixture.OwnDeclared, "default": "", "written_once": writeOnce}
	c, acls := newContainers(acctest.New(t)), map[string]containers{}
	for name := range modes {
		c.ACL = c.Do("POST", "/service/"+c.Service+"/version/1/acl", "name", name).Text("id")
		acls[name] = c
	}
	inEachMode := func(entries string) (config string) {
		for name, mode := range modes {
			config += renamed(acls[name].aclConfig(mode+entries), name)
		}
		return config
	}
	c.ApplyOnly(inEachMode(asMap))
	c.Emulator().ResetRequests()

	assert.NotContains(t, c.Apply(inEachMode(blocks)).Text(), "Warning")
	for name, acl := range acls {
		state := c.State("fastly_service_acl_entries." + name)
		assert.ElementsMatch(t, c.Get(acl.ACLPath()).Each("id"), state.At("entry").Each("id"), name)
		assert.Empty(t, state.At("entries").Keys(), name)
	}

	assert.NotContains(t, c.Apply(inEachMode(asMap)).Text(), "Warning")
	for name := range acls {
		state := c.State("fastly_service_acl_entries." + name)
		assert.Empty(t, state.At("entry").Items(), name)
		assert.Len(t, state.At("entries").Keys(), 2, name)
	}
	assert.Empty(t, c.Writes())
}

func TestACLMapThatIsWrittenOnceIgnoresEdits(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.ApplyOnly(c.aclConfig(`entry { ip = "10.0.0.1" }`))
	c.Emulator().ResetRequests()
	assert.Contains(t, c.Apply(c.aclConfig(writeOnce+"\n"+`entries = { "10.0.0.2" = "" }`)).Text(), "Edits to the ACL are ignored")
	assert.Equal(t, []string{fixture.IP1}, c.State(aclAddress).At("entries").Keys(), "state has what was written, in the new form")
	assert.Empty(t, c.Writes())
}

func TestEntryBlocksMayHaveAnAddressInBothSpellings(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.Apply(c.aclConfig(manageAll + "\nentry { ip = \"10.0.0.1\" }\nentry {\n ip = \"10.0.0.1\"\n subnet = 32\n}"))
	assert.Equal(t, table{fixture.IP1: "", fixture.IP1 + "/32": ""}, c.StoredACL())
}

func TestACLMapNotKnownUntilApply(t *testing.T) {
	c := newContainers(acctest.New(t))
	config := func(mode, input, entries string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"late\" { input = %s }\n", input) + c.aclConfig(mode+"\nentries = "+entries)
	}
	c.ApplyOnly(c.aclConfig(`entry { ip = "10.0.0.1" }`))
	c.ApplyOnly(config("", `{ "10.0.0.1" = "" }`, "terraform_data.late.output"))
	assert.Equal(t, []string{fixture.IP1}, c.State(aclAddress).At("entries").Keys())

	c.ApplyOnly(config(manageAll, `{ "10.0.0.1" = "kept", "10.0.0.2" = "" }`, "terraform_data.late.output"))
	assert.Equal(t, table{fixture.IP1: "kept", fixture.IP2: ""}, c.StoredACL())

	// The unknown comment of a key in another spelling turns out the same.
	c.ApplyOnly(config(manageAll, `"kept"`, `{ "10.0.0.1/32" = terraform_data.late.output, "10.0.0.3" = "" }`))
	c.Apply(config(manageAll, `"new"`, `{ "10.0.0.1/32" = "kept", "10.0.0.3" = terraform_data.late.output }`))
	assert.Equal(t, table{fixture.IP1: "kept", fixture.IP3: "new"}, c.StoredACL())
}

func TestACLImportSettlesWithEitherForm(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.editACL(object{"op": "create", "ip": "2001:DB8::1", "negated": 1}, object{"op": "create", "ip": fixture.IP1, "subnet": 32, "comment": "a"})
	asMap := c.aclConfig(manageAll + "\n" + `entries = { "!2001:db8::1" = "", "10.0.0.1" = "a" }`)
	assert.Contains(t, c.Plan(asMap+c.aclImport("/entries")).Text(), acctest.ImportsOnly)

	c.Apply(asMap + c.aclImport(""))
	assert.Empty(t, c.State(aclAddress).At("entry").Items())
	assert.Empty(t, c.Writes())

	c.Sibling().PlanFails(asMap+c.aclImport("/entry"), "or {service_id}/{acl_id}/entries to import")

	_, generated := acctest.GenerateConfig(c.Workspace, aclAddress, c.Service+"/"+c.ACL+"/entries")
	assert.Contains(t, generated.Text(), "~ imported = true -> false ~ manage_entries = true -> false")
	assert.NotRegexp(t, `[-+~] "|~ entries`, generated.Text(), "no entry changes")
}

func TestBadACLMapsAreRefusedInThePlan(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.PlanFails(c.aclConfig(`
		entries = {
		  "10.0.0.1" = "", "10.0.0.1/32" = "", "!10.0.0.2" = "", "10.0.0.2" = "", "2001:DB8::/32" = "", "2001:db8::1/32" = terraform_data.late.output
		  "10.0.0.3" = null, "10.0.0.4/" = "", "10.0.0.0/33" = "", "!!10.0.0.5" = "", "" = ""
		}`)+`resource "terraform_data" "late" { input = "" }`,
		`keys(entries)[5]: it is the same range as keys(entries)[4]`, `keys(entries)[6]: it is the same range as keys(entries)[2]`,
		`keys(entries)[10]: it is the same range as keys(entries)[9]`, `keys(entries)[7]: its comment is null`,
		`keys(entries)[8]: its key is not`, `keys(entries)[3]: its key is not`, `keys(entries)[1]: its key is not`, `keys(entries)[0]: its key is not`)
	c.PlanFails(c.aclConfig("entry { ip = \"10.0.0.9\" }\nentries = {}"), "cannot be combined with entry blocks")
	require.Empty(t, c.Emulator().Requests())
}
