package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

const dictionaryD = `dictionary = [{ name = "d" }], `

func (s story) addItem(dictionary, key string) {
	s.send("POST dictionary/" + s.live("dictionary/"+dictionary, "id") + "/item?item_value=v&item_key=" + key)
}

func (s story) liveKeys(dictionary string) []string {
	return s.list("dictionary/"+s.live("dictionary/"+dictionary, "id")+"/items", "item_key")
}

func TestGuardsKeepEntries(t *testing.T) {
	s := newStory(t, "fastly_service")
	containers := func(force bool) string {
		return www + fmt.Sprintf(`
			dictionary = [{ name = "full", force_destroy = %[1]t }, { name = "empty" }, { name = "hidden", write_only = true, force_destroy = %[1]t }]
			acl        = [{ name = "office", force_destroy = %[1]t }, { name = "none" }]`, force)
	}
	s.applyOnly(containers(false))
	s.addItem("full", "k")
	s.send("GET version/1/acl/office", "POST acl/$LAST/entry?ip=192.0.2.1")

	s.planFails(www+`dictionary = [{ name = "full", write_only = true }], acl = [{ name = "renamed", force_destroy = true }]`, "3 errors",
		`dictionary "full": it would be recreated, and it has items: undo the change that recreates it, or set force_destroy = true`,
		`acl "office": it would be removed, and it has entries`, `dictionary "hidden": it would be removed, and it is write-only`)

	const keepingHidden = www + `dictionary = [{ name = "hidden", write_only = true }]`
	assert.Contains(t, s.plan(keepingHidden), "The apply will fail if these entries remain")
	s.writes()
	s.applyFails(keepingHidden, `dictionary "full": it would be removed, and it has items`, `acl "office": it would be removed, and it has entries`)
	assert.Empty(t, s.writes())

	s.applyOnly(containers(true))
	assert.Equal(t, 1, s.versionCount())
	s.apply(www)
	assert.Empty(t, s.liveNames("dictionary"))
}

func TestEntriesThatAppearDuringAnApplyAreKept(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + dictionaryD)
	servicetest.Before(s.Server, "DELETE .*/dictionary/d$", func() { s.addItem("d", "late") })
	s.applyFails(www, `dictionary "d": it would be removed, and it has items`)
	assert.Equal(t, []string{"late"}, s.liveKeys("d"))
}

func TestPromotingADraftKeepsTheEntriesOfTheActiveVersion(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + `dictionary = [{ name = "d" }, { name = "forced", force_destroy = true }]`)
	s.addItem("forced", "k")
	s.applyOnly(www + asDraft)
	s.addItem("d", "k")

	s.writes()
	refused := s.applyFails(www, `dictionary "d": the active version 1 has it and the version that replaces it would not, and it has items`)
	assert.NotContains(t, refused, `dictionary "forced": the active`, "the draft removed it with force_destroy")
	assert.Empty(t, s.writes())

	assert.Contains(t, s.apply(www+dictionaryD), "cloned from version 1")
	assert.Equal(t, []string{"d"}, s.liveNames("dictionary"))
	assert.Equal(t, []string{"k"}, s.liveKeys("d"))
}

func TestUndoingARollbackBringsBackTheEntries(t *testing.T) {
	s := newStory(t, "fastly_service")
	const base = www + `ignore_objects = ["snippet/theirs"], `
	others := base + onPort(2) + `acl = [{ name = "a" }], dynamicsnippet = [{ name = "s", type = "recv" }], `
	s.applyOnly(base + onPort(1) + `logging_datadog = [{ name = "old", token = "t" }]`)
	s.applyOnly(others + dictionaryD)
	dictionaryID, aclID, snippetID := s.state.Get("dictionary.0.dictionary_id"), s.state.Get("acl.0.acl_id"), s.state.Get("dynamicsnippet.0.snippet_id")
	s.addItem("d", "k")
	s.send("PUT version/1/activate")
	// This takes the containers out of state.
	s.state.Refresh().OK()

	assert.Contains(t, s.apply(others+dictionaryD), "cloned from version 2")
	assert.Equal(t, []string{"k"}, s.liveKeys("d"))
	assert.Equal(t, aclID, s.live("acl/a", "id"))
	assert.Equal(t, snippetID, s.live("snippet/s", "id"))
	assert.Empty(t, s.liveNames("logging/datadog"))

	// A clone of our last version would now lack an object that is not ours.
	s.send("PUT version/1/activate")
	s.hotfix("POST /snippet?name=theirs&type=recv&dynamic=0&content=#")
	s.planFails(others+dictionaryD, `dictionary "d": it would go live new and empty`, "from the ID "+dictionaryID)
	s.applyOnly(others + `dictionary = [{ name = "d", force_destroy = true }]`)
	assert.Equal(t, []string{"s", "theirs"}, s.liveNames("snippet"))
}
