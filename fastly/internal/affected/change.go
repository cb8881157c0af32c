package affected

import (
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planfile"
)

// attributes are a resource's values on one side of a change: before it or after it. Null and unknown values read as zero.
type attributes map[string]any

func attributesOf(side any) attributes {
	members, _ := side.(map[string]any)
	return members
}

func (a attributes) text(name string) string {
	text, _ := a[name].(string)
	return text
}

func (a attributes) version() int {
	number, _ := a["version"].(float64)
	return int(number)
}

func (a attributes) locked() bool { return a["locked"] == true }

// change is the planned change to one resource. In unknown, an attribute is true if its new value is not known yet.
type change struct{ before, after, unknown attributes }

// affectedSides returns the sides of a resource's change whose versions are affected. A replacement has two, which may name
// different versions. The second result is false if the resource only moves to another version, with the same content.
func affectedSides(resource *tfjson.ResourceChange) (sides []attributes, writes bool) {
	c := change{attributesOf(resource.Change.Before), attributesOf(resource.Change.After), attributesOf(resource.Change.AfterUnknown)}
	kinds := planfile.PinnedKinds(resource.Type)
	if kinds == nil {
		return nil, false
	}
	actions := resource.Change.Actions
	if actions.Update() {
		writes = c.changesVersionedContent(kinds)
		if writes || c.movesToAnotherVersion() {
			sides = append(sides, c.after)
		}
		return sides, writes
	}
	if slices.Contains(actions, tfjson.ActionDelete) {
		sides = append(sides, c.before)
	}
	if slices.Contains(actions, tfjson.ActionCreate) {
		sides = append(sides, c.after)
	}
	return sides, true
}

func (c change) movesToAnotherVersion() bool { return c.before.version() != c.after.version() }

// changesVersionedContent reports whether an update changes anything that Fastly stores in the version.
func (c change) changesVersionedContent(kinds catalog.Kinds) bool {
	unversioned := unversionedAttributes(kinds)
	for name := range c.before {
		if !slices.Contains(unversioned, name) && c.mayDiffer(name) {
			return true
		}
	}
	return false
}

// mayDiffer counts an unknown value as different, because a missed clone would make the apply fail.
func (c change) mayDiffer(name string) bool {
	return c.unknown[name] == true || !reflect.DeepEqual(c.before[name], c.after[name])
}

// unversionedAttributes returns the attributes of a pinned resource that can change without a write to the version.
func unversionedAttributes(kinds catalog.Kinds) []string {
	names := []string{"id", "version", "locked", "allow_overwrite", "timeouts"}
	for _, kind := range kinds {
		for _, field := range kind.Fields {
			if field.Role != catalog.Versioned && field.Role != catalog.InlineCondition {
				names = append(names, field.Name)
			}
		}
	}
	return names
}
