package shim

import (
	"context"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	ctymsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/crud"
)

// identifiedServer has the type child, whose writes fail.
func identifiedServer(t *testing.T) *Server {
	refuse := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		crud.KeepPriorState(d)
		return diag.Errorf("refused")
	}
	build := func() crud.Resource {
		return crud.Resource{Resource: &schema.Resource{
			Schema:        crud.Attributes{"parent_id": crud.RequiredString("")},
			CreateContext: refuse, UpdateContext: refuse, ReadContext: schema.NoopContext,
			Importer: &schema.ResourceImporter{StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
				return []*schema.ResourceData{d}, crud.SplitID(d, "{parent_id}/children/{id}")
			}},
		}, Listing: crud.Listing{IDFormat: "{parent_id}/children/{id}"}}
	}
	anySource := func(string, int64) (map[string]any, error) { return nil, nil }
	server, err := NewServer(&schema.Provider{}, Types{Resources: []Type{{Name: "child", Build: build, MoveFrom: anySource}}})
	require.NoError(t, err)
	return server
}

// encodedChild is both a state and an identity, because the two have the same attributes.
func encodedChild(t *testing.T, parentID, id cty.Value) *tfprotov5.DynamicValue {
	value := cty.ObjectVal(map[string]cty.Value{"parent_id": parentID, "id": id})
	encoded, err := ctymsgpack.Marshal(value, value.Type())
	require.NoError(t, err)
	return &tfprotov5.DynamicValue{MsgPack: encoded}
}

func TestAnIdentityFollowsState(t *testing.T) {
	server, id, null := identifiedServer(t), cty.StringVal("c"), &tfprotov5.DynamicValue{MsgPack: []byte{0xc0}}
	state, edited := encodedChild(t, cty.StringVal("p"), id), encodedChild(t, cty.StringVal("q"), id)
	identity := &tfprotov5.ResourceIdentityData{IdentityData: state}

	read, err := server.ReadResource(t.Context(), &tfprotov5.ReadResourceRequest{TypeName: "child", CurrentState: state})
	require.NoError(t, err)
	assert.Equal(t, identity, read.NewIdentity, "state that had no identity")

	moved, err := server.MoveResourceState(t.Context(), &tfprotov5.MoveResourceStateRequest{
		TargetTypeName: "child", SourceState: &tfprotov5.RawState{JSON: []byte(`{"parent_id": "p", "id": "c"}`)},
	})
	require.NoError(t, err)
	assert.Equal(t, identity, moved.TargetIdentity)

	updated, err := server.ApplyResourceChange(t.Context(), &tfprotov5.ApplyResourceChangeRequest{
		TypeName: "child", PriorState: state, PlannedState: edited, Config: edited, PlannedIdentity: &tfprotov5.ResourceIdentityData{IdentityData: edited},
	})
	require.NoError(t, err)
	require.EqualError(t, asError(updated.Diagnostics), "refused")
	assert.Equal(t, identity, updated.NewIdentity, "a failed update")

	planned := encodedChild(t, cty.StringVal("p"), cty.UnknownVal(cty.String))
	created, err := server.ApplyResourceChange(t.Context(), &tfprotov5.ApplyResourceChangeRequest{
		TypeName: "child", PriorState: null, PlannedState: planned, Config: encodedChild(t, cty.StringVal("p"), cty.NullVal(cty.String)),
	})
	require.NoError(t, err)
	require.EqualError(t, asError(created.Diagnostics), "refused")
	assert.Nil(t, created.NewIdentity)
}

func TestImportByIdentity(t *testing.T) {
	importing := func(parentID cty.Value) *tfprotov5.ImportResourceStateResponse {
		response, err := identifiedServer(t).ImportResourceState(t.Context(), &tfprotov5.ImportResourceStateRequest{
			TypeName: "child", Identity: &tfprotov5.ResourceIdentityData{IdentityData: encodedChild(t, parentID, cty.StringVal("c"))},
		})
		require.NoError(t, err)
		return response
	}
	imported := importing(cty.StringVal("p"))
	require.Empty(t, imported.Diagnostics)
	assert.Equal(t, encodedChild(t, cty.StringVal("p"), cty.StringVal("c")), imported.ImportedResources[0].Identity.IdentityData)

	require.ErrorContains(t, asError(importing(cty.NullVal(cty.String)).Diagnostics), "Give parent_id a value")
	require.ErrorContains(t, asError(importing(cty.StringVal(" ")).Diagnostics), "Give parent_id a value")
	require.ErrorContains(t, asError(importing(cty.StringVal("p/q")).Diagnostics), "one part of the import ID")
}

func TestATypeThatIsNotListedHasNoIdentity(t *testing.T) {
	server := identifiedServer(t)
	server.resources["child"].unlisted = "It has no list."
	imported, err := server.ImportResourceState(t.Context(), &tfprotov5.ImportResourceStateRequest{TypeName: "child", ID: "p/children/c"})
	require.NoError(t, err)
	assert.Nil(t, imported.ImportedResources[0].Identity)
}
