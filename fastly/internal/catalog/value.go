package catalog

import "maps"

// Value is what one attribute holds. Its field's Type says which member is in use.
type Value struct {
	Text    string
	Number  int
	Bool    bool
	List    []string
	Block   Object
	Unknown bool // Terraform will not know the value until the apply.
}

// Unknown is a value that Terraform will not know until the apply.
var Unknown = Value{Unknown: true}

// Empty reports whether the value is "", 0, false, an empty list or an absent block. An unknown value is not empty.
func (v Value) Empty() bool {
	return v.Text == "" && v.Number == 0 && !v.Bool && len(v.List) == 0 && v.Block == nil && !v.Unknown
}

// Known reports whether the value and everything nested in it are known.
func (v Value) Known() bool {
	for _, member := range v.Block {
		if !member.Known() {
			return false
		}
	}
	return !v.Unknown
}

// Object is one block's values by attribute name. A name that is absent is null.
type Object map[string]Value

// NameField is the attribute that tells a kind's objects apart.
const NameField = "name"

// unknownObjectKey marks an UnknownObject. No attribute can have this name.
const unknownObjectKey = ""

// UnknownObject returns a placeholder for blocks whose number is not known yet, as with a dynamic block over an unknown value.
func UnknownObject() Object { return Object{unknownObjectKey: Unknown, NameField: Unknown} }

// IsUnknown reports whether the object came from UnknownObject.
func (o Object) IsUnknown() bool { return o[unknownObjectKey].Unknown }

// Name returns the object's name, or "" while the name is unknown.
func (o Object) Name() string { return o[NameField].Text }

// Has reports whether an attribute is set. An empty value is set, and a null one is not.
func (o Object) Has(name string) bool {
	_, set := o[name]
	return set
}

// With returns a copy of the object in which one attribute has the given value.
func (o Object) With(name string, value Value) Object {
	changed := make(Object, len(o)+1)
	maps.Copy(changed, o)
	changed[name] = value
	return changed
}
