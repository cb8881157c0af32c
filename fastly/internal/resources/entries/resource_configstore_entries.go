package entries

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var configStoreEntries = &containerType{
	noun:        "the config store",
	description: "The entries of a config store.",
	idFormat:    "{store_id}/entries",
	parents: func() crud.Attributes {
		return crud.Attributes{"store_id": crud.RequiredString("ID of the config store. Changing it replaces the resource.")}
	},
	path: func(d *schema.ResourceData) string {
		return api.Path("resources", "stores", "config", crud.GetString(d, "store_id"), "items")
	},
	attribute: "entries", manageArgument: "manage_entries",
	entriesSchema: func() *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The entries, as a map from key to value. " + itemLimits}
	},
	normalizeKey: checkItemKey, normalizeValue: checkItemValue,
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		var items []item
		err := client.Get(ctx, path, &items)
		return crud.Map(items, item.entry), err
	},
	batchMember: "items", operation: itemOperation,
}
