package affected

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planfile"
)

// affectedSides returns the sides of a resource's change whose versions are affected. A replacement has two, which may name
// different versions. The second result is false if the resource only moves to another version, with the same content.
func affectedSides(resource *tfjson.ResourceChange) (sides []planfile.Value, writes bool) {
	kinds := planfile.PinnedKinds(resource.Type)
	if kinds == nil {
		return nil, false
	}
	before, after := planfile.Sides(resource.Change)
	actions := resource.Change.Actions
	if actions.Update() {
		unversioned := unversionedAttributes(kinds)
		// An unknown value counts as different, because a missed clone would make the apply fail.
		writes = slices.ContainsFunc(before.Keys(), func(name string) bool {
			return !slices.Contains(unversioned, name) && !after.Get(name).RawEquals(before.Get(name))
		})
		if writes || before.GetInt("version") != after.GetInt("version") {
			sides = append(sides, after)
		}
		return sides, writes
	}
	if slices.Contains(actions, tfjson.ActionDelete) {
		sides = append(sides, before)
	}
	if slices.Contains(actions, tfjson.ActionCreate) {
		sides = append(sides, after)
	}
	return sides, true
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
