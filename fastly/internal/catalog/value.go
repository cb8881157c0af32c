package catalog

import "maps"

// Value is what one attribute holds. Its field's Type says which member is in use.
type Value struct {
	Text    string
	Number  int
	Bool    bool
	List    []string
	Block   Object
	Unknown bool // not known until apply
}

// Unknown is a value that Terraform has yet to learn.
var Unknown = Value{Unknown: true}

// Empty is true of "", 0, false, and a list or block with nothing in it.
func (v Value) Empty() bool {
	return v.Text == "" && v.Number == 0 && !v.Bool && len(v.List) == 0 && v.Block == nil && !v.Unknown
}

// Known is false if the value, or anything in it, is unknown.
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

const allAttributes = ""

// UnknownObject stands for blocks of which not even the number is known.
func UnknownObject() Object { return Object{allAttributes: Unknown, NameField: Unknown} }

// IsUnknown is true of an UnknownObject.
func (o Object) IsUnknown() bool { return o[allAttributes].Unknown }

// Name is "" while it is unknown.
func (o Object) Name() string { return o[NameField].Text }

// Has tells a value that is set from one that is null.
func (o Object) Has(name string) bool {
	_, set := o[name]
	return set
}

// With returns a copy in which one value differs.
func (o Object) With(name string, value Value) Object {
	changed := make(Object, len(o)+1)
	maps.Copy(changed, o)
	changed[name] = value
	return changed
}
