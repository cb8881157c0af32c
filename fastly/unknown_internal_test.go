package fastly

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// filled has a value everywhere, and one element in each collection.
func filled(t cty.Type) cty.Value {
	switch {
	case t == cty.String:
		return cty.StringVal("x")
	case t == cty.Number:
		return cty.NumberIntVal(1)
	case t == cty.Bool:
		return cty.True
	case t.IsListType():
		return cty.ListVal([]cty.Value{filled(t.ElementType())})
	}
	attributes := map[string]cty.Value{}
	for name, attributeType := range t.AttributeTypes() {
		attributes[name] = filled(attributeType)
	}
	return cty.ObjectVal(attributes)
}

// holes returns the value with each of its parts in turn made unknown, and null.
func holes(value cty.Value, path string) map[string]cty.Value {
	variants := map[string]cty.Value{path + " unknown": cty.UnknownVal(value.Type()), path + " null": cty.NullVal(value.Type())}
	if value.Type().IsListType() {
		for name, element := range holes(value.AsValueSlice()[0], path+"[0]") {
			variants[name] = cty.ListVal([]cty.Value{element})
		}
	} else if value.Type().IsObjectType() {
		for attribute, member := range value.AsValueMap() {
			for name, changed := range holes(member, path+"."+attribute) {
				variants[name] = with(value, map[string]cty.Value{attribute: changed})
			}
		}
	}
	return variants
}

func with(object cty.Value, changes map[string]cty.Value) cty.Value {
	attributes := object.AsValueMap()
	maps.Copy(attributes, changes)
	return cty.ObjectVal(attributes)
}

// The calls go to the server with no guard around it, so a panic fails the test. The CLI would take hours over as many plans.
func TestNoUnknownOrNullValuePanics(t *testing.T) {
	provider := newProvider("test")
	server := wrapper{schema.NewGRPCProviderServer(provider), provider}
	valueType := server.valueType(serviceTypeName)
	encode := func(value cty.Value) *tfprotov5.DynamicValue {
		encoded, err := msgpack.Marshal(value, valueType)
		require.NoError(t, err)
		return &tfprotov5.DynamicValue{MsgPack: encoded}
	}
	nulls := map[string]cty.Value{}
	for name, attributeType := range valueType.AttributeTypes() {
		nulls[name] = cty.NullVal(attributeType)
	}

	for attribute, attributeType := range valueType.AttributeTypes() {
		t.Run(attribute, func(t *testing.T) {
			t.Parallel()
			serviceType := catalog.Delivery
			if kind := catalog.For(catalog.AnyType).Get(attribute); kind != nil && kind.Only == catalog.Compute {
				serviceType = catalog.Compute
			}
			// Ignoring these lets references through the checks, and so on into the plan.
			bare := with(cty.ObjectVal(nulls), map[string]cty.Value{
				"name": cty.StringVal("www"), "type": cty.StringVal(string(serviceType)), "manage_versions": cty.True,
			})
			targets := []cty.Value{cty.StringVal("condition/never")}
			for _, kind := range []string{"condition", "healthcheck", "backend", "dictionary", "response_object"} {
				if kind != attribute {
					targets = append(targets, cty.StringVal(kind+"/x"))
				}
			}
			bare = with(bare, map[string]cty.Value{"ignore_objects": cty.ListVal(targets)})
			whole := filled(attributeType)
			prior := with(with(bare, map[string]cty.Value{attribute: whole}), map[string]cty.Value{"id": cty.StringVal("abc"), "timeouts": nulls["timeouts"]})

			for name, variant := range holes(whole, attribute) {
				config := encode(with(bare, map[string]cty.Value{attribute: variant}))
				require.NotPanics(t, func() {
					_, err := server.ValidateResourceTypeConfig(t.Context(), &tfprotov5.ValidateResourceTypeConfigRequest{TypeName: serviceTypeName, Config: config})
					require.NoError(t, err)
					response, err := server.PlanResourceChange(t.Context(), &tfprotov5.PlanResourceChangeRequest{
						TypeName: serviceTypeName, PriorState: encode(prior), Config: config, ProposedNewState: config,
					})
					require.NoError(t, err)
					require.True(t, response.PlannedState != nil || len(response.Diagnostics) > 0, fmt.Sprint(name, ": neither a plan nor an error"))
				}, name)
			}
		})
	}
}
