package entries

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/shim"
)

// write is both create and update. It takes the entries from the plan, because the configuration does not reflect ignore_changes.
func (t *resourceType) write(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	call, private := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx)
	c := t.newChange(t.declaredIn(call.Prior), t.declaredIn(call.Planned), private)
	if private.StateOnly {
		c.added, c.written, c.removed = nil, nil, nil
	}
	r, result, err := t.carryOut(ctx, client, c)
	if err != nil {
		return t.recordFailure(ctx, d, c, result, err)
	}

	d.SetId(call.Planned.GetString("id", t.id(call.Planned)))
	if !call.Planned.IsWhollyKnown() && (hasBlocks(call.Planned) || t.form.LargeArguments() == nil) {
		t.form.Write(call, call.Planned, r.withIDs(c.next.entries, result))
	} else {
		for _, name := range t.form.LargeArguments() {
			call.SetAttribute(name, call.Planned.Get(name))
		}
	}
	shim.SetPrivateState(ctx, privateState{Undeclared: t.undeclared(c, t.declaredIn(call.Config), private).Identities(), Salt: private.Salt.OrNew(ctx)})
	call.SetAttribute(importedAttribute, call.Planned.Get(importedAttribute))
	if !t.isUnreadable {
		outside.SetChanged(ctx, false)
	}
	shim.Ledger(ctx).Record(ledger.Write, ledger.Keys(c.container.ID), t.Meanings(c.added)...)

	if others := r.current.Without(c.next.entries).Without(c.removed).Where(canBeInState); c.next.mode == ownership.OwnsAll && len(others) > 0 {
		shim.Warn(ctx, "The next apply will delete undeclared keys", fmt.Sprintf(
			"With %[1]s = true, Terraform deletes every key in %[2]s that is not in the configuration. The next plan will show %[3]s as removed. "+
				"To keep them, replace %[1]s = true with ownership = %[4]q.", t.ManageArgument, t.Noun, t.describe(ctx, others.Identities()), declared))
	}
	if c.moves {
		return t.finishMove(ctx, client, c, t.leftBehind(c.prior, c.next, private))
	}
	return nil
}

func canBeInState(_ string, e contents.Entry) bool { return !api.IsReservedKey(e.Key) }

// carryOut reads the container and writes to it under a lock, so that no other resource shifts the pages that are being read.
// A secret is read by its name, so only its write needs a lock.
func (t *resourceType) carryOut(ctx context.Context, client *api.Client, c change) (*remote, outcome, error) {
	unsettled := contents.KeysOnly(shim.PrivateState[privateState](ctx).Unsettled)
	if c.prior.mode.IsEnforced() {
		// The refresh has read every key. One that someone has changed since then stays as it is, for the next plan to show.
		c.written = t.MissingOrChanged(c.written, c.held.Without(unsettled))
	}
	touched := contents.Union(c.removed, c.written)
	r := t.remote(client, c.container, contents.Union(c.held, c.next.entries, touched))
	r.willWrite = true
	if needsIDs := shim.CallFrom(ctx).Planned.AnyUnknown(aclBlocks); len(touched) == 0 && !needsIDs && c.prior.exists && !c.moves {
		return r, outcome{}, nil
	}
	// A write-only dictionary has no pages to shift, so its items need not take turns to find out that it is one.
	if t.isUnreadable {
		if err := r.checkExists(ctx); err != nil {
			return r, outcome{}, err
		}
	}
	if !t.locksOnlyWrites {
		unlock, err := client.Lock(ctx, api.Path("contents", c.container.Service, c.container.ID))
		if err != nil {
			return r, outcome{}, err
		}
		defer unlock()
	}
	if err := r.readBeforeWrite(ctx, c, touched); err != nil {
		return r, outcome{}, err
	}
	if t.checkWrite != nil && len(c.written) > 0 {
		if err := t.checkWrite(r); err != nil {
			return r, outcome{}, err
		}
	}
	if err := r.checkOutside(ctx, c); err != nil {
		return r, outcome{}, err
	}
	mustBeNew := c.added.Without(t.handedOver(ctx, c.container, c.added))
	if c.next.allowOverwrite {
		mustBeNew = nil
	}
	if taken := r.existing(mustBeNew); len(taken) > 0 {
		return r, outcome{}, errors.New(t.existsAlready(ctx, c.container, t.describe(ctx, taken.Identities())))
	}
	if r.writeOnly {
		r.current = c.held.Without(unsettled)
	}
	before := r.existing(c.added)
	result, err := r.apply(ctx, r.operations(c.written, mustBeNew, c.removed))
	if isConflict(err) {
		err = fmt.Errorf("%w\n\n%s", err, t.existsAlready(ctx, c.container, "a key"))
	}
	if err != nil && !c.prior.exists {
		// Terraform taints a resource whose create failed, and destroying it must not delete what was there before.
		maps.DeleteFunc(result.done, func(name string, _ operation) bool { return before.Has(name) })
		maps.DeleteFunc(result.unsettled, func(name string, _ operation) bool { return before.Has(name) })
	}
	return r, result, err
}

// readBeforeWrite finds out what the container has of the keys that a change touches.
func (r *remote) readBeforeWrite(ctx context.Context, c change, touched contents.Entries) error {
	switch {
	case r.writeOnly:
		return nil
	case r.readsByKey() && !c.next.exists:
		// A destroy deletes its keys whatever they hold, and these stores take the delete of a key that they lack.
		err := r.open(ctx, nil, nil)
		r.current = contents.KeysOnly(touched.Identities())
		return err
	}
	return r.open(ctx, touched, c.held.AlsoIn(touched))
}

// withIDs returns the entries with the IDs that Fastly has given to those that were written, or that the plan had none for.
func (r *remote) withIDs(all contents.Entries, result outcome) contents.Entries {
	all = maps.Clone(all)
	for name, e := range all {
		if _, written := result.done[name]; written || e.ID == "" {
			e.ID = r.current[name].ID
			all[name] = e
		}
	}
	return all
}

// recordFailure records in state what a failed write did change, so that the next apply neither refuses those keys nor forgets them.
func (t *resourceType) recordFailure(ctx context.Context, d *schema.ResourceData, c change, result outcome, err error) error {
	if len(result.done)+len(result.unsettled) == 0 {
		crud.KeepPriorState(d)
		return err
	}
	call, private, unsettled := shim.CallFrom(ctx), shim.PrivateState[privateState](ctx), contents.Entries{}
	var stillOutside keyHashes
	if !c.moves {
		unsettled, stillOutside = contents.KeysOnly(private.Unsettled), private.Outside.with(nil, contents.KeysOnly(slices.Collect(maps.Keys(result.done))))
	}
	held := c.held.AlsoIn(contents.Union(c.removed, c.next.entries))
	written := c.written.Where(func(name string, _ contents.Entry) bool { _, isDone := result.done[name]; return isDone })
	for name, op := range result.done {
		delete(unsettled, name)
		if held[name] = c.next.entries[name]; op.verb == opDelete {
			delete(held, name)
		}
	}
	for name, op := range result.unsettled {
		// The destroy of a tainted resource is given no private state, so what a create may have written is in state too.
		if unsettled[name] = op.Entry; !c.prior.exists || c.moves {
			held[name] = c.next.entries[name]
		}
	}
	if t.form.LargeArguments() == nil && len(held) > 1 {
		unsettled, held = contents.Union(unsettled, held.Without(c.next.entries)), held.AlsoIn(c.next.entries)
	}
	d.SetId(t.id(call.Planned))
	t.form.Write(call, call.Planned, held)
	call.SetAttribute(importedAttribute, cty.False)
	shim.SetPrivateState(ctx, privateState{
		Failed: true, Undeclared: held.Without(c.owned).Without(written).Identities(), Unsettled: slices.Sorted(maps.Keys(unsettled)),
		Outside: stillOutside, Salt: private.Salt,
	})
	if c.moves {
		return fmt.Errorf("%w\n\nThe next apply finishes the move. The old contents stay in %s %s, so delete them there once nothing uses them", err, t.Noun, c.prior.container.ID)
	}
	return err
}

// finishMove runs once the new container is complete.
func (t *resourceType) finishMove(ctx context.Context, client *api.Client, c change, left contents.Entries) error {
	if len(left) == 0 {
		return nil
	}
	old := c.prior.container
	needed, err := t.IsStillNeeded(ctx, client, old, c.container)
	if err == nil && !needed {
		err = t.clear(ctx, client, old, left)
	}
	if err != nil {
		return fmt.Errorf("the new contents are written, but %s %s still has %s, which you will have to delete there: %w", t.Noun, old.ID, t.describe(ctx, left.Identities()), err)
	}
	if needed {
		shim.Warn(ctx, "Contents stay in "+t.Noun, fmt.Sprintf("Live traffic or a rollback still needs %s %s, so it keeps %s, which Terraform no longer manages.",
			t.Noun, old.ID, t.describe(ctx, left.Identities())))
	}
	return nil
}

func (t *resourceType) destroy(ctx context.Context, client *api.Client, _ *schema.ResourceData) error {
	prior, private := t.declaredIn(shim.CallFrom(ctx).Prior), shim.PrivateState[privateState](ctx)
	successor := contents.KeysOnly(private.Successor)
	if err := t.clear(ctx, client, prior.container, t.WithoutMeanings(t.leftBehind(prior, declaration{}, private), successor)); err != nil {
		return err
	}
	t.handOver(ctx, prior.container, successor.Without(t.WithoutMeanings(successor, prior.entries)))
	return nil
}

// clear deletes entries from a container, unless that is gone.
func (t *resourceType) clear(ctx context.Context, client *api.Client, from container.Ref, all contents.Entries) error {
	if all = all.Without(t.writtenInThisApply(ctx, from, all)); len(all) == 0 {
		return nil
	}
	r, _, err := t.carryOut(ctx, client, change{prior: declaration{exists: true}, container: from, held: all, removed: all})
	// A batch also gets a 404 for a key that someone has just deleted, so only a read shows that the container is gone.
	if api.IsNotFound(err) && !api.IsNotFound(r.load(ctx, all)) {
		return crud.MaskNotFound(err)
	}
	return crud.IgnoreNotFound(err)
}
