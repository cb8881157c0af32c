package model_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func TestWhatAResourceOwns(t *testing.T) {
	inline := catalog.InlineName("backend", "a", "request_condition")
	ignoring := func(pattern string) func(*model.State) {
		return func(s *model.State) { s.Ignore = model.Patterns{pattern} }
	}
	official := func(s *model.State) { s.OwnsAllKinds = false }
	for _, c := range []struct {
		edit       func(*model.State)
		kind, name string
		owned      bool
	}{
		{func(*model.State) {}, "acl", "a", true},
		{func(*model.State) {}, catalog.ImageOptimizer, "", false},
		{func(s *model.State) { s.ManagesVersions = false }, "backend", "a", false},
		{func(s *model.State) { s.Blocks = one(catalog.Products, "p") }, catalog.Products, "p", false},
		{official, "acl", "a", false},
		{official, "backend", "other", true},
		{official, "header", "a", true},
		{official, catalog.Settings, "", true},
		{official, "condition", "c", false},
		{official, "condition", inline, true},
		{official, "condition", catalog.InlineName("gzip", "a", "cache_condition"), false},
		{ignoring("backend/a"), "condition", inline, false},
		{ignoring("backend/a"), "backend", "a", false},
		{ignoring("backend/a"), "backend", "ab", true},
		{ignoring("backend/a"), "backend", "ba", true},
		{ignoring("backend/a"), "acl", "a", true},
		{ignoring("backend/a.c"), "backend", "abc", true},
		{ignoring("snippet/waf_*"), "dynamicsnippet", "waf_1", false},
		{ignoring("logging_*/x"), "logging_s3", "x", false},
		{ignoring("domain/A.com"), "domain", "a.COM", false},
	} {
		s := state(one("backend", "a"), one("ordered_header", "h"))
		c.edit(&s)
		assert.Equal(t, c.owned, len(s.Scope().Filter(one(c.kind, c.name))) == 1, "%s %s, ignoring %v", c.kind, c.name, s.Ignore)
	}
	for name, read := range map[string]bool{"condition": true, "director": true, "acl": false} {
		assert.Equal(t, read, model.Scope{}.HasToRead(kind(name)), name)
	}
	for pattern, want := range map[string]string{"acl/*": "", "acl": "kind/name", "acls/a": "does not start", "settings/a": "does not start"} {
		servicetest.AssertError(t, model.CheckPattern(pattern), want, pattern)
	}
}

func TestWhichVersionIsTheBase(t *testing.T) {
	// State has the draft 3, and saw 2 active. The latest version is 4.
	for name, c := range map[string]struct {
		edit         func(*model.State)
		active, want int
		locked       bool
	}{
		"our draft":                       {active: 2, want: 3},
		"our draft, activated":            {active: 3, want: 3},
		"our draft, refusing changes":     {func(s *model.State) { s.RefusesOutsideChanges = true }, 2, 3, false},
		"a hotfix":                        {active: 4, want: 4},
		"a rollback":                      {active: 1, want: 1},
		"no active version":               {want: 3},
		"a draft that was locked":         {active: 2, locked: true, want: 3},
		"the same, refusing such changes": {func(s *model.State) { s.RefusesOutsideChanges = true }, 2, 2, true},
		"activate = true":                 {func(s *model.State) { s.Activate = true }, 2, 2, false},
		"versions are not managed":        {func(s *model.State) { s.ManagesVersions = false }, 2, 2, false},
		"no version in state":             {func(s *model.State) { s.Cloned = 0 }, 0, 4, false},
	} {
		s := model.State{ManagesVersions: true, Active: 2, Cloned: 3, Private: model.PrivateState{Draft: 3}}
		if c.edit != nil {
			c.edit(&s)
		}
		var atFastly api.Service
		for number := 1; number <= 4; number++ {
			atFastly.Versions = append(atFastly.Versions, api.Version{Number: api.Int(number), Active: number == c.active, Locked: number == c.active || c.locked})
		}
		assert.Equal(t, c.want, s.BaseVersion(atFastly), name)
	}
}

func TestWhenStateStandsForARead(t *testing.T) {
	s := state(one("acl", "a"))
	s.OwnsAllKinds, s.Ignore = false, model.Patterns{"acl/b"}
	s.ClearCached()
	s.MarkCached(2, s.Scope())
	assert.True(t, s.HasCached(2, kind("acl"), s.Ignore))
	assert.False(t, s.HasCached(3, kind("acl"), s.Ignore), "another version")
	assert.False(t, s.HasCached(2, kind("gzip"), s.Ignore), "a kind that was not owned")
	assert.False(t, s.HasCached(2, kind("acl"), nil), "other patterns")
	s.Private.Catalog, s.Private.DraftDigest = "older", "digest"
	assert.False(t, s.HasCached(2, kind("acl"), s.Ignore), "another release")
	s.ClearCached()
	assert.Equal(t, model.PrivateState{Catalog: catalog.Hash()}, s.Private)
}

func TestReleasedPrivateStateIsRead(t *testing.T) {
	const stored = `{"catalog":"c","version":1,"kinds":["acl"],"ignore":["acl/a"],"draft_digest":"d","discarded":["1"],"left_behind":{"acl/a":1},
		"protected_id":"S","adopted":["package"],"priorities":{"h":1},"domain_comments":{"a":"b"},"outside":{"versions":[1],"edited":["acl/a"],"deactivated":2},
		"create_failed":true,"draft":3,"activating":4,"pinned":{"unfinished":"k"},
		"unfinished":{"version":2,"base":1,"digest":"a","base_digest":"b","sent":{"k":""},"rewrite":["r"],"activates":true,"unread_kinds":["acl"]}}`
	for given, want := range map[string]string{
		stored: stored,
		`{"outside":[{"version":2,"deactivated":true},{"drafted":true,"edits":{"acl/x":{"added":true}}},
			{"edits":{"acl/a":{"deleted":true},"backend/b":{"fields":{"port":{}}}}}]}`: `{"catalog":"","outside":{"edited":["acl/a","backend/b/port"],"deactivated":2}}`,
	} {
		var private model.PrivateState
		require.NoError(t, json.Unmarshal([]byte(given), &private))
		written, err := json.Marshal(private)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(written))
	}
}

func TestWhatARefreshStores(t *testing.T) {
	old := catalog.Fingerprint("old")
	for name, c := range map[string]struct {
		kind, field         string
		inState, read, want any
	}{
		"drift":                       {"backend", "port", 1, 2, 2},
		"a value that was cleared":    {"backend", "shield", "x", "", ""},
		"a key is never stored":       {"backend", "ssl_client_key", old, "new", catalog.Fingerprint("new")},
		"a withheld key":              {"backend", "ssl_client_key", old, "", old},
		"another spelling":            {"condition", "type", "request", "REQUEST", "request"},
		"what only state has":         {"acl", "force_destroy", true, false, true},
		"a dynamic snippet's content": {"dynamicsnippet", "content", "ours", "theirs", "ours"},
		"Fastly's own default":        {"gzip", "extensions", "", []string{"css"}, ""},
		"a list that was set":         {"gzip", "extensions", []string{"js"}, []string{"css"}, []string{"css"}},
	} {
		s := state(one(c.kind, "a", c.field, c.inState))
		stored := s.ToStateBlocks(model.KeepStateOnlyValues(kinds, one(c.kind, "a", c.field, c.read), s.Blocks), nil)
		assert.Equal(t, object("a", c.field, c.want)[c.field], stored.One(c.kind)[c.field], name)
	}
}

func TestRestoringAnOlderState(t *testing.T) {
	t.Setenv("FASTLY_GCS_ACCOUNT_NAME", "from the environment")
	blocks := model.Restore(catalog.Delivery, join(one("backend", "a", "ssl_client_key", "key"), one("logging_gcs", "g"), one(catalog.Products, "", "websockets", true)))
	assert.Equal(t, catalog.Fingerprint("key"), blocks.One("backend")["ssl_client_key"].Text)
	assert.Equal(t, 80, blocks.One("backend")["port"].Number)
	assert.Empty(t, blocks.One("logging_gcs")["account_name"].Text)
	assert.Equal(t, object("products", "websockets", true), blocks.One(catalog.Products))
}

func TestWhatWasSentToAnUnfinishedDraft(t *testing.T) {
	for _, c := range []struct{ sent, read, want string }{{"sha256:sent", "", "sha256:sent"}, {"sha256:sent", "theirs", "theirs"}, {"", "", ""}} {
		content := one("backend", "a", "ssl_client_key", "in state")
		draft := model.UnfinishedDraft{Sent: map[string]string{"backend/a/ssl_client_key": c.sent}}
		draft.AddSentValues(kinds, content, one("backend", "a", "ssl_client_key", c.read))
		assert.Equal(t, c.want, content.One("backend")["ssl_client_key"].Text)
	}
	assert.True(t, model.UnfinishedDraft{Version: 1}.IsFirstVersion())
	assert.False(t, model.UnfinishedDraft{Version: 2, Base: 1}.IsFirstVersion())
	assert.False(t, model.UnfinishedDraft{}.IsFirstVersion())
}

func TestWhatAnImportLeavesOptional(t *testing.T) {
	const content, storedEmpty, token = "dynamicsnippet/s/content", "dynamicsnippet/s/content/stored empty", "logging_datadog/d/token"
	imported := state(one("dynamicsnippet", "s", "content", "# live"), one("logging_datadog", "d", "token", "secret"), one("backend", "b", "ssl_client_key", "key"))
	assert.ElementsMatch(t, []string{content, token}, model.OptionalAfterImport(imported))

	imported.Private.Imported = []string{content, storedEmpty, token}
	for _, c := range []struct {
		config model.Blocks
		still  []string
	}{
		{join(one("dynamicsnippet", "s"), one("logging_datadog", "d")), []string{content, storedEmpty, token}},
		{one("dynamicsnippet", "other", "content", "# live"), []string{content, storedEmpty, token}},
		{one("dynamicsnippet", "s", "content", ""), []string{content, storedEmpty, token}},
		{one("dynamicsnippet", "s", "content", "# live"), []string{token}},
		{one("logging_datadog", "d", "token", "secret"), []string{content, storedEmpty}},
	} {
		assert.Equal(t, c.still, model.StillImported(imported, imported, state(c.config)))
	}

	removal := servicetest.ChangesOfKind(kind("dynamicsnippet"), imported.Blocks["dynamicsnippet"], nil)
	assert.Empty(t, imported.WithDeclaredContent(removal)[0].Before["content"].Text)
	assert.Equal(t, "# live", state().WithDeclaredContent(removal)[0].Before["content"].Text)

	model.AddConfiguredProducts(&imported, object("p", "websockets", false, "origin_inspector", true))
	assert.Equal(t, object("p", "websockets", false), imported.Blocks.One(catalog.Products))
}

func TestOrderedHeadersArePriorities(t *testing.T) {
	blocks := join(one("ordered_header", "b"), one("ordered_header", ""), one("ordered_header", "a"), one("ordered_header", "moved"))
	order, moved := blocks["ordered_header"], map[string]int{"moved": 7}
	content := model.Expand(kinds, blocks, moved)
	assert.Equal(t, []catalog.Object{object("b", "priority", 1000), object("a", "priority", 1002), object("moved", "priority", 7)}, content["header"])
	assert.Equal(t, moved, model.MovedPriorities(kinds, content, order))
	assert.Equal(t, content["header"][:1], model.ImportedOrder(content["header"]), "the order ends at a gap")
	flat := model.Flatten(kinds, content, order)
	assert.True(t, model.SameOrder(blocks, flat))
	assert.Empty(t, flat["header"])
}

func TestAnInlineConditionIsAnObjectAtFastly(t *testing.T) {
	const name = "tf-inline:backend:a:request_condition"
	content := model.Expand(kinds, one("backend", "a", "condition", "req.is_ssl"), nil)
	condition := content.One("condition")
	assert.Equal(t, []string{name, name, "REQUEST", "req.is_ssl"},
		[]string{content.One("backend")["request_condition"].Text, condition.Name(), condition["type"].Text, condition["statement"].Text})
	assert.Equal(t, `inline condition of backend "a"`, model.Label(kind("condition"), condition))

	flat := model.Flatten(kinds, content, nil)
	assert.Equal(t, object("a", "condition", "req.is_ssl", "condition_priority", 10, "request_condition", ""), flat.One("backend"))
	assert.Empty(t, flat["condition"])

	condition["type"] = catalog.Value{Text: "CACHE"}
	assert.Equal(t, object("a", "condition", "", "condition_priority", 10, "request_condition", name), model.Flatten(kinds, content, nil).One("backend"), "an edit shows as drift")
}

func TestAnInlineConditionHasItsOwnPriority(t *testing.T) {
	before := one("response_object", "a", "initial_condition", "true", "post_cache_condition", "true")
	after := one("response_object", "a", "initial_condition", "true", "post_cache_condition", "true", "post_cache_condition_priority", 0)
	content := model.Expand(kinds, after, nil)
	assert.Equal(t, []int{10, 0}, []int{content["condition"][0]["priority"].Number, content["condition"][1]["priority"].Number})

	changes := model.Diff(kinds, model.Expand(kinds, before, nil), content)
	require.Len(t, changes, 1, "only the condition is written")
	assert.Equal(t, "tf-inline:response_object:a:cache_condition", changes[0].Object().Name())

	content["condition"][0]["priority"] = catalog.Value{Number: 99}
	read := model.Flatten(kinds, content, nil).One("response_object")
	assert.Equal(t, []int{99, 0}, []int{read["initial_condition_priority"].Number, read["post_cache_condition_priority"].Number})
	assert.Equal(t, "true", read["initial_condition"].Text)

	unused := model.Flatten(kinds, one("backend", "a", "condition_priority", 5), nil).One("backend")
	assert.Equal(t, 5, unused["condition_priority"].Number, "without a condition, the priority in state stays")
}

func TestTheDomainList(t *testing.T) {
	s := state(one("domain", "block.com"))
	s.AddDomainList(model.DomainList{IsSet: true, Names: []string{"\uFEFFZ.com\r", " ", "gone.com", "a.com"}}, map[string]string{"z.com": "shop"})
	assert.Equal(t, map[string]string{"z.com": "shop"}, s.Blocks.ListedComments())
	_, differs := model.Compare(kind("domain"), object("a.com", "comment", "theirs"), model.AsListed(object("a.com")))
	assert.False(t, differs, "the list leaves a comment alone")

	s.Blocks["domain"] = s.KeepDomainForms([]catalog.Object{object("a.com"), object("added.com"), object("block.com"), object("z.com")})
	rest, list := s.SplitDomainList()
	assert.Equal(t, model.DomainList{IsSet: true, Names: []string{"z.com", "a.com", "added.com"}}, list)
	assert.Len(t, rest["domain"], 1)

	_, list = state(one("domain", "a.com"), one("domain", "b.com", "comment", "shop")).ListingDomains().SplitDomainList()
	assert.Equal(t, []string{"a.com"}, list.Names)
}

func TestWhetherBlocksNeedAVersion(t *testing.T) {
	for _, c := range []struct {
		blocks               model.Blocks
		surely, maybe, named bool
	}{
		{join(one(catalog.Products, "p"), model.Blocks{catalog.Settings: {{}}}), false, false, false},
		{model.Blocks{catalog.Settings: {{"default_ttl": catalog.Unknown}}}, true, true, false},
		{model.Blocks{"acl": {catalog.UnknownObject()}}, false, true, true},
		{one("acl", "a"), true, true, true},
	} {
		surely, maybe := c.blocks.Versioned()
		assert.Equal(t, []bool{c.surely, c.maybe, c.named}, []bool{surely, maybe, c.blocks.HasNamed()}, c.blocks)
	}
}

func TestAnUnknownProductIsNeitherOnNorOff(t *testing.T) {
	for value, want := range map[*catalog.Value][]bool{{Bool: true}: {true, false}, {}: {false, true}, &catalog.Unknown: {false, false}} {
		for _, product := range []catalog.Value{*value, {Block: catalog.Object{catalog.Enabled: *value}}} {
			assert.Equal(t, want, []bool{model.IsOn(product), model.IsOff(product)}, product)
		}
	}
}

func TestWhenAnImportedThingBecomesDeclared(t *testing.T) {
	products, gzip := one(catalog.Products, "p", "websockets", true), one("gzip", "g", "extensions", []string{"css"})
	assert.ElementsMatch(t, []string{catalog.ImageOptimizer, "ordered_header", "gzip/g/extensions", "gzip/g/content_types"},
		model.OptionalAfterImport(state(products, gzip, one(catalog.ImageOptimizer, "o"), one("ordered_header", "h"), one("logging_datadog", "d"))))
	for name, c := range map[string]struct {
		key            string
		result, config model.Blocks
		still          bool
	}{
		"a product that is on":  {"product_enablement/websockets", products, nil, true},
		"a product that is off": {"product_enablement/websockets", nil, nil, false},
		"a named product":       {"product_enablement/websockets", products, products, false},
		"Fastly's default":      {"gzip/g/extensions", gzip, one("gzip", "g"), true},
		"a list that is set":    {"gzip/g/extensions", gzip, gzip, false},
		"an empty snippet":      {"dynamicsnippet/s/content", one("dynamicsnippet", "s"), one("dynamicsnippet", "s"), true},
	} {
		prior := model.State{Private: model.PrivateState{Imported: []string{c.key}}}
		assert.Equal(t, c.still, len(model.StillImported(prior, state(c.result), state(c.config))) > 0, name)
	}
}

func TestAFieldThatIsNotReadKeepsItsValue(t *testing.T) {
	inState := one("backend", "a", "port", 1, "shield", "")
	kept := model.KeepStateOnlyValues(kinds, one("backend", "a", "shield", "theirs"), inState).One("backend")
	assert.Equal(t, []any{1, "theirs"}, []any{kept["port"].Number, kept["shield"].Text})

	content, read := one("gzip", "g", "extensions", []string{"in state"}, "content_types", []string{"in state"}), one("gzip", "g", "extensions", []string{"css"})
	model.UnfinishedDraft{Sent: map[string]string{"gzip/g/extensions": ""}}.AddSentValues(kinds, content, read)
	assert.Equal(t, one("gzip", "g", "extensions", "", "content_types", []string{"in state"}), content)
}

func TestTheSmallerQuestionsOfAState(t *testing.T) {
	s := state(one("dynamicsnippet", "a"), one("dynamicsnippet", "b"))
	s.SetSnippet(object("b", "content", "#"))
	assert.Equal(t, []catalog.Object{object("a"), object("b", "content", "#")}, s.Blocks["dynamicsnippet"])
	assert.Equal(t, kind(catalog.Settings).Defaults(), model.InitialState(s).Blocks.One(catalog.Settings))
	assert.Equal(t, 80, model.WithDefaults(kind("backend").Fields, nil)["port"].Number)
	for wire, want := range map[string]catalog.ServiceType{"vcl": catalog.Delivery, "wasm": catalog.Compute, "new": catalog.AnyType} {
		assert.Equal(t, want, model.TypeOf(api.Service{Type: wire}))
	}
	for name, want := range map[string]bool{"acl": true, "ordered_header": false, catalog.Products: false} {
		assert.Equal(t, want, model.IsStoredInVersion(kind(name)), name)
	}
	patterns := model.Patterns{"snippet/a*", "acl/b"}
	assert.Equal(t, []string{"a*"}, patterns.NamesOf(kind("dynamicsnippet")))
	assert.True(t, patterns.Compile().MatchesAny(kinds, s.Blocks))
	assert.True(t, s.Scope().HasToRead(kind("acl")))
	assert.Equal(t, []string{"S/1", "S/1/a/b"}, []string{model.PinnedID("S", 1, ""), model.PinnedID("S", 1, "a/b")})

	s.AddDomainList(model.DomainList{IsSet: true, HasUnknown: true}, nil)
	assert.True(t, model.HasUnknownNames(kind("domain"), s.Blocks["domain"]))
}
