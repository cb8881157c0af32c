// Package pinned is the engine of the resources that each manage one object in a version which the configuration names, or
// pins, by number. Read pinned.go first, then plan.go.
package pinned

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Engine manages single objects in versions that the configuration names by number, and that someone else clones and
// activates.
//
// In its states, ID is the ID of the service and Cloned is the pinned version. Both are zero while they are unknown. Blocks
// has the one object, except that the settings come with one for HTTP/3.
type Engine struct {
	service.Engine
	Cache *VersionCache
	// AllowOverwrite lets the resource take an object that its version already has.
	AllowOverwrite bool
}

// pinnedObject returns the one object of a pinned resource, or nil for a state that has none.
func pinnedObject(blocks model.Blocks) (*catalog.Kind, catalog.Object) {
	for kind, object := range blocks.Each(catalog.For(catalog.AnyType)) {
		return kind, object
	}
	return nil, nil
}

// identity returns the kind and name of the one object of a pinned resource.
func identity(blocks model.Blocks) model.Reference {
	if kind, object := pinnedObject(blocks); object != nil {
		return model.Reference{Kind: kind.Name, Name: kind.Key(object)}
	}
	return model.Reference{}
}

// ErrAbsent is the error for an object that its version does not have.
var ErrAbsent = errors.New("the version has no such object")

// lockedError says why a version cannot be changed, and what to do instead.
func lockedError(version api.VersionRef) error {
	return fmt.Errorf("version %d of service %s is active or locked, and cannot change: clone it, then set version to the number of the clone", version.Number, version.Service)
}

// changesFor returns the changes that give this version the planned object, and delete the object under its prior name.
func (v *cachedVersion) changesFor(ctx context.Context, prior, planned model.State) ([]model.Change, error) {
	held, err := v.find(ctx, planned.Blocks, prior.Blocks)
	if err != nil {
		return nil, err
	}
	before, after := model.KeepStateOnlyValues(v.Kinds, held, prior.Expanded()), planned.Expanded()
	if changes := model.Diff(v.Kinds, before, after); changes == nil || after[catalog.ResponseObject] == nil && after[catalog.Dictionary] == nil {
		return changes, nil
	}
	// A rate limiter has to be saved again when the response object or dictionary that it refers to changes.
	if err := v.load(ctx, catalog.RateLimiter); err != nil {
		return nil, err
	}
	before[catalog.RateLimiter] = slices.Collect(maps.Values(v.Objects[catalog.RateLimiter]))
	after[catalog.RateLimiter] = before[catalog.RateLimiter]
	return model.Diff(v.Kinds, before, after), nil
}

// Apply writes nothing if the version already has the object as planned. If it fails, the result is the prior state, except
// that a create which may have left an object returns that object, for Terraform to taint.
func (p Engine) Apply(ctx context.Context, prior, planned, config model.State) (result model.State, locked bool, err error) {
	cached, unlock := p.Cache.lock(planned.ID)
	defer unlock()
	v, err := cached.open(ctx, p.Engine, planned.Version(planned.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = model.TypeOf(cached.details.Service)
	planned.Type, config.Type = prior.Type, prior.Type
	ctx = v.Keys.Prepare(ctx, planned, config, prior)
	changes, err := p.checkedChanges(ctx, v, prior, planned)
	if err != nil {
		return prior, false, err
	}
	if err = v.apply(ctx, changes); err == nil {
		err = p.writeContent(ctx, v, prior, planned, config, changes)
	}
	if err != nil {
		cached.invalidate()
		return v.afterFailure(prior, planned, changes, err), v.locked, check.WithVCLPlaces(err, planned)
	}
	p.Ledger.Record(ledger.Write, applied, pinnedKey(planned))
	v.CopyIDs(planned.Blocks, catalog.Value{})
	planned.Private.Imported, planned.Private.Pinned = model.StillImported(prior, planned, config), model.PinnedPrivateState{}
	return planned, v.locked, nil
}

// writeContent makes a dynamic snippet's content live.
func (p Engine) writeContent(ctx context.Context, v *cachedVersion, prior, planned, config model.State, changes []model.Change) error {
	kind, snippet := pinnedObject(planned.Blocks)
	if kind.Name != catalog.DynamicSnippet {
		return nil
	}
	held := v.Objects[kind.Name][kind.Key(snippet)]
	switch {
	case len(model.ChangesOf(changes, model.Create, kind.Name)) > 0:
		return version.ReadBackSnippet(ctx, p.Client, planned.ID, held.With(model.SnippetContent, snippet[model.SnippetContent]))
	case isOwn(prior, held, planned):
	case config.Blocks.One(kind.Name).Has(model.SnippetContent):
		// State says nothing about the content of a snippet that is taken over.
		changes = []model.Change{{Kind: kind, Action: model.Update, Before: held, After: snippet, Fields: []*catalog.Field{kind.Fields.Get(model.SnippetContent)}}}
	default:
		return nil
	}
	return version.WriteSnippets(ctx, p.Client, planned, changes)
}

// checkedChanges is changesFor, but fails if the changes would take another's object or lose contents.
func (p Engine) checkedChanges(ctx context.Context, v *cachedVersion, prior, planned model.State) ([]model.Change, error) {
	if err := p.checkNotTaken(ctx, v, prior, planned); err != nil {
		return nil, err
	}
	changes, err := v.changesFor(ctx, prior, planned)
	if err != nil {
		return nil, err
	}
	return changes, p.CheckPinnedEntriesSurvive(ctx, v.VersionRef, prior.WithDeclaredContent(changes))
}

// afterFailure records an object that the failed changes may have created, so that the next apply knows it as its own.
func (v *cachedVersion) afterFailure(prior, planned model.State, changes []model.Change, err error) model.State {
	kind, object := pinnedObject(planned.Blocks)
	creates := len(model.ChangesOf(changes, model.Create, kind.Name))+len(model.ChangesOf(changes, model.Recreate, kind.Name)) > 0 || !kind.HasNames()
	if stored, sent := v.Stored[model.ObjectKey(kind, object)]; !creates || !stored && (!sent || !api.MayHaveTakenEffect(err)) {
		return prior
	}
	if prior.ID == "" {
		v.CopyIDs(planned.Blocks, catalog.Value{})
		prior = planned
	}
	prior.Private.Pinned.Unfinished = pinnedKey(planned)
	return prior
}

func (v *cachedVersion) apply(ctx context.Context, changes []model.Change) error {
	changes = model.VersionedChanges(changes)
	if len(changes) == 0 {
		return nil
	} else if v.locked {
		return lockedError(v.VersionRef)
	}
	for _, change := range changes {
		ctx = v.Keys.AddKeys(ctx, v.Kinds, model.Blocks{change.Kind.Name: {change.Before}})
	}
	if err := v.Keys.RequireKeys(changes); err != nil {
		return err
	}
	// The resource of the old main VCL may not have been applied yet, and only an update takes that role from it.
	// So a new main VCL is created as an ordinary one, and then made the main one.
	if first := changes[0]; first.Kind.Name == catalog.VCL && first.Action == model.Create && first.After[model.MainFile].Bool && len(v.Objects[catalog.VCL]) > 0 {
		changes[0].After = first.After.With(model.MainFile, catalog.Value{})
		promotion, _ := model.Compare(first.Kind, changes[0].After, first.After)
		changes = append(changes, promotion)
	}
	err := v.Write(ctx, changes)
	if err == nil {
		err = v.restoreLinks(ctx, changes)
	}
	if api.IsRefusal(err, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w\n\n%w", lockedError(v.VersionRef), err)
	} else if err != nil {
		return err
	}
	return v.readBack(ctx, changes)
}

// readBack fails unless the version holds what the changes wrote. The message names fields, because a value may be secret.
func (v *cachedVersion) readBack(ctx context.Context, changes []model.Change) error {
	wanted := map[model.Reference]model.Change{}
	for _, change := range changes {
		wanted[model.Reference{Kind: change.Kind.Name, Name: change.Kind.Key(change.Object())}] = change
	}
	for key, change := range wanted {
		kind := change.Kind
		objects, err := v.List(ctx, kind)
		if err != nil {
			return err
		}
		read := model.KeepStateOnlyValues(v.Kinds, model.Blocks{kind.Name: objects}, model.Blocks{kind.Name: {change.Object()}})
		difference, differs := model.Compare(kind, model.ByKey(kind, read[kind.Name])[key.Name], change.After)
		if !differs || difference.Object() == nil {
			continue
		}
		problem := map[model.Action]string{model.Create: "is missing", model.Delete: "is still there"}[difference.Action]
		for _, field := range difference.Fields {
			problem += ", " + field.Name
		}
		return fmt.Errorf("after the write to version %d, %s %s. Fastly lost or altered the write, or someone else edited the version: apply again",
			v.Number, model.Label(kind, change.Object()), strings.Replace(problem, ", ", "has another ", 1))
	}
	return nil
}

// restoreLinks puts a backend back in its directors if its replacement deleted it earlier in this run, which broke the links.
func (v *cachedVersion) restoreLinks(ctx context.Context, changes []model.Change) error {
	for _, change := range changes {
		if change.Kind.Name == catalog.Backend && change.Action == model.Create {
			change.Action = model.Recreate
			return v.Relink(ctx, v.Links(), []model.Change{change})
		}
	}
	return nil
}

// Refresh reads the object again. For an import, prior needs nothing but its name.
func (p Engine) Refresh(ctx context.Context, prior model.State, importing bool) (current model.State, locked bool, err error) {
	cached, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, err := cached.open(ctx, p.Engine, prior.Version(prior.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = model.TypeOf(cached.details.Service)
	held, err := v.find(ctx, prior.Blocks)
	if err != nil {
		return prior, false, err
	}
	for name, objects := range prior.Blocks {
		if held[name] == nil && objects != nil {
			return prior, false, ErrAbsent
		}
	}
	if prior.Private.Pinned.Unfinished == pinnedKey(prior) {
		// Terraform plans the replacement of a tainted resource next, as a create with neither state nor private state.
		p.Ledger.Record(ledger.Release, unowned, pinnedKey(prior))
	}
	if importing {
		prior.Blocks = nil
	}
	content := model.KeepStateOnlyValues(v.Kinds, held, prior.Expanded())
	if importing {
		err = version.ReadSnippets(ctx, p.Client, prior.ID, content[catalog.DynamicSnippet])
	}
	current = prior
	current.Blocks = prior.ToStateBlocks(content, nil)
	if importing {
		current.Private.Imported = model.OptionalAfterImport(current)
	}
	return current, v.locked, err
}

// Destroy deletes the object from a draft. A locked version cannot change, so there the object only leaves state.
func (p Engine) Destroy(ctx context.Context, prior model.State) error {
	cached, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, changes, err := p.removal(ctx, cached, prior)
	switch {
	case v == nil || err != nil:
		return err
	case v.locked || changes == nil:
		p.Ledger.Record(ledger.Release, unowned, pinnedKey(prior))
		return nil
	}
	if err = p.CheckPinnedEntriesSurvive(ctx, v.VersionRef, prior.WithDeclaredContent(changes)); err == nil {
		err = v.apply(ctx, changes)
	}
	if err != nil {
		cached.invalidate()
	}
	return err
}

// removal returns the pinned version, or nil if there is nothing to do, and the changes that take the object out of it.
// It fails if that version is locked and a later draft has the object too.
func (p Engine) removal(ctx context.Context, cached *cachedService, prior model.State) (*cachedVersion, []model.Change, error) {
	// Under create_before_destroy, the replacement has the object by now.
	if p.Ledger.Find(applied, pinnedKey(prior)).Written != nil {
		return nil, nil, nil
	}
	v, err := cached.open(ctx, p.Engine, prior.Version(prior.Cloned))
	if errors.Is(err, version.ErrDeleted) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	prior.Type = model.TypeOf(cached.details.Service)
	// Settings go back to their defaults. A package and Image Optimizer's settings cannot be taken away.
	nothing := model.InitialState(prior)
	maps.DeleteFunc(nothing.Blocks, func(name string, _ []catalog.Object) bool { return prior.Blocks[name] == nil })
	changes, err := v.changesFor(ctx, prior, nothing)
	if err != nil || changes == nil || !v.locked {
		return v, changes, err
	}
	for _, later := range slices.Backward(cached.details.Versions) {
		if int(later.Number) < prior.Cloned || !later.Editable() {
			continue
		}
		draft, err := cached.open(ctx, p.Engine, prior.Version(int(later.Number)))
		if err != nil {
			return nil, nil, err
		}
		if inDraft, err := draft.changesFor(ctx, prior, nothing); err != nil {
			return nil, nil, err
		} else if inDraft != nil {
			return nil, nil, fmt.Errorf("version %d is locked, and the draft %d still has %s, which would go live unnoticed: "+
				"set version = %[2]d, apply, then remove the resource. To leave the object there, use a removed block or terraform state rm",
				prior.Cloned, later.Number, model.Label(pinnedObject(prior.Blocks)))
		}
	}
	return v, changes, nil
}
