package entries

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	itemsType = "fastly_service_dictionary_items"
	removed   = resourcetest.Removed
	itemsPath = "/service/${service}/dictionary/${first}/item"
)

// withDictionaries has a service whose draft has the dictionaries first and second, and a write-only one named private.
func withDictionaries(t *testing.T) *resourcetest.Account {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	a.Make("first", "POST /service/${service}/version/1/dictionary name=first")
	a.Make("second", "POST /service/${service}/version/1/dictionary name=second")
	a.Make("private", "POST /service/${service}/version/1/dictionary name=private&write_only=true")
	return a
}

func items(rest string) string { return "service_id = service, dictionary_id = first, " + rest }

// live returns a dictionary's items, as in "a=1 b=2".
func live(a *resourcetest.Account, dictionary string) string {
	var pairs []string
	for key, value := range a.DictionaryItems(a.Vars["service"], a.Vars[dictionary]) {
		pairs = append(pairs, key+"="+value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

func TestEachModeWritesAndDeletesOnlyWhatItOwns(t *testing.T) {
	for _, row := range []struct{ mode, afterEdit, afterDestroy, warning string }{
		{``, "drifted=9 edited=2 new=1 theirs=1", "theirs=1", ""},
		{`manage_items = false`, "drifted=9 edited=1 gone=1 theirs=1", "theirs=1", "are ignored"},
		{`ownership = "declared"`, "drifted=1 edited=2 new=1 theirs=1", "theirs=1", "undoes changes"},
		{`manage_items = true`, "drifted=1 edited=2 new=1", "", "undoes changes"},
		{`skip_delete = true`, "drifted=9 edited=2 gone=1 new=1 theirs=1", "drifted=9 edited=2 gone=1 new=1 theirs=1", "does not delete 1 key"},
	} {
		t.Run(row.mode, func(t *testing.T) {
			a := withDictionaries(t)
			r := a.Create(itemsType, items(`items = { drifted = 1, edited = 1, gone = 1 }, `+row.mode))
			a.Send("PUT " + itemsPath + "/drifted item_value=9")
			a.Send("PUT " + itemsPath + "/theirs item_value=1")
			r.Apply(items(`items = { drifted = 1, edited = 2, new = 1 }, ` + row.mode)).OK().Warns(row.warning)
			assert.Equal(t, a.Vars["service"]+"/"+a.Vars["first"], r.Get("id"))
			assert.Equal(t, row.afterEdit, live(a, "first"))
			r.Apply(removed).OK()
			assert.Equal(t, row.afterDestroy, live(a, "first"))
		})
	}
}

func TestADestroyKeepsTheKeysThatARefreshAdded(t *testing.T) {
	a := withDictionaries(t)
	a.Send("PUT " + itemsPath + "/theirs item_value=1")
	r := a.Resource(itemsType)
	r.Apply(items(`items = { a = 1 }, manage_items = true`)).OK().Warns("will delete undeclared keys")
	r.Apply(removed).OK().Warns("does not delete 1 key")
	assert.Equal(t, "theirs=1", live(a, "first"))
}

func TestAKeyThatExistsIsTakenOnlyWithPermission(t *testing.T) {
	a := withDictionaries(t)
	a.Send("PUT " + itemsPath + "/s3cret item_value=theirs")
	r, config := a.Resource(itemsType), items(`items = { s3cret = "ours" }`)
	r.Apply(config).Refused("already has 1 key in").Hides("s3cret")
	a.ApplyUnplanned(r.To(config)).Fails("already has 1 key")
	r.Plan(config + `, allow_overwrite = unknown`).OK()
	a.PlanSummary = "full"
	r.Plan(config).Fails(`1 key ("s3cret")`)
	r.Apply(items(`items = { b = 1 }`)).OK()
	r.Apply(config).Refused("already has 1 key")
	assert.Equal(t, "b=1 s3cret=theirs", live(a, "first"))
	r.Converges(config + `, allow_overwrite = true`)
	assert.Equal(t, "s3cret=ours", live(a, "first"))

	a.Send("DELETE " + itemsPath + "/s3cret")
	r.Converges(config + `, allow_overwrite = true`)
	assert.Equal(t, "s3cret=ours", live(a, "first"), "allow_overwrite writes a deleted key again")
}

func TestAKeyThatAppearsBetweenTheReadAndTheWriteIsNotTaken(t *testing.T) {
	a := withDictionaries(t)
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			a.Send("PUT " + itemsPath + "/a item_value=1")
		}
		return nil
	})
	r := a.Resource(itemsType)
	r.Apply(items(`items = { a = 1 }`)).Fails("already has a key")
	assert.False(t, r.Exists())
}

func TestAnImportOwnsNothingUntilAnApplyDeclaresIt(t *testing.T) {
	for _, row := range []struct{ name, config, left string }{
		{"no apply", "", "a=1 b=1"},
		{"an apply", `items = { a = 2 }`, "b=1"},
		{"an apply that only records", `items = { a = 2, b = 1 }, manage_items = false, skip_delete = true`, "a=1 b=1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			a := withDictionaries(t)
			a.Send("PUT " + itemsPath + "/a item_value=1")
			a.Send("PUT " + itemsPath + "/b item_value=1")
			r := a.Resource(itemsType)
			r.Import("${service}/${first}").OK()
			assert.JSONEq(t, `{"a":"1","b":"1"}`, r.Get("items"))
			if row.config != "" {
				r.Converges(items(row.config))
				assert.Equal(t, "false", r.Get("imported"))
			}
			r.Apply(removed).OK()
			assert.Equal(t, row.left, live(a, "first"))
		})
	}
}

func TestAMoveEmptiesTheOldContainerOnlyIfNothingNeedsIt(t *testing.T) {
	const activate, clone = "PUT /service/${service}/version/1/activate", "PUT /service/${service}/version/1/clone"
	for name, row := range map[string]struct {
		requests []string
		left     string
	}{
		"both are in a draft":        {nil, ""},
		"both are active":            {[]string{activate}, ""},
		"only the old one is active": {[]string{clone, "DELETE /service/${service}/version/1/dictionary/second", activate}, "a=1"},
		"a rollback would need it":   {[]string{clone, "DELETE /service/${service}/version/2/dictionary/first", "PUT /service/${service}/version/2/activate"}, "a=1"},
	} {
		t.Run(name, func(t *testing.T) {
			a := withDictionaries(t)
			r := a.Create(itemsType, items(`items = { a = 1 }`))
			for _, request := range row.requests {
				a.Send(request)
			}
			result := r.Apply(`service_id = service, dictionary_id = second, items = { a = 1 }`).OK().Warns("writes the new contents first")
			assert.Equal(t, row.left != "", strings.Contains(result.Warnings, "so it keeps 1 key"))
			assert.Equal(t, []string{row.left, "a=1"}, []string{live(a, "first"), live(a, "second")})
		})
	}
}

func TestAWriteSucceedsOnlyIfFastlyShowsIt(t *testing.T) {
	for name, row := range map[string]struct {
		fault        emulator.Fault
		problem      string
		staysInState bool
	}{
		"accepted and dropped": {emulator.Fault{Body: `{"status":"ok"}`}, "still lacks the change", true},
		"a lost reply":         {emulator.Fault{Status: 503, AfterEffect: true}, "", true},
		"refused":              {emulator.Fault{Status: 400, Body: `{"msg":"bad the-key the-value"}`}, "400", false},
		"refused in part":      {emulator.Fault{Status: 400, AfterEffect: true}, "400", true},
	} {
		t.Run(name, func(t *testing.T) {
			a := withDictionaries(t)
			r, config := a.Resource(itemsType), items(`items = { the-key = "the-value" }`)
			a.Fail("PATCH", "/items", row.fault)
			r.Apply(config).Fails(row.problem).Hides("the-key", "the-value")
			assert.Len(t, a.Writes(), 1)
			assert.Equal(t, row.staysInState, r.Exists())
			a.Inject(nil)
			r.Converges(config)
			assert.Equal(t, "the-key=the-value", live(a, "first"))
		})
	}
}

func TestAFailedUpdateIsPlannedAgain(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { a = 1, b = 1 }`))
	for _, fault := range []emulator.Fault{{Status: 400}, {Status: 503}} {
		a.Fail("PATCH", "/items", fault)
		r.Apply(items(`items = { a = 2 }`)).Fails(fmt.Sprint(fault.Status))
		assert.True(t, r.Plan(items(`items = { a = 2 }`)).OK().Changes)
	}
	a.Inject(nil)
	r.Converges(items(`items = { a = 2 }`))
	assert.Equal(t, "a=2", live(a, "first"))
}

func TestAFailedCreateDoesNotOwnWhatWasThereBefore(t *testing.T) {
	a := withDictionaries(t)
	a.Send("PUT " + itemsPath + "/theirs item_value=1")
	a.Fail("PATCH", "/items", emulator.Fault{Status: 400, AfterEffect: true})
	r := a.Resource(itemsType)
	r.Apply(items(`items = { theirs = 2, ours = 1 }, allow_overwrite = true`)).Fails("400")
	a.Inject(nil)
	r.Apply(removed).OK()
	assert.Equal(t, "theirs=2", live(a, "first"))
}

func TestOneStaleListDoesNotSkipADelete(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { a = 1 }`))
	stale := true
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if stale && strings.HasSuffix(r.Path, "/items") {
			stale = false
			return &emulator.Fault{Body: "[]"}
		}
		return nil
	})
	a.ApplyUnplanned(r.To(removed)).OK()
	assert.Empty(t, live(a, "first"))
}

func TestTwoResourcesInOneContainerConflictInEitherOrder(t *testing.T) {
	for name, row := range map[string]struct{ old, other, problem string }{
		"separate keys":               {items(`items = { a = 1 }`), items(`items = { b = 1 }`), ""},
		"one key in both":             {items(`items = { a = 1 }`), items(`items = { a = 1 }, allow_overwrite = true`), "both declare 1 key"},
		"a key that is dropped":       {items(`items = {}`), items(`items = { a = 1 }, allow_overwrite = true`), "would delete 1 key"},
		"a key that is destroyed":     {removed, items(`items = { a = 1 }, allow_overwrite = true`), "would delete 1 key"},
		"a key that is handed over":   {items(`items = {}, skip_delete = true`), items(`items = { a = 1 }, allow_overwrite = true`), ""},
		"a key that moves away":       {`service_id = service, dictionary_id = second, items = { a = 1 }`, items(`items = { a = 1 }, allow_overwrite = true`), "would delete 1 key"},
		"keys that are not known":     {removed, items(`items = unknown`), "may turn out to declare"},
		"a container that is unknown": {removed, `service_id = service, dictionary_id = unknown, items = { a = 1 }`, "would delete 1 key"},
		"one owns the container":      {items(`items = { a = 1 }, manage_items = true`), items(`items = { b = 1 }`), "would delete the keys of another"},
		"both own the container":      {items(`items = { a = 1 }, manage_items = true`), items(`items = { b = 1 }, manage_items = true`), "would delete the keys of another"},
	} {
		t.Run(name, func(t *testing.T) {
			a := withDictionaries(t)
			old, other := a.Create(itemsType, items(`items = { a = 1 }`)).To(row.old), a.Resource(itemsType).To(row.other)
			a.Plan(old, other).Fails(row.problem)
			a.Plan(other, old).Fails(row.problem)
		})
	}
}

func TestADeposedObjectLeavesWhatItsSuccessorWrote(t *testing.T) {
	a := withDictionaries(t)
	old := a.Create(itemsType, items(`items = { a = 1, b = 1 }`))
	a.ApplyUnplanned(a.Resource(itemsType).To(items(`items = { a = 2 }, allow_overwrite = true`)), old.To(removed)).OK()
	assert.Equal(t, "a=2", live(a, "first"))
}

func TestAPrivateItemGoesOnlyToAWriteOnlyDictionary(t *testing.T) {
	const itemType, config = "fastly_service_private_dictionary_item", `service_id = service, dictionary_id = %s, key = "the-key", value_wo = %q, value_wo_version = %d`
	a := withDictionaries(t)
	r := a.Resource(itemType)
	r.Apply(fmt.Sprintf(config, "first", "s3cret", 1)).Refused("the dictionary is not write-only")
	a.ApplyUnplanned(r.To(fmt.Sprintf(config, "first", "s3cret", 1))).Fails("not write-only")
	a.Resource(itemType).Import("${service}/${first}/the-key").Fails("not write-only")
	assert.Empty(t, a.Writes())

	r.Converges(fmt.Sprintf(config, "private", "s3cret", 1))
	assert.NotContains(t, r.Get(""), "s3cret")
	assert.NotContains(t, r.Get("id"), "the-key")
	a.Resource(itemType).Apply(fmt.Sprintf(config, "private", "other", 1)).Fails("already has a key")
	r.Converges(fmt.Sprintf(config, "private", "rotated", 1))
	assert.Equal(t, "the-key=s3cret", live(a, "private"))
	r.Converges(fmt.Sprintf(config, "private", "rotated", 2))
	assert.Equal(t, "the-key=rotated", live(a, "private"))
	r.Apply(removed).OK()
	assert.Empty(t, live(a, "private"))
}

func TestAPrivateItemIsWrittenInItsNewPlaceFirst(t *testing.T) {
	const config = `service_id = service, value_wo = "v", `
	a := withDictionaries(t)
	a.Make("next", "POST /service/${service}/version/1/dictionary name=next&write_only=true")
	r := a.Create(privateItemType, config+`dictionary_id = private, key = "a/é"`)
	a.ResetRequests()
	r.Apply(config + `dictionary_id = private, key = "b"`).OK()
	assert.Regexp(t, "create.*delete", strings.Join(a.Writes(), " "))
	assert.Equal(t, "b=v", live(a, "private"))

	// This move starts from an item that was deleted elsewhere.
	a.Send("DELETE /service/${service}/dictionary/${private}/item/b")
	r.Apply(config + `dictionary_id = next, key = "b"`).OK().Warns("The contents of the dictionary move")
	assert.Equal(t, []string{"", "b=v"}, []string{live(a, "private"), live(a, "next")})
	r.Apply(removed).OK()
	assert.Empty(t, live(a, "next"))
}

func TestAWriteOnlyDictionaryMayLackAKeyThatIsDeleted(t *testing.T) {
	for _, mode := range []string{"", "manage_items = true, "} {
		a, private := withDictionaries(t), mode+"service_id = service, dictionary_id = private, "
		r := a.Resource(itemsType)
		r.Converges(private + `items = { a = 1, b = 2, c = 3 }`)
		assert.Equal(t, "a=1 b=2 c=3", live(a, "private"), mode)
		a.Send("DELETE /service/${service}/dictionary/${private}/item/a")
		r.Converges(private + `items = { c = 3, d = 4 }`)
		assert.Equal(t, "c=3 d=4", live(a, "private"), mode)

		// After this, only an earlier version still says that the dictionary is write-only.
		a.Send("PUT /service/${service}/version/1/clone")
		a.Send("DELETE /service/${service}/version/2/dictionary/private")
		r.Apply(removed).OK()
		assert.Empty(t, live(a, "private"), mode)
	}
}

func TestASecretIsSentOnceForEachVersion(t *testing.T) {
	const secretType, config = "fastly_secretstore_secret", `store_id = store, name = "token", value_wo = "s3cret"`
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/secret {"name":"s"}`)
	r := a.Resource(secretType)
	a.Fail("POST", "/secrets", emulator.Fault{Status: 400, Body: `{"title":"bad s3cret czNjcmV0"}`})
	r.Apply(config).Fails("400").Hides("s3cret", "czNjcmV0")
	a.Inject(nil)
	a.ResetRequests()
	r.Converges(config)
	assertSent := func(method, why string) {
		t.Helper()
		assert.Equal(t, []string{method + " /resources/stores/secret/" + a.Vars["store"] + `/secrets {"name":"token","secret":"czNjcmV0"}`}, a.Writes(), why)
		assert.Equal(t, a.Live("/resources/stores/secret/${store}/secrets/token").Get("digest"), r.Get("digest"), why)
		assert.NotRegexp(t, "s3cret|czNjcmV0", r.Get(""), why)
	}
	assertSent("POST", "a new secret")
	a.Resource(secretType).Apply(config).Refused("Fastly already has 1 key")

	a.Send(`PUT /resources/stores/secret/${store}/secrets {"name":"token","secret":"b3RoZXI="}`)
	assert.Equal(t, "unknown", r.Plan(config).OK().Planned.Get("digest"))
	r.Converges(config)
	assertSent("PUT", "a secret that someone else wrote is written again")
	a.Fail("GET", "/token", emulator.Fault{Status: 403})
	r.Plan(config).Fails("403").Hides("/token")
	a.Inject(nil)
	a.Send("DELETE /resources/stores/secret/${store}/secrets/token")
	r.Converges(config)
	assertSent("POST", "a secret that someone deleted is written again")
	r.Apply(removed).OK()
	assert.NotContains(t, a.Send("GET /resources/stores/secret/${store}/secrets"), "token")
}

func TestEachStoreKeepsTheKeysOfOthers(t *testing.T) {
	for _, row := range []struct{ resourceType, path, list, argument, key, value, edited string }{
		{"fastly_kvstore_items", "/resources/stores/kv", "/keys", "store_id = store, items", "key-%d", "a", "b"},
		{"fastly_configstore_entries", "/resources/stores/config", "/items", `ownership = "declared", store_id = store, entries`, "key-%d", "a", "b"},
		{"fastly_compute_acl_entries", "/resources/acls", "/entries", `ownership = "declared", compute_acl_id = store, entries`, "10.0.%d.0/24", "allow", "BLOCK"},
	} {
		t.Run(row.resourceType, func(t *testing.T) {
			a := resourcetest.New(t, Types())
			a.Make("store", "POST "+row.path+` {"name":"s"}`)
			config := func(key int, value string) string {
				return fmt.Sprintf(`%s = { "`+row.key+`" = %q }`, row.argument, key, value)
			}
			a.Create(row.resourceType, config(1, row.value))
			r := a.Resource(row.resourceType)
			r.Apply(config(1, row.value)).Refused("already has 1 key")
			r.Converges(config(2, row.value))
			r.Converges(config(2, row.edited))
			r.Converges(config(3, row.edited))
			r.Apply(removed).OK()
			listed := a.Send("GET " + row.path + "/${store}" + row.list)
			for key := 1; key <= 3; key++ {
				assert.Equal(t, key == 1, strings.Contains(listed, fmt.Sprintf(row.key, key)), listed)
			}
		})
	}
}

func TestAKVItemIsCreatedOnlyIfAbsentAndImportedByPrefix(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	r, config := a.Resource("fastly_kvstore_items"), `store_id = store, items = { the-key = "x", other = "y" }`
	r.Converges(config)
	assert.Contains(t, a.Writes(), "PUT /resources/stores/kv/"+a.Vars["store"]+"/keys/the-key?add=true x")
	imported := a.Resource("fastly_kvstore_items")
	imported.Import("${store}/the").OK()
	assert.JSONEq(t, `{"the-key":"x"}`, imported.Get("items"))
	a.Send("PUT /resources/stores/kv/${store}/keys/%25 {}")
	a.Resource("fastly_kvstore_items").Import("${store}").Fails("cannot hold (1)")
	a.Fail("GET", "/the-key", emulator.Fault{Status: 403, Body: `{"title":"not the-key"}`})
	r.Plan(config).Fails("403").Hides("the-key")
}

func TestAnACLKeepsItsEntriesInEitherForm(t *testing.T) {
	const acl = "service_id = service, acl_id = acl, manage_entries = true, "
	a := withACL(t)
	r := a.Resource("fastly_service_acl_entries")
	r.Converges(acl + `entry = [{ ip = "10.0.0.0", subnet = "8", comment = "a" }, { ip = "10.0.0.1", negated = true }]`)
	assert.ElementsMatch(t, []string{"10.0.0.0/8=a", "!10.0.0.1="}, liveACL(t, a, "acl"))
	assert.Len(t, r.Get("entry.0.id"), len(a.Vars["acl"]))
	assert.Equal(t, "unknown", r.Plan(acl+`entry = [{ ip = "10.0.0.2" }]`).OK().Planned.Get("entry.0.id"))
	assert.Contains(t, r.Get("entry"), r.Plan(acl+`entry = [{ ip = "10.0.0.1", negated = true }]`).OK().Planned.Get("entry.0"))
	a.ResetRequests()
	r.Converges(acl + `entries = { "10.0.0.0/8" = "a", "!10.0.0.1/32" = "" }`)
	r.Apply(acl).OK().Warns("left as they are")
	assert.Empty(t, a.Writes())
	assert.JSONEq(t, `{"10.0.0.0/8":"a","!10.0.0.1/32":""}`, r.Get("entries"))
	r.Converges(acl + `entries = { "10.0.0.1" = "" }`)
	assert.Equal(t, []string{"10.0.0.1="}, liveACL(t, a, "acl"))

	imported := a.Resource("fastly_service_acl_entries")
	imported.Import("${service}/${acl}/entries").OK()
	assert.JSONEq(t, `{"10.0.0.1":""}`, imported.Get("entries"))
	r.Converges(acl + `entries = {}`)
	assert.Empty(t, liveACL(t, a, "acl"))
}

func TestASnippetIsEmptiedOnlyIfItIsManaged(t *testing.T) {
	const contentType, snippet = "fastly_service_dynamic_snippet_content", "service_id = service, snippet_id = snippet, "
	for _, managed := range []bool{false, true} {
		a := resourcetest.New(t, Types())
		a.MakeService("service")
		a.Make("snippet", "POST /service/${service}/version/1/snippet name=s&type=recv&dynamic=1&content=")
		r := a.Resource(contentType)
		a.VCLCheck = "error"
		r.Plan(snippet + `content = "set req.http.A = ;"`).Fails("dynamic snippet")
		r.Converges(snippet + fmt.Sprintf(`content = "# ours\r\n", manage_snippets = %t`, managed))
		a.Resource(contentType).Apply(snippet + `content = "# other"`).Refused("already has content")
		r.Apply(removed).OK()
		assert.Equal(t, !managed, strings.Contains(a.Send("GET /service/${service}/snippet/${snippet}"), `# ours\n`))
	}
}

func TestAReplacementLeavesInPlaceWhatItDeclaresAgain(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { kept = 1, dropped = 1 }`))
	a.ResetRequests()
	a.Apply(r.Replace(items(`items = { kept = 1 }`))).OK()
	assert.NotContains(t, strings.Join(a.Writes(), "\n"), "kept")
	a.Send("PUT " + itemsPath + "/theirs item_value=1")
	a.Apply(r.Replace(items(`items = { kept = 1, theirs = 2 }`))).Refused("already has 1 key")
	a.Send("DELETE " + itemsPath + "/theirs")
	assert.Equal(t, "kept=1", live(a, "first"))
}

func TestTheOfficialProvidersStateIsNotTakenForAConfiguration(t *testing.T) {
	a := withDictionaries(t)
	a.Send("PUT " + itemsPath + "/ours item_value=1")
	a.Send("PUT " + itemsPath + "/theirs item_value=1")
	a.Send("PUT " + itemsPath + "/ignored item_value=1")
	r := a.Stored(itemsType, items(`id = "${service}/${first}", manage_items = false, items = { ours = 1, theirs = 1 }`))
	r.Apply(items(`items = { ours = 2, ignored = 1 }`)).OK().Warns("writes nothing").Warns("differ in 2 keys")
	assert.Empty(t, a.Writes())
	r.Apply(removed).OK()
	assert.Equal(t, "ignored=1 theirs=1", live(a, "first"))
}
