package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// Pinned manages single objects in versions that the configuration names by number, and that someone else clones and
// activates.
//
// In its states, ID is the ID of the service and Cloned is the pinned version. Both are zero while they are unknown. Blocks
// has the one object.
type Pinned struct {
	Engine
	Cache *VersionCache
}

// ErrAbsent is the error for an object that its version does not have.
var ErrAbsent = errors.New("the version has no such object")

// lockedError says why a version cannot be changed, and what to do instead.
func lockedError(version api.VersionRef) error {
	return fmt.Errorf("version %d of service %s is active or locked, and cannot change: clone it, then set version to the number of the clone", version.Number, version.Service)
}

// changesFor returns the changes that give this version the planned object. They delete the object under its prior name,
// unless another resource has claimed that name.
func (v *cachedVersion) changesFor(ctx context.Context, prior, planned State) ([]Change, error) {
	if was := identity(prior.Blocks); v.claimed[was] && was != identity(planned.Blocks) {
		prior.Blocks = nil
	}
	held, err := v.find(ctx, planned.Blocks, prior.Blocks)
	if err != nil {
		return nil, err
	}
	before, after := keepStateOnlyValues(v.kinds, held, prior.expanded()), planned.expanded()
	if changes := diff(v.kinds, before, after); changes == nil || after[catalog.ResponseObject] == nil && after[catalog.Dictionary] == nil {
		return changes, nil
	}
	// A rate limiter has to be saved again when the response object or dictionary that it refers to changes.
	if err := v.load(ctx, catalog.RateLimiter); err != nil {
		return nil, err
	}
	before[catalog.RateLimiter] = slices.Collect(maps.Values(v.objects[catalog.RateLimiter]))
	after[catalog.RateLimiter] = before[catalog.RateLimiter]
	return diff(v.kinds, before, after), nil
}

// Apply writes nothing if the version already has the object as planned. On failure, state stays as it was.
func (p Pinned) Apply(ctx context.Context, prior, planned, config State) (result State, locked bool, err error) {
	// A service_id that was unknown in the plan has turned out to be another service's.
	if prior.ID != "" && prior.ID != planned.ID {
		if err := p.Destroy(ctx, prior); err != nil {
			return prior, false, err
		}
		prior = State{}
	}
	service, unlock := p.Cache.lock(planned.ID)
	defer unlock()
	v, err := service.open(ctx, p.Engine, planned.version(planned.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = TypeOf(service.details.Service)
	planned.Type, config.Type = prior.Type, prior.Type
	if ctx, err = v.keys.prepare(ctx, planned, config, prior); err != nil {
		return prior, false, err
	}
	p.addOthersClaim(v, prior)
	changes, err := v.changesFor(ctx, prior, planned)
	if err == nil {
		v.claimed[identity(planned.Blocks)] = true
		err = v.apply(ctx, changes)
	}
	if err == nil {
		err = p.writeSnippets(ctx, planned, changes)
	}
	if err != nil {
		service.invalidate()
		return prior, false, withVCLPlaces(err, planned)
	}
	v.copyIDs(planned.Blocks, catalog.Value{})
	planned.Private.Imported = stillImported(prior, planned, config)
	created := slices.ContainsFunc(changes, func(change Change) bool { return change.Action == Create })
	tookOver := prior.ID == "" || prior.Private.Pinned.TookOver && identity(prior.Blocks) == identity(planned.Blocks)
	planned.Private.Pinned = PinnedPrivateState{Owner: planned.Private.Pinned.Owner, TookOver: tookOver && !created}
	return planned, v.locked, nil
}

// addOthersClaim keeps the object of prior from being deleted if another resource, which need not be in this apply, has it too.
func (p Pinned) addOthersClaim(v *cachedVersion, prior State) {
	if p.Cache.owners.claimedByAnother(prior, v.Number) {
		v.claimed[identity(prior.Blocks)] = true
	}
}

func (v *cachedVersion) apply(ctx context.Context, changes []Change) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return !change.needsVersion() })
	if len(changes) == 0 {
		return nil
	} else if v.locked {
		return lockedError(v.VersionRef)
	}
	for _, change := range changes {
		ctx = v.keys.addKeys(ctx, v.kinds, Blocks{change.Kind.Name: {change.Before}})
	}
	if err := v.keys.requireKeys(changes); err != nil {
		return err
	}
	// The resource of the old main VCL may not have been applied yet, and only an update takes that role from it.
	// So a new main VCL is created as an ordinary one, and then made the main one.
	if first := changes[0]; first.Kind.Name == catalog.VCL && first.Action == Create && first.After[mainFile].Bool && len(v.objects[catalog.VCL]) > 0 {
		changes[0].After = first.After.With(mainFile, catalog.Value{})
		promotion, _ := compare(first.Kind, changes[0].After, first.After)
		changes = append(changes, promotion)
	}
	err := v.write(ctx, changes)
	if err == nil {
		err = v.restoreLinks(ctx, changes)
	}
	if refused(err, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w\n\n%w", lockedError(v.VersionRef), err)
	}
	return err
}

// restoreLinks puts a backend back in its directors if another resource deleted it earlier in this run, which broke the links.
func (v *cachedVersion) restoreLinks(ctx context.Context, changes []Change) error {
	for _, change := range changes {
		if change.Kind.Name == catalog.Backend && change.Action == Create {
			change.Action = Recreate
			return v.relink(ctx, v.links(), []Change{change})
		}
	}
	return nil
}

// Refresh reads the object again. For an import, prior needs nothing but its name.
func (p Pinned) Refresh(ctx context.Context, prior State, importing bool) (current State, locked bool, err error) {
	if current, locked, err = p.read(ctx, prior, importing); err == nil {
		current.Private.Pinned = p.Cache.owners.recordRefresh(ctx, current)
	}
	return current, locked, err
}

func (p Pinned) read(ctx context.Context, prior State, importing bool) (current State, locked bool, err error) {
	service, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, err := service.open(ctx, p.Engine, prior.version(prior.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = TypeOf(service.details.Service)
	held, err := v.find(ctx, prior.Blocks)
	if err != nil {
		return prior, false, err
	}
	for name, objects := range prior.Blocks {
		if held[name] == nil && objects != nil {
			return prior, false, ErrAbsent
		}
	}
	if importing {
		prior.Blocks = nil
	}
	content := keepStateOnlyValues(v.kinds, held, prior.expanded())
	if importing {
		err = p.readSnippets(ctx, prior.ID, content[catalog.DynamicSnippet])
	}
	current = prior
	current.Blocks = prior.toStateBlocks(content, nil)
	if importing {
		current.Private.Imported = optionalAfterImport(current)
	}
	return current, v.locked, err
}

// Destroy deletes the object from a draft. A locked version cannot change, so there the object only leaves state.
func (p Pinned) Destroy(ctx context.Context, prior State) error {
	service, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, err := service.open(ctx, p.Engine, prior.version(prior.Cloned))
	if errors.Is(err, ErrDeleted) {
		return nil
	} else if err != nil {
		return err
	}
	prior.Type = TypeOf(service.details.Service)
	// Settings go back to their defaults. A package and Image Optimizer's settings cannot be taken away.
	nothing := InitialState(prior)
	maps.DeleteFunc(nothing.Blocks, func(name string, _ []catalog.Object) bool { return prior.Blocks[name] == nil })
	p.addOthersClaim(v, prior)
	changes, err := v.changesFor(ctx, prior, nothing)
	switch {
	case err != nil || changes == nil || v.claimed[identity(prior.Blocks)]:
		return err
	case v.locked:
		return p.leaveInLockedVersion(ctx, service, prior, nothing, Label(changes[len(changes)-1].Kind, changes[len(changes)-1].Before))
	}
	if err = p.checkPinnedEntriesSurvive(ctx, v.VersionRef, changes); err == nil {
		err = v.apply(ctx, changes)
	}
	if err != nil {
		service.invalidate()
	}
	return err
}

// leaveInLockedVersion warns that the object stays in its locked version. It fails if a later draft has the object too.
func (p Pinned) leaveInLockedVersion(ctx context.Context, service *cachedService, prior, nothing State, what string) error {
	for _, later := range slices.Backward(service.details.Versions) {
		if int(later.Number) < prior.Cloned || !later.Editable() {
			continue
		}
		v, err := service.open(ctx, p.Engine, prior.version(int(later.Number)))
		if err != nil {
			return err
		}
		p.addOthersClaim(v, prior)
		if changes, err := v.changesFor(ctx, prior, nothing); err != nil {
			return err
		} else if changes != nil && !v.claimed[identity(prior.Blocks)] {
			return fmt.Errorf("version %d is locked, and the draft %d still has %s, which would go live unnoticed: "+
				"set version = %[2]d, apply, then remove the resource. If another resource has taken the object over, run terraform state rm on this one instead", prior.Cloned, later.Number, what)
		}
	}
	p.Warn("An object was left in a locked version", fmt.Sprintf(
		"Version %d of service %s cannot change, so %s only leaves Terraform's state. Any clone of that version will have it.", prior.Cloned, prior.ID, what))
	return nil
}
