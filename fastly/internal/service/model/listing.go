package model

import (
	"iter"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Listing has the objects of one kind in the order in which they are compared. An object takes most of a kilobyte however little
// it holds, so a listing of many items can make each one only when its turn comes.
type Listing struct {
	// Keys are the canonical names that are known, sorted and each once.
	Keys []string
	// Object returns the object of the key at a position.
	Object func(position int) catalog.Object
	// Unnamed has the objects whose names are not known until apply.
	Unnamed []catalog.Object
}

// ListingOf lists objects that already exist.
func ListingOf(kind *catalog.Kind, objects []catalog.Object) Listing {
	if len(objects) == 0 {
		return Listing{}
	}
	named := ByKey(kind, objects)
	keys := slices.Sorted(maps.Keys(named))
	return Listing{
		Keys: keys, Object: func(position int) catalog.Object { return named[keys[position]] },
		Unnamed: Where(objects, func(object catalog.Object) bool { return !HasKnownName(kind, object) }),
	}
}

// EachChange yields what Diff would return for a kind that has no references and no unique fields, but for DeleteFirst.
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
