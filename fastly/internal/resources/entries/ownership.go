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

// ownership is how much of a container a resource answers for.
type ownership int

const (
	// seeds writes the entries once, and then leaves them be.
	seeds ownership = iota
	ownsDeclared
	ownsAll
	undecided // until apply
)

const declared = "declared"

func (k *collection) ownershipIn(object cty.Value) ownership {
	switch named, flag := crud.RawAttribute(object, "ownership"), crud.RawAttribute(object, k.flag); {
	case !named.IsKnown() || !flag.IsKnown():
		return undecided
	case crud.KnownString(named) == declared:
		return ownsDeclared
	case flag.RawEquals(cty.True):
		return ownsAll
	}
	return seeds
}

func (k *collection) ignoresEdits(state, plan cty.Value) bool {
	return !state.IsNull() && k.ownershipIn(plan) == seeds && len(changedParents(k.idShape, state, plan)) == 0
}

// changedParents lists the arguments in an ID's shape that the plan changes, or may.
func changedParents(idShape string, state, plan cty.Value) (changed []string) {
	for part := range strings.SplitSeq(idShape, "/") {
		if name := strings.Trim(part, "{}"); name != part && !crud.RawAttribute(state, name).RawEquals(crud.RawAttribute(plan, name)) {
			changed = append(changed, name)
		}
	}
	return changed
}

func (k *collection) plan(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	state, plan := d.GetRawState(), d.GetRawPlan()
	if state.IsNull() {
		return nil
	}
	if moved := changedParents(k.idShape, state, plan); len(moved) > 0 {
		return d.ForceNew(moved[0])
	}
	before, after := k.ownershipIn(state), k.ownershipIn(plan)
	releases := after == ownsDeclared && before != ownsDeclared
	if after != seeds && !releases || !crud.RawAttribute(d.GetRawConfig(), k.attribute).IsWhollyKnown() {
		return nil
	}
	prior, wanted := k.indexOf(state), k.indexOf(plan)
	edited := prior.without(wanted)
	if releases && len(edited) > 0 {
		shim.Warn(ctx, "Undeclared keys stay in "+k.container, fmt.Sprintf(
			"As ownership becomes %q, these leave Terraform's state but are not deleted from %s: %s.", declared, d.Id(), edited.sample()))
	}
	if maps.Copy(edited, k.differing(wanted, prior)); after == seeds && len(edited) > 0 {
		shim.Warn(ctx, "An edit to "+k.container+" is being ignored", fmt.Sprintf(
			"The configuration of %s differs from its state at %s, but with %s = false it is written only once. "+
				"Set ownership = %q to have the declared keys follow the configuration, or %s = true to delete all others as well.",
			d.Id(), edited.sample(), k.flag, declared, k.flag))
	}
	return nil
}
