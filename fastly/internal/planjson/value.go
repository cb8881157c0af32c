package planjson

import (
	"iter"
	"math/big"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Value is a value in Terraform's JSON, with its marks. The zero Value is null. No method panics: what is null, unknown or of
// another type gives the fallback, or else the zero result. With ==, two are equal only if they are the same part of one decoded value.
type Value struct {
	node *node
	// sensitive is a tree of the same shape, with true in the place of what is marked.
	sensitive *node
}

// NewValue takes the trees in which a plan gives what is known, what is unknown and what is sensitive. A state has only the first.
func NewValue(known, unknown, sensitive any) Value {
	value := Value{new(nodeOf(known)), new(nodeOf(sensitive))}
	value.node.addUnknowns(new(nodeOf(unknown)))
	return value
}

// IsNull is true of the value before a create, and of the one after a destroy. An unknown value is not null.
func (v Value) IsNull() bool { return !v.node.is(^null) }

// IsUnknown reports whether the value as a whole is not known until apply.
func (v Value) IsUnknown() bool { return v.node.is(unknown) }

// HasUnknown reports whether the value, or anything in it, is not known until apply.
func (v Value) HasUnknown() bool { return v.node.has(unknown) }

// Exists reports whether the value is neither null nor unknown.
func (v Value) Exists() bool { return v.node.is(^unknown) }

// IsBool reports whether the value is true or false.
func (v Value) IsBool() bool { return v.node.is(isTrue | isFalse) }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.node.is(number) }

// IsList reports whether the value is a list or a set.
func (v Value) IsList() bool { return v.node.is(list) }

// IsObject reports whether the value is an object or a map.
func (v Value) IsObject() bool { return v.node.is(object) }

// IsSensitive reports whether the value as a whole is marked, or is part of one that is.
func (v Value) IsSensitive() bool { return v.sensitive.is(isTrue) }

// HasSensitive reports whether the value, or anything in it, is marked.
func (v Value) HasSensitive() bool { return v.sensitive.has(isTrue) }

// HasPlaceholder reports whether the provider has hidden some text in the value, as it does after a failed apply.
func (v Value) HasPlaceholder() bool { return v.node != nil && hasPlaceholder(v.node) }

func hasPlaceholder(n *node) bool {
	for i := range n.parts {
		if part := &n.parts[i]; strings.HasPrefix(part.name, shim.PlaceholderPrefix) || hasPlaceholder(part) {
			return true
		}
	}
	return strings.HasPrefix(n.text, shim.PlaceholderPrefix)
}

// Equal reports whether two values are the same, whatever their marks. One that is unknown equals another that is.
func (v Value) Equal(other Value) bool {
	if v.IsNull() || other.IsNull() {
		return v.IsNull() == other.IsNull()
	}
	return v.node.equal(other.node)
}

// Member returns an attribute of an object, or an element of a map.
func (v Value) Member(name string) Value { return v.withMarks(name, v.node.member(name)) }

func (v Value) withMarks(name string, member *node) Value {
	if v.sensitive.is(object) {
		return Value{member, v.sensitive.member(name)}
	}
	return Value{member, v.sensitive}
}

// Members yields the attributes of an object, or the elements of a map, in the order of their names.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		members := v.node.partsIf(object)
		for i := range members {
			if name := members[i].name; !yield(name, v.withMarks(name, &members[i])) {
				return
			}
		}
	}
}

// Len counts the members of an object, or the elements of a list.
func (v Value) Len() int { return len(v.node.partsIf(list | object)) }

// Keys returns the sorted keys of a map, including those whose values are unknown.
func (v Value) Keys() []string {
	members := v.node.partsIf(object)
	keys := slices.Grow([]string(nil), len(members))
	for i := range members {
		keys = append(keys, members[i].name)
	}
	return keys
}

// Elements returns the elements of a list or a set.
func (v Value) Elements() []Value {
	parts, marks := v.node.partsIf(list), v.sensitive.partsIf(list)
	elements := slices.Grow([]Value(nil), len(parts))
	for i := range parts {
		element := Value{node: &parts[i]}
		if i < len(marks) {
			element.sensitive = &marks[i]
		} else if v.IsSensitive() {
			element.sensitive = v.sensitive
		}
		elements = append(elements, element)
	}
	return elements
}

// Text returns a string.
func (v Value) Text() string {
	if !v.node.is(text) {
		return ""
	}
	return v.node.text
}

// Number returns a number.
func (v Value) Number() float64 {
	if !v.IsNumber() {
		return 0
	}
	return v.node.number()
}

// True reports whether the value is the boolean true.
func (v Value) True() bool { return v.node.is(isTrue) }

// HasNull reports whether an attribute is null or absent.
func (v Value) HasNull(name string) bool { return v.Member(name).IsNull() }

// AnyUnknown reports whether any part of any of the attributes is not known until apply.
func (v Value) AnyUnknown(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return v.Member(name).HasUnknown() })
}

// GetString returns a string attribute.
func (v Value) GetString(name, fallback string) string {
	if member := v.node.member(name); member.is(text) {
		return member.text
	}
	return fallback
}

// GetBool returns a boolean attribute.
func (v Value) GetBool(name string, fallback bool) bool {
	if member := v.Member(name); member.IsBool() {
		return member.True()
	}
	return fallback
}

// GetInt returns an attribute that is a whole number.
func (v Value) GetInt(name string) int {
	whole, _ := big.NewFloat(v.Member(name).Number()).Int64() // Unlike a conversion, this is defined for a number that is too large.
	return int(whole)
}

// Object converts one block, or those attributes of a resource that are among the fields. A value that does not suit its field reads as empty.
func (v Value) Object(fields catalog.Fields) catalog.Object {
	object, _ := shim.ObjectOf(v, fields)
	return object
}

// Primitive returns a string, a bool or a *big.Float, or nil for any other value.
func (v Value) Primitive() any {
	switch {
	case v.node.is(text):
		return v.node.text
	case v.IsBool():
		return v.True()
	case v.IsNumber():
		return big.NewFloat(v.Number())
	}
	return nil
}

// withConstants returns a resource's value with the arguments that its configuration writes as constants. Where there was no
// value, the other arguments are unknown.
func (v Value) withConstants(expressions map[string]*tfjson.Expression) Value {
	members := slices.Clone(v.node.partsIf(object))
	for name, expression := range expressions {
		if constant := constantOf(expression); constant != nil {
			members = append(members, nodeOf(constant).named(name))
		} else if v.node.member(name) == nil {
			members = append(members, node{name: name, kind: unknown})
		}
	}
	return Value{new(collection(object, members)), v.sensitive}
}

func constantOf(expression *tfjson.Expression) any {
	if expression == nil || expression.ExpressionData == nil || expression.ConstantValue == tfjson.UnknownConstantValue {
		return nil
	}
	return expression.ConstantValue
}
