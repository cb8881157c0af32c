package service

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

// each yields the objects of some kinds, in the order of the kinds.
func (b Blocks) each(kinds catalog.Kinds) iter.Seq2[*catalog.Kind, catalog.Object] {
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

// eachField yields pointers, because a field is too large to copy.
func eachField(fields catalog.Fields) iter.Seq[*catalog.Field] {
	return func(yield func(*catalog.Field) bool) {
		for i := range fields {
			if !yield(&fields[i]) {
				return
			}
		}
	}
}

// where returns a new list of the elements that are to be kept.
func where[List ~[]T, T any](list List, keep func(T) bool) List {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !keep(element) })
}

// sortedSet returns the elements of the lists, sorted and each once.
func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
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
	for kind, object := range b.each(catalog.For(catalog.AnyType)) {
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

func isLogging(kind *catalog.Kind) bool { return strings.HasPrefix(kind.Path, "logging/") }

// objectKey identifies an object among those of every kind.
func objectKey(kind *catalog.Kind, object catalog.Object) string {
	return kind.Name + "/" + kind.Key(object)
}

// objectIndex holds objects by the name of their kind, and then by their canonical names.
type objectIndex map[string]map[string]catalog.Object

func indexOf(kinds catalog.Kinds, blocks Blocks) objectIndex {
	index := objectIndex{}
	for _, kind := range kinds {
		index[kind.Name] = byKey(kind, blocks[kind.Name])
	}
	return index
}

func (index objectIndex) blocks() Blocks {
	content := Blocks{}
	for kind, objects := range index {
		content[kind] = slices.Collect(maps.Values(objects))
	}
	return content
}

// objectOf returns the indexed object that has the name of a change's object, or nil.
func (index objectIndex) objectOf(change Change) catalog.Object {
	return index[change.Kind.Name][change.Kind.Key(change.Object())]
}

// idField returns the field that holds an object's ID, or nil if its kind has none.
func idField(kind *catalog.Kind) *catalog.Field {
	if i := slices.IndexFunc(kind.Fields, func(field catalog.Field) bool { return field.Role == catalog.AssignedID }); i >= 0 {
		return &kind.Fields[i]
	}
	return nil
}

// isStoredInVersion returns false for the kinds that take effect at once, and for ordered headers, which Fastly holds as headers.
func isStoredInVersion(kind *catalog.Kind) bool {
	return !kind.Versionless && kind.Shape != catalog.Ordered
}

func inVersion(field *catalog.Field) bool {
	return field.Role == catalog.Versioned || field.Role == catalog.AssignedID
}

// withDefaults returns an object that has exactly the given fields, with the default in each one that object leaves out.
func withDefaults(fields catalog.Fields, object catalog.Object) catalog.Object {
	full := make(catalog.Object, len(fields))
	for field := range eachField(fields) {
		value, set := object[field.Name]
		if !set {
			value = field.EffectiveDefault()
		} else if value.Block != nil {
			value.Block = withDefaults(field.Fields, value.Block)
		}
		full[field.Name] = value
	}
	return full
}

func sameKeys(a, b map[string]catalog.Object) bool {
	return maps.EqualFunc(a, b, func(_, _ catalog.Object) bool { return true })
}

func sameNames(a, b []catalog.Object) bool {
	return slices.EqualFunc(a, b, func(x, y catalog.Object) bool { return x.Name() == y.Name() })
}

const snippetContent = "content"

func dynamicSnippetKind() *catalog.Kind {
	return catalog.For(catalog.AnyType).Get(catalog.DynamicSnippet)
}

func sameContent(a, b catalog.Object) bool {
	return dynamicSnippetKind().Fields.Get(snippetContent).Equal(a[snippetContent], b[snippetContent])
}

// setSnippet records content in the state's snippet of the same name.
func (s State) setSnippet(snippet catalog.Object) {
	for i, stored := range s.Blocks[catalog.DynamicSnippet] {
		if stored.Name() == snippet.Name() {
			s.Blocks[catalog.DynamicSnippet][i] = stored.With(snippetContent, snippet[snippetContent])
		}
	}
}

func isWriteOnly(dictionary catalog.Object) bool { return dictionary["write_only"].Bool }

const directorBackends = "backends"

// State always holds the package's own hash in this field, whatever the configuration gives there.
const packageHash = "source_code_hash"

func packageOf(block catalog.Object) computepkg.Package {
	return computepkg.Package{Filename: block["filename"].Text, Content: block["content"].Text}
}
