package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// releaseVersion clones the base if anything changes, writes the changes, validates the version, and activates or stages it.
func (u *update) releaseVersion(ctx context.Context) error {
	owned := u.planned.scope(u.prior.Blocks)
	from, err := u.readBase(ctx, owned)
	if err != nil {
		return err
	}
	ctx = u.keys.addKeys(ctx, owned.allKinds, from.content)
	wanted := owned.filter(u.planned.expanded())
	changes, leftovers := u.changesTo(owned, from.content, wanted)
	if err := u.checkAgainstBase(ctx, owned, from, changes); err != nil {
		return err
	}
	u.snippets = slices.Clone(changes)
	if changes = slices.DeleteFunc(changes, func(change Change) bool { return !change.needsVersion() }); len(changes) == 0 {
		changes = nil
	}

	d := newDraft(version{Engine: u.Engine, VersionRef: u.result.version(from.number), keys: u.keys}, owned.allKinds, from.content)
	if changes != nil && u.prior.ID != "" {
		if d.VersionRef, err = u.Client.Clone(ctx, d.VersionRef); err != nil {
			return fmt.Errorf("cloning version %d: %w", from.number, err)
		}
		d.fresh, from.locked = true, false
		if err := d.readClonedIDs(ctx); err != nil {
			return err
		}
	}
	if comment := u.planned.Blocks.One(catalog.Service)[VersionCommentField].Text; comment != from.comment && (changes != nil || u.prior.ID == "") {
		if err := d.comment(ctx, comment); err != nil {
			return err
		}
		from.comment = comment
	}
	if err := u.writeDraft(ctx, d, changes); err != nil {
		return err
	}
	if err := u.validate(ctx, d); err != nil {
		return err
	}
	exact, err := u.readBack(ctx, d, owned, wanted, changes)
	if err != nil {
		return err
	}
	return u.publish(ctx, d, func(locked bool) { u.commit(d, from.comment, (locked || from.locked) && exact && !leftovers) })
}

// writeDraft writes the changes. Products are enabled as late as possible, because that takes effect at once, but before
// Image Optimizer's settings, which need the product.
func (u *update) writeDraft(ctx context.Context, d *draft, changes []Change) error {
	needsProduct := func(change Change) bool { return change.Kind.Name == catalog.ImageOptimizer }
	if err := d.write(ctx, slices.DeleteFunc(slices.Clone(changes), needsProduct)); err != nil {
		return err
	}
	if err := u.switchProducts(ctx, &u.result, u.changes, true); err != nil {
		return err
	}
	if i := slices.IndexFunc(changes, needsProduct); i >= 0 {
		return d.write(ctx, changes[i:i+1])
	}
	return nil
}

func (u *update) validate(ctx context.Context, d *draft) error {
	// A Compute draft with no package would not validate, and may be waiting for another tool to upload one.
	if kind := d.kinds.Get(catalog.Package); kind != nil && !u.release.Activates && !u.release.Stages && len(d.objects[kind.Name]) == 0 {
		if deployed, err := d.list(ctx, kind); err != nil || deployed == nil {
			return err
		}
	}
	return u.Validate(ctx, d.VersionRef)
}

// Validate has Fastly check a version, and passes Fastly's warnings on to the user.
func (e Engine) Validate(ctx context.Context, version api.VersionRef) error {
	warnings, err := e.Client.Validate(ctx, version)
	if err != nil {
		return fmt.Errorf("version %d did not validate: %w", version.Number, err)
	}
	if warnings != nil {
		e.Warn(fmt.Sprintf("Fastly has warnings about version %d of service %s", version.Number, version.Service), strings.Join(warnings, "\n"))
	}
	return nil
}

// readBack reads the draft again, and fails if a write was lost or someone activated another version. It returns whether the
// draft is exactly what was sent.
func (u *update) readBack(ctx context.Context, d *draft, owned scope, wanted Blocks, written []Change) (exact bool, err error) {
	details, err := u.detailsIfActiveUnchanged(ctx, d.Number)
	if err != nil {
		return false, err
	}
	embedded := details.VersionDetails(d.Number)
	for _, kind := range owned.allKinds {
		if objects, complete := objectsInDetails(kind, embedded); complete && kind.Shape != catalog.Ordered {
			d.objects[kind.Name] = byKey(kind, objects)
		}
	}
	deleted := map[reference]bool{}
	for _, change := range written {
		deleted[reference{change.Kind.Name, change.Kind.Key(change.Object())}] = change.Action == Delete
	}
	var lost, altered []Change
	for _, change := range diff(owned.allKinds, owned.filter(keepStateOnlyValues(owned.allKinds, d.blocks(), wanted)), wanted) {
		if change.Action == Create || change.touches(directorBackends) || change.Action == Delete && deleted[reference{change.Kind.Name, change.Kind.Key(change.Before)}] {
			lost = append(lost, change)
		} else if change.Fields != nil {
			altered = append(altered, change)
		}
	}
	if lost != nil {
		return false, fmt.Errorf("version %d lacks changes that Fastly accepted, so it was not released: apply again\n\n%s", d.Number, u.ListChanges(lost))
	}
	if altered != nil {
		u.Warn(fmt.Sprintf("Version %d of service %s differs from what was sent", d.Number, d.Service),
			"Fastly holds other values for these fields, so the next plan may show them again:\n\n"+u.ListChanges(altered))
	}
	return altered == nil, nil
}

// publish stages and activates the draft. It calls commit as soon as state has to describe that version.
func (u *update) publish(ctx context.Context, d *draft, commit func(locked bool)) error {
	if d.Number == u.prior.Active {
		commit(true)
		return nil
	}
	stage := func() error {
		if !u.release.Stages {
			return nil
		}
		if err := u.Client.Stage(ctx, d.VersionRef); err != nil {
			return fmt.Errorf("staging version %d: %w", d.Number, err)
		}
		u.result.Staged = d.Number
		return nil
	}
	// Fastly stages nothing until a version has been active. That refusal is only a warning, or Terraform would replace the new service.
	stageLast := u.prior.Active == 0 && (u.release.Activates || u.prior.ID == "")
	if !stageLast {
		if err := stage(); err != nil {
			return err
		}
	}
	if u.release.Activates {
		if err := u.Client.Activate(ctx, d.VersionRef, u.prior.Active); err != nil {
			return activationFailed(d.Number, err)
		}
		u.result.Active = d.Number
	}
	commit(u.release.Activates)
	if stageLast {
		if err := stage(); err != nil {
			u.Warn(fmt.Sprintf("Version %d was not staged", d.Number), err.Error())
		}
	}
	return nil
}

func activationFailed(number int, err error) error {
	if api.MayHaveTakenEffect(err) && !errors.As(err, new(api.ActiveVersionChanged)) {
		return fmt.Errorf("activating version %d: %w\n\nIf Fastly did activate it, the next plan will see that", number, err)
	}
	return fmt.Errorf("activating version %d: %w", number, err)
}
