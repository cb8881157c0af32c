package model

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Listing has the objects of one kind in the order in which they are compared. An object takes most of a kilobyte however little
// it holds, so a listing of many items can fill in one object again and again.
type Listing struct {
	// Keys are the canonical names that are known, sorted and each once.
	Keys []string
	// Object returns the object of the key at a position. It may overwrite the one that it returned before.
	Object func(position int) catalog.Object
	// Unnamed has the objects whose names are not known until apply.
	Unnamed []catalog.Object
}

// NewListing takes objects in any order, by their positions. Of those that have the same key, the last one counts.
func NewListing(count int, keyOf func(position int) (key string, isKnown bool), object func(position int) catalog.Object) (listing Listing) {
	if count == 0 {
		return listing
	}
	type keyed struct {
		key      string
		position int
	}
	named := make([]keyed, 0, count)
	for i := range count {
		if key, isKnown := keyOf(i); isKnown {
			named = append(named, keyed{key, i})
		} else {
			listing.Unnamed = append(listing.Unnamed, object(i))
		}
	}
	slices.SortFunc(named, func(a, b keyed) int { return cmp.Or(strings.Compare(a.key, b.key), b.position-a.position) })
	named = slices.CompactFunc(named, func(a, b keyed) bool { return a.key == b.key })
	listing.Keys = make([]string, len(named))
	for i := range named {
		listing.Keys[i] = named[i].key
	}
	listing.Object = func(i int) catalog.Object { return object(named[i].position) }
	return listing
}

// ListingOf lists objects that already exist.
func ListingOf(kind *catalog.Kind, objects []catalog.Object) Listing {
	keyOf := func(i int) (string, bool) { return kind.Key(objects[i]), HasKnownName(kind, objects[i]) }
	return NewListing(len(objects), keyOf, func(i int) catalog.Object { return objects[i] })
}

// EachChange yields what Diff would return for a kind that has no references and no unique fields, but for DeleteFirst.
// The objects of a change may last only until the next change.
func EachChange(kind *catalog.Kind, before, after Listing) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, change := range compareByKey(kind, before, after) {
			if change.differs() && !yield(change) {
				return
			}
		}
		after.undecided(kind)(yield)
	}
}

// compareByKey also yields the objects that do not differ. It deletes none while a name is unknown, since that may be its name.
func compareByKey(kind *catalog.Kind, before, after Listing) iter.Seq2[string, Change] {
	return func(yield func(string, Change) bool) {
		for i, j := 0, 0; i < len(before.Keys) || j < len(after.Keys); {
			var key string
			var old, wanted catalog.Object
			if i < len(before.Keys) && (j == len(after.Keys) || before.Keys[i] <= after.Keys[j]) {
				key, old, i = before.Keys[i], before.Object(i), i+1
			}
			if j < len(after.Keys) && (old == nil || after.Keys[j] == key) {
				key, wanted, j = after.Keys[j], after.Object(j), j+1
			}
			if wanted == nil && (len(after.Unnamed) > 0 || !kind.HasNames()) {
				continue
			}
			if change, _ := Compare(kind, old, wanted); !yield(key, change) {
				return
			}
		}
	}
}

func (l Listing) undecided(kind *catalog.Kind) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, object := range l.Unnamed {
			if !yield(Change{Kind: kind, Action: Undecided, After: object}) {
				return
			}
		}
	}
}
