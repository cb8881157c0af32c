package stores

import (
	"context"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const parallelKeyDeletes = 8

// resourceKVStore adds a location to what every store has.
func resourceKVStore() *schema.Resource {
	lifecycle := kvStores.lifecycle()
	lifecycle.Schema["location"] = crud.OneOf(crud.OptionalString("The region in which the data is kept. It is used only when the store is created. "+
		"Fastly does not report it, so it is not refreshed or imported."), "US", "EU", "ASIA", "AUS")
	lifecycle.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
		if crud.PlansChange(d, "location") && !crud.PlansChange(d, "name") {
			shim.Warn(ctx, "A KV store cannot move", "The new location of the store "+d.Id()+" will be recorded in state, but its data stays where it is. "+
				"To keep the data in another region, replace the store.")
		}
		return nil
	}
	return lifecycle.Resource()
}

func kvStoreHasKeys(ctx context.Context, client *api.Client, storePath string) (bool, error) {
	var page struct{ Data []string }
	err := client.Do(ctx, api.Request{Path: storePath + "/keys", Query: url.Values{"limit": {"1"}}}, &page)
	return len(page.Data) > 0, err
}

// deleteKVStoreKeys sends one request for each key, because Fastly has no call that deletes several.
func deleteKVStoreKeys(ctx context.Context, client *api.Client, storePath string) error {
	keys, err := api.List[string](ctx, client, api.Request{Path: storePath + "/keys"}, api.CursorPaging)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelKeyDeletes)
	for _, key := range keys {
		group.Go(func() error {
			return crud.IgnoreNotFound(client.Delete(ctx, api.Request{Path: storePath + api.Path("keys", key)}))
		})
	}
	return group.Wait()
}
