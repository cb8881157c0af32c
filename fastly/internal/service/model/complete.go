package model

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// KeepStateOnlyValues completes the objects that Fastly returned with the values that only state knows.
func KeepStateOnlyValues(kinds catalog.Kinds, content, inState Blocks) Blocks {
	complete := Blocks{}
	for _, kind := range kinds {
		earlier := ByKey(kind, inState[kind.Name])
		for _, read := range content[kind.Name] {
			object, before := kind.Defaults(), earlier[kind.Key(read)]
			maps.Copy(object, before)
			for field := range EachField(kind.Fields) {
				value, present := read[field.Name]
				if present && InVersion(field) && !isWithheldKey(field, value) && !wasLeftToFastly(field, before) {
					object[field.Name] = value
				}
			}
			complete[kind.Name] = append(complete[kind.Name], object)
		}
	}
	return complete
}

// isWithheldKey returns true for a private key that reads as empty, because Fastly may leave keys out of its replies.
func isWithheldKey(field *catalog.Field, value catalog.Value) bool {
	return field.Secrecy == catalog.Fingerprinted && value.Empty()
}

// wasLeftToFastly returns true for a field that state has empty and that Fastly fills with a default of its own, which is no drift.
func wasLeftToFastly(field *catalog.Field, inState catalog.Object) bool {
	return field.DefaultedByFastly && inState != nil && inState[field.Name].Empty()
}

// ToStateBlocks flattens and sorts a version's objects for state.
func (s State) ToStateBlocks(content Blocks, order []catalog.Object) Blocks {
	blocks := Flatten(s.Kinds(), content, order)
	for _, kind := range s.Kinds() {
		earlier := ByKey(kind, s.Blocks[kind.Name])
		objects := make([]catalog.Object, len(blocks[kind.Name]))
		for position, read := range blocks[kind.Name] {
			objects[position] = keepSpelling(kind, read, earlier[kind.Key(read)])
		}
		if kind.Shape == catalog.Named {
			slices.SortFunc(objects, func(a, b catalog.Object) int { return strings.Compare(a.Name(), b.Name()) })
		}
		blocks[kind.Name] = objects
	}
	return blocks
}

// keepSpelling returns the object that was read, with the spelling in state of each value that means the same. A private key
// becomes its fingerprint.
func keepSpelling(kind *catalog.Kind, read, before catalog.Object) catalog.Object {
	object := make(catalog.Object, len(kind.Fields))
	for field := range EachField(kind.Fields) {
		value := read[field.Name]
		switch {
		case before != nil && field.Equal(before[field.Name], value):
			value = before[field.Name]
		case field.Secrecy == catalog.Fingerprinted:
			value = field.Canonical(value)
		}
		object[field.Name] = value
	}
	return object
}

// Restore completes the blocks of a stored state, which may come from any release of the official provider.
func Restore(serviceType catalog.ServiceType, stored Blocks) Blocks {
	blocks := Blocks{}
	for kind, object := range stored.Each(catalog.For(serviceType)) {
		// The plain defaults come first. Null in state never stands for a default from an environment variable.
		full := kind.Defaults()
		maps.Copy(full, object)
		full = WithDefaults(kind.Fields, full)
		for field := range EachField(kind.Fields) {
			switch {
			case field.Secrecy == catalog.Fingerprinted:
				full[field.Name] = field.Canonical(full[field.Name])
			case field.Name == catalog.NameField && full.Name() == "":
				full[field.Name] = field.Default
			case kind.Name == catalog.Products && !object.Has(field.Name):
				delete(full, field.Name)
			}
		}
		blocks[kind.Name] = append(blocks[kind.Name], full)
	}
	return blocks
}
