package shim

import (
	"testing"

	"github.com/hashicorp/go-cty/cty"
	ctymsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/crud"
)

func TestLargeArgumentsInStateOpenAsTheSDKWouldOpenThem(t *testing.T) {
	build := func() crud.Resource {
		return crud.Resource{Resource: &schema.Resource{Schema: crud.Attributes{
			"items": crud.OptionalStrings(schema.TypeMap, ""), "names": crud.OptionalStrings(schema.TypeList, ""),
			"part": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: crud.Attributes{"name": crud.OptionalString(""), "on": crud.OptionalBool("")}}},
		}}}
	}
	server, err := NewServer(&schema.Provider{}, Types{Resources: []Type{
		{Name: "plain", Build: build}, {Name: "large", Build: build, LargeArguments: []string{"items", "names", "part"}},
	}})
	require.NoError(t, err)
	// open returns cty.NilVal for a state that is refused.
	open := func(typeName string, stored tfprotov5.RawState) cty.Value {
		response, err := server.UpgradeResourceState(t.Context(), &tfprotov5.UpgradeResourceStateRequest{TypeName: typeName, RawState: &stored})
		require.NoError(t, err)
		if len(response.Diagnostics) > 0 {
			return cty.NilVal
		}
		value, err := ctymsgpack.Unmarshal(response.UpgradedState.MsgPack, build().CoreConfigSchema().ImpliedType())
		require.NoError(t, err)
		return value
	}
	check := func(stored tfprotov5.RawState, opens bool) {
		want := open("plain", stored)
		require.Equal(t, opens, want != cty.NilVal, "%s", stored.JSON)
		assert.Equal(t, want.GoString(), open("large", stored).GoString(), "%s", stored.JSON)
	}
	for members, opens := range map[string]bool{
		`"dropped":1`:                                               true,
		`"items":null,"names":null,"part":null`:                     true,
		`"items":{},"names":[],"part":[]`:                           true,
		`"items":{"a":"","b":null,"c":1,"d":true,"e\u0301":"x"}`:    true,
		`"names":["b","a",null,"b"]`:                                true,
		`"part":[{"name":24,"on":"true","dropped":1},{"on":false}]`: true,
		`"items":{"a":["b"]}`:                                       false,
		`"items":["a"]`:                                             false,
		`"part":[{"on":"perhaps"}]`:                                 false,
		`"part":["a"]`:                                              false,
	} {
		check(tfprotov5.RawState{JSON: []byte(`{"id":"1",` + members + `}`)}, opens)
	}
	check(tfprotov5.RawState{Flatmap: map[string]string{"id": "1", "items.%": "1", "items.a": "b"}}, true)
}
