package model

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Action is what a change does to its object.
type Action int

// The actions.
const (
	Create Action = iota
	Update
	Recreate
	Delete
	Undecided // The name of the object is not known until apply.
)

// Change is the difference in one object.
type Change struct {
	Kind          *catalog.Kind
	Action        Action
	Before, After catalog.Object
	Fields        []*catalog.Field // These are the fields that differ, in an Update or a Recreate.

	DeleteFirst bool // The old object is in the way of another write, so it is deleted before all of them.
}

// Object returns the object after the change, or the one that is deleted.
func (c Change) Object() catalog.Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// Touches is true if the named field differs.
func (c Change) Touches(name string) bool {
	return slices.ContainsFunc(c.Fields, func(field *catalog.Field) bool { return field.Name == name })
}

// OnlyLinks returns true if nothing but a director's backends changes, which have requests of their own.
func (c Change) OnlyLinks() bool {
	return c.Action == Update && len(c.Fields) == 1 && c.Fields[0].IsMembership
}

// NeedsVersion returns false for a change that takes effect at once, outside any version.
func (c Change) NeedsVersion() bool {
	onlyLive := len(c.Fields) > 0 && !slices.ContainsFunc(c.Fields, func(field *catalog.Field) bool { return field.Role != catalog.Immediate })
	return !c.Kind.Versionless && (c.Action != Update || !onlyLive)
}

// Differing returns the fields in which two objects differ. It leaves out IDs and the fields that exist only in state.
func Differing(kind *catalog.Kind, before, after catalog.Object) (fields []*catalog.Field) {
	for field := range EachField(kind.Fields) {
		held := field.Role == catalog.Versioned || field.Role == catalog.Immediate
		if held && !field.Equal(before[field.Name], after[field.Name]) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Compare returns the change that turns one object into another, if there is any. Either may be nil.
func Compare(kind *catalog.Kind, before, after catalog.Object) (change Change, differs bool) {
	if before != nil && IsListed(after) {
		// The list has no opinion on a comment, even on one that state has never seen.
		after = after.With(DomainComment, before[DomainComment])
	}
	change = Change{Kind: kind, Before: before, After: after}
	switch {
	case before == nil:
		change.Action = Create
	case after == nil:
		change.Action = Delete
	default:
		change.Action, change.Fields = Update, Differing(kind, before, after)
		if slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool { return needsRecreate(field, after[field.Name]) }) {
			change.Action, change.DeleteFirst = Recreate, true
		}
	}
	return change, change.differs()
}

func (c Change) differs() bool { return c.Action != Update || c.Fields != nil }

// needsRecreate says whether Fastly would refuse to update a field to a value.
func needsRecreate(field *catalog.Field, value catalog.Value) bool {
	return !value.Unknown && (field.Immutable || field.Clearing == catalog.Recreate && field.IsEmpty(value))
}

// Diff compares two sets of expanded blocks by name. The changes come in the order in which they have to be written.
func Diff(kinds catalog.Kinds, before, after Blocks) []Change {
	d := differ{targets: map[Reference]Change{}, claimed: map[Reference]bool{}}
	for kind, object := range after.Each(kinds) {
		for _, claim := range UniqueKeys(kind, object) {
			d.claimed[claim] = true
		}
	}
	for _, kind := range kinds {
		if !kind.Versionless && len(before[kind.Name])+len(after[kind.Name]) > 0 {
			d.diffKind(kind, before[kind.Name], after[kind.Name])
		}
	}
	return d.changes
}

// Reference names an object, or a value that only one object of a kind may have.
type Reference struct{ Kind, Name string }

type differ struct {
	changes []Change
	// targets has the changes so far. Kinds come in the order of writing, so it covers all that the next kind can refer to.
	targets map[Reference]Change
	// claimed has the unique keys of the objects that there will be after the changes.
	claimed map[Reference]bool
}

func (d *differ) diffKind(kind *catalog.Kind, before, after []catalog.Object) {
	var changes []Change
	wanted := ListingOf(kind, after)
	for key, change := range compareByKey(kind, ListingOf(kind, before), wanted) {
		if differs := change.differs(); d.followReferences(&change) || differs {
			d.targets[Reference{kind.Name, key}] = change
			changes = append(changes, change)
		}
	}
	// An object that gives up a unique value, such as being the main VCL, is written before the object that takes it.
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Compare(len(uniqueValues(kind, a.After)), len(uniqueValues(kind, b.After)))
	})
	d.changes = slices.AppendSeq(append(d.changes, changes...), wanted.undecided(kind))
}

// followReferences adjusts a change to what happens to the objects that it refers to. It returns true if that alone calls
// for a write.
func (d *differ) followReferences(change *Change) (forced bool) {
	if change.Before == nil {
		return false
	}
	kind := change.Kind
	if change.Action == Delete {
		change.DeleteFirst = slices.ContainsFunc(UniqueKeys(kind, change.Before), func(claim Reference) bool { return d.claimed[claim] })
	}
	for field := range EachField(kind.Fields) {
		if field.RefersTo == "" || field.IsMembership {
			continue
		}
		// Fastly may refuse to delete an object that is in use, so whatever refers to it is deleted before it and created again.
		if d.targets[Reference{field.RefersTo, change.Before[field.Name].Text}].DeleteFirst {
			change.DeleteFirst, forced = true, true
			if change.Action == Update {
				change.Action = Recreate
			}
		}
		if _, changed := d.targets[Reference{field.RefersTo, change.After[field.Name].Text}]; changed && field.CopiesReferenced {
			forced = true
		}
	}
	return forced
}

// UniqueKeys returns what no other object may have at the same time as this one: its name, and the values of its unique
// fields.
func UniqueKeys(kind *catalog.Kind, object catalog.Object) []Reference {
	return append(uniqueValues(kind, object), Reference{kind.Namespace(), kind.Key(object)})
}

func uniqueValues(kind *catalog.Kind, object catalog.Object) (values []Reference) {
	for field := range EachField(kind.Fields) {
		if field.Unique && object[field.Name].Known() && !object[field.Name].Empty() {
			values = append(values, Reference{kind.Name + "." + field.Name, field.Format(object[field.Name])})
		}
	}
	return values
}

// Label names an object in a message. An inline condition is named by the block that has it.
func Label(kind *catalog.Kind, object catalog.Object) string {
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		return fmt.Sprintf("inline condition of %s %q", owner, name)
	}
	return kind.Label(object)
}
