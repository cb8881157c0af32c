package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
)

func entriesOnSite(name, items string) string {
	return `resource "fastly_service_dictionary_items" "` + name + `" {
	  service_id    = fastly_service.www.id
	  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
	  ownership     = "declared"
	  items         = {` + items + "}\n}\n"
}

func entriesOfSite(w *acctest.Workspace, name string) containers {
	return containers{Workspace: w, service: w.IDOf(www), dictionary: w.State("fastly_service_dictionary_items." + name).Text("dictionary_id")}
}

func TestAKeyThatIsStillDeclaredIsNeverDeleted(t *testing.T) {
	for name, binary := range map[string]bool{"in process": false, "binary": true} {
		t.Run(name, func(t *testing.T) {
			w := acctest.New(t)
			if binary {
				w.UseBinary()
			}
			dictionary := block("dictionary", "d", "")
			w.ApplyOnly(site(dictionary) + entriesOnSite("i", "a = 1") + entriesOnSite("j", "a = 1, b = 2") + entriesOnSite("old", "c = 3"))
			c := entriesOfSite(w, "j")
			w.Emulator().ResetRequests()
			w.ApplyOnly(site(dictionary+origin) + entriesOnSite("j", "a = 1, b = 2") + entriesOnSite("renamed", "c = 3"))
			assert.Equal(t, table{"a": "1", "b": "2", "c": "3"}, c.storedItems())
			assert.NotContains(t, strings.Join(w.Writes(), " "), "PATCH")

			// A key moves in two steps: the receiver has it before the giver lets go.
			receiver := site(dictionary+origin) + entriesOnSite("renamed", "b = 2, c = 3")
			w.ApplyOnly(receiver + entriesOnSite("j", "a = 1, b = 2"))
			w.ApplyOnly(receiver + entriesOnSite("j", "a = 1"))
			assert.Equal(t, table{"a": "1", "b": "2", "c": "3"}, c.storedItems())
		})
	}
}

func TestAKeyThatItsGiverDeletesFirstIsWrittenAgain(t *testing.T) {
	c := newContainers(acctest.New(t))
	receiver := c.itemsConfig("j", ownDeclared+"\nitems = { b = 2 }\ndepends_on = [fastly_service_dictionary_items.i]")
	c.ApplyOnly(c.itemsConfig("i", ownDeclared+"\nitems = { a = 1, b = 2 }") + receiver)
	assert.Contains(t, c.Apply(c.itemsConfig("i", ownDeclared+"\nitems = { a = 1 }")+receiver).Text(), "may be missing during the apply")
	assert.Equal(t, table{"a": "1", "b": "2"}, c.storedItems())
}

func TestThePlanSaysWhatBecomesOfLiveItems(t *testing.T) {
	w := acctest.New(t)
	config := func(name string) string {
		return site(block("dictionary", name, "force_destroy = true")) + entriesOnSite("x", "a = 1")
	}
	w.ApplyOnly(config("first"))
	old := entriesOfSite(w, "x")
	const live = "Live contents will be deleted"
	assert.NotContains(t, w.Must("plan", "-destroy").Text(), live)
	assert.Contains(t, w.Plan(site("activate = false")).Text(), live)
	assert.Contains(t, w.Plan(strings.Replace(config("second"), `"x"`, `"y"`, 1)).Text(), "add a moved block")

	assert.Contains(t, w.ApplyOnly(config("second")).Text(), "If dictionary_id changes,")
	assert.Equal(t, table{"a": "1"}, old.storedItems(), "a rollback finds the items")
	assert.Equal(t, table{"a": "1"}, entriesOfSite(w, "x").storedItems())
}

func TestThePlanSaysWhatAChangeOfModeDoes(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.ApplyOnly(c.configForEach("", table{one: allow, two: allow}) + c.snippetConfig(false, "# vcl"))
	c.putInEach(one, deny)
	c.Do("PUT", c.snippetPath(), "content", "# theirs")
	planned := c.Plan(c.configForEach(ownDeclared, table{one: allow, two: allow}) + c.snippetConfig(true, "# vcl")).Text()
	assert.Equal(t, 4, strings.Count(planned, "the configured value of 1 key"))
	assert.Contains(t, planned, "A change to the snippet at Fastly will be overwritten")

	imported := "import {\n to = fastly_service_dictionary_items.y\n id = \"" + c.service + "/" + c.dictionary + "\"\n}\n"
	c.Write("terraform.tfstate", "")
	assert.Contains(t, c.Plan(imported+c.itemsConfig("y", ownDeclared+"\nitems = { \""+two+"\" = \"ALLOW\" }")).Text(), "Undeclared keys stay in the dictionary")
}

func TestThePlanSaysWhatGoesWithAStore(t *testing.T) {
	w := acctest.New(t)
	config := storesWithEntries + `resource "fastly_secretstore" "x" { name = "secrets" }`
	w.ApplyOnly(config)
	renamed := strings.Replace(config, "settings", "settings2", 1)
	assert.NotContains(t, w.Plan(renamed).Text(), "may move")
	assert.NotContains(t, w.Must("plan", "-destroy").Text(), "Warning: The Compute ACL")

	w.Do("POST", "/resources/stores/config/"+w.IDOf("fastly_configstore.x")+"/item", "item_key", "theirs", "item_value", "1")
	w.PlanFails(renamed, "has 1 key that no resource manages")

	w.DoJSON("POST", "/resources/stores/secret/"+w.IDOf("fastly_secretstore.x")+"/secrets", object{"name": "t", "secret": "YQ=="})
	w.DoJSON("PATCH", "/resources/acls/"+w.IDOf("fastly_compute_acl.x")+"/entries", object{"entries": []object{{"op": "create", "prefix": "192.0.2.0/24", "action": "BLOCK"}}})
	for _, planned := range []acctest.Result{w.Plan(strings.NewReplacer("ranges", "ranges2", `"secrets"`, `"secrets2"`).Replace(config)), w.Must("plan", "-destroy")} {
		assert.Contains(t, planned.Text(), "The secret store is not empty")
		assert.Contains(t, planned.Text(), "The Compute ACL is not empty")
	}
}
