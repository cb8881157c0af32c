package model

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Drift is what someone changed outside the resource.
type Drift struct {
	// Changes has, by ObjectKey, the changes of which the earlier values are known.
	Changes map[string]Change
	// Edited is OutsideRecord.Edited.
	Edited []string
}

// DriftOf takes the changes from before someone's edits to after them.
func DriftOf(changes []Change) Drift {
	drift := Drift{Changes: map[string]Change{}}
	for _, change := range changes {
		key := ObjectKey(change.Kind, change.Object())
		// There is a change for each product.
		change.Fields = slices.Concat(drift.Changes[key].Fields, FollowedFields(change))
		if change.Before == nil || change.After == nil || len(change.Fields) > 0 {
			drift.Changes[key] = change
		}
	}
	return drift
}

func (d Drift) isEmpty() bool { return len(d.Changes) == 0 && len(d.Edited) == 0 }

// isFollowed is false for the content of a dynamic snippet, which a refresh does not read, and for the version's comment, because a
// hotfix nearly always has one of its own.
func isFollowed(kind *catalog.Kind, field *catalog.Field) bool {
	return field.Role != catalog.Immediate || kind.Name != catalog.DynamicSnippet && field.Name != VersionCommentField
}

// FollowedFields returns the fields of a change that count as an edit made outside the resource.
func FollowedFields(change Change) []*catalog.Field {
	return slices.DeleteFunc(slices.Clone(change.Fields), func(field *catalog.Field) bool {
		return !isFollowed(change.Kind, field) || SameValue(field, change.Before[field.Name], change.After[field.Name])
	})
}

// SameValue also takes a product that is off to be the same whatever its settings.
func SameValue(field *catalog.Field, a, b catalog.Value) bool {
	return field.Equal(a, b) || field.Type == catalog.Block && IsOff(a) && IsOff(b)
}

// UndoesObject reports whether a change deletes an object that someone added or edited, or brings back one that someone deleted.
// A plan also creates an object that only state lacks, as when ignore_objects stops matching it, and the apply then overwrites that.
func (d Drift) UndoesObject(change Change) bool {
	if d.isEmpty() {
		return false
	}
	key := ObjectKey(change.Kind, change.Object())
	outside, changed := d.Changes[key]
	edited := slices.ContainsFunc(d.Edited, func(name string) bool { return name == key || strings.HasPrefix(name, key+"/") })
	switch change.Action {
	case Delete:
		return edited || changed && outside.After != nil
	case Create:
		return edited || changed && (outside.After == nil || slices.ContainsFunc(Differing(change.Kind, outside.After, change.After), func(field *catalog.Field) bool {
			return isFollowed(change.Kind, field) && change.After[field.Name].Known()
		}))
	default:
		return false
	}
}

// UndoesField reports whether a change undoes someone's edit of a field. An unknown value counts.
func (d Drift) UndoesField(change Change, field *catalog.Field) bool {
	if d.isEmpty() || !change.Touches(field.Name) || !isFollowed(change.Kind, field) {
		return false
	}
	key, live, planned := ObjectKey(change.Kind, change.Object()), change.Before[field.Name], change.After[field.Name]
	if slices.Contains(d.Edited, key) || slices.Contains(d.Edited, FieldKey(change.Kind, change.Object(), field)) {
		return !SameValue(field, live, planned)
	}
	outside, changed := d.Changes[key]
	was := outside.Before[field.Name]
	if outside.Before == nil {
		was = field.Default
	} else if !outside.Touches(field.Name) {
		return false
	}
	if !changed || SameValue(field, was, live) || SameValue(field, live, planned) {
		return false
	}
	return !planned.Known() || !hasParts(field, live) || field.Equal(planned, was) || !keepsParts(textsOf(partsOf(field, was)), partsOf(field, live), partsOf(field, planned))
}
