package service

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Blocks holds objects by the name of their kind. A kind whose fields are attributes of the resource itself has one object.
type Blocks map[string][]catalog.Object

// One returns the first object of a kind, or nil.
func (b Blocks) One(kind string) catalog.Object {
	if len(b[kind]) == 0 {
		return nil
	}
	return b[kind][0]
}

// hasUnknownNames is true while it is not known which objects of a kind there will be.
func hasUnknownNames(kind *catalog.Kind, objects []catalog.Object) bool {
	return slices.ContainsFunc(objects, func(object catalog.Object) bool { return !hasKnownName(kind, object) })
}

func hasKnownName(kind *catalog.Kind, object catalog.Object) bool {
	return !object.IsUnknown() && (!kind.HasNames() || !object[catalog.NameField].Unknown)
}

// byKey indexes objects by their canonical names. It leaves out the objects whose names are unknown.
func byKey(kind *catalog.Kind, objects []catalog.Object) map[string]catalog.Object {
	index := make(map[string]catalog.Object, len(objects))
	for _, object := range objects {
		if hasKnownName(kind, object) {
			index[kind.Key(object)] = object
		}
	}
	return index
}

func (b Blocks) clone() Blocks {
	copied := Blocks{}
	for kind, objects := range b {
		copied[kind] = slices.Clone(objects)
	}
	return copied
}

// Versioned says whether the blocks surely hold something that belongs in a version, and whether they may once all is known.
func (b Blocks) Versioned() (hasVersioned, mayHaveVersioned bool) {
	for _, kind := range catalog.For(catalog.AnyType) {
		for _, object := range b[kind.Name] {
			// A setting with an unknown value counts, because the configuration sets it whatever the value turns out to be.
			if !kind.Versionless && (kind.Shape != catalog.TopLevel || len(object) > 0) {
				hasVersioned, mayHaveVersioned = hasVersioned || !object.IsUnknown(), true
			}
		}
	}
	return hasVersioned, mayHaveVersioned
}

// HasNamed is true if there is a block with a name, or may be one once all is known.
func (b Blocks) HasNamed() bool {
	return slices.ContainsFunc(catalog.For(catalog.AnyType), func(kind *catalog.Kind) bool { return kind.HasNames() && len(b[kind.Name]) > 0 })
}

func isLogging(kind *catalog.Kind) bool { return strings.HasPrefix(kind.Path, "logging/") }

// objectKey identifies an object among those of every kind.
func objectKey(kind *catalog.Kind, object catalog.Object) string {
	return kind.Name + "/" + kind.Key(object)
}
