package service

import (
	"context"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
)

// Destroy deletes a service, or with Reuse only deactivates it. A service that is already gone is no failure.
func (e Engine) Destroy(ctx context.Context, prior State) error {
	details, err := e.Client.Details(ctx, prior.ID, 0)
	if api.IsNotFound(err) || err == nil && details.Deleted() {
		return nil
	} else if err != nil {
		return fmt.Errorf("reading service %s: %w", prior.ID, err)
	}
	active, staged := details.ActiveVersion(), details.StagedVersion()
	if prior.ForceDestroy || prior.Reuse {
		if staged > 0 {
			err = e.Client.Unstage(ctx, prior.version(staged))
		}
		if err == nil && active > 0 {
			err = e.Client.Deactivate(ctx, prior.version(active))
		}
	} else if active > 0 {
		return fmt.Errorf("version %d is active: set force_destroy = true to delete the service, or reuse = true to deactivate and keep it, then apply and destroy again", active)
	}
	if err != nil || prior.Reuse {
		return err
	}
	return e.Client.DeleteService(ctx, prior.ID)
}
