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

func (t *containerType) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	c, err := t.open(ctx, client, d)
	if err != nil {
		return err
	}
	owns, prior := t.ownershipIn(d.GetRawState()), c.current
	if owns == writesOnce {
		return c.checkExists(ctx)
	}
	if err := c.load(ctx); err != nil {
		return err
	}
	return d.Set(t.attribute, t.flatten(c.currentForState(owns == ownsAll, prior)))
}

func (t *containerType) importEntries(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.SplitID(d, t.idFormat); err != nil {
		return err
	}
	c, err := t.open(ctx, client, d)
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		return err
	}
	return crud.SetAll(d, crud.Values{t.manageArgument: t.manageAfterImport, t.attribute: t.flatten(c.current)})
}

// lockAndLoad locks the container and reads its entries. The lock is needed because another resource's
// deletes would shift the pages while they are being read.
func (t *containerType) lockAndLoad(ctx context.Context, client *api.Client, d *schema.ResourceData) (c *container, release func(), err error) {
	if release, err = client.Lock(ctx, t.path(d)); err != nil {
		return nil, nil, err
	}
	if c, err = t.open(ctx, client, d); err == nil {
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

// claimed returns the entries that any resource has written to this container during this run. They are never deleted,
// because when a key moves between resources, Terraform may apply the new owner first. The caller holds the container's lock.
func (c *container) claimed() entries {
	claimed, _ := c.claims.LoadOrStore(claimKey{c.client, c.path}, entries{})
	return claimed.(entries)
}

// write is both create and update.
func (t *containerType) write(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	state, plan := d.GetRawState(), d.GetRawPlan()
	if t.ignoresEdits(state, plan) {
		return nil
	}
	c, release, err := t.lockAndLoad(ctx, client, d)
	if err != nil {
		crud.KeepPriorState(d)
		return err
	}
	defer release()

	// Only the entries that the plan showed as removed are deleted. When ownership changes to declared,
	// nothing is deleted, because the prior state may hold keys that other writers own.
	owns, wanted := t.ownershipIn(plan), t.indexedEntriesIn(plan)
	maps.Copy(c.claimed(), wanted)
	removed := t.indexedEntriesIn(state).without(c.claimed())
	if owns == ownsDeclared && t.ownershipIn(state) != ownsDeclared {
		removed = nil
	}
	wasEmpty := len(c.current) == 0
	if err := c.apply(ctx, wanted, removed); err != nil {
		return errors.Join(err, c.recordFailure(d, wasEmpty, wanted, removed))
	}

	if others := c.current.without(wanted).without(removed); owns == ownsAll && len(others) > 0 {
		shim.Warn(ctx, "The next apply will delete undeclared keys", fmt.Sprintf(
			"With %[1]s = true, Terraform deletes every key in %[2]s that is not in the configuration. It will delete: %[3]s. "+
				"To keep them, replace %[1]s = true with ownership = %[4]q.", t.manageArgument, t.noun, others.summary(), declared))
	}
	for name, e := range wanted {
		e.id = c.current[name].id
		wanted[name] = e
	}
	d.SetId(crud.JoinID(d, t.idFormat))
	return d.Set(t.attribute, t.flatten(wanted))
}

// recordFailure records in state what a failed write did change.
func (c *container) recordFailure(d *schema.ResourceData, wasEmpty bool, wanted, removed entries) error {
	switch {
	case d.Id() == "" && (!wasEmpty || len(c.current) == 0):
		// A failed create is not saved. Terraform would taint the resource, and replacing it would delete
		// entries that were there before. Without state, the next apply simply writes the rest.
		return nil
	case d.Id() != "" && c.usesBlocks && d.GetRawPlan().GetAttr(c.attribute).IsWhollyKnown():
		// For nested blocks the SDK would save the planned set instead of the one set here, so the prior state is kept.
		// That state may list entries that have been deleted, which the next refresh notices.
		crud.KeepPriorState(d)
		return nil
	}
	d.SetId(crud.JoinID(d, c.idFormat))
	return d.Set(c.attribute, c.flatten(c.currentForState(false, wanted, removed)))
}

func (t *containerType) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	c, release, err := t.lockAndLoad(ctx, client, d)
	if err != nil {
		return err
	}
	defer release()
	return crud.MaskNotFound(c.apply(ctx, nil, t.indexedEntriesIn(d.GetRawState()).without(c.claimed())))
}
