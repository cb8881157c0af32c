package contents

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// secondSet adds another container of each kind, in the same service.
func (c containers) secondSet() containers {
	draft := "/service/" + c.Service + "/version/1"
	c.Dictionary = c.Do("POST", draft+"/dictionary", "name", "items2").Text("id")
	c.ACL = c.Do("POST", draft+"/acl", "name", "entries2").Text("id")
	c.Snippet = c.Do("POST", draft+"/snippet", "name", "live2", "type", "recv", "dynamic", "1").Text("id")
	c.Store = c.Do("POST", "/resources/stores/config", "name", "settings2").Text("id")
	c.ComputeACL = c.Do("POST", "/resources/acls", "name", "ranges2").Text("id")
	return c
}

// linkStores links the config store and the Compute ACL to the service.
func (c containers) linkStores() {
	for _, id := range []string{c.Store, c.ComputeACL} {
		c.Do("POST", "/service/"+c.Service+"/version/1/resource", "resource_id", id)
	}
}

func TestAnUnknownContainerThatEndsTheSameIsNoChange(t *testing.T) {
	for mode, edited := range map[string]table{fixture.OwnDeclared: {fixture.IP1: fixture.Allow}, writeOnce: {fixture.IP1: fixture.Deny, fixture.IP2: fixture.Allow}} {
		t.Run(mode, func(t *testing.T) {
			c := newContainers(acctest.New(t))
			c.putInEach(fixture.OtherWritersIP, fixture.Deny)
			c.ApplyOnly(fixture.WithUnknownIDs(c.configForEach(mode, table{fixture.IP1: fixture.Allow})+c.snippetConfig(mode != writeOnce, "# "+fixture.Allow), 1))
			c.Emulator().ResetRequests()
			applied := c.Apply(fixture.WithUnknownIDs(c.configForEach(mode, edited)+c.snippetConfig(mode != writeOnce, "# "+edited[fixture.IP1]), 2))
			assert.Contains(t, applied.Output, "0 to add, 6 to change, 0 to destroy")
			assert.Empty(t, c.Writes())

			// Here the IDs do change, so the new containers get the configuration as it is now.
			next := c.secondSet()
			c.Apply(fixture.WithUnknownIDs(next.configForEach(mode, edited)+next.snippetConfig(mode != writeOnce, "# "+edited[fixture.IP1]), 3))
			assert.Equal(t, sameInEach(edited), next.storedInEach())
			assert.Equal(t, "# "+edited[fixture.IP1], next.StoredVCL())
			assert.Equal(t, sameInEach(table{fixture.OtherWritersIP: fixture.Deny}), c.storedInEach())
			assert.Equal(t, map[bool]string{true: "# " + fixture.Allow}[mode == writeOnce], c.StoredVCL())
		})
	}
}

func TestAMoveBetweenLiveContainersFillsTheNewBeforeItClearsTheOld(t *testing.T) {
	old := newContainers(acctest.New(t))
	next := old.secondSet()
	old.linkStores()
	next.linkStores()
	old.Do("PUT", "/service/"+old.Service+"/version/1/activate")
	config := func(c containers) string {
		return c.configForEach(manageAll, table{fixture.IP1: fixture.Allow}) + c.snippetConfig(true, "# vcl") +
			`resource "terraform_data" "ids" { input = [fastly_service_dynamic_snippet_content.x.id, fastly_service_acl_entries.x.entry[*].id] }`
	}
	refuseWritesTo := func(c containers) {
		c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
			if r.IsWrite() && slices.Contains(c.contentPaths(), r.Path) {
				return &emulator.Fault{Status: http.StatusBadRequest}
			}
			return nil
		})
	}
	old.ApplyOnly(config(old))

	refuseWritesTo(next)
	old.ApplyFails(config(next), "writes the new contents first")
	assert.Equal(t, sameInEach(table{fixture.IP1: fixture.Allow}), old.storedInEach())
	assert.Equal(t, "# vcl", old.StoredVCL())

	old.Emulator().Inject(nil)
	old.Apply(config(next))
	assert.Equal(t, sameInEach(table{}), old.storedInEach())
	assert.Equal(t, sameInEach(table{fixture.IP1: fixture.Allow}), next.storedInEach())
	assert.Equal(t, []string{"", "# vcl"}, []string{old.StoredVCL(), next.StoredVCL()})
	assert.Equal(t, next.Service+"/"+next.Snippet, old.State("terraform_data.ids").Text("input", "value", "0"))
	assert.Equal(t, next.Get(next.ACLPath()).Each("id"), old.State(entriesAddresses[1]).At("entry").Each("id"))
}

func TestRenamingADictionaryInADraftLeavesTheLiveOneFull(t *testing.T) {
	w := acctest.New(t)
	config := func(name string, activate bool) string {
		return site.Config(fmt.Sprintf("activate = %t\n", activate)+site.Block("dictionary", name, "force_destroy = true")) + `
			resource "fastly_service_dictionary_items" "x" {
			  service_id    = fastly_service.www.id
			  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
			  manage_items  = true
			  items         = { a = 1 }
			}`
	}
	current := func() containers {
		return containers{fixture.Containers{Workspace: w, Service: w.IDOf(site.WWW), Dictionary: w.State(entriesAddresses[0]).Text("dictionary_id")}}
	}
	w.ApplyOnly(config("first", true))
	old := current()
	w.ApplyOnly(config("second", false))
	require.NotEqual(t, old.Dictionary, current().Dictionary)
	assert.Equal(t, table{"a": "1"}, old.storedItems())

	w.Apply(config("second", true))
	assert.Equal(t, table{"a": "1"}, current().storedItems())
	assert.Equal(t, table{"a": "1"}, old.storedItems(), "a rollback finds the items")
}

func TestASecretMovesOnlyWhenItsStoreReallyChanges(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.NeedsTerraform("1.11.0")
	const path = "/resources/stores/secret"
	first, second := c.Do("POST", path, "name", "first").Text("id"), c.Do("POST", path, "name", "second").Text("id")
	versions := "/service/" + c.Service + "/version/"
	c.Do("POST", versions+"1/resource", "resource_id", first)
	c.Do("PUT", versions+"1/activate")
	config := func(store string, run int, names ...string) string {
		return fixture.WithUnknownIDs(fmt.Sprintf("resource \"fastly_secretstore_secret\" \"x\" {\n count = %d\n store_id = %q\n name = [\"%s\"][count.index]\n value_wo = \"v\"\n}\n",
			len(names), store, strings.Join(names, `", "`)), run)
	}
	stored := func() [][]string {
		return [][]string{c.Get(path + "/" + first + "/secrets").At("data").Each("name"), c.Get(path + "/" + second + "/secrets").At("data").Each("name")}
	}
	c.ApplyOnly(config(first, 1, "a", "b"))
	c.Emulator().ResetRequests()
	c.ApplyOnly(config(first, 2, "a", "b"))
	assert.Empty(t, c.Writes())

	c.ApplyOnly(config(second, 2, "a", "b"))
	assert.Equal(t, [][]string{{"a", "b"}, {"a", "b"}}, stored())

	c.Do("PUT", versions+"1/clone")
	c.Do("POST", versions+"2/resource", "resource_id", second)
	c.Do("PUT", versions+"2/activate")
	c.Apply(config(second, 2, "a", "renamed"))
	assert.Equal(t, [][]string{{"a", "b"}, {"a", "renamed"}}, stored())
	c.PlanFails(config(second, 2, "renamed", "a"), "Two resources conflict")
}
