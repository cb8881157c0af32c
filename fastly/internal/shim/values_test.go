package shim

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var object = servicetest.Object

// attributesOf takes the text "?" for an unknown value.
func attributesOf(t *testing.T, content string) Attributes {
	var tree any
	require.NoError(t, json.Unmarshal([]byte(content), &tree))
	value, err := cty.Transform(FromJSON(tree), func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.RawEquals(cty.StringVal("?")) {
			return cty.DynamicVal, nil
		}
		return part, nil
	})
	require.NoError(t, err)
	return Attributes{value}
}

func TestBlocksBecomeObjects(t *testing.T) {
	for name, c := range map[string]struct {
		kind, given string
		want        catalog.Object
		err         string
	}{
		"null is left out":        {"backend", `[{"name":"a","port":null,"weight":0}]`, object("a", "weight", 0), ""},
		"a flag":                  {"backend", `[{"name":"a","use_ssl":true}]`, object("a", "use_ssl", true), ""},
		"a nested block":          {catalog.Products, `[{"name":"a","ngwaf":[{"enabled":true}]}]`, object("a", "ngwaf", catalog.Object{"enabled": {Bool: true}}), ""},
		"an unknown nested block": {catalog.Products, `[{"name":"a","ngwaf":"?"}]`, object("a", "ngwaf", catalog.Unknown), ""},
		"a null block":            {"backend", `[null,{"name":"a"}]`, object("a"), ""},
		"an unknown value":        {"backend", `[{"name":"a","port":"?"}]`, object("a", "port", catalog.Unknown), ""},
		"an unknown element":      {"director", `[{"name":"a","backends":["b","?"]}]`, object("a", "backends", catalog.Unknown), ""},
		"one unknown block":       {"backend", `[{"name":"a"},"?"]`, catalog.UnknownObject(), ""},
		"unknown blocks":          {"backend", `"?"`, catalog.UnknownObject(), ""},
		"a fraction":              {"backend", `[{"name":"a","port":1.5}]`, object("a", "port", 0), `backend "a": port must be a whole number`},
		"a product as a flag": {catalog.Products, `[{"name":"a","ngwaf":false,"bot_management":true}]`,
			object("a", "bot_management", catalog.Object{"enabled": {Bool: true}, "contentguard": {Text: "off"}}), ""},
	} {
		blocks, err := attributesOf(t, fmt.Sprintf("{%q:%s}", c.kind, c.given)).Blocks(catalog.Kinds{servicetest.Kind(c.kind)})
		servicetest.AssertError(t, err, c.err, name)
		assert.Equal(t, []catalog.Object{c.want}, blocks[c.kind], name)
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
			setKind(attributes, setsAsLists(wholeType), kind, Blocks{"part": {given}})
			blocks, err := Attributes{cty.ObjectVal(attributes)}.Blocks(catalog.Kinds{kind})
			require.NoError(t, err)
			assert.Equal(t, given, blocks["part"][0])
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
