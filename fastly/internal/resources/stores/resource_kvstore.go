package stores

import (
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/shim"
)

const parallelKeyDeletes = 8

// kvStoreLifecycle adds a location to what every store has.
func kvStoreLifecycle() crud.Lifecycle[store] {
	lifecycle := kvStores.lifecycle()
	lifecycle.Schema["location"] = crud.OneOf(crud.OptionalString("The region in which the data is kept. It cannot be changed later. "+
		"Fastly does not report it, so after an import the provider takes your word for it."), "US", "EU", "ASIA", "AUS")
	lifecycle.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, meta any) error {
		call := shim.CallFrom(ctx)
		before, after := call.Prior.GetString("location", ""), call.Config.GetString("location", "")
		isKnown := before != "" || !shim.PrivateState[privateState](ctx).Imported
		if call.Prior.Exists() && after != "" && after != before && isKnown && !crud.PlansChange(d, "name") {
			call.Refuse("A KV store cannot move", "Fastly cannot change the location of the store "+d.Id()+". Declare a new store in that location and copy the data, "+
				"or change name too, which replaces this store. If the store is already there, remove location or list it in ignore_changes.")
		}
		if before != "" && after == "" && !call.Config.AnyUnknown("location") && !crud.PlansChange(d, "name") {
			// State is the only record of where the store is.
			call.SetAttribute("location", cty.StringVal(before))
		}
		return kvStores.planReplacement(ctx, d, meta)
	}
	return lifecycle
}

func firstKVStoreKeys(ctx context.Context, client *api.Client, storePath string) ([]string, error) {
	var page struct{ Data []string }
	err := client.Do(ctx, api.Request{Path: storePath + "/keys", Verify: func() error { return api.Expect(page.Data != nil, "a list of keys") }}, &page)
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
			return crud.IgnoreNotFound(entries.HideKey(ctx, client, key, client.Delete(ctx, api.Request{Path: storePath + api.Path("keys", key)})))
		})
	}
	return group.Wait()
}
