package version

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var object, one, join, kindNamed = servicetest.Object, servicetest.One, servicetest.Join, servicetest.Kind

func TestWhatARequestSendsOfAField(t *testing.T) {
	const left = "left out"
	known, lost := catalog.Fingerprint("key"), catalog.Fingerprint("another key")
	for name, c := range map[string]struct {
		kind, field   string
		before, after catalog.Object
		want          string
	}{
		"a key, for its fingerprint": {"backend", "ssl_client_key", nil, object("a", "ssl_client_key", known), "key"},
		"a key that is not at hand":  {"backend", "ssl_client_key", object("a", "ssl_client_key", lost), object("a", "ssl_client_key", lost), left},
		"a key that is removed":      {"backend", "ssl_client_key", object("a", "ssl_client_key", lost), object("a"), ""},
		"a new name":                 {"backend", "name", nil, object("a"), "a"},
		"the name in an update":      {"backend", "name", object("a"), object("a"), left},
		"zero":                       {"backend", "max_conn", nil, object("a"), "0"},
		"false":                      {"backend", "use_ssl", object("a"), object("a"), "0"},
		"an empty value in a create": {"backend", "override_host", nil, object("a"), left},
		"a value that is cleared":    {"backend", "override_host", object("a", "override_host", "h"), object("a"), ""},
		"a value that stays empty":   {"backend", "override_host", object("a"), object("a"), left},
		"a setting that stays empty": {catalog.Settings, "default_host", object(""), object(""), ""},
		"a value that null clears":   {"logging_s3", "placement", object("a", "placement", "none"), object("a"), "<nil>"},
		"the same, when it is set":   {"logging_s3", "placement", object("a"), object("a", "placement", "none"), "none"},
		"the same, when it is not":   {"logging_s3", "gzip_level", object("a", "gzip_level", 3), object("a"), "0"},
		"a snippet without content":  {"dynamicsnippet", "content", nil, object("a"), left},
		"a value that is excluded":   {"logging_s3", "gzip_level", object("a", "gzip_level", 3), object("a", "compression_codec", "zstd"), left},
		"a fixed value":              {"dictionary", "write_only", object("a"), object("a"), left},
		"what only state has":        {"dictionary", "force_destroy", nil, object("a", "force_destroy", true), left},
		"a director's backends":      {"director", "backends", nil, object("a", "backends", []string{"b"}), left},
		"a snippet's first content":  {"dynamicsnippet", "content", nil, object("a", "content", "#"), "#"},
		"content that would go live": {"dynamicsnippet", "content", object("a"), object("a", "content", "#"), left},
	} {
		got := left
		body := Keyring{known: "key"}.body(model.Change{Kind: kindNamed(c.kind), Before: c.before, After: c.after})
		if value, sent := body[kindNamed(c.kind).Fields.Get(c.field).WireName()]; sent {
			got = fmt.Sprint(value)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestTheKeyring(t *testing.T) {
	keyed := func(key string, pairs ...any) catalog.Object {
		return object("a", append(pairs, "ssl_client_key", catalog.Fingerprint(key))...)
	}
	keys, account := Keyring{}, servicetest.NewAccount(t)
	ctx := keys.Prepare(t.Context(), servicetest.State(model.Blocks{"backend": {keyed("lost")}}, one("logging_datadog", "d", "token", "new token")),
		servicetest.State(one("backend", "a", "ssl_client_key", "private key")), servicetest.State(one("logging_datadog", "d", "token", "old token")))
	assert.Equal(t, Keyring{catalog.Fingerprint("private key"): "private key"}, keys)
	assert.Equal(t, "[secret], [secret], [secret]", account.Client.Redact(ctx, "private key, new token, old token"))

	for name, c := range map[string]struct {
		before, after catalog.Object
		refused       bool
	}{
		"a create":              {nil, keyed("private key"), false},
		"a create without it":   {nil, keyed("lost"), true},
		"another key":           {keyed("private key"), keyed("lost"), true},
		"another field":         {keyed("lost"), keyed("lost", "port", 1), false},
		"a recreate without it": {keyed("lost", "request_condition", "c"), keyed("lost"), true},
		"a delete":              {keyed("lost"), nil, false},
	} {
		change, _ := model.Compare(kindNamed("backend"), c.before, c.after)
		assert.Equal(t, c.refused, keys.RequireKeys([]model.Change{change}) != nil, name)
	}
}

func firstVersion(a *servicetest.Account) api.VersionRef {
	return api.VersionRef{Service: a.ID, Number: 1}
}

// writeAll makes the first version hold exactly the blocks of their kinds, and of the other kinds that are named.
func writeAll(t *testing.T, a *servicetest.Account, blocks model.Blocks, others ...string) (*Draft, error) {
	kinds, wanted := catalog.For(catalog.Delivery), model.Blocks{}
	read, err := ReadKinds(t.Context(), a.Client, firstVersion(a), nil, model.Where(kinds, func(kind *catalog.Kind) bool {
		return blocks[kind.Name] != nil || slices.Contains(others, kind.Name)
	}))
	require.NoError(t, err)
	for kind, given := range blocks.Each(kinds) {
		wanted[kind.Name] = append(wanted[kind.Name], model.WithDefaults(kind.Fields, given))
	}
	draft := NewDraft(Version{Client: a.Client, VersionRef: firstVersion(a)}, kinds, model.IndexOf(kinds, read))
	return draft, draft.Write(t.Context(), model.Diff(kinds, model.KeepStateOnlyValues(kinds, read, nil), wanted))
}

func TestTheOrderOfWrites(t *testing.T) {
	backend := func(name string, pairs ...any) model.Blocks {
		return one("backend", name, append(pairs, "address", "a")...)
	}
	pool := func(backends ...string) model.Blocks { return one("director", "pool", "backends", backends) }
	file := func(name string, main bool) model.Blocks { return one("vcl", name, "content", "#", "main", main) }
	check := func(name string) model.Blocks {
		return join(one("healthcheck", name, "host", "h", "path", "/"), backend("a", "healthcheck", name))
	}
	conditional := join(one("condition", "c", "type", "REQUEST", "statement", "true"), backend("a", "request_condition", "c"))
	for name, c := range map[string]struct {
		before, after model.Blocks
		want          string
	}{
		"a reference moves": {check("old"), check("new"), "POST healthcheck, PUT backend/a, DELETE healthcheck/old"},
		"a director's backends": {join(backend("a"), backend("b"), pool("a", "b")), join(backend("a"), backend("c"), pool("a", "c")),
			"POST backend, DELETE director/pool/backend/b, POST director/pool/backend/c, DELETE backend/b"},
		"a linked backend is recreated": {join(conditional, pool("a")), join(backend("a"), pool("a")),
			"DELETE backend/a, POST backend, POST director/pool/backend/a, DELETE condition/c"},
		"a name changes kind":      {one("snippet", "s", "type", "recv", "content", "#"), one("dynamicsnippet", "s", "type", "recv"), "DELETE snippet/s, POST snippet"},
		"the main VCL moves":       {join(file("a", false), file("b", true)), join(file("a", true), file("b", false)), "PUT vcl/b, PUT vcl/a/main, PUT vcl/a"},
		"a linked backend changes": {join(backend("a"), pool("a")), join(backend("a", "port", 1), pool("a")), "PUT backend/a"},
		"a value that null clears": {one("logging_datadog", "d", "token", "t", "placement", "none"), one("logging_datadog", "d", "token", "t"), "PUT logging/datadog/d"},
		"HTTP/3 goes on":           {nil, one(catalog.HTTP3, "", "http3", true), "POST http3"},
		"HTTP/3 goes off":          {one(catalog.HTTP3, "", "http3", true), one(catalog.HTTP3, "", "http3", false), "DELETE http3"},
		"a setting":                {nil, one(catalog.Settings, "", "default_ttl", 0), "PUT settings"},
	} {
		a := servicetest.NewAccount(t)
		for _, step := range []model.Blocks{c.before, c.after, c.after} {
			_, err := writeAll(t, a, step, slices.Collect(maps.Keys(c.before))...)
			require.NoError(t, err, name)
			if len(step) > 0 && reflect.DeepEqual(step, c.before) {
				a.ResetRequests()
			}
		}
		assert.Equal(t, c.want, strings.ReplaceAll(strings.Join(servicetest.Writes(a.Server, a.ID), ", "), "version/1/", ""), name)
	}
}

func TestFieldsThatTheCatalogLacks(t *testing.T) {
	a := servicetest.NewAccount(t, "POST version/1/condition?name=c&type=REQUEST&statement=true", "POST version/1/backend?name=a&address=a&request_condition=c")
	digest := func(edits ...string) string {
		a.Send(edits...)
		sum, err := (&Version{Client: a.Client, VersionRef: firstVersion(a)}).DigestBeyondCatalog(t.Context(), catalog.Kinds{kindNamed("backend"), kindNamed("gzip")}, nil)
		require.NoError(t, err)
		return sum
	}
	assert.Equal(t, digest(), digest("PUT version/1/backend/a?port=1"))
	assert.NotEqual(t, digest(), digest("PUT version/1/backend/a?comment=theirs"))
	assert.NotEqual(t, digest("POST version/1/gzip?name=g"), digest("PUT version/1/gzip/g?extensions=only"))

	_, err := writeAll(t, a, one("backend", "a", "address", "a"))
	require.NoError(t, err)
	assert.Contains(t, servicetest.Writes(a.Server, a.ID), "DELETE version/1/backend/a")
	assert.Equal(t, "theirs", a.Send("GET version/1/backend/a")["comment"])
}

func TestACreateWhoseReplyIsLostMakesOneObject(t *testing.T) {
	for kind, made := range map[string]catalog.Object{
		"acl":          object("a"),
		"rate_limiter": object("l", "action", "log_only", "client_key", "req.url", "http_methods", "GET", "rps_limit", 10, "window_size", 1, "penalty_box_duration", 1),
	} {
		a := servicetest.NewAccount(t)
		var lost atomic.Bool
		a.Inject(func(request emulator.Request) *emulator.Fault {
			return &emulator.Fault{Drop: request.IsWrite() && !lost.Swap(true), AfterEffect: true}
		})
		blocks := model.Blocks{kind: {made}}
		draft, err := writeAll(t, a, blocks)
		require.NoError(t, err)
		held, err := draft.List(t.Context(), kindNamed(kind))
		require.NoError(t, err)
		require.Len(t, held, 1)
		draft.CopyIDs(blocks, catalog.Unknown)
		assert.Equal(t, model.ContentsID(kindNamed(kind), held[0]), model.ContentsID(kindNamed(kind), blocks.One(kind)))
	}
}

func TestACreateDoesNotTakeAnObjectThatExists(t *testing.T) {
	a := servicetest.NewAccount(t)
	servicetest.Before(a.Server, "POST", func() { a.Send("POST version/1/backend?name=a&address=theirs") })
	draft, err := writeAll(t, a, one("backend", "a", "address", "ours"))
	require.ErrorContains(t, err, `creating backend "a" in version 1`)
	assert.Equal(t, "theirs", a.Send("GET version/1/backend/a")["address"])
	assert.Equal(t, map[string]bool{"backend/a": false}, draft.Stored)
	assert.Equal(t, map[string]string{"backend/a/ssl_client_key": model.SentOtherValue}, draft.Sent)
}

func TestAPackageHasToBeTheOneThatWasPlanned(t *testing.T) {
	a, code := servicetest.NewAccount(t), servicetest.Package(t, "code")
	a.ID = a.Send("POST /service?name=app&type=wasm")["id"].(string)
	hash, err := model.PackageOf(object("", "content", code)).Hash()
	require.NoError(t, err)
	v := &Version{Client: a.Client, VersionRef: firstVersion(a)}
	held, err := v.List(t.Context(), kindNamed(catalog.Package))
	require.NoError(t, err)
	assert.Empty(t, held)
	for planned, want := range map[string]string{hash: "", "another": "not the package that the plan saw"} {
		_, err := v.put(t.Context(), model.Change{Kind: kindNamed(catalog.Package), After: object("", "content", code, model.PackageHash, planned)}, nil)
		servicetest.AssertError(t, err, want)
	}
	held, err = v.List(t.Context(), kindNamed(catalog.Package))
	require.NoError(t, err)
	assert.Equal(t, []catalog.Object{{model.PackageHash: {Text: hash}, catalog.NameField: {Text: "app"}}}, held)
}

func TestASnippetsContentIsReadBack(t *testing.T) {
	for lost, want := range map[string]string{"nothing": "new", "PUT": "old"} {
		a := servicetest.NewAccount(t)
		before := object("s", "content", "old", "snippet_id", a.Send("POST version/1/snippet?name=s&type=recv&dynamic=1&content=old")["id"])
		result := model.State{ID: a.ID, Blocks: model.Blocks{"dynamicsnippet": {before}}}
		servicetest.Fail(a.Server, lost, emulator.Fault{Body: `{"status":"ok"}`})
		err := WriteSnippets(t.Context(), a.Client, result, servicetest.ChangesOfKind(kindNamed("dynamicsnippet"), []catalog.Object{before}, []catalog.Object{object("s", "content", "new")}))
		assert.Equal(t, want == "old", err != nil, err)
		assert.Equal(t, want, result.Blocks.One("dynamicsnippet")["content"].Text)
	}
}

func TestSwitchingAProduct(t *testing.T) {
	on, off := catalog.Value{Bool: true}, catalog.Value{}
	blocking := func(mode string) catalog.Value {
		return catalog.Value{Block: catalog.Object{"enabled": on, "mode": {Text: mode}}}
	}
	lost, refused := emulator.Fault{Body: `{"status":"ok"}`}, emulator.Fault{Status: http.StatusBadRequest, Body: `{"title":"not entitled"}`}
	for name, c := range map[string]struct {
		product       string
		before, after catalog.Value
		faulty        string
		fault         emulator.Fault
		want          string
	}{
		"on":                         {"websockets", off, on, "nothing", lost, ""},
		"off":                        {"websockets", on, off, "nothing", lost, ""},
		"on, and lost":               {"websockets", off, on, "PUT", lost, "does not read back"},
		"off, and lost":              {"websockets", on, off, "DELETE", lost, "does not read back"},
		"a setting":                  {"ddos_protection", blocking("log"), blocking("block"), "nothing", lost, ""},
		"a setting, lost":            {"ddos_protection", blocking("log"), blocking("block"), "PATCH", lost, "does not read back"},
		"off without entitlement":    {"websockets", off, off, ".", refused, ""},
		"on without entitlement":     {"websockets", off, on, ".", refused, "not entitled"},
		"one that was on is refused": {"websockets", on, off, ".", refused, "not entitled"},
	} {
		a, product := servicetest.NewAccount(t), kindNamed(catalog.Products).Fields.Get(c.product)
		require.NoError(t, SwitchProduct(t.Context(), a.Client, a.ID, product, off, c.before), name)
		servicetest.Fail(a.Server, c.faulty, c.fault)
		servicetest.AssertError(t, SwitchProduct(t.Context(), a.Client, a.ID, product, c.before, c.after), c.want, name)
	}
}

func TestARateLimiterIsWrittenByItsIDInTheClone(t *testing.T) {
	a, kinds := servicetest.NewAccount(t), catalog.For(catalog.Delivery)
	blocks := one("rate_limiter", "l", "action", "log_only", "client_key", "req.url", "http_methods", "GET", "rps_limit", 10, "window_size", 1, "penalty_box_duration", 1)
	draft, err := writeAll(t, a, blocks)
	require.NoError(t, err)
	a.Send("PUT version/1/clone")
	draft.Number = 2
	require.NoError(t, draft.ReadClonedIDs(t.Context()))
	require.NoError(t, draft.Write(t.Context(), model.Diff(kinds, blocks, nil)))
	for number, want := range map[int]int{1: 1, 2: 0} {
		draft.Number = number
		held, err := draft.List(t.Context(), kindNamed("rate_limiter"))
		require.NoError(t, err)
		assert.Len(t, held, want)
	}
	draft.CopyIDs(blocks, catalog.Unknown)
	assert.Equal(t, catalog.Unknown, blocks.One("rate_limiter")[model.IDField(kindNamed("rate_limiter")).Name])
}

func TestADraftRecordsOnlyTheFingerprintOfAKey(t *testing.T) {
	for key, want := range map[string]string{"private key": catalog.Fingerprint("private key"), "": ""} {
		draft := NewDraft(Version{}, nil, nil)
		draft.recordSent(model.Change{Kind: kindNamed("backend"), After: object("a", "ssl_client_key", key)}, true)
		draft.recordSent(model.Change{Kind: kindNamed("backend"), Action: model.Update, After: object("untouched")}, true)
		assert.Equal(t, map[string]string{"backend/a/ssl_client_key": want}, draft.Sent)
	}
}

func TestOnlyChangedContentIsWritten(t *testing.T) {
	a := servicetest.NewAccount(t)
	changes := model.Diff(catalog.For(catalog.Delivery), one("dynamicsnippet", "s"), one("dynamicsnippet", "s", "priority", 1))
	require.NoError(t, WriteSnippets(t.Context(), a.Client, model.State{ID: a.ID}, changes))
	assert.Empty(t, a.Requests())
}

func TestALinkThatIsRefusedFailsTheWrite(t *testing.T) {
	a := servicetest.NewAccount(t)
	servicetest.Fail(a.Server, "POST .*/backend/", emulator.Fault{Status: http.StatusBadRequest})
	_, err := writeAll(t, a, one("director", "pool", "backends", []string{"a"}))
	assert.ErrorContains(t, err, `linking director "pool"`)
}
