package service

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// PlanDestroy fails if Destroy would be refused. Terraform destroys a service's items and entries before the service,
// so a refusal during apply would come too late for them.
func (e Engine) PlanDestroy(ctx context.Context, prior model.State) error {
	if earlier := e.Ledger.Record(ledger.Release, LinkedServices, prior.ID); earlier.Claimed != nil && earlier.Written == nil {
		return ErrDomainGap
	}
	if prior.Active > 0 {
		if err := ReleaseDomains(e.Ledger, slices.Collect(maps.Keys(model.ByKey(model.DomainKind(), prior.Blocks[catalog.Domain])))...); err != nil {
			return err
		}
	}
	if prior.ForceDestroy || prior.Reuse {
		return nil
	}
	_, err := e.readForDestroy(ctx, prior)
	return err
}

// StartPlan returns the prior state to plan from. It fails for a replacement whose destroy would be refused.
func (e Engine) StartPlan(ctx context.Context, prior, config model.State) (model.State, error) {
	if prior.ID != "" {
		if !prior.ForceDestroy && !prior.Reuse {
			prior.Private.ProtectedID = prior.ID
		}
		return prior, nil
	}
	if replaced := prior.Private.ProtectedID; replaced != "" {
		if _, err := e.readForDestroy(ctx, model.State{ID: replaced}); err != nil {
			return prior, fmt.Errorf("service %s cannot be replaced: %w", replaced, err)
		}
	}
	return model.InitialState(config), nil
}

// Destroy deletes a service, or with Reuse only deactivates it. A service that is already deleted is no failure.
func (e Engine) Destroy(ctx context.Context, prior model.State) error {
	service, err := e.readForDestroy(ctx, prior)
	if err != nil || service.Deleted() {
		return err
	}
	if staged := service.StagedVersion(); staged > 0 && (prior.ForceDestroy || prior.Reuse) {
		err = e.Client.Unstage(ctx, prior.Version(staged))
	}
	if active := service.ActiveVersion(); err == nil && active > 0 {
		err = e.Client.Deactivate(ctx, prior.Version(active))
	}
	if err != nil || prior.Reuse {
		return err
	}
	return e.Client.DeleteService(ctx, prior.ID)
}

// readForDestroy reads a service, and fails if it is in production and state does not allow taking it out. A 404 is an error
// too, because a service that has been deleted can still be read.
func (e Engine) readForDestroy(ctx context.Context, prior model.State) (api.Service, error) {
	details, err := e.Client.Details(ctx, prior.ID, 0)
	if err != nil {
		return api.Service{}, fmt.Errorf("reading service %s: %w", prior.ID, err)
	}
	if active := details.ActiveVersion(); active > 0 && !details.Deleted() && !prior.ForceDestroy && !prior.Reuse {
		return api.Service{}, fmt.Errorf("version %d is active: set force_destroy = true to delete the service, "+
			"or reuse = true to deactivate and keep it, then apply and destroy again", active)
	}
	return details.Service, nil
}

// RemoveFromClone is the way to remove an object that a locked version has.
const RemoveFromClone = "clone the version, set version to the number of the clone, apply, and then remove the resource"

// KeepService is for the plan of a service that stays. It fails if the plan destroys a pinned resource whose object would stay too.
func (e Engine) KeepService(id string) error { return e.MeetService(ledger.Claim, id) }

// MeetService records that a plan keeps a service, with Claim, or leaves an object in it, with Release. It fails for the second of the two.
func (e Engine) MeetService(role ledger.Role, id string) error {
	earlier := e.Ledger.Record(role, ledger.Scope{Kind: "service with a locked pinned object"}, id)
	if role == ledger.Claim && earlier.Released != nil || role == ledger.Release && earlier.Claimed != nil {
		return fmt.Errorf("the plan destroys a pinned resource of service %s whose version is locked, so its object would stay: %s. "+
			"To leave the object there, use a removed block or terraform state rm", id, RemoveFromClone)
	}
	return nil
}
