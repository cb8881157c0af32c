package resourcetest

import (
	"maps"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-fastly/fastly/internal/shim"
)

// Value is a plan or a state.
type Value struct{ value cty.Value }

// Exists is false of a resource that is not in state.
func (v Value) Exists() bool { return !v.value.IsNull() }

func (v Value) at(path string) cty.Value {
	value := v.value
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if i, err := strconv.Atoi(step); err == nil {
			value = value.AsValueSlice()[i]
		} else {
			value = value.AsValueMap()[step]
		}
	}
	return value
}

// Get returns what is at a path such as backend.0.name. A string is given as it is, anything that is not wholly known as
// "unknown", and the rest as JSON. The empty path is the whole value.
func (v Value) Get(path string) string {
	value := v.at(path)
	switch {
	case !value.IsWhollyKnown():
		return "unknown"
	case value.Type() == cty.String && !value.IsNull():
		return value.AsString()
	}
	encoded, _ := ctyjson.Marshal(value, value.Type()) // Only an unknown value would fail.
	return string(encoded)
}

// shape is the schema of a resource type or a data source.
type shape struct {
	account   *Account
	name      string
	fields    map[string]*schema.Schema
	valueType cty.Type
}

func (a *Account) shapeOf(name string, among []shim.Type) shape {
	s := shape{account: a, name: name}
	for _, t := range among {
		if t.Name == name {
			resource := t.Build()
			// The SDK has a fork of cty, and JSON is what the two have in common.
			encoded, err := resource.CoreConfigSchema().ImpliedType().MarshalJSON()
			require.NoError(a.t, err)
			require.NoError(a.t, s.valueType.UnmarshalJSON(encoded))
			s.fields = map[string]*schema.Schema{"id": {Computed: true}}
			maps.Copy(s.fields, resource.SchemaMap())
		}
	}
	require.NotNil(a.t, s.fields, "there is no type %s", name)
	return s
}

func (s shape) encode(value cty.Value) *tfprotov5.DynamicValue {
	encoded, err := msgpack.Marshal(value, s.valueType)
	require.NoError(s.account.t, err)
	return &tfprotov5.DynamicValue{MsgPack: encoded}
}

func (s shape) decode(encoded *tfprotov5.DynamicValue) cty.Value {
	if encoded == nil {
		return cty.NullVal(s.valueType)
	}
	value, err := msgpack.Unmarshal(encoded.MsgPack, s.valueType)
	require.NoError(s.account.t, err)
	return value
}

func (s shape) parse(config string) cty.Value {
	if config == Removed {
		return cty.NullVal(s.valueType)
	}
	variables := map[string]cty.Value{"unknown": cty.DynamicVal}
	for name, text := range s.account.Vars {
		variables[name] = cty.StringVal(text)
	}
	expression, problems := hclsyntax.ParseExpression([]byte("{"+config+"}"), s.name, hcl.InitialPos)
	require.Empty(s.account.t, problems)
	value, problems := expression.Value(&hcl.EvalContext{Variables: variables})
	require.Empty(s.account.t, problems)
	return s.complete(value, s.fields, s.valueType)
}

// blockFields returns nil for an attribute.
func blockFields(field *schema.Schema) map[string]*schema.Schema {
	if field != nil && (field.Optional || field.Required) {
		if block, isBlock := field.Elem.(*schema.Resource); isBlock {
			return block.SchemaMap()
		}
	}
	return nil
}

// complete gives an object the attributes and blocks that a configuration leaves out.
func (s shape) complete(object cty.Value, fields map[string]*schema.Schema, objectType cty.Type) cty.Value {
	given, all := object.AsValueMap(), map[string]cty.Value{}
	for name, valueType := range objectType.AttributeTypes() {
		value, isGiven := given[name]
		if !isGiven {
			value = cty.NullVal(valueType)
		}
		if nested := blockFields(fields[name]); nested != nil && value.IsKnown() {
			var blocks []cty.Value
			if isGiven {
				for _, block := range value.AsValueSlice() {
					blocks = append(blocks, s.complete(block, nested, valueType.ElementType()))
				}
			}
			value = cty.TupleVal(blocks)
		}
		var err error
		all[name], err = convert.Convert(value, valueType)
		require.NoError(s.account.t, err, name)
		delete(given, name)
	}
	require.Empty(s.account.t, given, "the schema lacks these arguments")
	return cty.ObjectVal(all)
}

// propose fills in the computed attributes from state. Unlike Terraform, it does not do so inside blocks.
func (s shape) propose(prior, config cty.Value) cty.Value {
	if config.IsNull() {
		return config
	}
	proposed := config.AsValueMap()
	for name, field := range s.fields {
		if field.Computed && proposed[name].IsNull() && !prior.IsNull() {
			proposed[name] = prior.GetAttr(name)
		}
	}
	return cty.ObjectVal(proposed)
}
