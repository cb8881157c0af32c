package service

import (
	"cmp"
	"maps"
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
	Undecided // it is not yet known which object this is
)

// Change is the difference in one object.
type Change struct {
	Kind          *catalog.Kind
	Action        Action
	Before, After catalog.Object
	Fields        []*catalog.Field // that differ, in an Update or a Recreate

	early bool // Before has to go before anything is written
}

func (c Change) object() catalog.Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

func (c Change) touches(name string) bool {
	return slices.ContainsFunc(c.Fields, func(field *catalog.Field) bool { return field.Name == name })
}

// versioned is false of a change that needs no new version.
func (c Change) versioned() bool {
	onlyLive := len(c.Fields) > 0 && !slices.ContainsFunc(c.Fields, func(field *catalog.Field) bool { return field.Role != catalog.Immediate })
	return !c.Kind.Versionless && (c.Action != Update || !onlyLive)
}

// differing leaves out what Fastly does not hold, or chooses itself.
func differing(kind *catalog.Kind, before, after catalog.Object) (fields []*catalog.Field) {
	for i := range kind.Fields {
		field := &kind.Fields[i]
		held := field.Role == catalog.Versioned || field.Role == catalog.Immediate
		if held && !field.Equal(before[field.Name], after[field.Name]) {
			fields = append(fields, field)
		}
	}
	return fields
}

// compare returns the change that turns one object into another, if there is any. Either may be nil.
func compare(kind *catalog.Kind, before, after catalog.Object) (change Change, differs bool) {
	change = Change{Kind: kind, Before: before, After: after}
	switch {
	case before == nil:
		change.Action = Create
	case after == nil:
		change.Action = Delete
	default:
		change.Action, change.Fields = Update, differing(kind, before, after)
		if slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool {
			value := after[field.Name]
			return !value.Unknown && (field.Immutable || field.Clearing == catalog.Recreate && field.IsEmpty(value))
		}) {
			change.Action, change.early = Recreate, true
		}
		return change, change.Fields != nil
	}
	return change, true
}

// diff compares two contents by name. The changes come in the order of writing.
func diff(kinds catalog.Kinds, before, after Blocks) []Change {
	d := differ{targets: map[reference]Change{}, claimed: claims(kinds, after)}
	for _, kind := range kinds {
		if !kind.Versionless {
			d.diffKind(kind, before[kind.Name], after[kind.Name])
		}
	}
	return d.changes
}

type reference struct{ kind, name string }

type differ struct {
	changes []Change
	targets map[reference]Change // the changes so far, which are of every kind that the next one can refer to
	claimed map[reference]bool
}

func (d *differ) diffKind(kind *catalog.Kind, before, after []catalog.Object) {
	old, wanted := byKey(kind, before), byKey(kind, after)
	undecided := pending(kind, after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(wanted))
	slices.Sort(keys)

	var changes []Change
	for _, key := range slices.Compact(keys) {
		change, differs := compare(kind, old[key], wanted[key])
		if change.Action == Delete && (undecided || !kind.HasNames()) {
			continue
		}
		if forced := d.follow(&change); differs || forced {
			d.targets[reference{kind.Name, key}] = change
			changes = append(changes, change)
		}
	}
	// Whoever gives up an exclusive value does so before another takes it.
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Compare(len(exclusives(kind, a.After)), len(exclusives(kind, b.After)))
	})
	for _, object := range after {
		if !identified(kind, object) {
			changes = append(changes, Change{Kind: kind, Action: Undecided, After: object})
		}
	}
	d.changes = append(d.changes, changes...)
}

// follow adjusts a change to what happens to other objects, and says if that alone calls for a write.
func (d *differ) follow(change *Change) (forced bool) {
	if change.Before == nil {
		return false
	}
	kind := change.Kind
	if change.Action == Delete {
		change.early = slices.ContainsFunc(held(kind, change.Before), func(claim reference) bool { return d.claimed[claim] })
	}
	for i := range kind.Fields {
		field := &kind.Fields[i]
		if field.RefersTo == "" || field.IsMembership {
			continue
		}
		// Fastly may refuse to delete what is in use, so the users of what goes early go earlier still.
		if d.targets[reference{field.RefersTo, change.Before[field.Name].Text}].early {
			change.early, forced = true, true
			if change.Action == Update {
				change.Action = Recreate
			}
		}
		if _, changed := d.targets[reference{field.RefersTo, change.After[field.Name].Text}]; changed && field.CopiesReferenced {
			forced = true
		}
	}
	return forced
}

func claims(kinds catalog.Kinds, content Blocks) map[reference]bool {
	claimed := map[reference]bool{}
	for _, kind := range kinds {
		for _, object := range content[kind.Name] {
			for _, claim := range held(kind, object) {
				claimed[claim] = true
			}
		}
	}
	return claimed
}

// held is what no other object can have at the same time as this one.
func held(kind *catalog.Kind, object catalog.Object) []reference {
	return append(exclusives(kind, object), reference{kind.Namespace(), kind.Key(object)})
}

func exclusives(kind *catalog.Kind, object catalog.Object) (values []reference) {
	for i := range kind.Fields {
		if field := &kind.Fields[i]; field.Unique && !object[field.Name].Empty() {
			values = append(values, reference{kind.Name + "." + field.Name, field.Format(object[field.Name])})
		}
	}
	return values
}
