package service

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Drift is what someone changed outside Terraform.
type Drift struct {
	// changes has, by objectKey, the changes of which the earlier values are known.
	changes map[string]Change
	// edited is OutsideRecord.Edited.
	edited []string
}

// DriftOf takes the changes from before someone's edits to after them.
func DriftOf(changes []Change) Drift {
	drift := Drift{changes: map[string]Change{}}
	for _, change := range changes {
		key := objectKey(change.Kind, change.Object())
		// There is a change for each product.
		change.Fields = slices.Concat(drift.changes[key].Fields, followedFields(change))
		if change.Before == nil || change.After == nil || len(change.Fields) > 0 {
			drift.changes[key] = change
		}
	}
	return drift
}

// isFollowed is false for the content of a dynamic snippet, which a refresh does not read, and for the version's comment, because a
// hotfix nearly always has one of its own.
func isFollowed(kind *catalog.Kind, field *catalog.Field) bool {
	return field.Role != catalog.Immediate || kind.Name != catalog.DynamicSnippet && field.Name != VersionCommentField
}

func followedFields(change Change) []*catalog.Field {
	return slices.DeleteFunc(slices.Clone(change.Fields), func(field *catalog.Field) bool {
		return !isFollowed(change.Kind, field) || sameValue(field, change.Before[field.Name], change.After[field.Name])
	})
}

// sameValue also takes a product that is off to be the same whatever its settings.
func sameValue(field *catalog.Field, a, b catalog.Value) bool {
	return field.Equal(a, b) || field.Type == catalog.Block && IsOff(a) && IsOff(b)
}

// UndoesObject reports whether a change deletes an object that someone added or edited, or brings back one that someone deleted.
// A plan also creates an object that only state lacks, as when ignore_objects stops matching it, and the apply then overwrites that.
func (d Drift) UndoesObject(change Change) bool {
	key := objectKey(change.Kind, change.Object())
	outside, changed := d.changes[key]
	edited := slices.ContainsFunc(d.edited, func(name string) bool { return name == key || strings.HasPrefix(name, key+"/") })
	switch change.Action {
	case Delete:
		return edited || changed && outside.After != nil
	case Create:
		return edited || changed && (outside.After == nil || slices.ContainsFunc(differing(change.Kind, outside.After, change.After), func(field *catalog.Field) bool {
			return isFollowed(change.Kind, field) && change.After[field.Name].Known()
		}))
	default:
		return false
	}
}

// UndoesField reports whether a change undoes someone's edit of a field. An unknown value counts.
func (d Drift) UndoesField(change Change, field *catalog.Field) bool {
	if !change.touches(field.Name) || !isFollowed(change.Kind, field) {
		return false
	}
	key, live, planned := objectKey(change.Kind, change.Object()), change.Before[field.Name], change.After[field.Name]
	if slices.Contains(d.edited, key) || slices.Contains(d.edited, fieldKey(change.Kind, change.Object(), field)) {
		return !sameValue(field, live, planned)
	}
	outside, changed := d.changes[key]
	was := outside.Before[field.Name]
	if outside.Before == nil {
		was = field.Default
	} else if !outside.touches(field.Name) {
		return false
	}
	if !changed || sameValue(field, was, live) || sameValue(field, live, planned) {
		return false
	}
	return !planned.Known() || !hasParts(field, live) || field.Equal(planned, was) || !keepsParts(textsOf(partsOf(field, was)), partsOf(field, live), partsOf(field, planned))
}
