package entries

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var dictionaryItems = &collection{
	container:   "the dictionary",
	description: "The items of a service's dictionary. They change at once, with no new version. Those of a write-only dictionary are written but never refreshed.",
	idShape:     "{service_id}/{dictionary_id}",
	parents: func() crud.Attributes {
		return crud.Attributes{"service_id": crud.RequiredForceNew("ID of the service."), "dictionary_id": crud.RequiredForceNew("ID of the dictionary.")}
	},
	path: func(d *schema.ResourceData) string {
		return api.Path("service", crud.GetString(d, "service_id"), "dictionary", crud.GetString(d, "dictionary_id"), "items")
	},
	attribute: "items", maxEntries: 25_000, flag: "manage_items", flagAfterImport: true,
	entries: func() *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "Up to 25,000 items. " + itemLimits}
	},
	tidyKey: checkItemKey, tidyValue: checkItemValue,
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		items, err := api.ListNumbered[item](ctx, client, path, 1000)
		return crud.Map(items, item.entry), err
	},
	batchMember: "items", operation: itemOperation,
}

var configStoreEntries = &collection{
	container:   "the config store",
	description: "The entries of a config store.",
	idShape:     "{store_id}/entries",
	parents: func() crud.Attributes {
		return crud.Attributes{"store_id": crud.RequiredString("ID of the config store. Changing it replaces the resource.")}
	},
	path: func(d *schema.ResourceData) string {
		return configStores.path + api.Path(crud.GetString(d, "store_id"), "items")
	},
	attribute: "entries", flag: "manage_entries",
	entries: func() *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The entries. " + itemLimits}
	},
	tidyKey: checkItemKey, tidyValue: checkItemValue,
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		var items []item
		err := client.Get(ctx, path, &items)
		return crud.Map(items, item.entry), err
	},
	batchMember: "items", operation: itemOperation,
}

const (
	maxKeyLength   = 256
	maxValueLength = 8000
	itemLimits     = "A key has up to 256 characters and a value up to 8,000."
)

type item struct {
	Key   string `json:"item_key"`
	Value string `json:"item_value"`
}

func (i item) entry() entry { return entry{key: i.Key, value: i.Value} }

func checkItemKey(e entry) (entry, error) {
	switch length := utf8.RuneCountInString(e.key); {
	case length == 0 || length > maxKeyLength:
		return e, fmt.Errorf("its key has %d characters: give it 1 to %d", length, maxKeyLength)
	case reservedKey(e.key):
		return e, errors.New("Terraform's plugin SDK cannot hold a key that is this one character: make it longer") //nolint:staticcheck // Starts with a name.
	}
	return e, nil
}

func checkItemValue(value string) (string, error) {
	if length := utf8.RuneCountInString(value); length > maxValueLength {
		return value, fmt.Errorf("its value has %d characters: shorten it to %d", length, maxValueLength)
	}
	return value, nil
}

func itemOperation(c change) api.Record {
	if c.op == opDelete {
		return api.Record{"op": opDelete, "item_key": c.key}
	}
	return api.Record{"op": "upsert", "item_key": c.key, "item_value": c.value}
}
