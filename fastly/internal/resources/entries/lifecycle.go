package entries

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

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
	return crud.SetAll(d, crud.Values{k.flag: k.flagAfterImport, k.attribute: k.forState(c.held)})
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

type claimKey struct {
	client *api.Client
	path   string
}

// claimed entries are spared, because Terraform may apply a key's new owner before its old one. It needs the container's turn.
func (c *container) claimed() entries {
	claimed, _ := c.claims.LoadOrStore(claimKey{c.client, c.path}, entries{})
	return claimed.(entries)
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
	maps.Copy(c.claimed(), wanted)
	dropped := k.indexOf(state).without(c.claimed())
	if owns == ownsDeclared && k.ownershipIn(state) != ownsDeclared {
		dropped = nil
	}
	wasEmpty := len(c.held) == 0
	if err := c.converge(ctx, wanted, dropped); err != nil {
		return errors.Join(err, c.recordFailure(d, wasEmpty, wanted, dropped))
	}

	if others := c.held.without(wanted).without(dropped); owns == ownsAll && len(others) > 0 {
		shim.Warn(ctx, "The next plan will delete undeclared keys", fmt.Sprintf(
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
	return crud.MaskNotFound(c.converge(ctx, nil, k.indexOf(d.GetRawState()).without(c.claimed())))
}
