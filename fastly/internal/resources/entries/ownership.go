package entries

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// ownership says which of a container's entries a resource manages.
type ownership int

const (
	// writesOnce writes the entries on create, and then neither refreshes nor updates them.
	writesOnce ownership = iota
	// ownsDeclared manages the keys in the configuration and no others.
	ownsDeclared
	// ownsAll manages the whole container, and deletes the keys that the configuration lacks.
	ownsAll
	// ownershipUnknown is for a plan in which the arguments that decide are not known until apply.
	ownershipUnknown
)

// declared is the one value of the ownership argument.
const declared = "declared"

func (t *containerType) ownershipIn(object cty.Value) ownership {
	switch named, manage := crud.RawAttribute(object, "ownership"), crud.RawAttribute(object, t.manageArgument); {
	case !named.IsKnown() || !manage.IsKnown():
		return ownershipUnknown
	case crud.KnownString(named) == declared:
		return ownsDeclared
	case manage.RawEquals(cty.True):
		return ownsAll
	}
	return writesOnce
}

// ignoresEdits reports whether the resource has already written its entries once and will not write them again.
func (t *containerType) ignoresEdits(state, plan cty.Value) bool {
	return !state.IsNull() && t.ownershipIn(plan) == writesOnce && len(changedParents(t.idFormat, state, plan)) == 0
}

// changedParents returns the arguments in idFormat whose planned value differs from state or is unknown.
func changedParents(idFormat string, state, plan cty.Value) (changed []string) {
	for part := range strings.SplitSeq(idFormat, "/") {
		if name := strings.Trim(part, "{}"); name != part && !crud.RawAttribute(state, name).RawEquals(crud.RawAttribute(plan, name)) {
			changed = append(changed, name)
		}
	}
	return changed
}

// customizeDiff replaces a resource that moves to another container, and warns of edits that the apply will not make.
func (t *containerType) customizeDiff(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	state, plan := d.GetRawState(), d.GetRawPlan()
	if state.IsNull() {
		return nil
	}
	if moved := changedParents(t.idFormat, state, plan); len(moved) > 0 {
		return d.ForceNew(moved[0])
	}
	before, after := t.ownershipIn(state), t.ownershipIn(plan)
	becomesDeclared := after == ownsDeclared && before != ownsDeclared
	if after != writesOnce && !becomesDeclared || !crud.RawAttribute(d.GetRawConfig(), t.attribute).IsWhollyKnown() {
		return nil
	}
	prior, wanted := t.indexedEntriesIn(state), t.indexedEntriesIn(plan)
	edited := prior.without(wanted)
	if becomesDeclared && len(edited) > 0 {
		shim.Warn(ctx, "Undeclared keys stay in "+t.noun, fmt.Sprintf(
			"Because ownership changes to %q, these keys are removed from Terraform's state but are not deleted from %s: %s.", declared, d.Id(), edited.summary()))
	}
	if maps.Copy(edited, t.missingOrChanged(wanted, prior)); after == writesOnce && len(edited) > 0 {
		shim.Warn(ctx, "An edit to "+t.noun+" is being ignored", fmt.Sprintf(
			"The configuration of %s differs from its state in the keys %s, but with %s = false the keys are written only when the resource is created. "+
				"Set ownership = %q to keep these keys as they are configured, or set %s = true to also delete every other key.",
			d.Id(), edited.summary(), t.manageArgument, declared, t.manageArgument))
	}
	return nil
}
