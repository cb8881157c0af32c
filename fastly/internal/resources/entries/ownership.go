package entries

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/contents"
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
	return !state.IsNull() && t.ownershipIn(plan) == writesOnce && !t.MayMove(state, plan)
}

func (t *containerType) becomesDeclared(state, plan cty.Value) bool {
	return t.ownershipIn(plan) == ownsDeclared && t.ownershipIn(state) != ownsDeclared
}

func (t *containerType) wantedKeys(state, plan cty.Value) contents.Keys {
	if t.ignoresEdits(state, plan) {
		plan = state
	}
	keys := t.keysOf(t.indexedEntriesIn(plan))
	if t.usesACLMap(plan) {
		// Fastly may hold a key of the map in either spelling, so no other resource may delete either.
		return t.inBothSpellings(keys)
	}
	return keys
}

// ownedKeys leaves out the keys that a change to ownership = "declared" hands back to other writers.
func (t *containerType) ownedKeys(state, plan cty.Value) contents.Keys {
	keys := t.keysOf(t.indexedEntriesIn(state))
	if t.becomesDeclared(state, plan) {
		return keys.AlsoIn(t.wantedKeys(state, plan))
	}
	return keys
}

// planMove plans an update whose container is another one, or is not known yet.
func (t *containerType) planMove(ctx context.Context, client *api.Client, d *schema.ResourceDiff) error {
	old, plan := t.ContainerIn(d.GetRawState()), d.GetRawPlan()
	// Terraform destroys a replaced store before it updates the entries, so a store that has to be empty needs them
	// to be replaced too. A linked store is not emptied for that, because Fastly would then refuse to delete it.
	if contents.RunOf(client, old).StoreFate() == contents.StoreIsReplacedIfEmpty {
		links, err := client.StoreLinks(ctx, old.ID)
		if err != nil {
			return err
		}
		if len(links.Active)+len(links.Staged) == 0 {
			if err := t.checkNoOthers(ctx, client, old); err != nil {
				return err
			}
			return contents.Replace(ctx, d, t.IDArgument)
		}
	}
	if t.takesBlocks() {
		shim.CallFrom(ctx).SetAttribute(blockName, withUnknownIDs(shim.CallFrom(ctx).Config.Get(blockName)))
	}
	for _, argument := range t.arguments() {
		// The edits are written to a new container, but are ignored if the container turns out the same.
		if t.ownershipIn(plan) == writesOnce && t.IsUnknownIn(plan) && crud.PlansChange(d, argument) {
			shim.PlanUnknown(ctx, argument)
		}
	}
	return nil
}

// checkNoOthers refuses to empty a store for a replacement that its other keys would then prevent.
func (t *containerType) checkNoOthers(ctx context.Context, client *api.Client, store contents.Container) error {
	found, err := t.find(ctx, client, store, nil)
	if err != nil {
		return crud.IgnoreNotFound(err)
	}
	if others := contents.RunOf(client, store).Unmanaged(ctx, found); len(others) > 0 {
		return fmt.Errorf("%s %s cannot be replaced, because it has %s that no resource manages. "+
			"Delete the unmanaged keys, or set force_destroy = true on the store and apply before you replace it", t.Noun, store.ID, contents.Describe(ctx, others))
	}
	return nil
}

// warnOfOverwrites is for a resource that stops writing once. Its state was never refreshed, so its diff misses the changes made at Fastly.
func (t *containerType) warnOfOverwrites(ctx context.Context, client *api.Client, state, plan cty.Value) {
	wanted := t.indexedEntriesIn(plan)
	prior := t.matchedTo(wanted, t.indexedEntriesIn(state))
	c, err := t.open(ctx, client, t.ContainerIn(state), prior)
	// The apply reads the container too and reports a failure, so here it only costs the warning.
	if err != nil || c.load(ctx) != nil {
		return
	}
	if unseen := t.missingOrChanged(wanted, c.current).without(t.missingOrChanged(wanted, prior)); len(unseen) > 0 {
		shim.Warn(ctx, "Changes to "+t.Noun+" at Fastly will be overwritten", fmt.Sprintf(
			"The apply restores the configured value of %s that someone changed or deleted in %s. The diff does not show that, because the keys were not refreshed until now.",
			contents.Describe(ctx, unseen), c.id.ID))
	}
}

// withUnknownIDs plans new IDs for the entries of an ACL.
func withUnknownIDs(blocks cty.Value) cty.Value {
	if !blocks.IsKnown() || blocks.IsNull() || blocks.LengthInt() == 0 {
		return blocks
	}
	return cty.ListVal(crud.Map(blocks.AsValueSlice(), func(block cty.Value) cty.Value {
		if !block.IsKnown() {
			return block
		}
		attributes := block.AsValueMap()
		attributes["id"] = cty.UnknownVal(cty.String)
		return cty.ObjectVal(attributes)
	}))
}

// customizeDiff plans a move to another container, and warns of edits that the apply will not make.
func (t *containerType) customizeDiff(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	state, plan := d.GetRawState(), d.GetRawPlan()
	if err := t.checkConflicts(ctx, crud.Client(meta), state, plan); err != nil {
		return err
	}
	if t.takesBlocks() {
		suggestMap(ctx, plan)
		t.planForm(ctx, state, plan)
	}
	if state.IsNull() {
		return nil
	}
	after, becomesDeclared := t.ownershipIn(plan), t.becomesDeclared(state, plan)
	if t.ownershipIn(state) == writesOnce && after != writesOnce && (!t.MayMove(state, plan) || t.IsUnknownIn(plan)) {
		t.warnOfOverwrites(ctx, crud.Client(meta), state, plan)
	}
	if t.MayMove(state, plan) {
		return t.planMove(ctx, crud.Client(meta), d)
	}
	if after != writesOnce && !becomesDeclared {
		return nil
	}
	argument := t.argumentIn(d.GetRawConfig())
	if !crud.RawAttribute(d.GetRawConfig(), argument).IsWhollyKnown() {
		if after == writesOnce {
			// Terraform does not plan an unchanged resource again during the apply, so no later warning is possible.
			shim.Warn(ctx, "An edit to "+t.Noun+" would be ignored", argument+" is not known until apply. If it changes, "+t.whyNotSent())
		}
		return nil
	}
	if t.usesACLMap(state) && !t.hasBlocks(plan) {
		argument = t.attribute
	}
	wanted := t.indexedEntriesIn(plan)
	prior := t.matchedTo(wanted, t.indexedEntriesIn(state))
	edited := prior.without(wanted)
	if becomesDeclared && len(edited) > 0 {
		shim.Warn(ctx, "Undeclared keys stay in "+t.Noun, fmt.Sprintf(
			"Because ownership changes to %q, the undeclared keys are removed from Terraform's state but are not deleted from %s. That affects %s.", declared, d.Id(), contents.Describe(ctx, edited)))
	}
	if maps.Copy(edited, t.missingOrChanged(wanted, prior)); after == writesOnce && len(edited) > 0 {
		shim.Warn(ctx, "An edit to "+t.Noun+" is being ignored", fmt.Sprintf("%s changed in %s, and %s", argument, contents.Describe(ctx, edited), t.whyNotSent()))
	}
	return nil
}

// whyNotSent allows for -replace, whose first plan looks to the provider like that of an update.
func (t *containerType) whyNotSent() string {
	return fmt.Sprintf("the change will not be sent unless the resource is replaced: with %[1]s = false the keys are written only when the resource is created. "+
		"Set ownership = %[2]q to keep these keys as they are configured, or set %[1]s = true to also delete every other key.", t.manageArgument, declared)
}
