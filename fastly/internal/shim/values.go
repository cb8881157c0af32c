package shim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
)

// This file converts between Terraform's values and the catalog's. Any part of a plan may be unknown or null.

// Blocks holds a resource's objects by the name of their kind.
type Blocks = map[string][]catalog.Object

func present(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// FromJSON converts a value in a stored state. The types come from the JSON, because decoding with the schema's type takes several
// times as long, and refuses any attribute that a release of the official provider has and this one lacks, or has with another type.
func FromJSON(stored any) cty.Value {
	switch stored := stored.(type) {
	case string:
		return cty.StringVal(stored)
	case json.Number:
		return cty.StringVal(stored.String()) // The field that has it parses it, with no loss of precision.
	case float64:
		return cty.NumberFloatVal(stored)
	case bool:
		return cty.BoolVal(stored)
	case []any:
		return cty.TupleVal(crud.Map(stored, FromJSON))
	case map[string]any:
		attributes := make(map[string]cty.Value, len(stored))
		for name, member := range stored {
			attributes[name] = FromJSON(member)
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// Value is what the conversion needs of a Terraform value, whose parts are of the same type V. The provider has Attributes,
// and the subcommands have the values in a plan's JSON, which would take longer to make into Attributes than to convert.
type Value[V any] interface {
	IsNull() bool
	IsUnknown() bool
	// HasUnknown reports whether the value, or anything in it, is unknown.
	HasUnknown() bool
	// Member returns an attribute of an object, or null.
	Member(name string) V
	// Elements returns the elements of a list or a set in a new slice, or nil for any other value.
	Elements() []V
	// Primitive returns a string, a bool or a *big.Float, or nil for any other value.
	Primitive() any
}

// IsUnknown implements Value.
func (a Attributes) IsUnknown() bool { return !a.IsKnown() }

// HasUnknown implements Value.
func (a Attributes) HasUnknown() bool { return !a.IsWhollyKnown() }

// Member implements Value.
func (a Attributes) Member(name string) Attributes { return Attributes{a.Get(name)} }

// Elements implements Value.
func (a Attributes) Elements() []Attributes {
	if t := a.Type(); !a.Exists() || !t.IsListType() && !t.IsSetType() && !t.IsTupleType() {
		return nil
	}
	return crud.Map(a.AsValueSlice(), func(element cty.Value) Attributes { return Attributes{element} })
}

// Primitive implements Value.
func (a Attributes) Primitive() any {
	switch t := a.Type(); {
	case !a.Exists():
	case t == cty.String:
		return a.AsString()
	case t == cty.Bool:
		return a.True()
	case t == cty.Number:
		return a.AsBigFloat()
	}
	return nil
}

// Blocks is BlocksOf for the provider's own values.
func (a Attributes) Blocks(kinds catalog.Kinds) (Blocks, error) { return BlocksOf(a, kinds) }

// BlocksOf returns a resource's objects of the given kinds. It reports the first value that does not suit its field, and converts all the others.
func BlocksOf[V Value[V]](resource V, kinds catalog.Kinds) (blocks Blocks, err error) {
	if resource.IsNull() || resource.IsUnknown() {
		return Blocks{}, nil
	}
	blocks = make(Blocks, len(kinds))
	for _, kind := range kinds {
		elements := elementsOf(resource.Member(kind.Name))
		if kind.Shape == catalog.TopLevel {
			elements = []V{resource}
		}
		blocks[kind.Name] = nil
		for _, element := range elements {
			object, invalid := ObjectOf(element, kind.Fields)
			if invalid != nil && err == nil {
				err = fmt.Errorf("%s: %w", kind.Label(object), invalid)
			}
			if object.IsUnknown() {
				blocks[kind.Name] = []catalog.Object{object}
				break
			}
			blocks[kind.Name] = append(blocks[kind.Name], object)
		}
	}
	return blocks, err
}

// elementsOf leaves out null elements, as the SDK does. A collection that is unknown has one unknown element.
func elementsOf[V Value[V]](collection V) []V {
	if collection.IsUnknown() {
		return []V{collection}
	}
	return slices.DeleteFunc(collection.Elements(), V.IsNull)
}

// ObjectOf converts one block, or those attributes of a resource that are among the fields.
func ObjectOf[V Value[V]](block V, fields catalog.Fields) (object catalog.Object, err error) {
	if block.IsUnknown() {
		return catalog.UnknownObject(), nil
	}
	// Most attributes are null, and room for them all in the object would take kilobytes.
	type argument struct {
		field *catalog.Field
		value V
	}
	given := make([]argument, 0, 48)
	for i := range fields {
		if attribute := block.Member(fields[i].Name); !attribute.IsNull() {
			given = append(given, argument{&fields[i], attribute})
		}
	}
	object = make(catalog.Object, len(given))
	for _, each := range given {
		value, invalid := valueOf(each.field, each.value)
		if err = cmp.Or(err, invalid); each.field.Type != catalog.Block || !value.Empty() {
			object[each.field.Name] = value
		}
	}
	return object, err
}

func valueOf[V Value[V]](field *catalog.Field, attribute V) (value catalog.Value, err error) {
	if field.Type == catalog.Block {
		return blockOf(field, attribute)
	}
	if attribute.HasUnknown() {
		return catalog.Unknown, nil
	}
	switch primitive := attribute.Primitive().(type) {
	case nil:
		value, err = field.FromJSON(crud.Map(elementsOf(attribute), V.Primitive))
	case *big.Float:
		whole, accuracy := primitive.Int64()
		if accuracy != big.Exact {
			return value, fmt.Errorf("%s must be a whole number", field.Name)
		}
		value, err = field.FromJSON(strconv.FormatInt(whole, 10))
	default:
		value, err = field.FromJSON(primitive)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", field.Name, err)
	}
	return value, err
}

func blockOf[V Value[V]](field *catalog.Field, attribute V) (value catalog.Value, err error) {
	switch elements := elementsOf(attribute); {
	case len(elements) > 0 && elements[0].IsUnknown():
		value = catalog.Unknown
	case len(elements) > 0:
		value.Block, err = ObjectOf(elements[0], field.Fields)
	case attribute.Primitive() == true:
		value.Block = catalog.BlockStoredAsTrue()
	}
	return value, err
}

// setKind adds the objects of one kind to a resource's attributes. The type has to come from setsAsLists.
func setKind(attributes map[string]cty.Value, wholeType cty.Type, kind *catalog.Kind, blocks Blocks) {
	if kind.Shape != catalog.TopLevel {
		attributes[kind.Name] = ctyObjects(kind.Fields, blocks[kind.Name], wholeType.AttributeType(kind.Name))
		return
	}
	var object catalog.Object
	if objects := blocks[kind.Name]; len(objects) > 0 {
		object = objects[0]
	}
	if object == nil {
		object = kind.Defaults()
	}
	setAttributes(attributes, kind.Fields, object, wholeType)
}

func ctyObjects(fields catalog.Fields, objects []catalog.Object, listType cty.Type) cty.Value {
	if len(objects) == 0 {
		return cty.ListValEmpty(listType.ElementType())
	}
	elements := make([]cty.Value, len(objects))
	for i, object := range objects {
		if object.IsUnknown() {
			return cty.UnknownVal(listType)
		}
		attributes := make(map[string]cty.Value, len(fields))
		setAttributes(attributes, fields, object, listType.ElementType())
		elements[i] = cty.ObjectVal(attributes)
	}
	return cty.ListVal(elements)
}

func setAttributes(attributes map[string]cty.Value, fields catalog.Fields, object catalog.Object, objectType cty.Type) {
	for i := range fields {
		field := &fields[i]
		attributeType := objectType.AttributeType(field.Name)
		if value, set := object[field.Name]; set || field.Type == catalog.Block {
			attributes[field.Name] = ctyValue(field, value, attributeType)
		} else {
			attributes[field.Name] = cty.NullVal(attributeType)
		}
	}
}

func ctyValue(field *catalog.Field, value catalog.Value, attributeType cty.Type) cty.Value {
	switch {
	case value.Unknown:
		return cty.UnknownVal(attributeType)
	case field.Type == catalog.Text:
		return cty.StringVal(value.Text)
	case field.Type == catalog.Number:
		return cty.NumberIntVal(int64(value.Number))
	case field.Type == catalog.Bool:
		return cty.BoolVal(value.Bool)
	case value.Block != nil:
		return ctyObjects(field.Fields, []catalog.Object{value.Block}, attributeType)
	case len(value.List) == 0:
		return cty.ListValEmpty(attributeType.ElementType())
	}
	return cty.ListVal(crud.Map(value.List, cty.StringVal))
}

// setsAsLists returns a type with lists in place of sets. Both have the same encoding on the wire, and a list spares hashing
// every element on the way in and out.
func setsAsLists(t cty.Type) cty.Type {
	switch {
	case t.IsSetType() || t.IsListType():
		return cty.List(setsAsLists(t.ElementType()))
	case t.IsObjectType():
		attributes := map[string]cty.Type{}
		for name, attributeType := range t.AttributeTypes() {
			attributes[name] = setsAsLists(attributeType)
		}
		return cty.Object(attributes)
	}
	return t
}
