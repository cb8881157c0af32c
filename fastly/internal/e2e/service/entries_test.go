package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func dictionaryPath(r site.Remote, name string) string {
	return "/service/" + r.ID + "/dictionary/" + r.Live("dictionary").Text(name, "id")
}

func addItem(r site.Remote, dictionary, key string) {
	r.Do("POST", dictionaryPath(r, dictionary)+"/item", "item_key", key, "item_value", "v")
}

// liveKeysOfD returns the keys of the dictionary "d" of the active version.
func liveKeysOfD(r site.Remote) []string {
	return r.Get(dictionaryPath(r, "d") + "/items").Each("item_key")
}

func TestADestroyThatWouldBeRefusedDeletesNothing(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(strings.Replace(site.Config(site.Block("dictionary", "d", "")), "force_destroy = true", "", 1) + site.ItemsOfD)
	r := site.At(w, site.WWW)
	w.Emulator().ResetRequests()
	assert.Contains(t, w.Run("destroy", "-auto-approve").Text(), "version 1 is active: set force_destroy = true")
	assert.Contains(t, w.Run("apply", "-auto-approve", "-replace="+site.WWW, "-replace=fastly_service_dictionary_items.d").Text(), "version 1 is active")
	w.PlanFails("", "version 1 is active")
	assert.Empty(t, w.Writes())
	assert.Equal(t, []string{"ours"}, liveKeysOfD(r))
}

func TestADictionaryIsRemovedTogetherWithItsItems(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Block("dictionary", "d", "")) + site.ItemsOfD)
	assert.Contains(t, w.Apply(site.Config("")).Text(), "The apply will fail if these entries remain")
	assert.Empty(t, site.At(w, site.WWW).Live("dictionary").Items())
}

func TestUndoingARollbackBringsBackTheEntries(t *testing.T) {
	w := acctest.New(t)
	const ignoring = `ignore_objects = ["snippet/theirs"]` + "\n"
	config := site.Config(ignoring + site.OnPort(2) + site.Block("dictionary", "d", "") + site.Block("acl", "a", "") + site.Block("dynamicsnippet", "s", `type = "recv"`))
	w.ApplyOnly(site.Config(ignoring + site.OnPort(1) + datadog("old", "t")))
	w.ApplyOnly(config)
	r, before := site.At(w, site.WWW), w.State(site.WWW)
	addItem(r, "d", "k")
	w.Do("PUT", r.Path("1")+"/activate")
	w.Must("apply", "-refresh-only", "-auto-approve")

	assert.Contains(t, w.Apply(config).Text(), "cloned from version 2")
	assert.Equal(t, []string{"k"}, liveKeysOfD(r))
	assert.Equal(t, before.Text("acl", "a", "acl_id"), r.Live("acl").Text("a", "id"))
	assert.Equal(t, before.Text("dynamicsnippet", "s", "snippet_id"), r.Live("snippet").Text("s", "id"))
	assert.Empty(t, r.Live("logging/datadog").Items())

	// A clone of our last version would now lack an object that is not ours.
	w.Do("PUT", r.Path("1")+"/activate")
	r.Hotfix(func(version string) {
		w.Do("POST", version+"/snippet", "name", "theirs", "type", "recv", "dynamic", "0", "content", "#")
	})
	w.PlanFails(config, `dictionary "d": it would go live new and empty`, "from the ID "+before.Text("dictionary", "d", "dictionary_id"))
	w.ApplyOnly(strings.Replace(config, site.Block("dictionary", "d", ""), site.Block("dictionary", "d", "force_destroy = true"), 1))
	assert.Equal(t, []string{"s", "theirs"}, r.Live("snippet").Each("name"))
}
