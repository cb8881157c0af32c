package contents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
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
	switch named, flag := crud.Member(object, "ownership"), crud.Member(object, k.flag); {
	case !named.IsKnown() || !flag.IsKnown():
		return undecided
	case textOf(named) == declared:
		return ownsDeclared
	case flag.RawEquals(cty.True):
		return ownsAll
	}
	return seeds
}

func (k *collection) resource() *schema.Resource {
	attributes := k.parents()
	attributes[k.flag] = crud.Switch(fmt.Sprintf("With `true`, `%s` is all that %s may hold, and anything else is deleted. "+
		"With `false` and no `ownership`, it is written once: later edits are ignored, with a warning, and it is not refreshed.", k.attribute, k.container))
	attributes["ownership"] = crud.OneOf(crud.Optional(fmt.Sprintf("With `declared`, the keys in `%s` follow the configuration "+
		"and no other is ever touched, so several writers can share %s. It excludes `%s = true`.", k.attribute, k.container, k.flag)), declared)
	attributes[k.attribute] = k.entries()
	attributes[k.attribute].DiffSuppressFunc = func(_, _, _ string, d *schema.ResourceData) bool {
		return k.ignoresEdits(d.GetRawState(), d.GetRawPlan())
	}

	noun := "the contents of " + k.container
	resource := crud.Lifecycle{
		Noun: noun, Description: k.description, Attributes: attributes,
		Plan: k.plan, Read: k.read, Delete: k.delete, Import: k.importAll,
	}.Resource()
	// These two record their own outcome, whether they fail or not.
	resource.CreateContext, resource.UpdateContext = crud.Do("Writing "+noun, k.write), crud.Do("Writing "+noun, k.write)
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{k.validate}
	return resource
}

func (k *collection) ignoresEdits(state, plan cty.Value) bool {
	return !state.IsNull() && k.ownershipIn(plan) == seeds && len(changedParents(k.idShape, state, plan)) == 0
}

// changedParents lists the arguments in an ID's shape that the plan changes, or may.
func changedParents(idShape string, state, plan cty.Value) (changed []string) {
	for part := range strings.SplitSeq(idShape, "/") {
		if name := strings.Trim(part, "{}"); name != part && !crud.Member(state, name).RawEquals(crud.Member(plan, name)) {
			changed = append(changed, name)
		}
	}
	return changed
}

const maxProblems = 10

func (k *collection) validate(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	config := request.RawConfig
	refuse := func(attribute, format string, arguments ...any) {
		if len(response.Diagnostics) < maxProblems {
			response.Diagnostics = append(response.Diagnostics, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + attribute, Detail: fmt.Sprintf(format, arguments...), AttributePath: cty.GetAttrPath(attribute),
			})
		}
	}
	if k.ownershipIn(config) == ownsDeclared && crud.Member(config, k.flag).RawEquals(cty.True) {
		refuse("ownership", "%s = true deletes the keys that are not declared, and ownership = %q keeps them: remove one of the two.", k.flag, declared)
	}
	known, pending := k.entriesIn(config)
	if count := len(known) + len(pending); k.maxEntries > 0 && count > k.maxEntries {
		refuse(k.attribute, "It has %d keys, and %s holds at most %d: split them.", count, k.container, k.maxEntries)
	}
	spellings := map[string]string{}
	for i, e := range slices.Concat(known, pending) {
		tidied, err := k.tidyKey(e)
		if err == nil && i < len(known) {
			_, err = k.tidyValue(e.value)
		}
		if other, repeated := spellings[tidied.name()]; err == nil && repeated {
			err = fmt.Errorf("it is the same range as %s: keep one", quote(other))
		}
		if spellings[tidied.name()] = e.name(); err != nil {
			refuse(k.attribute, "%s: %v.", quote(e.name()), err)
		}
	}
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
	if after != seeds && !releases || !crud.Member(d.GetRawConfig(), k.attribute).IsWhollyKnown() {
		return nil
	}
	prior, wanted := k.indexOf(state), k.indexOf(plan)
	edited := prior.without(wanted)
	if releases && len(edited) > 0 {
		crud.Warn(ctx, "Undeclared keys stay in "+k.container, fmt.Sprintf(
			"As ownership becomes %q, these leave Terraform's state but are not deleted from %s: %s.", declared, d.Id(), edited.sample()))
	}
	if maps.Copy(edited, k.differing(wanted, prior)); after == seeds && len(edited) > 0 {
		crud.Warn(ctx, "An edit to "+k.container+" is being ignored", fmt.Sprintf(
			"The configuration of %s differs from its state at %s, but with %s = false it is written only once. "+
				"Set ownership = %q to have the declared keys follow the configuration, or %s = true to delete all others as well.",
			d.Id(), edited.sample(), k.flag, declared, k.flag))
	}
	return nil
}

func (k *collection) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	c, err := k.open(ctx, client, d)
	if err != nil {
		return err
	}
	owns, prior := k.ownershipIn(d.GetRawState()), c.held
	if owns == seeds {
		return c.probe(ctx)
	}
	if err := c.load(ctx); err != nil {
		return err
	}
	return d.Set(k.attribute, k.forState(c.heldAs(owns == ownsAll, prior)))
}

func (k *collection) importAll(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.SplitID(d, k.idShape); err != nil {
		return err
	}
	c, err := k.open(ctx, client, d)
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		return err
	}
	return crud.Set(d, crud.Values{k.flag: k.flagAfterImport, k.attribute: k.forState(c.held)})
}

// take waits for the container's turn, because another resource's deletes would shift the pages being read.
func (k *collection) take(ctx context.Context, client *api.Client, d *schema.ResourceData) (c *container, release func(), err error) {
	if release, err = client.Lock(ctx, k.path(d)); err != nil {
		return nil, nil, err
	}
	if c, err = k.open(ctx, client, d); err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		release()
	}
	return c, release, err
}

func (k *collection) write(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	state, plan := d.GetRawState(), d.GetRawPlan()
	if k.ignoresEdits(state, plan) {
		return nil
	}
	c, release, err := k.take(ctx, client, d)
	if err != nil {
		crud.KeepPriorState(d)
		return err
	}
	defer release()

	// Only what the plan showed as removed is deleted. On the way into declared ownership not even
	// that is, since state may hold other writers' keys.
	owns, wanted := k.ownershipIn(plan), k.indexOf(plan)
	dropped := k.indexOf(state).without(wanted)
	if owns == ownsDeclared && k.ownershipIn(state) != ownsDeclared {
		dropped = nil
	}
	wasEmpty := len(c.held) == 0
	if err := c.converge(ctx, wanted, dropped); err != nil {
		return errors.Join(err, c.recordFailure(d, wasEmpty, wanted, dropped))
	}

	if others := c.held.without(wanted).without(dropped); owns == ownsAll && len(others) > 0 {
		crud.Warn(ctx, "The next plan will delete undeclared keys", fmt.Sprintf(
			"%s = true owns all of %s, which also holds %s. To keep them, use ownership = %q.", k.flag, k.container, others.sample(), declared))
	}
	for name, e := range wanted {
		e.id = c.held[name].id
		wanted[name] = e
	}
	d.SetId(crud.JoinID(d, k.idShape))
	return d.Set(k.attribute, k.forState(wanted))
}

// recordFailure leaves in state what a failed write did.
func (c *container) recordFailure(d *schema.ResourceData, wasEmpty bool, wanted, dropped entries) error {
	switch {
	case d.Id() == "" && (!wasEmpty || len(c.held) == 0):
		// Terraform would taint the resource, and replacing it would delete entries that were there
		// before. Without state, the next apply simply writes the rest.
		return nil
	case d.Id() != "" && c.inBlocks && d.GetRawPlan().GetAttr(c.attribute).IsWhollyKnown():
		// The SDK would save the planned set in place of ours. It has only lost entries, which a refresh finds.
		crud.KeepPriorState(d)
		return nil
	}
	d.SetId(crud.JoinID(d, c.idShape))
	return d.Set(c.attribute, c.forState(c.heldAs(false, wanted, dropped)))
}

func (k *collection) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	c, release, err := k.take(ctx, client, d)
	if err != nil {
		return err
	}
	defer release()
	return crud.NotAnAbsence(c.converge(ctx, nil, k.indexOf(d.GetRawState())))
}
