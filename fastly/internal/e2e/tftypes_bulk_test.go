//go:build !race

package e2e

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// asApplied fills in the unknown values of a plan, as an apply would.
func asApplied(t *testing.T, planned *tfprotov5.DynamicValue, objectType tftypes.Type) tftypes.Value {
	value, err := planned.Unmarshal(objectType)
	require.NoError(t, err)
	value, err = tftypes.Transform(value, func(_ *tftypes.AttributePath, part tftypes.Value) (tftypes.Value, error) {
		if part.IsKnown() {
			return part, nil
		}
		return terraformValue(part.Type(), catalog.Value{Text: "id", Number: 1}), nil
	})
	require.NoError(t, err)
	return value
}

// terraformValue converts a catalog value. An attribute that its object lacks becomes null.
func terraformValue(valueType tftypes.Type, value catalog.Value) tftypes.Value {
	if objectType, isObject := valueType.(tftypes.Object); isObject {
		members := map[string]tftypes.Value{}
		for name, memberType := range objectType.AttributeTypes {
			members[name] = tftypes.NewValue(memberType, nil)
			if value.Block.Has(name) {
				members[name] = terraformValue(memberType, value.Block[name])
			}
		}
		return tftypes.NewValue(valueType, members)
	}
	if elementType := elementTypeOf(valueType); elementType != nil {
		elements := []tftypes.Value{}
		if value.Block != nil {
			elements = append(elements, terraformValue(elementType, value))
		}
		for _, text := range value.List {
			elements = append(elements, tftypes.NewValue(elementType, text))
		}
		return tftypes.NewValue(valueType, elements)
	}
	return tftypes.NewValue(valueType, map[string]any{"tftypes.String": value.Text, "tftypes.Number": value.Number, "tftypes.Bool": value.Bool}[valueType.String()])
}

func elementTypeOf(collection tftypes.Type) tftypes.Type {
	switch typed := collection.(type) {
	case tftypes.List:
		return typed.ElementType
	case tftypes.Set:
		return typed.ElementType
	}
	return nil
}

// withEachHole returns the value with each of its parts in turn made unknown, and null, by names such as "backend[0].port unknown".
func withEachHole(value tftypes.Value, path string) map[string]tftypes.Value {
	variants := map[string]tftypes.Value{path + " unknown": tftypes.NewValue(value.Type(), tftypes.UnknownValue)}
	if value.IsNull() {
		return variants
	}
	variants[path+" null"] = tftypes.NewValue(value.Type(), nil)
	var elements []tftypes.Value
	if value.As(&elements) == nil && len(elements) > 0 {
		for name, element := range withEachHole(elements[0], fmt.Sprint(path, "[0]")) {
			variants[name] = tftypes.NewValue(value.Type(), []tftypes.Value{element})
		}
	}
	for attribute, member := range membersOf(value) {
		for name, changed := range withEachHole(member, path+"."+attribute) {
			variants[name] = withMember(value, attribute, changed)
		}
	}
	return variants
}

// membersOf is empty for anything but an object.
func membersOf(value tftypes.Value) (members map[string]tftypes.Value) {
	_ = value.As(&members)
	return members
}

func withMember(value tftypes.Value, name string, member tftypes.Value) tftypes.Value {
	members := maps.Clone(membersOf(value))
	members[name] = member
	return tftypes.NewValue(value.Type(), members)
}
