package planjson

import (
	"cmp"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// This file finds the service versions that a saved Terraform plan changes, for the affected subcommand.
//
// A pinned resource, such as fastly_service_backend, writes to the one version that its version argument names, and never clones it.
// Fastly refuses writes to a version that is active or locked, so a pipeline has to know before the apply which versions to clone.
// The answer comes from the plan alone.

// PinnedVersion is one version of one service that a plan changes. Pipelines read it as JSON, so the keys must not change.
// A pointer is nil when the plan does not know the value.
type PinnedVersion struct {
	ServiceID   *string `json:"service_id"`
	ServiceName *string `json:"service_name"`
	Version     *int    `json:"version"`
	// NeedsClone is true if the plan writes to the version, and the version is active or locked.
	NeedsClone bool `json:"needs_clone"`
	// Resources are the sorted addresses of the resources that affect the version. There is at least one.
	Resources []string `json:"resources"`
}

// AffectedVersions returns the pinned versions that a plan changes, sorted by the service's name. The slice is never nil, so that it
// is an array in JSON.
func AffectedVersions(plan *Document) []PinnedVersion {
	changes := Managed(plan.ResourceChanges)
	serviceNames, destroyed := servicesIn(changes)
	lockedInRefresh := versionsLockedInRefresh(plan)

	addresses, needsClone := map[versionKey][]string{}, map[versionKey]bool{}
	for _, resource := range changes {
		sides, writes := affectedSides(resource)
		for _, side := range sides {
			key := keyOf(side, resource.ModuleAddress)
			if destroyed[key.serviceID] {
				continue // The version is deleted with its service, so there is nothing to clone or activate.
			}
			addresses[key] = append(addresses[key], resource.Address)
			if locked := side.GetBool("locked", false) || lockedInRefresh[key]; locked && writes {
				needsClone[key] = true
			}
		}
	}

	versions := []PinnedVersion{}
	for _, key := range slices.SortedFunc(maps.Keys(addresses), byServiceName(serviceNames)) {
		versions = append(versions, PinnedVersion{
			ServiceID:   nilIfZero(key.serviceID),
			ServiceName: nilIfZero(serviceNames[key.serviceID]),
			Version:     nilIfZero(key.version),
			NeedsClone:  needsClone[key],
			Resources:   slices.Compact(slices.Sorted(slices.Values(addresses[key]))),
		})
	}
	return versions
}

// versionKey identifies a version of a service. A service that has no ID yet is identified by the module of the resource
// that refers to it, because the plan says nothing else about it.
type versionKey struct {
	serviceID, module string
	version           int
}

func keyOf(side Value, module string) versionKey {
	key := versionKey{serviceID: side.Member("service_id").Text(), version: side.GetInt("version")}
	if key.serviceID == "" {
		key.module = module
	}
	return key
}

func byServiceName(names map[string]string) func(a, b versionKey) int {
	return func(a, b versionKey) int {
		return cmp.Or(
			cmp.Compare(names[a.serviceID], names[b.serviceID]),
			cmp.Compare(a.serviceID, b.serviceID),
			cmp.Compare(a.module, b.module),
			cmp.Compare(a.version, b.version),
		)
	}
}

// servicesIn returns, by ID, the name of each existing fastly_service in the plan and whether the plan destroys it.
func servicesIn(changes []*ResourceChange) (names map[string]string, destroyed map[string]bool) {
	names, destroyed = map[string]string{}, map[string]bool{}
	for _, resource := range changes {
		if resource.Type != ServiceType {
			continue
		}
		before, after := Sides(resource.Change)
		if id := before.Member("id").Text(); id != "" {
			names[id] = cmp.Or(after.Member("name").Text(), before.Member("name").Text())
			destroyed[id] = slices.Contains(resource.Change.Actions, tfjson.ActionDelete)
		}
	}
	return names, destroyed
}

// versionsLockedInRefresh returns the versions that the plan's refresh found to be locked. The changes alone would miss some,
// because some releases of Terraform describe a resource that is to be destroyed with its state from before the refresh.
func versionsLockedInRefresh(plan *Document) map[versionKey]bool {
	locked := map[versionKey]bool{}
	for _, drift := range Managed(plan.ResourceDrift) {
		if _, refreshed := Sides(drift.Change); refreshed.GetBool("locked", false) {
			locked[keyOf(refreshed, "")] = true
		}
	}
	return locked
}

func nilIfZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// affectedSides returns the sides of a resource's change whose versions are affected. A replacement has two, which may name
// different versions. The second result is false if the resource only moves to another version, with the same content.
func affectedSides(resource *ResourceChange) (sides []Value, writes bool) {
	kinds := PinnedKinds(resource.Type)
	if kinds == nil || resource.Change.Actions.NoOp() {
		return nil, false
	}
	before, after := Sides(resource.Change)
	actions := resource.Change.Actions
	if actions.Update() {
		unversioned := unversionedAttributes(kinds)
		// An unknown value counts as different, because a missed clone would make the apply fail.
		writes = slices.ContainsFunc(before.Keys(), func(name string) bool {
			return !slices.Contains(unversioned, name) && !after.Member(name).Equal(before.Member(name))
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
			if field.Role != catalog.Versioned && !field.IsInline() {
				names = append(names, field.Name)
			}
		}
	}
	return names
}
