package planner_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var (
	object, one, join, state = servicetest.Object, servicetest.One, servicetest.Join, servicetest.State
	unknownBlocks            = []catalog.Object{catalog.UnknownObject()}
)

func plan(t *testing.T, prior model.State, config planner.Config) model.State {
	t.Helper()
	planned, err := planner.Planner{Prior: prior, Config: config}.State()
	require.NoError(t, err)
	return planned
}

func TestThePlannedValueOfAField(t *testing.T) {
	const token, content = "logging_datadog/a/token", "dynamicsnippet/a/content"
	for name, c := range map[string]struct {
		kind, field string
		// A nil inState is a new object, and a nil configured is an argument that is left out.
		inState, configured, want any
		imported                  string
	}{
		"a default":                         {"backend", "port", nil, nil, 80, ""},
		"a removed argument":                {"backend", "port", 1, nil, 80, ""},
		"a new value":                       {"backend", "port", 1, 2, 2, ""},
		"another spelling":                  {"condition", "type", "request", "REQUEST", "request", ""},
		"a new ID":                          {"acl", "acl_id", nil, nil, catalog.Unknown, ""},
		"an ID":                             {"acl", "acl_id", "1", nil, "1", ""},
		"a new key":                         {"backend", "ssl_client_key", nil, "key", catalog.Fingerprint("key"), ""},
		"a changed key":                     {"backend", "ssl_client_key", catalog.Fingerprint("old"), "key", catalog.Fingerprint("key"), ""},
		"a value that is kept":              {"backend", "keepalive_time", 5, nil, 5, ""},
		"the same, cleared":                 {"backend", "keepalive_time", 5, 0, 0, ""},
		"a removed secret":                  {"logging_datadog", "token", "secret", nil, "", ""},
		"an imported secret":                {"logging_datadog", "token", "secret", nil, "secret", token},
		"an imported secret, cleared":       {"logging_datadog", "token", "secret", "", "", token},
		"an imported secret, changed":       {"logging_datadog", "token", "secret", "new", "new", token},
		"content that is left out":          {"dynamicsnippet", "content", "# live", nil, "# live", ""},
		"content that is emptied":           {"dynamicsnippet", "content", "# live", "", "", content},
		"the official provider's empty one": {"dynamicsnippet", "content", "# live", "", "# live", content + "/stored empty"},
		"the same, with content":            {"dynamicsnippet", "content", "# live", "# new", "# new", content + "/stored empty"},
		"Fastly's default, imported":        {"gzip", "extensions", []string{"css"}, nil, []string{"css"}, "gzip/a/extensions"},
		"a removed list":                    {"gzip", "extensions", []string{"css"}, nil, "", ""},
	} {
		prior, config := state(), state(one(c.kind, "a"))
		if c.inState != nil {
			prior = state(one(c.kind, "a", c.field, c.inState))
		}
		if c.configured != nil {
			config = state(one(c.kind, "a", c.field, c.configured))
		}
		prior.Private.Imported = []string{c.imported}
		assert.Equal(t, object("a", c.field, c.want)[c.field], plan(t, prior, planner.Config{State: config}).Blocks.One(c.kind)[c.field], name)
	}
}

func TestABlockWithAnUnknownNameMayTakeValuesFromState(t *testing.T) {
	prior, config := state(), planner.Config{State: state(one("backend", "", "name", catalog.Unknown, "ssl_client_key", "key"))}
	backend := plan(t, prior, config).Blocks.One("backend")
	assert.Equal(t, []catalog.Value{catalog.Unknown, catalog.Unknown, {Number: 80}}, []catalog.Value{backend["keepalive_time"], backend["ssl_client_key"], backend["port"]})
	prior.ID = ""
	assert.Equal(t, catalog.Fingerprint("key"), plan(t, prior, config).Blocks.One("backend")["ssl_client_key"].Text)
}

func TestWhichBlocksArePlanned(t *testing.T) {
	products := func(pairs ...any) model.Blocks { return one(catalog.Products, "products", pairs...) }
	optimizer, ordered := one(catalog.ImageOptimizer, "o"), model.Restore(catalog.Delivery, one("ordered_header", "h", "type", "request"))
	const websockets = "product_enablement/websockets"
	for name, c := range map[string]struct {
		kind             string
		prior, config    model.Blocks
		imported, ignore string
		unknownScope     bool
		want             []catalog.Object
	}{
		"a removed block":          {kind: "acl", prior: one("acl", "a")},
		"an ignored block":         {kind: "acl", prior: join(one("acl", "a"), one("acl", "b")), ignore: "acl/a", want: one("acl", "a")["acl"]},
		"unknown blocks":           {kind: "acl", prior: one("acl", "a"), config: model.Blocks{"acl": unknownBlocks}, ignore: "acl/a", want: unknownBlocks},
		"an unknown scope":         {kind: "backend", config: one("backend", "a"), unknownScope: true, want: unknownBlocks},
		"it may ignore a block":    {kind: "acl", prior: one("acl", "a"), unknownScope: true, want: unknownBlocks},
		"it has no blocks to hide": {kind: "backend", unknownScope: true},
		"it keeps IDs": {kind: "acl", prior: one("acl", "a", "acl_id", "1"), config: one("acl", "a"), unknownScope: true,
			want: one("acl", "a", "acl_id", "1", "force_destroy", false)["acl"]},
		"an imported single block, declared": {kind: catalog.ImageOptimizer, prior: optimizer, config: model.Blocks{catalog.ImageOptimizer: unknownBlocks}, imported: catalog.ImageOptimizer, want: unknownBlocks},
		"an order that was not imported":     {kind: "ordered_header", prior: ordered, config: one("header", "h", "type", "request", "priority", 1000)},
		"an imported order, unknown":         {kind: "ordered_header", prior: ordered, imported: "ordered_header", config: one("header", "h", "priority", catalog.Unknown), want: unknownBlocks},
		"an imported product goes on":        {kind: catalog.Products, config: products("websockets", true), imported: websockets, want: products("websockets", true)[catalog.Products]},
		"an imported block keeps its name":   {kind: catalog.Products, prior: one(catalog.Products, "old", "websockets", true), imported: websockets, want: []catalog.Object{object("old", "websockets", true)}},
		"an unknown product":                 {kind: catalog.Products, config: products("websockets", catalog.Unknown), want: products("websockets", catalog.Unknown)[catalog.Products]},
		"an empty block of products":         {kind: catalog.Products, config: products(), want: products()[catalog.Products]},
		"a removed single block":             {kind: catalog.ImageOptimizer, prior: optimizer},
		"an imported single block":           {kind: catalog.ImageOptimizer, prior: optimizer, imported: catalog.ImageOptimizer, want: optimizer[catalog.ImageOptimizer]},
		"an imported order, declared as priorities": {kind: "ordered_header", prior: ordered, imported: "ordered_header",
			config: one("header", "h", "type", "request", "priority", 1000), want: ordered["ordered_header"]},
		"the same, changed":             {kind: "ordered_header", prior: ordered, imported: "ordered_header", config: one("header", "h", "type", "request", "priority", 1)},
		"only named products":           {kind: catalog.Products, config: products("websockets", false), want: products("websockets", false)[catalog.Products]},
		"a removed product":             {kind: catalog.Products, prior: products("websockets", true)},
		"an imported product stays on":  {kind: catalog.Products, prior: products("websockets", true), imported: websockets, want: products("websockets", true)[catalog.Products]},
		"an imported product stays off": {kind: catalog.Products, config: products("websockets", false), imported: websockets},
		"an imported product, unknown":  {kind: catalog.Products, config: products("websockets", catalog.Unknown), imported: websockets, want: unknownBlocks},
		"an imported product goes off": {kind: catalog.Products, prior: products("websockets", true), config: products("websockets", false), imported: websockets,
			want: products("websockets", false)[catalog.Products]},
	} {
		prior, config := state(c.prior), planner.Config{State: state(c.config), UnknownScope: c.unknownScope}
		prior.Private.Imported, config.Ignore = []string{c.imported}, strings.Fields(c.ignore)
		assert.Equal(t, c.want, plan(t, prior, config).Blocks[c.kind], name)
	}
}

func listing(names string, blocks ...model.Blocks) model.State {
	s := state(blocks...)
	s.AddDomainList(model.DomainList{IsSet: true, Names: strings.Fields(strings.TrimSuffix(names, "?")), HasUnknown: strings.HasSuffix(names, "?")}, nil)
	return s
}

func TestThePlannedDomainList(t *testing.T) {
	// A question mark stands for an unknown name.
	for _, c := range []struct{ configured, ignore, want string }{
		{"A b", "", "b a"}, {"a b c", "", "a b c"}, {"", "", ""}, {"a", "domain/b", "b a"}, {"a b?", "", "a b?"},
	} {
		config := listing(c.configured)
		config.Ignore = strings.Fields(c.ignore)
		_, list := plan(t, listing("b a"), planner.Config{State: config}).SplitDomainList()
		assert.True(t, list.IsSet)
		assert.Equal(t, c.want, strings.Join(list.Names, " ")+map[bool]string{true: "?"}[list.HasUnknown], c)
	}
}

func TestThePlannedPackage(t *testing.T) {
	code, missing := servicetest.Package(t, "code"), filepath.Join(t.TempDir(), "missing.tar.gz")
	hash, err := model.PackageOf(object("", "content", code)).Hash()
	require.NoError(t, err)
	block := func(pairs ...any) model.Blocks { return one(catalog.Package, "", pairs...) }
	for name, c := range map[string]struct {
		prior, config model.Blocks
		hash          any
		says          string
	}{
		"a first package":            {nil, block("content", code), hash, ""},
		"a hash of any kind":         {nil, block("content", code, model.PackageHash, "theirs"), hash, ""},
		"new code":                   {block("content", code, model.PackageHash, "old"), block("content", code), hash, ""},
		"new code, and the old hash": {block("content", "old", model.PackageHash, "old"), block("content", code, model.PackageHash, "old"), hash, ""},
		"an imported block, ignored": {block(model.PackageHash, "old"), block(), "old", ""},
		"a build is awaited":         {nil, block("filename", missing, model.PackageHash, catalog.Unknown), catalog.Unknown, ""},
		"ignore_changes":             {block("filename", missing, model.PackageHash, "old"), block("filename", missing, model.PackageHash, "old"), "old", ""},
		"the file has gone":          {block("filename", missing, model.PackageHash, "old"), block("filename", missing), "old", "The package file is missing"},
		"and it should be new":       {block("filename", missing, model.PackageHash, "old"), block("filename", missing, model.PackageHash, "new"), "", "error"},
		"a file that never was":      {block("content", code, model.PackageHash, hash), block("filename", missing), "", "error"},
	} {
		prior, config, says := state(c.prior), state(c.config), ""
		prior.Type, config.Type = catalog.Compute, catalog.Compute
		planned, err := planner.Planner{Prior: prior, Config: planner.Config{State: config}, Warn: func(title, _ string) { says = title }}.State()
		if err != nil {
			says = "error"
		}
		assert.Equal(t, c.says, says, name)
		assert.Equal(t, object("", "hash", c.hash)["hash"], planned.Blocks.One(catalog.Package)[model.PackageHash], name)
	}
}

func TestWhatChangesOnlyInState(t *testing.T) {
	for _, c := range []struct {
		prior, planned model.State
		want           string
	}{
		{state(one("acl", "a")), state(one("acl", "a")), ""},
		{state(one("acl", "a")), state(), "the acl blocks"},
		{state(one("acl", "a")), state(one("acl", "a", "force_destroy", false)), `force_destroy of acl "a"`},
		{state(one("acl", "a", "force_destroy", false)), state(one("acl", "a", "force_destroy", true)), `force_destroy of acl "a"`},
		{state(), listing(""), "domains"},
		{state(one("domain", "a")), listing("a"), "which domains are blocks, and which are names in the domains list"},
	} {
		assert.Equal(t, c.want, strings.Join(planner.StateOnlyChanges(c.prior, c.planned), "; "))
	}
}

func TestAnImportedPackageStaysOnlyWhileItsCodeDoes(t *testing.T) {
	code := servicetest.Package(t, "code")
	hash, err := model.PackageOf(object("", "content", code)).Hash()
	require.NoError(t, err)
	for name, c := range map[string]struct {
		before, configured catalog.Object
		content            catalog.Value
	}{
		"the same code": {object("", model.PackageHash, hash), object("", "content", code), catalog.Value{}},
		"other code":    {object("", model.PackageHash, "old"), object("", "content", code), catalog.Value{Text: code}},
		"unknown code":  {object("", model.PackageHash, hash), object("", "filename", catalog.Unknown), catalog.Unknown},
		"not imported":  {object("", model.PackageHash, hash, "filename", "old"), object("", "content", code), catalog.Value{Text: code}},
	} {
		prior, config := state(model.Blocks{catalog.Package: {c.before}}), state(model.Blocks{catalog.Package: {c.configured}})
		prior.Type, config.Type = catalog.Compute, catalog.Compute
		assert.Equal(t, c.content, plan(t, prior, planner.Config{State: config}).Blocks.One(catalog.Package)["content"], name)
	}
}

func TestADomainIsPlannedInOneForm(t *testing.T) {
	assert.Len(t, plan(t, state(), planner.Config{State: listing("a", one("domain", "b"))}).Blocks["domain"], 2)
	assert.False(t, plan(t, listing("a"), planner.Config{State: state()}).ListsDomains)
	assert.False(t, plan(t, state(), planner.Config{State: state()}).ListsDomains)
	assert.True(t, plan(t, listing(""), planner.Config{State: state()}).ListsDomains, "an empty list has nothing to clear")
}
