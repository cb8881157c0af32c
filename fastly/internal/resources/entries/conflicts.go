package entries

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/aclmap"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/resources/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

// checkConflicts compares the entries that a plan will keep in place with those of other resources, and of other writers.
func (t *containerType) checkConflicts(ctx context.Context, client *api.Client, state, plan cty.Value) error {
	if t.IsUnknownIn(plan) || t.ignoresEdits(state, plan) {
		return nil
	}
	id, wanted := t.ContainerIn(plan), t.indexedEntriesIn(plan)
	run := contents.RunOf(client, id)
	if t.takesBlocks() {
		negations := negationsOf(wanted)
		if t.usesACLMap(plan) {
			run.InMaps.Add(negations)
		}
		if disputed := run.Negations.AddDiffering(negations); len(disputed) > 0 {
			detail := fmt.Sprintf("One resource negates %s in the ACL %s, and another declares the same range without negating it. "+
				"Each would undo the other's entry, or the ACL would hold both. Keep each range in only one resource", contents.Describe(ctx, disputed), id.ID)
			if len(disputed.AlsoIn(run.InMaps.All())) > 0 {
				return errors.New(detail)
			}
			shim.Warn(ctx, "Two resources disagree on a negation", detail+".")
			return nil
		}
		t.warnOfOpposites(ctx, client, state, plan, wanted, negations)
	}
	if disputed := run.Values.AddDiffering(t.keysOf(wanted)); len(disputed) > 0 {
		shim.Warn(ctx, "Two resources disagree on a value in "+t.Noun, fmt.Sprintf(
			"This resource and another both declare %s in %s, with different values, so each overwrites the other's. Keep each key in only one resource.",
			contents.Describe(ctx, disputed), id.ID))
	}
	return nil
}

// warnOfOpposites is for a range that Fastly has with the other negation, and that the diff shows as a plain addition because state lacks it.
func (t *containerType) warnOfOpposites(ctx context.Context, client *api.Client, state, plan cty.Value, wanted entries, negations contents.Keys) {
	id := t.ContainerIn(plan)
	// A refresh has listed the ACL, unless the resource is new to it or has been in the default mode.
	others := contents.RunOf(client, id).OthersNegations.All()
	if isNew := state.IsNull() || t.MayMove(state, plan); len(wanted) > 0 && (isNew || t.ownershipIn(state) == writesOnce) {
		prior := entries{}
		if !isNew {
			prior = t.indexedEntriesIn(state)
		}
		// The apply reads the ACL too and reports a failure, so here it only costs the warning.
		c, err := t.open(ctx, client, id, prior)
		if err != nil || c.load(ctx) != nil {
			return
		}
		others = negationsOf(c.current.without(prior))
	}
	maps.DeleteFunc(others, func(addresses, negated string) bool {
		return !negations.Has(addresses) || negations[addresses] == negated
	})
	if len(others) > 0 {
		shim.Warn(ctx, "The ACL has the opposite of a declared entry", fmt.Sprintf(
			"The ACL %s has the opposite entry for %s that this resource declares: one is negated and the other is not. The diff does not show that. "+
				"If the resource takes that entry over, the apply reverses it. Otherwise the ACL holds both.", id.ID, contents.Describe(ctx, others)))
	}
}

// negationsOf maps the range of each entry of an ACL to whether it is negated.
func negationsOf(all entries) contents.Keys {
	negations := make(contents.Keys, len(all))
	for _, name := range all.identities() {
		if addresses, err := aclmap.Range(name); err == nil {
			negations[addresses.String()] = strconv.FormatBool(all[name].negated)
		}
	}
	return negations
}
