package entries

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var configStoreEntries = &resourceType{
	containerType: containerType{
		noun: "the config store", idArgument: "store_id", storeType: "fastly_configstore",
		path: func(c container) string { return api.Path("resources", "stores", "config", c.id, "items") },
	},
	description: "The entries of a config store.",
	idFormat:    "{store_id}/entries", form: mapForm("entries"),
	attributes: func() crud.Attributes {
		return crud.Attributes{"entries": {
			Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The entries, as a map from key to value. " + itemLimits,
		}}
	},
	manageArgument: "manage_entries", managedMode: ownsAll,
	normalizeKey: checkItemKey, normalizeValue: checkItemValue,
	list: func(ctx context.Context, r *remote, _ []string) ([]entry, error) {
		var items []api.Item
		err := r.client.Get(ctx, r.path(r.in), &items)
		return crud.Map(items, entryOfItem), err
	},
	send: patch{"items", itemOperation}.send,
}
