package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// releaseVersion clones the base if anything changes, writes the changes, checks the version, and stages or activates it.
func (u *update) releaseVersion(ctx context.Context) error {
	plan, err := u.planVersions(ctx)
	if err != nil {
		return err
	}
	ctx = u.keys.AddKeys(ctx, u.owned.AllKinds, plan.base.content)
	if err := u.checkBeforeWriting(ctx, plan); err != nil {
		return err
	}
	u.snippets = plan.changes
	d, start, changes, err := u.openDraft(ctx, plan)
	if err != nil {
		return err
	}
	if err := u.writeDraft(ctx, d, changes); err != nil {
		return err
	}
	if err := u.validateAndReadBack(ctx, d); err != nil {
		return err
	}
	for _, change := range model.ChangesOf(changes, model.Create, catalog.DynamicSnippet) {
		if content := change.After[model.SnippetContent]; !content.Empty() {
			if err := version.ReadBackSnippet(ctx, u.Client, d.Service, d.Objects.ObjectOf(change).With(model.SnippetContent, content)); err != nil {
				return err
			}
		}
	}
	if err := u.prepareProduction(ctx, d, plan); err != nil {
		return err
	}
	if err := u.publish(ctx, d); err != nil {
		return err
	}
	locked := start.locked || u.result.Active == d.Number
	u.commit(d, start.comment, locked && !plan.leftovers)
	if u.result.Private.Draft = 0; !locked {
		u.result.Private.Draft = d.Number
	}
	return nil
}

// openDraft returns the version to release, its comment and lock, and the changes to write to it. That version is a clone of the
// base, an unfinished draft, or the base itself if nothing is to be written or the service is new.
func (u *update) openDraft(ctx context.Context, plan versionPlan) (d *version.Draft, start baseVersion, changes []model.Change, err error) {
	start, changes = plan.base, model.VersionedChanges(plan.changes)
	isNew, c := u.prior.ID == "", plan.continuation
	if c != nil && u.keys.RequireKeys(c.remaining) != nil {
		c = nil // The apply has to start afresh.
	}
	stagesLocked := u.release.NewVersion && u.release.Stages && start.locked && start.number != u.prior.Active
	clones := !isNew && (len(changes) > 0 || plan.restored != nil || stagesLocked)
	if c != nil {
		start, changes, clones = c.draft, c.remaining, c.clones
	}
	d = version.NewDraft(version.Version{Client: u.Client, VersionRef: u.result.Version(start.number), Keys: u.keys}, u.owned.AllKinds, model.IndexOf(u.owned.AllKinds, start.content))
	if c != nil {
		d.Recreated = c.recreated
		maps.Copy(d.Sent, u.prior.Private.Unfinished.Sent)
	}
	if clones {
		if d.VersionRef, err = u.Client.Clone(ctx, d.VersionRef); err != nil {
			return nil, start, nil, fmt.Errorf("cloning version %d: %w", start.number, err)
		}
		d.Fresh, start.locked = true, false
	} else if !isNew && c == nil {
		return d, start, changes, nil
	}
	u.writing = &writing{Draft: d, base: plan.base, changes: changes, continued: c != nil}
	if clones {
		if err := d.ReadClonedIDs(ctx); err != nil {
			return nil, start, nil, err
		}
	}
	if comment := u.planned.Blocks.One(catalog.Service)[model.VersionCommentField].Text; comment != start.comment {
		start.comment, err = comment, d.SetComment(ctx, comment)
	}
	return d, start, changes, err
}

// writeDraft writes the changes. Two kinds come last. New domains may take hours of the write limit, so Fastly gets to refuse
// anything else first. Image Optimizer's settings need the product, and enabling that takes effect at once.
func (u *update) writeDraft(ctx context.Context, d *version.Draft, changes []model.Change) error {
	isOptimizer := func(change model.Change) bool { return change.Kind.Name == catalog.ImageOptimizer }
	first := slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool {
		return isOptimizer(change) || change.Kind.Name == catalog.Domain && change.Action == model.Create
	})
	for _, some := range [][]model.Change{first, model.ChangesOf(changes, model.Create, catalog.Domain)} {
		if err := d.Write(ctx, some); err != nil {
			return err
		}
	}
	i := slices.IndexFunc(changes, isOptimizer)
	if i < 0 {
		return nil
	}
	if err := u.switchProducts(ctx, enablesImageOptimizer); err != nil {
		return err
	}
	return d.Write(ctx, changes[i:i+1])
}

// prepareProduction takes the last steps before a version that has been checked is released. It enables products,
// which the version may need from its first request on, and looks once more for entries that would be lost.
func (u *update) prepareProduction(ctx context.Context, d *version.Draft, plan versionPlan) error {
	if err := u.checkEntries(ctx, plan); err != nil {
		return err
	}
	if !slices.ContainsFunc(u.pendingProducts, enablesProduct) {
		return nil
	}
	if err := u.switchProducts(ctx, enablesProduct); err != nil {
		return err
	}
	// Those writes took time, in which someone may have activated a hotfix.
	_, err := u.detailsIfActiveUnchanged(ctx, d.Number)
	return err
}

// publish stages the draft and then activates it. Only a draft can be staged, and activating locks it.
func (u *update) publish(ctx context.Context, d *version.Draft) error {
	if d.Number == u.prior.Active {
		return nil
	}
	if u.release.Stages {
		// Fastly stages nothing until a version has been active. That refusal must not stop the first activation, or taint a new service.
		mayBeFirst := u.prior.Active == 0 && (u.release.Activates || u.prior.ID == "" || u.prior.Private.Unfinished.IsFirstVersion())
		switch err := u.Client.Stage(ctx, d.VersionRef); {
		case err == nil:
			u.result.Staged = d.Number
		case mayBeFirst:
			u.Warn(fmt.Sprintf("Version %d was not staged", d.Number), err.Error())
		default:
			return fmt.Errorf("staging version %d: %w", d.Number, err)
		}
	}
	if !u.release.Activates {
		return nil
	}
	if err := u.Client.Activate(ctx, d.VersionRef, u.prior.Active); err != nil {
		u.result.Private.Activating = d.Number
		return activationFailed(d.Number, err)
	}
	u.result.Active = d.Number
	return nil
}

func activationFailed(number int, err error) error {
	if api.MayHaveTakenEffect(err) && !errors.As(err, new(api.ActiveVersionChanged)) {
		return fmt.Errorf("activating version %d: %w\n\nIf Fastly did activate it, the next plan will see that", number, err)
	}
	return fmt.Errorf("activating version %d: %w", number, err)
}
