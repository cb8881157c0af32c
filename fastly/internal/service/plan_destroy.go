package service

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// PlanDestroy fails if Destroy would be refused. Terraform destroys a service's items and entries before the service,
// so a refusal during apply would come too late for them.
func (e Engine) PlanDestroy(ctx context.Context, prior State) error {
	if earlier := e.Ledger.Record(ledger.Release, LinkedServices, prior.ID); earlier.Claimed != nil && earlier.Written == nil {
		return ErrDomainGap
	}
	if prior.Active > 0 {
		if err := ReleaseDomains(e.Ledger, slices.Collect(maps.Keys(byKey(domainKind(), prior.Blocks[catalog.Domain])))...); err != nil {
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
func (e Engine) StartPlan(ctx context.Context, prior, config State) (State, error) {
	if prior.ID != "" {
		if !prior.ForceDestroy && !prior.Reuse {
			prior.Private.ProtectedID = prior.ID
		}
		return prior, nil
	}
	if replaced := prior.Private.ProtectedID; replaced != "" {
		if _, err := e.readForDestroy(ctx, State{ID: replaced}); err != nil {
			return prior, fmt.Errorf("service %s cannot be replaced: %w", replaced, err)
		}
	}
	return InitialState(config), nil
}
