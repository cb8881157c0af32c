package stores

import (
	"context"
	"errors"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const parallelKeyDeletes = 8

// kvStoreLifecycle adds a location to what every store has.
func kvStoreLifecycle() crud.Lifecycle[store] {
	lifecycle := kvStores.lifecycle()
	lifecycle.Schema["location"] = crud.OneOf(crud.OptionalString("The region in which the data is kept. It is used only when the store is created. "+
		"Fastly does not report it, so it is not refreshed or imported."), "US", "EU", "ASIA", "AUS")
	lifecycle.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, meta any) error {
		if crud.PlansChange(d, "location") && !crud.PlansChange(d, "name") {
			shim.Warn(ctx, "A KV store cannot move", "The new location of the store "+d.Id()+" will be recorded in state, but its data stays where it is. "+
				"To keep the data in another region, replace the store.")
		}
		return kvStores.planReplacement(ctx, d, meta)
	}
	return lifecycle
}

func firstKVStoreKey(ctx context.Context, client *api.Client, storePath string) ([]string, error) {
	var page struct{ Data []string }
	err := client.Do(ctx, api.Request{Path: storePath + "/keys", Query: url.Values{"limit": {"1"}}}, &page)
	return page.Data, err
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
			err := client.Delete(ctx, api.Request{Path: storePath + api.Path("keys", key)})
			if failure, ok := errors.AsType[*api.Error](err); ok && !shim.ShowsText(ctx) {
				failure.Path, failure.Reason = storePath+"/keys/{key}", client.Redact(api.WithSecrets(ctx, key), failure.Reason)
			}
			return crud.IgnoreNotFound(err)
		})
	}
	return group.Wait()
}
