package contents

import (
	"strconv"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Form is the way in which a resource's configuration and state hold its entries.
type Form interface {
	// Arguments are the names of the arguments that hold the entries.
	Arguments() []string
	// LargeArguments are those of Arguments that bypass the SDK. A form that has none holds exactly one entry.
	LargeArguments() []string
	// Read returns the entries whose keys are known, and whether there may be others.
	Read(value shim.Attributes) (known []Entry, hasUnknownKeys bool)
	// Write puts entries in the call's result. Where there is a choice of arguments, it takes the one that like has.
	Write(call *shim.Call, like shim.Attributes, all Entries)
}

// MapForm is the name of a map from key to value.
type MapForm string

// Arguments returns the name of the map.
func (f MapForm) Arguments() []string { return []string{string(f)} }

// LargeArguments returns the name of the map, which may have thousands of keys.
func (f MapForm) LargeArguments() []string { return f.Arguments() }

// Read leaves out a key whose value is null, as the SDK does.
func (f MapForm) Read(value shim.Attributes) (known []Entry, hasUnknownKeys bool) {
	all := value.Get(string(f))
	if all.IsNull() || !all.IsKnown() {
		return nil, !all.IsKnown()
	}
	known = make([]Entry, 0, all.LengthInt())
	for elements := all.ElementIterator(); elements.Next(); {
		if key, text := elements.Element(); !text.IsNull() {
			known = append(known, Entry{Key: key.AsString(), Value: crud.KnownString(text), IsOpaque: !text.IsKnown()})
		}
	}
	return known, false
}

// Write sets the map.
func (f MapForm) Write(call *shim.Call, _ shim.Attributes, all Entries) {
	call.SetAttribute(string(f), MapOf(all, func(e Entry) string { return e.Key }))
}

// These are for the isRequired of MapAttribute.
const Required, Optional = true, false

// MapAttribute declares the argument of a MapForm.
func MapAttribute(name string, isRequired bool, description string) func() crud.Attributes {
	return func() crud.Attributes {
		return crud.Attributes{name: {Type: schema.TypeMap, Required: isRequired, Optional: !isRequired, Elem: &schema.Schema{Type: schema.TypeString}, Description: description}}
	}
}

// MapOf returns a map from key to value, without any key that the SDK cannot hold.
func MapOf(all Entries, keyOf func(Entry) string) cty.Value {
	values := make(map[string]cty.Value, len(all))
	for _, e := range all {
		if !api.IsReservedKey(e.Key) {
			values[keyOf(e)] = cty.StringVal(e.Value)
		}
	}
	if len(values) == 0 {
		return cty.MapValEmpty(cty.String)
	}
	return cty.MapVal(values)
}

// WriteOnlyForm holds one entry whose value is write-only, so that its version stands for it.
type WriteOnlyForm struct {
	KeyArgument string
	IDAttribute string // It may be empty.
}

// These are the arguments of a WriteOnlyForm that every type names alike.
const (
	ValueArgument   = "value_wo"
	VersionArgument = "value_wo_version"
)

// Arguments leaves out the value, which is in no plan or state.
func (f WriteOnlyForm) Arguments() []string { return []string{f.KeyArgument, VersionArgument} }

// LargeArguments returns none.
func (f WriteOnlyForm) LargeArguments() []string { return nil }

// Read returns the entry with its version as its value.
func (f WriteOnlyForm) Read(value shim.Attributes) (known []Entry, hasUnknownKeys bool) {
	if key := value.GetString(f.KeyArgument, ""); key != "" {
		version := 1
		if !value.Get(VersionArgument).IsNull() {
			version = value.GetInt(VersionArgument)
		}
		known = []Entry{{Key: key, Value: strconv.Itoa(version), IsOpaque: value.AnyUnknown(VersionArgument), ID: value.GetString(f.IDAttribute, "")}}
	}
	return known, value.AnyUnknown(f.KeyArgument)
}

// Write sets the key, the version and the ID.
func (f WriteOnlyForm) Write(call *shim.Call, _ shim.Attributes, all Entries) {
	for _, e := range all {
		version, _ := strconv.ParseInt(e.Value, 10, 64)
		call.SetAttribute(f.KeyArgument, cty.StringVal(e.Key))
		call.SetAttribute(VersionArgument, cty.NumberIntVal(version))
		if f.IDAttribute != "" {
			call.SetAttribute(f.IDAttribute, cty.StringVal(e.ID))
		}
	}
}
