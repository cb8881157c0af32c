package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Create makes a service. The state that it returns matches Fastly even when it fails, and has no ID if nothing was made.
func (e Engine) Create(ctx context.Context, planned, config model.State) (model.State, error) {
	return e.apply(ctx, model.InitialState(planned), planned, config)
}

// Update takes a service from prior to planned. The state that it returns matches Fastly even when it fails.
func (e Engine) Update(ctx context.Context, prior, planned, config model.State) (model.State, error) {
	result, err := e.apply(ctx, prior, planned, config)
	if err == nil && ctx.Err() != nil {
		err = errors.New("interrupted, though every change had been made")
	}
	return result, err
}

func (e Engine) apply(ctx context.Context, prior, planned, config model.State) (model.State, error) {
	u := &update{Engine: e, prior: prior, planned: planned, config: config, result: prior, keys: version.Keyring{}}
	ctx = u.keys.Prepare(ctx, planned, config, prior)
	u.planned.Blocks, u.result.Blocks = planned.Blocks.Clone(), prior.Blocks.Clone()
	u.planned.KeepsVersionComment = model.OmitsVersionComment(config)
	u.changes = model.ChangesBetween(prior, u.planned)
	u.snippets, u.pendingProducts = u.changes, model.ChangesOf(u.changes, model.Update, catalog.Products)
	u.owned, u.release = planned.Scope(prior.Blocks), releaseFor(prior, planned, u.changes)

	err := u.checkAgainstConfiguration()
	if err == nil && prior.ID == "" {
		err = u.createService(ctx)
	}
	if err == nil {
		err = u.run(ctx)
	}
	// After any other failure, state should stay exactly as it was, so that it keeps its sensitive marks.
	if err == nil || errors.Is(err, api.ErrLimitSpent) {
		u.result.Private.WriteLimit = prior.Private.WriteLimit.Merge(e.Client.WriteLimit())
	}
	if err != nil {
		u.result.Private.CreateFailed = prior.ID == "" || prior.Private.CreateFailed
		err = u.recordUnfinished(ctx, check.WithVCLPlaces(err, planned))
		return u.result, err
	}
	return u.finish(), nil
}

// update is one apply. Its result starts as prior, and takes on each change once Fastly has it.
type update struct {
	Engine
	prior, planned, config, result model.State

	changes  []model.Change // These are the changes that the plan showed.
	snippets []model.Change // These include the changes to the content of dynamic snippets.
	// pendingProducts has the changes to products that are yet to be made, and enabledProducts the names of those switched on so far.
	pendingProducts []model.Change
	enabledProducts []string

	owned   model.Scope
	release Release
	keys    version.Keyring
	// writing is nil except from when a draft is opened for writing until it is released.
	writing *writing
}

func (u *update) createService(ctx context.Context) error {
	if err := u.keys.RequireKeys(u.changes); err != nil {
		return err
	}
	own := u.planned.Blocks.One(catalog.Service)
	id, err := u.Client.CreateService(ctx, own.Name(), own["comment"].Text, model.WireTypes[u.planned.Type])
	if err != nil {
		return fmt.Errorf("creating the service: %w", err)
	}
	u.planned.ID, u.result.ID, u.result.Cloned = id, id, 1
	u.result.Blocks[catalog.Service] = []catalog.Object{own.With(model.VersionCommentField, catalog.Value{})}
	// If the create stops and is continued, these tell the next refresh what to store, and in which form.
	u.result.Ignore, u.result.ListsDomains = u.planned.Ignore, u.planned.ListsDomains
	// Terraform replaces a resource whose create failed, and that destroy must not be refused.
	u.result.ForceDestroy = true
	return nil
}

// run releases the version first, because a draft that fails harms nothing. What takes effect at once comes afterwards.
func (u *update) run(ctx context.Context) error {
	if u.release != (Release{}) {
		if err := u.releaseVersion(ctx); err != nil {
			return errors.Join(err, u.enabledProductsNote())
		}
	}
	if err := u.switchProducts(ctx, func(change model.Change) bool { return model.IsOn(change.After[model.ProductOf(change).Name]) }); err != nil {
		return err
	}
	if err := version.WriteSnippets(ctx, u.Client, u.result, u.snippets); err != nil {
		return err
	}
	if err := u.writeNameAndComments(ctx); err != nil {
		return err
	}
	// Products are switched off last, because the old version and the old snippets may have needed them.
	return u.switchProducts(ctx, func(model.Change) bool { return true })
}

// finish completes the result of a successful apply with the rest of the plan, which exists only in state.
func (u *update) finish() model.State {
	done := u.planned
	done.ID, done.Active, done.Cloned, done.Staged, done.Private = u.result.ID, u.result.Active, u.result.Cloned, u.result.Staged, u.result.Private
	if !done.ManagesVersions || !slices.Equal(done.Private.Ignore, done.Ignore) {
		done.ClearCached()
	}
	// State no longer holds the objects of a kind that it has stopped owning, so that kind is no longer cached.
	done.Private.Kinds = slices.DeleteFunc(slices.Clone(done.Private.Kinds), func(name string) bool {
		kind := done.Kinds().Get(name)
		return !u.owned.OwnedKinds[name] || kind.IsSingleBlock() && done.Blocks.One(name) == nil
	})
	done.Private.Catalog, done.Private.Priorities, done.Private.Imported = catalog.Hash(), nil, model.StillImported(u.prior, done, u.config)
	done.Private.CreateFailed, done.Private.Outside = false, model.OutsideRecord{}
	if done.Active == 0 {
		done.Private.Outside.Deactivated = u.prior.Private.Outside.Deactivated
	}
	model.AddConfiguredProducts(&done, u.config.Blocks.One(catalog.Products))
	return done
}

// writeNameAndComments writes the service's name and comment, and the version's comment if no new version took it.
func (u *update) writeNameAndComments(ctx context.Context) error {
	have, want := u.result.Blocks.One(catalog.Service), u.planned.Blocks.One(catalog.Service)
	if have.Name() != want.Name() || have["comment"].Text != want["comment"].Text {
		err := u.Client.UpdateService(ctx, u.result.ID, want.Name(), want["comment"].Text)
		if err == nil {
			err = u.readBackService(ctx, func(read api.Service) catalog.Object {
				return want.With(catalog.NameField, catalog.Value{Text: read.Name}).With("comment", catalog.Value{Text: read.Comment})
			})
		}
		if err != nil {
			return fmt.Errorf("writing the service's name and comment: %w", err)
		}
		u.result.Blocks[catalog.Service][0] = want.With(model.VersionCommentField, have[model.VersionCommentField])
	}
	if !u.planned.ManagesVersions || u.planned.KeepsVersionComment || have[model.VersionCommentField].Text == want[model.VersionCommentField].Text {
		return nil
	}
	v := version.Version{Client: u.Client, VersionRef: u.result.Version(u.result.Cloned)}
	if err := v.SetComment(ctx, want[model.VersionCommentField].Text); err != nil {
		return err
	}
	if err := u.readBackService(ctx, func(read api.Service) catalog.Object {
		summary, _ := read.Version(v.Number)
		return want.With(model.VersionCommentField, catalog.Value{Text: summary.Comment})
	}); err != nil {
		return fmt.Errorf("writing the comment of version %d: %w", v.Number, err)
	}
	u.result.Blocks[catalog.Service][0] = want
	return nil
}

// commit makes the result describe a version that has been released, or that is to stay a draft. With cache, the next
// refresh need not read that version again.
func (u *update) commit(d *version.Draft, comment string, cache bool) {
	blocks := u.planned.Blocks
	// An ignored object that was not read gets an empty ID. The next refresh drops it from state.
	d.CopyIDs(blocks, catalog.Value{})
	for i, domain := range blocks[catalog.Domain] {
		if written := d.Objects[catalog.Domain][model.DomainKind().Key(domain)]; model.IsListed(domain) && written != nil {
			blocks[catalog.Domain][i] = domain.With(model.DomainComment, written[model.DomainComment])
		}
	}
	versionless := model.Blocks{
		catalog.Service:  {u.result.Blocks.One(catalog.Service).With(model.VersionCommentField, catalog.Value{Text: comment})},
		catalog.Products: u.result.Blocks[catalog.Products],
	}
	u.result.Blocks = blocks.Clone()
	maps.Copy(u.result.Blocks, versionless)
	for _, change := range u.snippets {
		if model.ChangesContent(change) {
			u.result.SetSnippet(change.Before)
		}
	}
	u.result.Cloned, u.result.ManagesVersions, u.result.Ignore = d.Number, true, u.planned.Ignore
	u.result.Activate, u.result.Stage = u.planned.Activate, u.planned.Stage
	u.result.Private.Priorities, u.result.Private.LeftBehind, u.result.Private.Discarded = nil, nil, nil
	u.result.Private.Unfinished, u.writing, u.result.Private.Outside.Versions = model.UnfinishedDraft{}, nil, nil
	if u.result.Active != d.Number {
		allowed := model.Where(u.prior.WithDeclaredContent(u.changes), func(change model.Change) bool {
			return model.AllowsDestroy(change) || !change.Before[model.SnippetContent].Empty()
		})
		u.result.Private.Discarded = slices.Concat(u.prior.Private.Discarded, model.DroppedIDs(allowed))
	}
	u.result.ClearCached()
	if cache {
		u.result.MarkCached(d.Number, u.owned)
	}
}
