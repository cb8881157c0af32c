package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// Plan returns the object and the private state as state will hold them. Replaces is the ID of the resource that a create
// replaces, if any. A change to a locked version is only a warning, because people plan to learn which versions to clone.
func (p Pinned) Plan(ctx context.Context, prior, config State, replaces string) (planned State, locked bool, err error) {
	// The first of the two plans of a replacement has been to the ledger already.
	if replaces == "" {
		if err := p.meetOthers(prior, config); err != nil {
			return planned, false, err
		}
	}
	_, object := pinnedObject(config.Blocks)
	inPlace := replaces != "" && replaces == PinnedID(config.ID, config.Cloned, object.Name())
	if inPlace {
		if err := p.checkReplacement(ctx, config); err != nil {
			return planned, false, err
		}
		p.AllowOverwrite = true
	}
	planned = config
	planned.Private = prior.Private
	planned.Blocks, locked, err = p.planBlocks(ctx, prior, config)
	return planned, locked, err
}

// checkReplacement fails if the object cannot be deleted to be created again. With allow_overwrite it may not be deleted at
// all, because the plan cannot tell whether create_before_destroy is set.
func (p Pinned) checkReplacement(ctx context.Context, config State) error {
	service, unlock := p.Cache.lock(config.ID)
	defer unlock()
	v, changes, err := p.removal(ctx, service, config)
	switch {
	case v == nil || err != nil:
		return err
	case v.locked:
		return lockedError(v.VersionRef)
	case p.AllowOverwrite:
		return nil
	}
	return p.checkPinnedEntriesSurvive(ctx, v.VersionRef, changes)
}

// reviewPinnedContents is the check that a service's plan makes, since a draft shares contents with the active version.
func (p Pinned) reviewPinnedContents(ctx context.Context, service *cachedService, prior State, changes []Change) error {
	prior.Type, prior.Active = TypeOf(service.details.Service), service.details.ActiveVersion()
	return p.reviewContents(ctx, prior, prior, changes, nil)
}

// PlanDestroy fails if Destroy would, or if another resource claims the object.
func (p Pinned) PlanDestroy(ctx context.Context, prior State) error {
	service, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, changes, err := p.removal(ctx, service, prior)
	switch {
	case err != nil || changes == nil:
		return err
	case v.locked:
		p.Warn("An object cannot be removed from a locked version", fmt.Sprintf(
			"Version %d of service %s keeps %s, which only leaves Terraform's state. Unless the service is destroyed too, %s.",
			v.Number, v.Service, Label(pinnedObject(prior.Blocks)), removeFromClone))
		return p.meetService(ledger.Release, prior.ID)
	}
	if err := p.meetOthers(prior, State{ID: prior.ID, Cloned: prior.Cloned}); err != nil {
		return err
	}
	return p.reviewPinnedContents(ctx, service, prior, changes)
}

func (p Pinned) planBlocks(ctx context.Context, prior, config State) (planned Blocks, locked bool, err error) {
	if config.ID == "" {
		planned, err = p.planForUnknownType(prior, config)
		return planned, false, errors.Join(err, p.reviewNewValues(ctx, diff(catalog.For(catalog.AnyType), prior.Blocks, planned)))
	}
	service, unlock := p.Cache.lock(config.ID)
	defer unlock()
	if err := service.read(ctx, p.Engine, config.version(0)); err != nil {
		return nil, false, err
	}
	config.Type = TypeOf(service.details.Service)
	if config.Blocks, err = p.planForType(prior, config); err != nil {
		return nil, false, err
	}
	prior.Type = config.Type
	changes := diff(config.kinds(), prior.expanded(), config.expanded())
	moves := prior.ID != config.ID || prior.Cloned != config.Cloned

	// A version that is unknown, or yet to be cloned, is assumed to hold what the prior one holds.
	v, err := service.open(ctx, p.Engine, config.version(config.Cloned))
	if errors.Is(err, errNoVersion) && config.Cloned > 0 {
		p.Warn("The pinned version does not exist yet", err.Error())
	} else if err != nil && !errors.Is(err, errNoVersion) {
		return nil, false, err
	}
	if v != nil && (moves || changes != nil) {
		if changes, err = p.checkedChanges(ctx, v, prior, config); err != nil {
			return nil, false, err
		}
		if err := p.reviewDomains(ctx, config, Proposal{Planned: config, Changes: changes}, nil); err != nil {
			return nil, false, err
		}
		p.warnOfUnshownChanges(prior, config, changes)
		moved := prior
		moved.ID, moved.Cloned = config.ID, config.Cloned
		if err := errors.Join(checkValuesRecorded(prior, changes), p.reviewPinnedContents(ctx, service, moved, changes)); err != nil {
			return nil, false, err
		}
		if v.locked && slices.ContainsFunc(changes, Change.NeedsVersion) {
			p.Warn("The pinned version is locked, so the apply will fail", lockedError(v.VersionRef).Error())
		}
		// A replacement has no prior state, and deletes the object that is there now.
		if identity(prior.Blocks) == identity(config.Blocks) {
			v.copyIDs(config.Blocks, catalog.Unknown)
		}
	}
	Proposal{Planned: config, Changes: changes, Release: Release{NewVersion: moves || changes != nil}}.planNewIDsUnknown()
	return config.Blocks, v != nil && v.locked, p.reviewNewValues(ctx, changes)
}

// warnOfUnshownChanges is for a resource that moves to a version in which someone has edited its object. Terraform's diff compares
// with the old version, and so does not show that the edit is undone.
func (p Pinned) warnOfUnshownChanges(prior, planned State, changes []Change) {
	for _, change := range changes {
		inState := prior.Blocks.One(change.Kind.Name)
		unshown := slices.DeleteFunc(slices.Clone(change.Fields), func(field *catalog.Field) bool {
			return inState == nil || !field.Equal(inState[field.Name], change.After[field.Name])
		})
		if len(unshown) > 0 {
			change.Fields = unshown
			p.Warn(fmt.Sprintf("The apply undoes changes that version %d has", planned.Cloned), p.ListChanges([]Change{change}))
		}
	}
}

// checkValuesRecorded refuses the loss of a value that Terraform's diff cannot show, because the release that wrote
// the state lacked the argument and no refresh has run since.
func checkValuesRecorded(prior State, changes []Change) error {
	for _, change := range changes {
		inState := prior.Blocks.One(change.Kind.Name)
		if inState == nil || change.Before == nil || change.After == nil {
			continue
		}
		for _, field := range change.Fields {
			if !inState.Has(field.Name) && field.IsEmpty(change.After[field.Name]) {
				return fmt.Errorf("%s: Fastly has a value for %s that state lacks, and the apply would remove it unseen: plan without -refresh=false",
					change.Kind.Label(change.Before), field.Name)
			}
		}
	}
	return nil
}

func (p Pinned) planForType(prior, config State) (Blocks, error) {
	var found problems
	blocks, planned := planner{prior: prior, config: Config{State: config}, warn: p.Warn}, Blocks{}
	for kind, object := range config.Blocks.each(catalog.For(catalog.AnyType)) {
		variant := config.kinds().Get(kind.Name)
		if variant == nil {
			return nil, fmt.Errorf("%s: %w", kind.Label(object), notOfType(config.Type, kind))
		}
		found.checkAllowed(config, kind)
		found.checkConflicts(kind, object)
		planned[kind.Name] = blocks.planKind(variant)
	}
	if err := found.err(); err != nil {
		return nil, err
	}
	return planned, blocks.planPackage(planned)
}

// planForUnknownType plans an object of a service whose ID is not known yet. Any value that depends on the type of the service
// is unknown.
func (p Pinned) planForUnknownType(prior, config State) (Blocks, error) {
	config.Type = catalog.Delivery
	delivery, deliveryErr := p.planForType(prior, config)
	config.Type = catalog.Compute
	compute, computeErr := p.planForType(prior, config)
	switch {
	case deliveryErr != nil && computeErr != nil && config.Blocks[catalog.Package] != nil:
		return nil, computeErr
	case computeErr != nil:
		return delivery, deliveryErr
	case deliveryErr != nil:
		return compute, nil
	}
	for kind, object := range delivery.each(catalog.For(catalog.AnyType)) {
		other := compute.One(kind.Name)
		for field := range eachField(kind.Fields) {
			if object.Has(field.Name) != other.Has(field.Name) || !field.Equal(object[field.Name], other[field.Name]) {
				object[field.Name] = catalog.Unknown
			}
		}
	}
	return delivery, nil
}
