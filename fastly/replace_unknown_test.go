package fastly

import (
	"maps"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/configured"
)

// This test follows from the schema alone, so it covers a new type or argument as soon as there is one.
// The rows of TestRule3AnUnknownIsNotAChange show the same through the CLI.
func TestNoArgumentReplacesAResourceByBeingUnknown(t *testing.T) {
	server, err := newSDKServer(Config{})
	require.NoError(t, err)
	listener := httptest.NewServer(emulator.New(emulator.Options{}))
	defer listener.Close()
	client, err := api.New(api.Config{BaseURL: listener.URL, Token: "test", RetryWait: time.Microsecond})
	require.NoError(t, err)
	forcing := 0
	for typeName, resource := range server.Declared().ResourcesMap {
		existing := newExistingResource(client, typeName, resource)
		for name, attribute := range resource.Schema {
			assert.False(t, forcesInsideABlock(attribute), "%s.%s: the shim cannot hide an unknown ForceNew inside a block. Use shim.RequireReplace", typeName, name)
			if name == "id" || !attribute.Required && !attribute.Optional {
				continue
			}
			if attribute.ForceNew {
				forcing++
			}
			t.Run(typeName+"."+name, func(t *testing.T) { existing.checkArgument(t, name, attribute.ForceNew) })
		}
	}
	assert.Greater(t, forcing, 50, "the walk should find the arguments that force replacement")
}

func forcesInsideABlock(attribute *schema.Schema) bool {
	if block, isBlock := attribute.Elem.(*schema.Resource); isBlock {
		for _, inner := range block.SchemaMap() {
			if inner.ForceNew || forcesInsideABlock(inner) {
				return true
			}
		}
	}
	return false
}

// existingResource has a made-up value for each argument that is required or forces replacement.
type existingResource struct {
	client        *api.Client
	typeName      string
	config, state map[string]cty.Value
}

func newExistingResource(client *api.Client, typeName string, resource *schema.Resource) existingResource {
	r := existingResource{client, typeName, resource.CoreConfigSchema().EmptyValue().AsValueMap(), nil}
	for name, attribute := range resource.Schema {
		if attribute.Required || attribute.ForceNew {
			r.config[name] = madeUp(r.config[name].Type(), 1)
		}
	}
	r.state = maps.Clone(r.config)
	r.state["id"] = cty.StringVal("existing")
	return r
}

// madeUp returns the first or the second value of a type. For 0, it returns one whose innermost parts are unknown.
func madeUp(valueType cty.Type, which int) cty.Value {
	switch {
	case valueType.IsListType():
		return cty.ListVal([]cty.Value{madeUp(valueType.ElementType(), which)})
	case valueType.IsSetType():
		return cty.SetVal([]cty.Value{madeUp(valueType.ElementType(), which)})
	case valueType.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": madeUp(valueType.ElementType(), which)})
	case valueType.IsObjectType():
		members := map[string]cty.Value{}
		for name, member := range valueType.AttributeTypes() {
			members[name] = madeUp(member, which)
		}
		return cty.ObjectVal(members)
	case which == 0:
		return cty.UnknownVal(valueType)
	case valueType == cty.Bool:
		return cty.BoolVal(which == 1)
	case valueType == cty.Number:
		return cty.NumberIntVal(int64(which))
	}
	return cty.StringVal([]string{1: "first", 2: "second"}[which])
}

func (r existingResource) checkArgument(t *testing.T, name string, forcesNew bool) {
	valueType := r.config[name].Type()
	for _, unknown := range []cty.Value{cty.UnknownVal(valueType), madeUp(valueType, 0)} {
		response, planned := r.plan(t, name, unknown)
		assert.Empty(t, response.RequiresReplace)
		// Another argument's plan may refuse the made-up values. It is here in case a CustomizeDiff replaces for it.
		if forcesNew {
			require.False(t, planned.IsNull(), "the plan failed: %v", response.Diagnostics)
			assert.False(t, planned.GetAttr(name).IsWhollyKnown(), "Terraform refuses a known plan for an unknown argument")
			assert.Equal(t, r.state["id"], planned.GetAttr("id"))
		}
	}
	if !forcesNew {
		return
	}
	// Terraform plans again during the apply, and calls the provider to write only if that plan has a change.
	same, planned := r.plan(t, name, r.config[name])
	assert.Empty(t, same.RequiresReplace)
	assert.True(t, r.state[name].RawEquals(planned.GetAttr(name)))

	changed, _ := r.plan(t, name, madeUp(valueType, 2))
	assert.NotEmpty(t, changed.RequiresReplace, "a known change should replace the resource: %v", changed.Diagnostics)
}

// plan gives one argument another value. The planned state is null if there is none.
func (r existingResource) plan(t *testing.T, name string, value cty.Value) (*tfprotov5.PlanResourceChangeResponse, cty.Value) {
	objectType := cty.ObjectVal(r.state).Type()
	encode := func(attributes map[string]cty.Value, value cty.Value) *tfprotov5.DynamicValue {
		attributes = maps.Clone(attributes)
		attributes[name] = value
		encoded, err := msgpack.Marshal(cty.ObjectVal(attributes), objectType)
		require.NoError(t, err)
		return &tfprotov5.DynamicValue{MsgPack: encoded}
	}
	// Each plan has a ledger of its own.
	server, err := newSDKServer(Config{})
	require.NoError(t, err)
	server.Provider.SetMeta(&configured.Provider{API: r.client})
	response, err := server.PlanResourceChange(t.Context(), &tfprotov5.PlanResourceChangeRequest{
		TypeName: r.typeName, PriorState: encode(r.state, r.state[name]), ProposedNewState: encode(r.state, value), Config: encode(r.config, value),
	})
	require.NoError(t, err)
	if response.PlannedState == nil {
		return response, cty.NullVal(objectType)
	}
	planned, err := msgpack.Unmarshal(response.PlannedState.MsgPack, objectType)
	require.NoError(t, err)
	return response, planned
}
