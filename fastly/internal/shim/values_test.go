package shim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var object = servicetest.Object

func attributesOf(t *testing.T, known, unknown string) Attributes {
	var trees [2]any
	require.NoError(t, json.Unmarshal([]byte("["+known+","+cmp.Or(unknown, "null")+"]"), &trees))
	return Attributes{FromJSON(trees[0], trees[1])}
}

func TestBlocksBecomeObjects(t *testing.T) {
	for name, c := range map[string]struct {
		kind, known, unknown string
		want                 catalog.Object
		err                  string
	}{
		"null is left out":        {"backend", `[{"name":"a","port":null,"weight":0}]`, "null", object("a", "weight", 0), ""},
		"a flag":                  {"backend", `[{"name":"a","use_ssl":true}]`, "null", object("a", "use_ssl", true), ""},
		"a nested block":          {catalog.Products, `[{"name":"a","ngwaf":[{"enabled":true}]}]`, "null", object("a", "ngwaf", catalog.Object{"enabled": {Bool: true}}), ""},
		"an unknown nested block": {catalog.Products, `[{"name":"a"}]`, `[{"ngwaf":true}]`, object("a", "ngwaf", catalog.Unknown), ""},
		"a null block":            {"backend", `[null,{"name":"a"}]`, "null", object("a"), ""},
		"an unknown value":        {"backend", `[{"name":"a"}]`, `[{"port":true}]`, object("a", "port", catalog.Unknown), ""},
		"an unknown element":      {"director", `[{"name":"a","backends":["b",null]}]`, `[{"backends":[false,true]}]`, object("a", "backends", catalog.Unknown), ""},
		"one unknown block":       {"backend", `[{"name":"a"},null]`, "[false,true]", catalog.UnknownObject(), ""},
		"unknown blocks":          {"backend", "null", "true", catalog.UnknownObject(), ""},
		"a fraction":              {"backend", `[{"name":"a","port":1.5}]`, "null", object("a", "port", 0), `backend "a": port must be a whole number`},
		"a product as a flag": {catalog.Products, `[{"name":"a","ngwaf":false,"bot_management":true}]`, "null",
			object("a", "bot_management", catalog.Object{"enabled": {Bool: true}, "contentguard": {Text: "off"}}), ""},
	} {
		blocks, err := attributesOf(t, fmt.Sprintf("{%q:%s}", c.kind, c.known), fmt.Sprintf("{%q:%s}", c.kind, c.unknown)).Blocks(catalog.Kinds{servicetest.Kind(c.kind)})
		servicetest.AssertError(t, err, c.err, name)
		assert.Equal(t, []catalog.Object{c.want}, blocks[c.kind], name)
	}
}

func TestAServicesOwnArguments(t *testing.T) {
	for members, want := range map[string]model.State{
		``:                           {ManagesVersions: true, Activate: true},
		`"force_destroy":true`:       {ManagesVersions: true, Activate: true, ForceDestroy: true},
		`"reuse":true`:               {ManagesVersions: true, Activate: true, Reuse: true},
		`"allow_domain_gap":true`:    {ManagesVersions: true, Activate: true, AllowsDomainGap: true},
		`"outside_changes":"refuse"`: {ManagesVersions: true, Activate: true, RefusesOutsideChanges: true},
		`"domains":[]`:               {ManagesVersions: true, Activate: true, ListsDomains: true},
		`"ignore_objects":["b","a"]`: {ManagesVersions: true, Activate: true, Ignore: model.Patterns{"a", "b"}},
		`"activate":false,"stage":true,"manage_versions":false,"id":"S","active_version":1,"cloned_version":3,"staged_version":2`: {
			ID: "S", Stage: true, Active: 1, Cloned: 3, Staged: 2},
	} {
		for _, fixedType := range []catalog.ServiceType{catalog.AnyType, catalog.Compute} {
			state, err := attributesOf(t, "{"+members+"}", "").ServiceState(fixedType, nil)
			require.NoError(t, err)
			state.Blocks, want.Type, want.OwnsAllKinds = nil, fixedType, fixedType == catalog.AnyType
			assert.Equal(t, want, state, members)
		}
	}
	partly := attributesOf(t, `{"domains":["a",null],"ignore_objects":["a",null]}`, `{"domains":[false,true],"ignore_objects":[false,true]}`)
	assert.Equal(t, model.DomainList{IsSet: true, Names: []string{"a"}, HasUnknown: true}, partly.DomainList())
	assert.Nil(t, partly.IgnoredObjects())
}

func TestWhichValuesMayBeCredentials(t *testing.T) {
	for _, c := range []struct {
		kind, field, headerType string
		value                   any
		withheld                bool
	}{
		{"healthcheck", "headers", "", []string{"Authorization: x"}, true},
		{"healthcheck", "path", "", "/up?key=x", true},
		{"healthcheck", "path", "", "/up", false},
		{"header", "source", "request", `"x"`, true},
		{"ordered_header", "substitution", "fetch", "x", true},
		{"header", "source", "request", "req.url", false},
		{"header", "source", "response", `"x"`, false},
		{"logging_splunk", "url", "", "https://example.com", true},
		{"logging_splunk", "format", "", "%h", false},
		{"logging_splunk", "token", "", "the SDK leaves it out", false},
		{"logging_kafka", "brokers", "", "https://user:password@example.com", true},
		{"logging_splunk", "url", "", "", false},
		{"backend", "address", "", "example.com", false},
	} {
		block := object("a", "type", c.headerType, c.field, c.value)
		withholdCredentials(catalog.Kinds{servicetest.Kind(c.kind)}, model.Blocks{c.kind: {block}})
		assert.Equal(t, c.withheld, strings.Contains(fmt.Sprint(block[c.field]), PlaceholderPrefix), c)
	}
}

func TestObjectsComeBackAsTheyWent(t *testing.T) {
	fields := catalog.Fields{
		{Name: "name", Type: catalog.Text}, {Name: "flag", Type: catalog.Bool}, {Name: "list", Type: catalog.List},
		{Name: "inner", Type: catalog.Block, Fields: catalog.Fields{{Name: "count", Type: catalog.Number}}},
	}
	members := map[string]cty.Type{"name": cty.String, "flag": cty.Bool, "list": cty.Set(cty.String), "inner": cty.Set(cty.Object(map[string]cty.Type{"count": cty.Number}))}
	for _, shape := range []catalog.Shape{catalog.TopLevel, catalog.Named} {
		kind, wholeType := &catalog.Kind{Name: "part", Shape: shape, Fields: fields}, cty.Object(members)
		if shape == catalog.Named {
			wholeType = cty.Object(map[string]cty.Type{"part": cty.List(wholeType)})
		}
		for _, given := range []catalog.Object{
			object("a"), object("a", "flag", false, "list", catalog.Unknown), object("a", "flag", true, "list", []string{"b"}, "inner", catalog.Object{"count": {Number: 1}}),
		} {
			attributes := map[string]cty.Value{}
			setKind(attributes, setsAsLists(wholeType), kind, model.Blocks{"part": {given}})
			blocks, err := Attributes{cty.ObjectVal(attributes)}.Blocks(catalog.Kinds{kind})
			require.NoError(t, err)
			assert.Equal(t, given, blocks.One("part"))
		}
	}
	assert.False(t, ctyObjects(fields, []catalog.Object{catalog.UnknownObject()}, cty.List(cty.Object(members))).IsKnown())
}

func TestGettersGiveTheFallbackForWhatIsNotThere(t *testing.T) {
	for _, value := range []cty.Value{cty.UnknownVal(cty.String), cty.NullVal(cty.Bool), cty.UnknownVal(cty.Number), cty.EmptyTupleVal} {
		a := Attributes{cty.ObjectVal(map[string]cty.Value{"a": value})}
		assert.Equal(t, []any{"fallback", true, 0, 0}, []any{a.GetString("a", "fallback"), a.GetBool("a", true), a.GetInt("a"), len(a.KnownBlocks("a"))})
	}
}
