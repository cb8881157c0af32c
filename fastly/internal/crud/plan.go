package crud

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// KnownStrings returns the strings in a list or a set that are known and not null. A null or unknown collection has none.
func KnownStrings(collection cty.Value) (texts []string) {
	if collection.IsNull() || !collection.IsKnown() || !collection.CanIterateElements() {
		return nil
	}
	for _, element := range collection.AsValueSlice() {
		if element.IsKnown() && !element.IsNull() && element.Type() == cty.String {
			texts = append(texts, element.AsString())
		}
	}
	return texts
}

// KnownString returns a string value, or an empty string if the value is null or unknown.
func KnownString(value cty.Value) string {
	if value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

// RawAttribute returns an attribute of a raw configuration, plan or state. It returns null if the object is null or unknown, or has no such attribute.
func RawAttribute(object cty.Value, name string) cty.Value {
	if object.IsNull() || !object.IsKnown() || !object.Type().IsObjectType() || object.Type().AttributeTypes()[name] == cty.NilType {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return object.GetAttr(name)
}

// PlansChange says whether the plan changes any of the attributes of an existing resource.
// Unlike d.HasChange, it leaves out differences that are suppressed.
func PlansChange(d *schema.ResourceDiff, names ...string) bool {
	return d.Id() != "" && slices.ContainsFunc(d.GetChangedKeysPrefix(""), func(key string) bool {
		name, _, _ := strings.Cut(key, ".")
		return slices.Contains(names, name)
	})
}

// PlanUnknown plans read-only attributes as not known until apply.
func PlanUnknown(d *schema.ResourceDiff, names ...string) error {
	for _, name := range names {
		if err := d.SetNewComputed(name); err != nil {
			return err
		}
	}
	return nil
}

// UnknownAfterChange returns a CustomizeDiff that plans the results as unknown whenever one of the causes changes.
func UnknownAfterChange(causes []string, results ...string) schema.CustomizeDiffFunc {
	return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if PlansChange(d, causes...) {
			return PlanUnknown(d, results...)
		}
		return nil
	}
}
