package entries

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var dictionary = containerType{
	noun: "the dictionary", idArgument: "dictionary_id", collection: "dictionary",
	path: func(c container) string { return api.DictionaryItemsPath(c.service, c.id) },
}

var dictionaryItems = &resourceType{
	containerType: dictionary,
	description: "The items of a service's dictionary. Changes take effect at once, without a new service version. " +
		"The items of a write-only dictionary cannot be read back, so they are never refreshed.",
	idFormat: "{service_id}/{dictionary_id}", form: mapForm("items"), maxEntries: api.MaxDictionaryItems,
	attributes: func() crud.Attributes {
		return crud.Attributes{"items": {
			Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The items, as a map from key to value. There can be up to 25,000. " + itemLimits,
		}}
	},
	manageArgument: "manage_items", managedMode: ownsAll, manageAfterImport: true,
	normalizeKey: checkItemKey, normalizeValue: checkItemValue,
	list: listDictionary, send: patch{"items", itemOperation}.send,
}

func listDictionary(ctx context.Context, r *remote, _ []string) ([]entry, error) {
	items, err := r.client.DictionaryItems(ctx, r.path(r.in))
	return crud.Map(items, entryOfItem), err
}
