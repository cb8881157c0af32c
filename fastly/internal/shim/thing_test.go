package shim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	ctymsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
)

// unknownText stands in a test's JSON for a value that is not known until apply.
const unknownText = "?"

// thing is a made-up resource, and the server that has it. Its hooks may be nil.
type thing struct {
	*Server
	t                 *testing.T
	plan, read, write func(context.Context, *schema.ResourceData) error
	// private is what Terraform would hold.
	private []byte
}

func newThing(t *testing.T, options Type) *thing {
	h := &thing{t: t}
	run := func(hook *func(context.Context, *schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			if d.SetId(cmp.Or(d.Id(), "new")); *hook == nil {
				return nil
			}
			return diag.FromErr((*hook)(ctx, d))
		}
	}
	options.Name, options.Build = "thing", func() crud.Resource {
		attributes := crud.Attributes{
			"text": crud.OptionalString(""), "status": crud.ComputedString(""),
			"parent":   {Type: schema.TypeString, Optional: true, ForceNew: true},
			"parents":  {Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"password": {Type: schema.TypeString, Optional: true, Sensitive: true},
			"domains":  crud.OptionalStrings(schema.TypeList, ""), "tags": crud.OptionalStrings(schema.TypeSet, ""), "items": crud.OptionalStrings(schema.TypeMap, ""),
		}
		if options.Kinds != nil {
			attributes["part"] = &schema.Schema{Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: crud.Attributes{
				"name": crud.RequiredString(""), "size": {Type: schema.TypeInt, Optional: true},
			}}}
		}
		return crud.Resource{Resource: &schema.Resource{
			Schema: attributes, Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			CreateContext: run(&h.write), ReadContext: run(&h.read), UpdateContext: run(&h.write), DeleteContext: run(&h.write),
			CustomizeDiff: func(ctx context.Context, _ *schema.ResourceDiff, _ any) error {
				if h.plan == nil {
					return nil
				}
				return h.plan(ctx, nil)
			},
		}}
	}
	var err error
	h.Server, err = NewServer(&schema.Provider{}, Types{Resources: []Type{options}})
	require.NoError(t, err)
	return h
}

var partKinds = catalog.Kinds{{Name: "part", Shape: catalog.Named, Fields: catalog.Fields{{Name: "name", Type: catalog.Text}, {Name: "size", Type: catalog.Number}}}}

func (h *thing) valueType() cty.Type {
	return setsAsLists(h.DeclaredResource("thing").CoreConfigSchema().ImpliedType())
}

// value takes the members of a JSON object without its braces, or "" for null.
func (h *thing) value(members string) *tfprotov5.DynamicValue {
	value, err := ctyjson.Unmarshal([]byte(cmp.Or(map[string]string{"": "null"}[members], "{"+members+"}")), h.valueType())
	require.NoError(h.t, err)
	value, _ = cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.RawEquals(cty.StringVal(unknownText)) {
			return cty.UnknownVal(cty.String), nil
		}
		return part, nil
	})
	encoded, err := ctymsgpack.Marshal(value, h.valueType())
	require.NoError(h.t, err)
	return &tfprotov5.DynamicValue{MsgPack: encoded}
}

// members undoes value. It leaves out what is null or empty.
func (h *thing) members(encoded *tfprotov5.DynamicValue) string {
	value, err := ctymsgpack.Unmarshal(encoded.MsgPack, h.valueType())
	require.NoError(h.t, err)
	if value.IsNull() {
		return ""
	}
	var members []string
	for name, attribute := range value.AsValueMap() {
		attribute, _ = cty.Transform(attribute, func(_ cty.Path, part cty.Value) (cty.Value, error) {
			if !part.IsKnown() {
				return cty.StringVal(unknownText), nil
			}
			return part, nil
		})
		text, err := ctyjson.Marshal(attribute, attribute.Type())
		require.NoError(h.t, err)
		if !slices.Contains([]string{"null", "[]", "{}"}, string(text)) {
			members = append(members, fmt.Sprintf("%q:%s", name, text))
		}
	}
	slices.Sort(members)
	return strings.Join(members, ",")
}

func (h *thing) planChange(prior, config string) *tfprotov5.PlanResourceChangeResponse {
	proposed := config
	if prior != "" && config != "" {
		proposed = `"id":"1",` + config
	}
	response, err := h.PlanResourceChange(h.t.Context(), &tfprotov5.PlanResourceChangeRequest{
		TypeName: "thing", PriorState: h.value(prior), Config: h.value(config), ProposedNewState: h.value(proposed), PriorPrivate: h.private,
	})
	require.NoError(h.t, err)
	return response
}

func (h *thing) apply(prior, planned string) (state string, reported diagnostics) {
	response, err := h.ApplyResourceChange(h.t.Context(), &tfprotov5.ApplyResourceChangeRequest{
		TypeName: "thing", PriorState: h.value(prior), Config: h.value(planned), PlannedState: h.value(planned), PlannedPrivate: h.private,
	})
	require.NoError(h.t, err)
	h.private = response.Private
	return h.members(response.NewState), response.Diagnostics
}

func (h *thing) refresh(prior string) string {
	response, err := h.ReadResource(h.t.Context(), &tfprotov5.ReadResourceRequest{TypeName: "thing", CurrentState: h.value(prior), Private: h.private})
	require.NoError(h.t, err)
	require.Empty(h.t, titles(response.Diagnostics))
	h.private = response.Private
	return h.members(response.NewState)
}

func titles(all diagnostics) string {
	return strings.Join(crud.Map(all, func(diagnostic *tfprotov5.Diagnostic) string { return diagnostic.Summary }), "; ")
}
