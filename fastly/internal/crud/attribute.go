package crud

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
)

// Attributes is a schema, by name.
type Attributes = map[string]*schema.Schema

// Values is what goes into state, by attribute.
type Values = map[string]any

// RequiredString is a string that cannot be blank.
func RequiredString(doc string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, Description: doc, ValidateFunc: validation.StringIsNotWhiteSpace}
}

// RequiredForceNew is a required string that cannot be changed in place.
func RequiredForceNew(doc string) *schema.Schema {
	attribute := RequiredString(doc + " Changing it replaces the resource.")
	attribute.ForceNew = true
	return attribute
}

// OptionalString is a string with no default.
func OptionalString(doc string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Description: doc}
}

// OptionalBool is a boolean that is off by default.
func OptionalBool(doc string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeBool, Optional: true, Default: false, Description: doc + " Defaults to `false`."}
}

// OneOf limits a string to the allowed values, and lists them in its description.
func OneOf(attribute *schema.Schema, allowed ...string) *schema.Schema {
	attribute.ValidateFunc = validation.StringInSlice(allowed, false)
	attribute.Description += " One of `" + strings.Join(allowed, "`, `") + "`."
	return attribute
}

// Validated has the plan refuse a string for which check has an error. The value is not repeated.
func Validated(attribute *schema.Schema, check func(string) error) *schema.Schema {
	attribute.ValidateFunc = func(value any, name string) ([]string, []error) {
		text, _ := value.(string)
		if err := check(text); err != nil {
			return nil, []error{fmt.Errorf("%s %w", name, err)}
		}
		return nil, nil
	}
	return attribute
}

// SuppressEquivalent has the plan take two strings as equal when tidy makes them so.
func SuppressEquivalent(attribute *schema.Schema, tidy func(string) string) *schema.Schema {
	attribute.DiffSuppressOnRefresh = true
	attribute.DiffSuppressFunc = func(_, before, after string, _ *schema.ResourceData) bool {
		return before != "" && tidy(before) == tidy(after)
	}
	return attribute
}

// Computed is read-only. A list, set or map holds strings.
func Computed(valueType schema.ValueType, doc string) *schema.Schema {
	attribute := &schema.Schema{Type: valueType, Computed: true, Description: doc}
	if valueType == schema.TypeList || valueType == schema.TypeSet || valueType == schema.TypeMap {
		attribute.Elem = &schema.Schema{Type: schema.TypeString}
	}
	if valueType == schema.TypeSet {
		return WideSet(attribute)
	}
	return attribute
}

// ComputedString is a read-only string.
func ComputedString(doc string) *schema.Schema { return Computed(schema.TypeString, doc) }

// ComputedSet is a read-only set of objects.
func ComputedSet(doc string, columns Attributes) *schema.Schema {
	return WideSet(&schema.Schema{Type: schema.TypeSet, Computed: true, Description: doc, Elem: &schema.Resource{Schema: columns}})
}

// WideSet replaces the SDK's hash of 32 bits, under which one set of 10,000 in a hundred would lose an element.
func WideSet(set *schema.Schema) *schema.Schema {
	set.Set = func(element any) int {
		var text bytes.Buffer
		switch elem := set.Elem.(type) {
		case *schema.Resource:
			schema.SerializeResourceForHash(&text, element, elem)
		case *schema.Schema:
			schema.SerializeValueForHash(&text, element, elem)
		}
		hash := fnv.New64a()
		_, _ = hash.Write(text.Bytes())
		return int(hash.Sum64() >> 1)
	}
	return set
}

// GetString reads a string attribute.
func GetString(d interface{ Get(string) any }, name string) string { return d.Get(name).(string) }

// KnownStrings returns the known, non-null strings of a list or set, which may itself be neither.
func KnownStrings(collection cty.Value) (texts []string) {
	if collection.IsNull() || !collection.IsKnown() {
		return nil
	}
	for _, element := range collection.AsValueSlice() {
		if element.IsKnown() && !element.IsNull() {
			texts = append(texts, element.AsString())
		}
	}
	return texts
}

// RawAttribute is an attribute of a raw configuration, plan or state. It is null if the whole is.
func RawAttribute(object cty.Value, name string) cty.Value {
	if object.IsNull() {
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

// DataSource is a data source. Its ID is the value "id" if read gives one, and otherwise a constant.
func DataSource(noun, description string, attributes Attributes, read func(context.Context, *api.Client, *schema.ResourceData) (Values, error)) *schema.Resource {
	return &schema.Resource{
		Description: description,
		Schema:      attributes,
		ReadContext: Adapt("Reading "+noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			values, err := read(ctx, client, d)
			if err != nil {
				return err
			}
			id, _ := values["id"].(string)
			d.SetId(cmp.Or(id, "all"))
			delete(values, "id")
			return SetAll(d, values)
		}),
	}
}

// Map maps a list, for state.
func Map[T, Out any](list []T, convert func(T) Out) []Out {
	out := make([]Out, len(list))
	for i, element := range list {
		out[i] = convert(element)
	}
	return out
}

// KnownString is empty for a null or unknown value.
func KnownString(value cty.Value) string {
	if value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

// Quote quotes a user's key for a message, and cuts a long one short.
func Quote(key string) string {
	if runes := []rune(key); len(runes) > maxQuotedLength {
		key = string(runes[:maxQuotedLength]) + "…"
	}
	return strconv.Quote(key)
}

const maxQuotedLength = 60
