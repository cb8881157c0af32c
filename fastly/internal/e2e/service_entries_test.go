package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const itemsOfD = `
resource "fastly_service_dictionary_items" "d" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
  ownership     = "declared"
  items         = { ours = "1" }
}`

func (r remote) dictionaryPath(name string) string {
	return "/service/" + r.id + "/dictionary/" + r.live("dictionary").Text(name, "id")
}

func (r remote) addItem(dictionary, key string) {
	r.Do("POST", r.dictionaryPath(dictionary)+"/item", "item_key", key, "item_value", "v")
}

// liveKeysOfD returns the keys of the dictionary "d" of the active version.
func (r remote) liveKeysOfD() []string {
	return r.Get(r.dictionaryPath("d") + "/items").Each("item_key")
}

func TestADestroyThatWouldBeRefusedDeletesNothing(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(strings.Replace(site(block("dictionary", "d", "")), "force_destroy = true", "", 1) + itemsOfD)
	r := remoteOf(w, www)
	w.Emulator().ResetRequests()
	assert.Contains(t, w.Run("destroy", "-auto-approve").Text(), "version 1 is active: set force_destroy = true")
	assert.Contains(t, w.Run("apply", "-auto-approve", "-replace="+www, "-replace=fastly_service_dictionary_items.d").Text(), "version 1 is active")
	w.PlanFails("", "version 1 is active")
	assert.Empty(t, w.Writes())
	assert.Equal(t, []string{"ours"}, r.liveKeysOfD())
}

func TestAServiceThatTheTokenCannotSeeIsNotDestroyed(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site(""))
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Status: http.StatusNotFound, Body: `{"msg":"Record not found","detail":"Cannot find 'nil_class'"}`}
	})
	assert.Contains(t, w.Run("destroy", "-auto-approve", "-refresh=false").Text(), "the API token may not see")
	assert.Equal(t, []string{w.IDOf(www)}, w.Get("/service").Each("id"))
}

func TestADictionaryIsRemovedTogetherWithItsItems(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site(block("dictionary", "d", "")) + itemsOfD)
	assert.Contains(t, w.Apply(site("")).Text(), "The apply will fail if these entries remain")
	assert.Empty(t, remoteOf(w, www).live("dictionary").Items())
}

func TestEntriesThatAppearDuringAnApplyAreKept(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site(block("dictionary", "d", "")))
	r := remoteOf(w, www)
	on(w, "DELETE /dictionary/d", func() *emulator.Fault { r.addItem("d", "late"); return nil })
	w.ApplyFails(site(""), `dictionary "d": it would be removed, and it has items`)
	assert.Equal(t, []string{"late"}, r.liveKeysOfD())
}

func TestPromotingADraftKeepsTheEntriesOfTheActiveVersion(t *testing.T) {
	w := acctest.New(t)
	forced := block("dictionary", "forced", "force_destroy = true")
	w.ApplyOnly(site(block("dictionary", "d", "") + forced))
	r := remoteOf(w, www)
	r.addItem("forced", "k")
	w.ApplyOnly(site(asDraft))
	r.addItem("d", "k")

	w.Emulator().ResetRequests()
	refused := w.ApplyFails(site(""), `dictionary "d": the active version 1 has it and the version that replaces it would not, and it has items`)
	assert.NotContains(t, refused.Text(), `dictionary "forced": the active`, "the draft removed it with force_destroy")
	assert.Empty(t, w.Writes())

	assert.Contains(t, w.Apply(site(block("dictionary", "d", ""))).Text(), "cloned from version 1")
	assert.Equal(t, []string{"d"}, r.live("dictionary").Each("name"))
	assert.Equal(t, []string{"k"}, r.liveKeysOfD())
}

func TestUndoingARollbackBringsBackTheEntries(t *testing.T) {
	w := acctest.New(t)
	const ignoring = `ignore_objects = ["snippet/theirs"]` + "\n"
	config := site(ignoring + onPort(2) + block("dictionary", "d", "") + block("acl", "a", "") + block("dynamicsnippet", "s", `type = "recv"`))
	w.ApplyOnly(site(ignoring + onPort(1) + datadog("old", "t")))
	w.ApplyOnly(config)
	r, before := remoteOf(w, www), w.State(www)
	r.addItem("d", "k")
	w.Do("PUT", r.path("1")+"/activate")
	w.Must("apply", "-refresh-only", "-auto-approve")

	assert.Contains(t, w.Apply(config).Text(), "cloned from version 2")
	assert.Equal(t, []string{"k"}, r.liveKeysOfD())
	assert.Equal(t, before.Text("acl", "a", "acl_id"), r.live("acl").Text("a", "id"))
	assert.Equal(t, before.Text("dynamicsnippet", "s", "snippet_id"), r.live("snippet").Text("s", "id"))
	assert.Empty(t, r.live("logging/datadog").Items())

	// A clone of our last version would now lack an object that is not ours.
	w.Do("PUT", r.path("1")+"/activate")
	r.hotfix(func(version string) {
		w.Do("POST", version+"/snippet", "name", "theirs", "type", "recv", "dynamic", "0", "content", "#")
	})
	w.PlanFails(config, `dictionary "d": it would go live new and empty`, "from the ID "+before.Text("dictionary", "d", "dictionary_id"))
	w.ApplyOnly(strings.Replace(config, block("dictionary", "d", ""), block("dictionary", "d", "force_destroy = true"), 1))
	assert.Equal(t, []string{"s", "theirs"}, r.live("snippet").Each("name"))
}
