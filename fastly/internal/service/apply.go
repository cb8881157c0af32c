package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Create makes a service. The state that it returns is true whether or not it fails; its ID is empty if nothing was made.
func (a Account) Create(ctx context.Context, planned, config State) (State, error) {
	u := a.newUpdate(Blank(planned), planned, config)
	ctx, err := u.prepare(ctx)
	if err == nil {
		err = u.keys.cover(u.changes)
	}
	if err != nil {
		return u.result, err
	}
	own := planned.Blocks.One(catalog.Service)
	id, err := a.Client.CreateService(ctx, own.Name(), own["comment"].Text, wireTypes[planned.Type])
	if err != nil {
		return u.result, fmt.Errorf("creating the service: %w", err)
	}
	u.planned.ID, u.result.ID, u.result.Cloned = id, id, 1
	u.result.Blocks[catalog.Service] = []catalog.Object{own.With(versionComment, catalog.Value{})}
	// Terraform replaces what it failed to create, so this service must not outlive that.
	u.result.ForceDestroy = true
	return u.finish(u.run(ctx))
}

// Update takes a service from prior to planned. The state that it returns is true whether or not it fails.
func (a Account) Update(ctx context.Context, prior, planned, config State) (State, error) {
	u := a.newUpdate(prior, planned, config)
	ctx, err := u.prepare(ctx)
	if err == nil {
		err = u.run(ctx)
	}
	if err == nil && ctx.Err() != nil {
		result, _ := u.finish(nil)
		return result, errors.New("interrupted, though every change had been made")
	}
	return u.finish(err)
}

// update is one apply. Result starts as prior, and takes on each thing once Fastly has it.
type update struct {
	Account
	prior, planned, config, result State

	changes  []Change // what the plan showed
	snippets []Change // among which are those to the content of dynamic snippets
	release  Release
	keys     keyring
}

func (a Account) newUpdate(prior, planned, config State) *update {
	u := &update{Account: a, prior: prior, planned: planned, config: config, result: prior, keys: keyring{}}
	u.planned.Blocks, u.result.Blocks = planned.Blocks.clone(), prior.Blocks.clone()
	return u
}

func (u *update) prepare(ctx context.Context) (_ context.Context, err error) {
	ctx, err = u.keys.prepare(ctx, u.planned, u.config, u.prior)
	u.changes = changesBetween(u.prior, u.planned)
	u.snippets = u.changes
	u.release = release(u.prior, u.planned, u.changes)
	return ctx, err
}

// run does first what can be taken back or is harmless, then the release, and only then what is live at once.
func (u *update) run(ctx context.Context) (err error) {
	if u.release != (Release{}) {
		err = u.releaseVersion(ctx)
	} else {
		err = u.switchProducts(ctx, &u.result, u.changes, true)
	}
	if err == nil {
		err = u.writeSnippets(ctx, u.result, u.snippets)
	}
	if err == nil {
		err = u.describe(ctx)
	}
	if err == nil {
		err = u.switchProducts(ctx, &u.result, u.changes, false)
	}
	return err
}

// finish gives a successful apply's result the rest of the plan: what lives in state only.
func (u *update) finish(err error) (State, error) {
	if err != nil {
		return u.result, err
	}
	done := u.planned
	done.ID, done.Active, done.Cloned, done.Staged, done.Memo = u.result.ID, u.result.Active, u.result.Cloned, u.result.Staged, u.result.Memo
	if !done.Managed || !slices.Equal(done.Memo.Ignore, done.Ignore) {
		done.forget()
	}
	// A kind that has left state's scope is no longer known.
	owned := done.scope(u.prior.Blocks)
	done.Memo.Kinds = slices.DeleteFunc(slices.Clone(done.Memo.Kinds), func(name string) bool {
		kind := done.kinds().Get(name)
		return !owned.kinds[name] || kind.IsSingleBlock() && done.Blocks.One(name) == nil
	})
	done.Memo.Catalog, done.Memo.Priorities, done.Memo.Adopted = catalog.Hash(), nil, stillAdopted(u.prior, done, u.config)
	nameProducts(&done, u.config.Blocks.One(catalog.Products))
	return done, nil
}

// describe writes the service's name and comment, and the comment of a version that stays.
func (u *update) describe(ctx context.Context) error {
	have, want := u.result.Blocks.One(catalog.Service), u.planned.Blocks.One(catalog.Service)
	if have.Name() != want.Name() || have["comment"].Text != want["comment"].Text {
		if err := u.Client.UpdateService(ctx, u.result.ID, want.Name(), want["comment"].Text); err != nil {
			return fmt.Errorf("writing the service's name and comment: %w", err)
		}
		u.result.Blocks[catalog.Service][0] = want.With(versionComment, have[versionComment])
	}
	if !u.planned.Managed || have[versionComment].Text == want[versionComment].Text {
		return nil
	}
	v := version{Account: u.Account, VersionRef: u.result.version(u.result.Cloned)}
	err := v.comment(ctx, want[versionComment].Text)
	if err == nil {
		u.result.Blocks[catalog.Service][0] = want
	}
	return err
}

// commit moves the result to a version that has been released, or that is to stay a draft.
func (u *update) commit(d *draft, commented string, known bool) {
	blocks := u.planned.Blocks
	// An ID stays empty for an ignored object that was not read, which the next refresh drops.
	d.copyIDs(blocks, catalog.Value{})
	versionless := Blocks{
		catalog.Service:  {u.result.Blocks.One(catalog.Service).With(versionComment, catalog.Value{Text: commented})},
		catalog.Products: u.result.Blocks[catalog.Products],
	}
	u.result.Blocks = blocks.clone()
	maps.Copy(u.result.Blocks, versionless)
	for _, change := range u.snippets {
		if changesContent(change) {
			u.result.setSnippet(change.Before)
		}
	}
	u.result.Cloned, u.result.Managed, u.result.Ignore = d.Number, true, u.planned.Ignore
	u.result.Activate, u.result.Stage = u.planned.Activate, u.planned.Stage
	if u.result.forget(); known {
		u.result.remember(d.Number, u.planned.scope(u.prior.Blocks))
	}
}
