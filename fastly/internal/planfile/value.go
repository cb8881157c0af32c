package planfile

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Value is a value in Terraform's JSON. A plan writes it as three trees of the same shape: one has what is known, and the
// others have true in the place of what is unknown and of what is sensitive.
type Value struct{ known, unknown, sensitive any }

// Known returns a value that has no marks, such as one from a state.
func Known(decoded any) Value { return Value{known: decoded} }

// Sides returns a resource's values before and after a change.
func Sides(change *tfjson.Change) (before, after Value) {
	return Value{change.Before, nil, change.BeforeSensitive}, Value{change.After, change.AfterUnknown, change.AfterSensitive}
}

// IsUnknown reports whether the value as a whole is not known until apply.
func (v Value) IsUnknown() bool { return v.unknown == true }

// IsNull reports whether the value is known to be absent.
func (v Value) IsNull() bool { return v.known == nil && !v.IsUnknown() }

// IsSensitive reports whether the value as a whole is marked, or is part of one that is.
func (v Value) IsSensitive() bool { return v.sensitive == true }

// HasUnknown reports whether the value, or one of its elements, is unknown.
func (v Value) HasUnknown() bool {
	return v.IsUnknown() || slices.ContainsFunc(v.Elements(), Value.IsUnknown)
}

// HasSensitive reports whether the value, or anything in it, is marked.
func (v Value) HasSensitive() bool {
	return v.IsSensitive() || slices.ContainsFunc(v.children(), Value.HasSensitive)
}

// HasPlaceholder reports whether the provider has hidden some text in the value, as it does after a failed apply.
func (v Value) HasPlaceholder() bool {
	isPlaceholder := func(text string) bool { return strings.HasPrefix(text, shim.PlaceholderPrefix) }
	return isPlaceholder(v.Text()) || slices.ContainsFunc(v.Keys(), isPlaceholder) || slices.ContainsFunc(v.children(), Value.HasPlaceholder)
}

// MayDifferFrom reports whether the value is unknown, or is not the same as the old one.
func (v Value) MayDifferFrom(old Value) bool {
	return v.IsUnknown() || !reflect.DeepEqual(v.known, old.known)
}

// Member returns an attribute of an object, or an element of a map.
func (v Value) Member(name string) Value {
	member := Value{membersOf(v.known)[name], membersOf(v.unknown)[name], membersOf(v.sensitive)[name]}
	if v.IsSensitive() {
		member.sensitive = true
	}
	return member
}

// Keys returns the sorted keys of a map, including those whose values are unknown.
func (v Value) Keys() []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(membersOf(v.known))), maps.Keys(membersOf(v.unknown)))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func membersOf(tree any) map[string]any {
	members, _ := tree.(map[string]any)
	return members
}

// Elements returns the elements of a list or a set.
func (v Value) Elements() []Value {
	known, _ := v.known.([]any)
	unknown, _ := v.unknown.([]any)
	sensitive, _ := v.sensitive.([]any)
	elements := make([]Value, max(len(known), len(unknown)))
	for i := range elements {
		elements[i] = Value{elementOf(known, i), elementOf(unknown, i), elementOf(sensitive, i)}
		if v.IsSensitive() {
			elements[i].sensitive = true
		}
	}
	return elements
}

func elementOf(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

func (v Value) children() []Value {
	children := v.Elements()
	for _, key := range v.Keys() {
		children = append(children, v.Member(key))
	}
	return children
}

// Text returns a string, or "" for any other value.
func (v Value) Text() string {
	text, _ := v.known.(string)
	return text
}

// Number returns a whole number, or 0 for any other value.
func (v Value) Number() int {
	number, _ := v.known.(float64)
	return int(number)
}

// Is reports whether the value is known to be the given boolean.
func (v Value) Is(wanted bool) bool { return v.known == wanted }

// Object converts one block, or those attributes of a resource that are among the fields.
func (v Value) Object(fields catalog.Fields) catalog.Object {
	object, _ := v.attributes().Object(fields)
	return object
}

// attributes gives the value to the provider's own conversion. Its callers ignore that conversion's errors, because a provider
// has accepted the plan, and a value that does not suit its field here only reads as empty.
func (v Value) attributes() shim.Attributes {
	return shim.Attributes{Value: shim.FromJSON(v.known, v.unknown)}
}
