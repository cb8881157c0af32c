package cli

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
)

const (
	serviceType  = "fastly_service"
	pinnedPrefix = serviceType + "_"
)

// pin is one version of one service. Pipelines read it as JSON.
type pin struct {
	ServiceID   *string  `json:"service_id"`
	ServiceName *string  `json:"service_name"`
	Version     *int     `json:"version"`
	NeedsClone  bool     `json:"needs_clone"`
	Resources   []string `json:"resources"`
}

// pinKey tells services that have no ID yet apart by their module, which is all that a plan says of them.
type pinKey struct {
	serviceID, module string
	version           int
}

// attributes are a resource's on one side of a change. Null and unknown ones read as zero.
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

// affectedPins is never nil, so that it is an array in JSON.
func affectedPins(plan *tfjson.Plan) []*pin {
	changes := slices.DeleteFunc(slices.Clone(plan.ResourceChanges), func(resource *tfjson.ResourceChange) bool {
		return resource == nil || resource.Change == nil || resource.Mode != tfjson.ManagedResourceMode
	})
	names, destroyed := servicesIn(changes)
	pins, locked := map[pinKey]*pin{}, foundLocked(plan)
	for _, resource := range changes {
		sides, writes := touched(resource)
		for _, side := range sides {
			key := pinKey{serviceID: side.text("service_id"), version: side.version()}
			if key.serviceID == "" {
				key.module = resource.ModuleAddress
			} else if destroyed[key.serviceID] {
				continue
			}
			p := cmp.Or(pins[key], &pin{ServiceID: orNull(key.serviceID), ServiceName: orNull(names[key.serviceID]), Version: orNull(key.version)})
			p.NeedsClone = p.NeedsClone || writes && (side["locked"] == true || locked[key])
			p.Resources = append(p.Resources, resource.Address)
			pins[key] = p
		}
	}
	sorted := []*pin{}
	for _, key := range slices.SortedFunc(maps.Keys(pins), func(a, b pinKey) int {
		return cmp.Or(cmp.Compare(names[a.serviceID], names[b.serviceID]), cmp.Compare(a.serviceID, b.serviceID), cmp.Compare(a.module, b.module), cmp.Compare(a.version, b.version))
	}) {
		pins[key].Resources = slices.Compact(slices.Sorted(slices.Values(pins[key].Resources)))
		sorted = append(sorted, pins[key])
	}
	return sorted
}

// foundLocked are the pins that the refresh found locked. Some releases of Terraform plan a removal from the state before it.
func foundLocked(plan *tfjson.Plan) map[pinKey]bool {
	locked := map[pinKey]bool{}
	for _, drift := range plan.ResourceDrift {
		if drift == nil || drift.Change == nil {
			continue
		}
		if now := attributesOf(drift.Change.After); now["locked"] == true {
			locked[pinKey{serviceID: now.text("service_id"), version: now.version()}] = true
		}
	}
	return locked
}

func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// servicesIn describes, by ID, the services that the configuration itself holds.
func servicesIn(changes []*tfjson.ResourceChange) (names map[string]string, destroyed map[string]bool) {
	names, destroyed = map[string]string{}, map[string]bool{}
	for _, resource := range changes {
		before, after := attributesOf(resource.Change.Before), attributesOf(resource.Change.After)
		if id := before.text("id"); resource.Type == serviceType && id != "" {
			names[id] = cmp.Or(after.text("name"), before.text("name"))
			destroyed[id] = slices.Contains(resource.Change.Actions, tfjson.ActionDelete)
		}
	}
	return names, destroyed
}

// touched returns the sides of a change whose pins it affects, and whether it writes to them or only moves there.
func touched(resource *tfjson.ResourceChange) (sides []attributes, writes bool) {
	change := resource.Change
	before, after, unknown := attributesOf(change.Before), attributesOf(change.After), attributesOf(change.AfterUnknown)
	has := func(name string) bool { return before[name] != nil || after[name] != nil || unknown[name] == true }
	kind, isOurs := strings.CutPrefix(resource.Type, pinnedPrefix)
	if !isOurs || !has("service_id") || !has("version") {
		return nil, false
	}
	if change.Actions.Update() {
		if writes = contentDiffers(kind, before, after, unknown); writes || before.version() != after.version() {
			sides = append(sides, after)
		}
		return sides, writes
	}
	if slices.Contains(change.Actions, tfjson.ActionDelete) {
		sides = append(sides, before)
	}
	if slices.Contains(change.Actions, tfjson.ActionCreate) {
		sides = append(sides, after)
	}
	return sides, true
}

// contentDiffers looks only at what a version holds. An unknown value counts as different.
func contentDiffers(kindName string, before, after, unknown attributes) bool {
	outside := []string{"id", "version", "locked", "timeouts"}
	if kind := catalog.For(catalog.AnyType).Get(kindName); kind != nil {
		for _, field := range kind.Fields {
			if field.Role != catalog.Versioned && field.Role != catalog.InlineCondition {
				outside = append(outside, field.Name)
			}
		}
	}
	for name, old := range before {
		if !slices.Contains(outside, name) && (unknown[name] == true || !reflect.DeepEqual(old, after[name])) {
			return true
		}
	}
	return false
}
