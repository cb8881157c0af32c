package model

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/computepkg"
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

// Each yields the objects of some kinds, in the order of the kinds.
func (b Blocks) Each(kinds catalog.Kinds) iter.Seq2[*catalog.Kind, catalog.Object] {
	return func(yield func(*catalog.Kind, catalog.Object) bool) {
		for _, kind := range kinds {
			for _, object := range b[kind.Name] {
				if !yield(kind, object) {
					return
				}
			}
		}
	}
}

// EachField yields pointers, because a field is too large to copy.
func EachField(fields catalog.Fields) iter.Seq[*catalog.Field] {
	return func(yield func(*catalog.Field) bool) {
		for i := range fields {
			if !yield(&fields[i]) {
				return
			}
		}
	}
}

// Where returns a new list of the elements that are to be kept.
func Where[List ~[]T, T any](list List, keep func(T) bool) List {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !keep(element) })
}

// SortedSet returns the elements of the lists, sorted and each once.
func SortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// HasUnknownNames is true while it is not known which objects of a kind there will be.
func HasUnknownNames(kind *catalog.Kind, objects []catalog.Object) bool {
	return slices.ContainsFunc(objects, func(object catalog.Object) bool { return !HasKnownName(kind, object) })
}

// HasKnownName is also true for a kind that has no names.
func HasKnownName(kind *catalog.Kind, object catalog.Object) bool {
	return !object.IsUnknown() && (!kind.HasNames() || !object[catalog.NameField].Unknown)
}

// ByKey indexes objects by their canonical names. It leaves out the objects whose names are unknown.
func ByKey(kind *catalog.Kind, objects []catalog.Object) map[string]catalog.Object {
	index := make(map[string]catalog.Object, len(objects))
	for _, object := range objects {
		if HasKnownName(kind, object) {
			index[kind.Key(object)] = object
		}
	}
	return index
}

// Clone copies the lists, and shares the objects in them.
func (b Blocks) Clone() Blocks {
	copied := Blocks{}
	for kind, objects := range b {
		copied[kind] = slices.Clone(objects)
	}
	return copied
}

// Versioned says whether the blocks surely hold something that belongs in a version, and whether they may once all is known.
func (b Blocks) Versioned() (hasVersioned, mayHaveVersioned bool) {
	for kind, object := range b.Each(catalog.For(catalog.AnyType)) {
		// A setting with an unknown value counts, because the configuration sets it whatever the value turns out to be.
		if !kind.Versionless && (kind.Shape != catalog.TopLevel || len(object) > 0) {
			hasVersioned, mayHaveVersioned = hasVersioned || !object.IsUnknown(), true
		}
	}
	return hasVersioned, mayHaveVersioned
}

// HasNamed is true if there is a block with a name, or may be one once all is known.
func (b Blocks) HasNamed() bool {
	return slices.ContainsFunc(catalog.For(catalog.AnyType), func(kind *catalog.Kind) bool { return kind.HasNames() && len(b[kind.Name]) > 0 })
}

// IsLogging is true for the logging endpoints.
func IsLogging(kind *catalog.Kind) bool { return strings.HasPrefix(kind.Path, "logging/") }

// ObjectKey identifies an object among those of every kind.
func ObjectKey(kind *catalog.Kind, object catalog.Object) string {
	return kind.Name + "/" + kind.Key(object)
}

// ObjectIndex holds objects by the name of their kind, and then by their canonical names.
type ObjectIndex map[string]map[string]catalog.Object

// IndexOf has an entry for each of the kinds, even if it has no objects.
func IndexOf(kinds catalog.Kinds, blocks Blocks) ObjectIndex {
	index := ObjectIndex{}
	for _, kind := range kinds {
		index[kind.Name] = ByKey(kind, blocks[kind.Name])
	}
	return index
}

// Blocks returns the indexed objects, in no order.
func (index ObjectIndex) Blocks() Blocks {
	content := Blocks{}
	for kind, objects := range index {
		content[kind] = slices.Collect(maps.Values(objects))
	}
	return content
}

// ObjectOf returns the indexed object that has the name of a change's object, or nil.
func (index ObjectIndex) ObjectOf(change Change) catalog.Object {
	return index[change.Kind.Name][change.Kind.Key(change.Object())]
}

// IDField returns the field that holds an object's ID, or nil if its kind has none.
func IDField(kind *catalog.Kind) *catalog.Field {
	if i := slices.IndexFunc(kind.Fields, func(field catalog.Field) bool { return field.Role == catalog.AssignedID }); i >= 0 {
		return &kind.Fields[i]
	}
	return nil
}

// IsStoredInVersion returns false for the kinds that take effect at once, and for ordered headers, which Fastly holds as headers.
func IsStoredInVersion(kind *catalog.Kind) bool {
	return !kind.Versionless && kind.Shape != catalog.Ordered
}

// InVersion is true for a field that Fastly returns with a version.
func InVersion(field *catalog.Field) bool {
	return field.Role == catalog.Versioned || field.Role == catalog.AssignedID
}

// WithDefaults returns an object that has exactly the given fields, with the default in each one that object leaves out.
func WithDefaults(fields catalog.Fields, object catalog.Object) catalog.Object {
	full := make(catalog.Object, len(fields))
	for field := range EachField(fields) {
		value, set := object[field.Name]
		if !set {
			value = field.EffectiveDefault()
		} else if value.Block != nil {
			value.Block = WithDefaults(field.Fields, value.Block)
		}
		full[field.Name] = value
	}
	return full
}

// SameKeys compares two results of ByKey by their names alone.
func SameKeys(a, b map[string]catalog.Object) bool {
	return maps.EqualFunc(a, b, func(_, _ catalog.Object) bool { return true })
}

// SameNames compares the names as they are spelled, and their order.
func SameNames(a, b []catalog.Object) bool {
	return slices.EqualFunc(a, b, func(x, y catalog.Object) bool { return x.Name() == y.Name() })
}

// SnippetContent is the field that holds a snippet's VCL.
const SnippetContent = "content"

// DynamicSnippetKind returns the kind dynamicsnippet.
func DynamicSnippetKind() *catalog.Kind {
	return catalog.For(catalog.AnyType).Get(catalog.DynamicSnippet)
}

// SameContent compares the VCL of two dynamic snippets, whatever their line endings.
func SameContent(a, b catalog.Object) bool {
	return DynamicSnippetKind().Fields.Get(SnippetContent).Equal(a[SnippetContent], b[SnippetContent])
}

// SetSnippet records content in the state's snippet of the same name.
func (s State) SetSnippet(snippet catalog.Object) {
	for i, stored := range s.Blocks[catalog.DynamicSnippet] {
		if stored.Name() == snippet.Name() {
			s.Blocks[catalog.DynamicSnippet][i] = stored.With(SnippetContent, snippet[SnippetContent])
		}
	}
}

// IsWriteOnly is true for a dictionary whose items Fastly does not show.
func IsWriteOnly(dictionary catalog.Object) bool { return dictionary["write_only"].Bool }

// DirectorBackends is the field that lists a director's backends.
const DirectorBackends = "backends"

// State always holds the package's own hash in this field, whatever the configuration gives there.
const PackageHash = "source_code_hash"

// PackageOf returns the file or the content that a package block gives.
func PackageOf(block catalog.Object) computepkg.Package {
	return computepkg.Package{Filename: block["filename"].Text, Content: block["content"].Text}
}
