package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var (
	object, one, join, kind = servicetest.Object, servicetest.One, servicetest.Join, servicetest.Kind
	state, describe         = servicetest.State, servicetest.Describe
	kinds                   = catalog.For(catalog.Delivery)
)

func TestDiff(t *testing.T) {
	condition := func(conditionType string) model.Blocks { return one("condition", "c", "type", conditionType) }
	limiter := one("rate_limiter", "l", "response_object_name", "busy")
	for name, c := range map[string]struct {
		before, after model.Blocks
		want          string
	}{
		"a new object":                {nil, one("acl", "a"), "create acl/a"},
		"a new name":                  {one("acl", "a"), one("acl", "b"), "delete acl/a, create acl/b"},
		"a value":                     {one("backend", "a", "port", 1), one("backend", "a", "port", 2), "update backend/a port"},
		"another spelling":            {one("domain", "a.com"), one("domain", "A.com"), ""},
		"an ID, and force_destroy":    {one("acl", "a", "acl_id", "1"), one("acl", "a", "force_destroy", true), ""},
		"a fixed value":               {one("dictionary", "d"), one("dictionary", "d", "write_only", true), "recreate dictionary/d write_only first"},
		"a fixed value, unknown":      {one("dictionary", "d"), one("dictionary", "d", "write_only", catalog.Unknown), "update dictionary/d write_only"},
		"a reference that is set":     {one("backend", "a"), one("backend", "a", "request_condition", "c"), "update backend/a request_condition"},
		"a reference that is cleared": {one("backend", "a", "request_condition", "c"), one("backend", "a"), "recreate backend/a request_condition first"},
		"an unknown name":             {one("acl", "a"), one("acl", "", "name", catalog.Unknown), "undecided acl/"},
		"unknown blocks":              {one("acl", "a"), model.Blocks{"acl": {catalog.UnknownObject()}}, "undecided acl/"},
		"settings that go":            {one(catalog.Settings, "", "default_ttl", 1), nil, ""},
		"a product":                   {nil, one(catalog.Products, "p", "websockets", true), ""},
		"a name that changes kind":    {one("snippet", "s"), one("dynamicsnippet", "s"), "delete snippet/s first, create dynamicsnippet/s"},
		"the main VCL moves": {
			join(one("vcl", "a"), one("vcl", "b", "main", true)), join(one("vcl", "a", "main", true), one("vcl", "b")), "update vcl/b main, update vcl/a main"},
		"the main VCL is renamed": {one("vcl", "a", "main", true), one("vcl", "b", "main", true), "delete vcl/a first, create vcl/b"},
		"a condition in use is recreated": {
			join(condition("REQUEST"), one("backend", "a", "request_condition", "c")), join(condition("CACHE"), one("backend", "a", "request_condition", "c")),
			"recreate condition/c type first, recreate backend/a first"},
		"a copied object stays": {limiter, limiter, ""},
		"an object that is not copied changes": {
			join(condition("REQUEST"), one("backend", "a", "request_condition", "c")),
			join(one("condition", "c", "type", "REQUEST", "statement", "true"), one("backend", "a", "request_condition", "c")), "update condition/c statement"},
		"an unknown name beside an update": {one("backend", "a"), join(one("backend", "a", "port", 1), one("backend", "", "name", catalog.Unknown)), "update backend/a port, undecided backend/"},
		"a copied object changes": {
			join(limiter, one("response_object", "busy")), join(limiter, one("response_object", "busy", "content", "x")),
			"update response_object/busy content, update rate_limiter/l"},
	} {
		assert.Equal(t, c.want, describe(model.Diff(kinds, c.before, c.after)), name)
	}
}

func TestWhatAChangeRisks(t *testing.T) {
	questions := []struct {
		name string
		ask  func(model.Change) bool
	}{
		{"version", model.Change.NeedsVersion}, {"drops", model.DropsEntries}, {"allowed", model.AllowsDestroy},
		{"content", model.ChangesContent}, {"links", model.Change.OnlyLinks}, {"promotes", model.PromotesVCL},
	}
	for _, c := range []struct {
		kind          string
		before, after catalog.Object
		want          string
	}{
		{"acl", nil, object("a"), "version"},
		{"acl", object("a"), nil, "version drops"},
		{"backend", object("a"), nil, "version"},
		{"dynamicsnippet", object("a"), nil, "version drops"},
		{"dictionary", object("a", "force_destroy", true), nil, "version drops allowed"},
		{"dictionary", object("a"), object("a", "write_only", true), "version drops"},
		{"dictionary", object("a"), object("a", "write_only", true, "force_destroy", true), "version drops allowed"},
		{"dictionary", object("a"), object("a", "write_only", true, "force_destroy", catalog.Unknown), "version drops allowed"},
		{"dynamicsnippet", object("a"), object("a", "content", "#"), "content"},
		{"dynamicsnippet", object("a"), object("a", "priority", 1), "version"},
		{"dynamicsnippet", object("a"), object("a", "content", "#", "priority", 1), "version content"},
		{"snippet", object("a"), object("a", "content", "#"), "version"},
		{"director", object("a"), object("a", "backends", []string{"b"}), "version links"},
		{"director", object("a"), object("a", "backends", []string{"b"}, "quorum", 1), "version"},
		{"vcl", object("a"), object("a", "main", true), "version promotes"},
		{"vcl", object("a", "main", true), object("a", "main", true, "content", "#"), "version"},
		{"vcl", object("a", "main", true), object("a"), "version"},
		{catalog.Service, object("a"), object("b"), ""},
	} {
		change, _ := model.Compare(kind(c.kind), c.before, c.after)
		var got []string
		for _, question := range questions {
			if question.ask(change) {
				got = append(got, question.name)
			}
		}
		assert.Equal(t, c.want, strings.Join(got, " "), describe([]model.Change{change}))
	}
	assert.Equal(t, []string{"1"}, model.DroppedIDs(model.Diff(kinds, join(one("acl", "a", "acl_id", "1"), one("backend", "b")), one("acl", "b"))))
}

func TestChangesBetweenTwoStates(t *testing.T) {
	products := func(pairs ...any) model.Blocks { return one(catalog.Products, "p", pairs...) }
	commented := func(comment string) model.Blocks { return one(catalog.Service, "www", "version_comment", comment) }
	const switches = "update product_enablement/ websockets"
	for name, c := range map[string]struct {
		before, after model.Blocks
		edit          func(prior, planned *model.State)
		want          string
	}{
		"a product goes on":                {nil, products("websockets", true), nil, switches},
		"a product stays on":               {products("websockets", true), products("websockets", true), nil, ""},
		"a product stays off":              {products("websockets", false), products("websockets", false), nil, ""},
		"a product is no longer named":     {products("websockets", true), nil, nil, switches},
		"a product that may be on is off":  {nil, products("websockets", false), nil, switches},
		"a new service has no products on": {nil, products("websockets", false), func(prior, _ *model.State) { prior.ID = "" }, ""},
		"unknown products":                 {nil, model.Blocks{catalog.Products: {catalog.UnknownObject()}}, nil, "undecided product_enablement/"},
		"a version's comment":              {commented("a"), commented(""), nil, "update service/ version_comment"},
		"a comment that is left out":       {commented("a"), commented(""), func(_, planned *model.State) { planned.KeepsVersionComment = true }, ""},
		"versions are no longer managed":   {join(commented("a"), one("acl", "a")), commented(""), func(_, planned *model.State) { planned.ManagesVersions = false }, ""},
		"the last block of a kind goes":    {one("acl", "a"), nil, func(_, planned *model.State) { planned.OwnsAllKinds = false }, "delete acl/a"},
		"an object is ignored":             {one("acl", "a"), nil, func(_, planned *model.State) { planned.Ignore = model.Patterns{"acl/a"} }, ""},
	} {
		prior, planned := state(c.before, one(catalog.Service, "www")), state(c.after, one(catalog.Service, "www"))
		if c.edit != nil {
			c.edit(&prior, &planned)
		}
		assert.Equal(t, c.want, describe(model.ChangesBetween(prior, planned)), name)
	}
}

func TestVersionsDifferWhereContentsDo(t *testing.T) {
	before := join(one("dictionary", "d", "dictionary_id", "1"), one("condition", "c", "type", "REQUEST"))
	for want, after := range map[string]model.Blocks{
		"":                      before,
		"delete dictionary/d":   one("condition", "c", "type", "REQUEST"),
		"recreate dictionary/d": join(one("dictionary", "d", "dictionary_id", "2"), one("condition", "c", "type", "REQUEST")),
	} {
		assert.Equal(t, want, describe(model.CompareVersions(kinds, before, after)))
		assert.Equal(t, want == "", model.DigestOf(kinds, before) == model.DigestOf(kinds, after), want)
	}
	wanted := join(one("dictionary", "d", "write_only", true), one("acl", "a"))
	released := model.WithChanges(kinds, before, model.Diff(kinds, before, wanted))
	assert.Equal(t, object("d", "write_only", true, "dictionary_id", catalog.Unknown), released.One("dictionary"))
	assert.Empty(t, model.Diff(kinds, released, wanted))
	assert.Equal(t, "create acl/a", describe(model.ChangesOf(model.Diff(kinds, one("acl", "b"), wanted), model.Create, "acl")))
}

func TestWhichChangesUndoAnOutsideChange(t *testing.T) {
	port := func(number int) catalog.Object { return object("a", "port", number) }
	change := func(before, after catalog.Object) model.Change {
		made, _ := model.Compare(kind("backend"), before, after)
		return made
	}
	drift := func(before, after catalog.Object) model.Drift {
		return model.DriftOf([]model.Change{change(before, after)})
	}
	for name, c := range map[string]struct {
		drift  model.Drift
		plan   model.Change
		undoes bool
	}{
		"no drift, and an update":          {model.Drift{}, change(port(2), port(1)), false},
		"no drift, and a delete":           {model.Drift{}, change(port(2), nil), false},
		"no drift, and a create":           {model.Drift{}, change(nil, port(2)), false},
		"the old value":                    {drift(port(1), port(2)), change(port(2), port(1)), true},
		"an unknown value":                 {drift(port(1), port(2)), change(port(2), object("a", "port", catalog.Unknown)), true},
		"a field that was not edited":      {drift(port(1), object("a", "port", 1, "weight", 5)), change(port(1), port(2)), false},
		"an added object goes":             {drift(nil, port(2)), change(port(2), nil), true},
		"an added object loses a value":    {drift(nil, port(2)), change(port(2), port(3)), true},
		"an added object had the default":  {drift(nil, port(80)), change(port(80), port(3)), false},
		"a deleted object is back":         {drift(port(1), nil), change(nil, port(1)), true},
		"an ignored object is overwritten": {drift(port(1), port(2)), change(nil, port(1)), true},
		"an ignored object is declared":    {drift(port(1), port(2)), change(nil, port(2)), false},
		"a value that the hotfix left":     {drift(port(1), object("a", "port", 1, "weight", 5)), change(port(3), port(2)), false},
		"a deleted object stays gone":      {drift(port(1), nil), change(port(1), nil), false},
		"an object added in place":         {model.Drift{Edited: []string{"backend/a"}}, change(port(2), port(1)), true},
		"an object deleted in place":       {model.Drift{Edited: []string{"backend/a"}}, change(nil, port(1)), true},
		"a field edited in place":          {model.Drift{Edited: []string{"backend/a/port"}}, change(port(2), port(1)), true},
		"an object edited in place goes":   {model.Drift{Edited: []string{"backend/a/port"}}, change(port(2), nil), true},
		"an object with a longer name":     {model.Drift{Edited: []string{"backend/ab/port"}}, change(port(2), nil), false},
	} {
		assert.Equal(t, c.undoes, c.drift.UndoesObject(c.plan) || c.drift.UndoesField(c.plan, kind("backend").Fields.Get("port")), name)
	}
	extensions := func(all ...string) model.Blocks { return one("gzip", "g", "extensions", all) }
	added := model.DriftOf(model.Diff(kinds, extensions("css"), extensions("css", "js")))
	for planned, undoes := range map[string]bool{"css html": true, "css js html": false} {
		edit := model.Diff(kinds, extensions("css", "js"), extensions(strings.Fields(planned)...))[0]
		assert.Equal(t, undoes, added.UndoesField(edit, edit.Fields[0]), planned)
	}
	assert.Empty(t, model.DriftOf(model.Diff(kinds, one("dynamicsnippet", "s"), one("dynamicsnippet", "s", "content", "#"))).Changes)
}

func TestWhichEditsOfVCLKeepAHotfix(t *testing.T) {
	const a, b, c, deny = "unset req.http.A;\n", "unset req.http.B;\n", "unset req.http.C;\n", "error 403;\n"
	when := func(header, body string) string {
		return "if (req.http." + header + ") { # A } in a comment\n" + body + "}\n"
	}
	many := func(name string, count int) (lines string) {
		for n := range count {
			lines += when(fmt.Sprint(name, n), deny)
		}
		return lines
	}
	old, evil := when("Old", deny), when("Evil", deny)
	kind := catalog.For(catalog.Delivery).Get("snippet")
	edit := func(before, after string) []model.Change {
		return servicetest.ChangesOfKind(kind, []catalog.Object{object("s", "content", before)}, []catalog.Object{object("s", "content", after)})
	}
	for name, c := range map[string]struct {
		base, hotfix string
		undo, keep   []string
	}{
		"a new block": {a, a + evil, []string{a + when("Foo", b), a + when("Foo", deny), a + when("Evil", b)},
			[]string{evil, b + evil, a + evil + when("Foo", deny), a + when("Foo", deny) + evil, a + when("Evil", b+deny)}},
		"a block like its neighbor": {old, old + evil, []string{old + when("Foo", deny), old + old}, []string{evil, when("Foo", deny) + evil}},
		"a line in a block": {when("Old", a), when("Old", a+deny), []string{when("Old", a) + evil, when("Old", a) + deny, when("Foo", a) + evil},
			[]string{when("Old", deny), when("Old", a+deny) + evil, evil + when("Old", b+deny)}},
		"a line outside any block": {a, a + deny, []string{a + evil}, []string{a + evil + deny}},
		"a repeated line":          {a + b, a + b + a, []string{a + b + c}, []string{a + b + a + c}},
		"a condition":              {when("Old", a), when("Evil", a), []string{when("Old", b), when("Foo", a)}, []string{when("Evil", b)}},
		"a removed block":          {a + evil + b, a + b, []string{a + evil + c, evil + a + b, a + when("Foo", deny) + b}, []string{a + c + b, a + b + c, when("Foo", deny) + a + b}},
		"a removed line":           {when("Old", a+deny), when("Old", a), []string{when("Old", deny+a), when("Foo", a+deny)}, []string{when("Old", a+b), evil + when("Old", a)}},
		"another order":            {a + b, b + a, []string{a + b + c, c + a + b, a + c + b}, []string{b + a + c, b + c + a}},
		"the reverse order":        {b + a, a + b, []string{b + a + c, c + b + a}, []string{c + a + b}},
		"many lines":               {a, a + many("H", 40), []string{a + many("H", 39)}, []string{many("M", 300) + many("H", 40) + many("N", 300)}},
		"many removed lines":       {a + many("H", 40), a, []string{a + when("H39", deny)}, []string{a + b}},
	} {
		drift := model.DriftOf(edit(c.base, c.hotfix))
		for _, planned := range slices.Concat(c.undo, c.keep) {
			undoes := drift.UndoesField(edit(c.hotfix, planned)[0], kind.Fields.Get("content"))
			assert.Equal(t, slices.Contains(c.undo, planned), undoes, "%s, and then:\n%.300s", name, planned)
		}
	}
}

func TestEachChangeMakesObjectsOnlyWhenTheirTurnComes(t *testing.T) {
	made := 0
	listing := func(port int, keys ...string) model.Listing {
		return model.Listing{Keys: keys, Object: func(i int) catalog.Object { made++; return object(keys[i], "port", port) }}
	}
	changes := model.EachChange(kind("backend"), listing(1, "", "b", "d"), listing(2, "a", "b", "c"))
	for range changes {
		break
	}
	assert.Equal(t, 1, made)
	assert.Equal(t, "delete backend/, create backend/a, update backend/b port, create backend/c, delete backend/d", describe(slices.Collect(changes)))
}

func TestTheLastObjectOfANameIsTheOneListed(t *testing.T) {
	listing := model.ListingOf(kind("domain"), []catalog.Object{object("b.com"), object("a.com"), catalog.UnknownObject(), object("B.com")})
	assert.Equal(t, []string{"a.com", "b.com"}, listing.Keys)
	assert.Equal(t, "B.com", listing.Object(1).Name())
	assert.Len(t, listing.Unnamed, 1)
}

func TestCommentsGoToTheListedDomainsOfACopy(t *testing.T) {
	original := state(one("domain", "block.com"))
	original.AddDomainList(model.DomainList{IsSet: true, Names: []string{"Listed.com"}}, nil)
	changed := original.WithListedComments(map[string]string{"block.com": "a", "listed.com": "b"})
	assert.Equal(t, map[string]string{"listed.com": "b"}, changed.Blocks.DomainComments())
	assert.Len(t, changed.Blocks["domain"], 2)
	assert.Empty(t, original.Blocks.DomainComments())
}
