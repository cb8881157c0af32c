package entries

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const wouldUndo = "would undo changes made outside this resource"

// overwriting returns the argument that a refusal says to add.
func overwriting(t *testing.T, refusal *resourcetest.Result) string {
	t.Helper()
	argument := regexp.MustCompile(`overwrite_outside_change = "[^"]+"`).FindString(refusal.Refused(wouldUndo).Errors)
	require.NotEmpty(t, argument, refusal.Errors)
	return ", " + argument
}

func guarded(t *testing.T) *resourcetest.Account {
	a := withDictionaries(t)
	a.OutsideChanges = "refuse"
	return a
}

func TestAHotfixOfEachTypeIsProtectedUntilItIsNamed(t *testing.T) {
	const acl = `service_id = service, acl_id = box, manage_entries = true, entries = { "192.0.2.1" = "s3cret" }`
	const makeACL, managed = "POST /service/${service}/version/1/acl name=box", `manage_items = true, items = { s3cret = 1 }`
	for name, row := range map[string]struct{ container, resourceType, config, hotfix, says string }{
		"an edited item":  {"", itemsType, items(managed), "PUT " + itemsPath + "/s3cret item_value=h0tfix", "~ overwrite 1 key"},
		"a deleted item":  {"", itemsType, items(managed), "DELETE " + itemsPath + "/s3cret", "+ bring back 1 key"},
		"an added item":   {"", itemsType, items(managed), "PUT " + itemsPath + "/h0tfix item_value=1", "- delete 1 key"},
		"a declared item": {"", itemsType, items(`ownership = "declared", items = { s3cret = 1 }`), "PUT " + itemsPath + "/s3cret item_value=h0tfix", "~ overwrite 1 key"},
		"an added entry":  {makeACL, "fastly_service_acl_entries", acl, "POST /service/${service}/acl/${box}/entry ip=192.0.2.9", "- delete 1 key"},
		"a removed entry": {makeACL, "fastly_service_acl_entries", acl, "DELETE /service/${service}/acl/${box}/entry/${entry}", "+ bring back 1 key"},
		"a snippet": {"POST /service/${service}/version/1/snippet name=box&type=recv&dynamic=1", "fastly_service_dynamic_snippet_content",
			`service_id = service, snippet_id = box, manage_snippets = true, content = "# s3cret"`, "PUT /service/${service}/snippet/${box} content=# h0tfix", "~ overwrite content"},
		"a config store": {"POST /resources/stores/config name=box", "fastly_configstore_entries", `store_id = box, manage_entries = true, entries = { s3cret = 1 }`,
			"PUT /resources/stores/config/${box}/item/s3cret item_value=h0tfix", "~ overwrite 1 key"},
		"a KV store": {`POST /resources/stores/kv {"name":"box"}`, "fastly_kvstore_items", `store_id = box, items = { s3cret = 1 }`,
			`PUT /resources/stores/kv/${box}/keys/s3cret {"h0tfix":1}`, "~ overwrite 1 key"},
		"a Compute ACL": {`POST /resources/acls {"name":"box"}`, "fastly_compute_acl_entries", `compute_acl_id = box, manage_entries = true, entries = { "192.0.2.0/24" = "ALLOW" }`,
			`PATCH /resources/acls/${box}/entries {"entries":[{"op":"update","prefix":"192.0.2.0/24","action":"BLOCK"}]}`, "~ overwrite 1 key"},
		"a secret": {`POST /resources/stores/secret {"name":"box"}`, "fastly_secretstore_secret", `store_id = box, name = "s3cret", value_wo = "s3cret"`,
			`PUT /resources/stores/secret/${box}/secrets {"name":"s3cret","secret":"aDB0Zml4"}`, "put the new value in value_wo"},
	} {
		t.Run(name, func(t *testing.T) {
			a := guarded(t)
			if row.container != "" {
				a.Make("box", row.container)
			}
			r := a.Create(row.resourceType, row.config)
			hotfix := func() {
				if strings.Contains(row.hotfix, "${entry}") {
					var listed []struct{ ID string }
					require.NoError(t, json.Unmarshal([]byte(a.Send("GET /service/${service}/acl/${box}/entries")), &listed))
					a.Vars["entry"] = listed[0].ID
				}
				a.Send(row.hotfix)
			}
			hotfix()
			overwrite := overwriting(t, r.Apply(row.config).Refused(row.says).Hides("s3cret", "h0tfix", "192.0.2"))
			r.Refresh().OK()
			assert.Equal(t, overwrite, overwriting(t, r.Apply(row.config)), "the refresh is in state now")
			r.Plan(row.config+`, outside_changes = "undo"`).OK().Warns("undoes changes made outside").Hides("s3cret", "h0tfix", "192.0.2")
			r.Apply(row.config + `, overwrite_outside_change = "another"`).Refused(wouldUndo)
			r.Converges(row.config + overwrite)

			hotfix()
			r.Converges(row.config + overwriting(t, r.Apply(row.config+overwrite)))
			hotfix()
			r.Apply(removed).OK()
		})
	}
}

func TestTheGuardStopsOnceTheConfigurationHasCaughtUp(t *testing.T) {
	for _, mode := range []string{"", "manage_items = true", `ownership = "declared"`} {
		a := guarded(t)
		config := func(value int) string { return items(fmt.Sprintf("items = { a = %d }, %s", value, mode)) }
		r := a.Create(itemsType, config(1))
		a.Send("PUT " + itemsPath + "/a item_value=9")
		r.Refresh().OK()
		r.Apply(config(2)).Refused(wouldUndo)
		r.Apply(items("items = {}, " + mode)).Refused("- delete 1 key")
		r.Apply(strings.Replace(config(1), "first", "second", 1)).Refused(wouldUndo)
		a.Writes()
		r.Converges(config(9))
		assert.Empty(t, a.Writes(), mode)
		r.Apply(config(2)).OK().Warns("")
		assert.Equal(t, "a=2", live(a, "first"), mode)
	}
}

func TestRemovingAResourceSaysThatItDeletesAHotfix(t *testing.T) {
	a := guarded(t)
	r := a.Create(itemsType, items(`manage_items = true, items = { a = 1, b = 1 }`))
	r.Plan(removed).OK().Warns("")
	a.Send("PUT " + itemsPath + "/a item_value=9")
	r.Plan(removed).OK().Warns("- delete 1 key that someone wrote")
}

func TestARefusalSaysWhereToSeeTheHotfix(t *testing.T) {
	for mode, hint := range map[string]string{"manage_items = true": "terraform plan -refresh-only shows them", "": "look them up at Fastly"} {
		a := guarded(t)
		r := a.Create(itemsType, items(`items = { a = 1 }, `+mode))
		a.Send("PUT " + itemsPath + "/a item_value=9")
		r.Plan(items(`items = { a = 2 }, ` + mode)).Refused(hint)
	}
}

func TestWhatTheGuardLeavesAlone(t *testing.T) {
	a := guarded(t)
	r := a.Create(itemsType, items(`items = { a = 1, b = 1 }`))
	a.Send("PUT " + itemsPath + "/a item_value=9")
	r.Converges(items(`items = { a = 1, b = 2 }`))
	assert.Equal(t, "a=9 b=2", live(a, "first"), "an unrelated edit writes only itself")
	r.Apply(items(`items = { a = 1, b = 2 }, manage_items = true`)).Refused(wouldUndo)
	r.Plan(items(`items = { a = unknown, b = 2 }`)).OK()

	const private = `service_id = service, dictionary_id = private, manage_items = true, items = { a = %d }`
	a.Create(itemsType, fmt.Sprintf(private, 1)).Converges(fmt.Sprintf(private, 2))
}

func TestWithoutTheGuardCatchingUpPlansNothing(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`manage_items = true, items = { a = 1 }`))
	a.Send("PUT " + itemsPath + "/a item_value=9")
	assert.False(t, r.Plan(items(`manage_items = true, items = { a = 9 }`)).OK().Warns("").Changes)
	r.Refresh().OK()
	r.Plan(items(`manage_items = true, items = { a = 1 }, outside_changes = "refuse"`)).Refused(wouldUndo)
}

func TestAHotfixAfterThePlanStopsTheApply(t *testing.T) {
	a := guarded(t)
	r, config := a.Create(itemsType, items(`manage_items = true, items = { a = 1, b = 1 }`)), items(`manage_items = true, items = { a = 1, b = 2 }`)
	r.Plan(config).OK()
	a.Send("PUT " + itemsPath + "/b item_value=8")
	a.ApplyUnplanned(r.To(config)).Fails("its plan did not see")

	config += overwriting(t, r.Plan(config))
	r.Plan(config).OK()
	r.Refresh().OK()
	a.Send("PUT " + itemsPath + "/b item_value=9")
	a.ApplyUnplanned(r.To(config)).Fails("its plan did not see")
	r.Plan(config).Refused(wouldUndo)
	assert.Equal(t, "a=1 b=9", live(a, "first"))
}

func TestAFailedApplyNeitherForgetsAHotfixNorUsesUpItsName(t *testing.T) {
	a, config := guarded(t), items(`manage_items = true, items = { a = 1 }`)
	r := a.Create(itemsType, config)
	a.Send("PUT " + itemsPath + "/a item_value=9")
	overwrite := overwriting(t, r.Plan(config))
	a.Fail("PATCH", "/items", emulator.Fault{Status: 400})
	r.Apply(config + overwrite).Fails("400")
	a.Inject(nil)
	r.Plan(config).Refused(wouldUndo)
	r.Converges(config + overwrite)
}

func TestTheNameOfAChangeNeedsStateToGuess(t *testing.T) {
	a, config := guarded(t), items(`manage_items = true, items = { a = 1 }`)
	a.Send("PUT " + itemsPath + "/a item_value=9")
	var names []string
	for range 2 {
		r := a.Stored(itemsType, config+`, id = "${service}/${first}"`)
		r.Plan(config).Refused("run terraform apply -refresh-only")
		r.Refresh().OK()
		names = append(names, overwriting(t, r.Plan(config)))
	}
	assert.NotEqual(t, names[0], names[1])
}

func TestTheRecordOfManyLongKeysIsSmall(t *testing.T) {
	all := contents.Entries{}
	for i := range 25000 {
		all[fmt.Sprintf("%0256d", i)] = contents.Entry{}
	}
	record := keyHashes{}.with(all, nil)
	stored, err := json.Marshal(privateState{Outside: record})
	require.NoError(t, err)
	assert.Len(t, record.set(), len(all))
	assert.Less(t, len(stored), 11*len(all))
	assert.Empty(t, record.with(nil, all))
}

func TestAMatchingImportThatOwnsAllPlansNothingAndOwnsNothing(t *testing.T) {
	a, config := withDictionaries(t), items(`manage_items = true, items = { a = 1 }`)
	a.Send("PUT " + itemsPath + "/a item_value=1")
	r := a.Resource(itemsType)
	r.Import("${service}/${first}").OK()
	assert.False(t, r.Plan(config).OK().Changes)
	r.Plan(removed).OK().Warns("first apply it with any change")
	r.Converges(config + ", allow_overwrite = true")
	r.Apply(removed).OK()
	assert.Empty(t, live(a, "first"))
}

func TestAPlanThatMayUndoAHotfixLeavesChangedOutsideUnknown(t *testing.T) {
	for _, mode := range []string{"", "manage_items = true", `ownership = "declared"`} {
		a := withDictionaries(t)
		config := func(all string) string { return items(`items = ` + all + ", " + mode) }
		r := a.Create(itemsType, config("{ a = 1 }"))
		marks := func(c resourcetest.Change) bool { return a.Plan(c).OK().Planned.Get("changed_outside") == "unknown" }
		assert.False(t, marks(r.To(config("unknown"))), mode)
		assert.False(t, marks(r.Replace(config("{ a = 2 }"))), mode)
		a.Send("PUT " + itemsPath + "/a item_value=9")
		r.Refresh().OK()
		for all, want := range map[string]bool{"{ a = 2 }": true, "{}": true, "{ a = unknown }": true, "unknown": true, "{ a = 9, b = unknown }": false} {
			assert.Equal(t, want, marks(r.To(config(all))), "%s, %s", all, mode)
			assert.Equal(t, want, marks(r.Replace(config(all))), "a replacement with %s, %s", all, mode)
		}
		assert.Equal(t, mode != "", marks(r.To(config("{ a = 1 }"))), mode)
		assert.True(t, marks(r.Replace(config("{ a = 1 }"))), mode)
		a.Fail("PATCH", "/items", emulator.Fault{Status: 400})
		r.Apply(config("{ a = 2 }")).Fails("400")
		a.Inject(nil)
		r.Converges(config("{ a = 2 }"))
		assert.False(t, marks(r.To(config("{ a = 3 }"))), mode)
	}
}

func TestAReplacementThatWouldUndoAHotfixIsRefusedEvenIfNoRefreshReadsIt(t *testing.T) {
	for _, mode := range []string{"", "manage_items = false", "manage_items = true"} {
		a, config := guarded(t), items(`items = { a = 1, b = 1 }, `+mode)
		r, edited := a.Create(itemsType, config), strings.Replace(config, "b = 1", "b = 2", 1)
		a.Apply(r.Replace(edited)).OK()
		a.Send("PUT " + itemsPath + "/a item_value=9")
		r.Refresh().OK()
		a.Apply(r.Replace(strings.TrimSuffix(edited, ", ") + overwriting(t, a.Apply(r.Replace(edited))))).OK()
		assert.Equal(t, "a=1 b=2", live(a, "first"), mode)
	}
}

func TestWithoutTheGuardAnApplyUndoesOnlyWhatItsPlanShowed(t *testing.T) {
	a := withDictionaries(t)
	config := func(b int) string { return items(fmt.Sprintf(`manage_items = true, items = { a = 1, b = %d }`, b)) }
	r := a.Create(itemsType, config(1))
	a.Send("PUT " + itemsPath + "/a item_value=9")
	a.ApplyUnplanned(r.To(config(2))).OK()
	assert.Equal(t, "a=9 b=2", live(a, "first"))
	a.Send("PUT " + itemsPath + "/b item_value=9")
	a.ApplyUnplanned(r.To(config(3))).Fails("its plan did not see")
	r.Converges(config(3))
	assert.Equal(t, "a=1 b=3", live(a, "first"))
}
