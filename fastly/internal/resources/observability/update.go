package observability

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// updateAndCheckCleared returns an update that reads the object back, and warns about each argument for which
// notCleared finds the old value. Fastly does not document what an empty value does in a PATCH.
func updateAndCheckCleared[T api.Object](collection api.Collection[T], expand func(*schema.ResourceData) T, notCleared func(sent, stored T) map[string]bool) crud.Operation {
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		sent := expand(d)
		if err := collection.Update(ctx, client, d.Id(), sent); err != nil {
			return err
		}
		stored, err := collection.Get(ctx, client, d.Id())
		if err != nil {
			return err
		}
		for argument, kept := range notCleared(sent, stored) {
			if kept {
				shim.Warn(ctx, "Fastly did not clear "+argument, "Fastly accepted the update, but still has a value for "+argument+
					". Clear it in Fastly's control panel, or replace the resource with terraform apply -replace.")
			}
		}
		return nil
	}
}
