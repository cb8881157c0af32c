package entries

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

const (
	maxKeyLength   = 256
	maxValueLength = 8000
	itemLimits     = "A key can have up to 256 characters, and a value up to 8,000."
)

func entryOfItem(i api.Item) contents.Entry { return contents.Entry{Key: i.Key, Value: i.Value} }

func checkItemKey(e contents.Entry) (contents.Entry, error) {
	switch length := utf8.RuneCountInString(e.Key); {
	case length == 0 || length > maxKeyLength:
		return e, fmt.Errorf("its key has %d characters, but must have 1 to %d", length, maxKeyLength)
	case api.IsReservedKey(e.Key):
		return e, errors.New("Terraform's plugin SDK cannot hold a key that is only this character, so make the key longer") //nolint:staticcheck // The message starts with a name.
	}
	return e, nil
}

func checkItemValue(value string) (string, error) {
	if length := utf8.RuneCountInString(value); length > maxValueLength {
		return value, fmt.Errorf("its value has %d characters, but can have at most %d", length, maxValueLength)
	}
	return value, nil
}

func itemOperation(_ context.Context, op operation) api.Record {
	switch op.verb {
	case opDelete:
		return api.Record{"op": opDelete, "item_key": op.Key}
	case opUpdate:
		// Someone may have deleted the item, and nothing shows that in a write-only dictionary.
		op.verb = "upsert"
	}
	return api.Record{"op": op.verb, "item_key": op.Key, "item_value": op.Value}
}

var dictionary = container.Type{
	Noun: "the dictionary", IDArgument: "dictionary_id", Collection: "dictionary",
	Path: func(c container.Ref) string { return api.DictionaryItemsPath(c.Service, c.ID) },
}

var dictionaryItems = &resourceType{
	Type: dictionary,
	description: "The items of a service's dictionary. Changes take effect at once, without a new service version. " +
		"The items of a write-only dictionary cannot be read back, so they are never refreshed.",
	idFormat: "{service_id}/{dictionary_id}", form: contents.MapForm("items"), maxEntries: api.MaxDictionaryItems,
	attributes: contents.MapAttribute("items", contents.Optional, "The items, as a map from key to value. There can be up to 25,000. "+itemLimits),
	Rule:       ownership.Items, manageAfterImport: true,
	Spelling: contents.Spelling{NormalizeKey: checkItemKey, NormalizeValue: checkItemValue},
	list:     listDictionary, send: patch{"items", itemOperation}.send,
}

func listDictionary(ctx context.Context, r *remote, _ []string) ([]contents.Entry, error) {
	items, err := r.client.DictionaryItems(ctx, r.Path(r.in))
	return crud.Map(items, entryOfItem), err
}

var configStoreEntries = &resourceType{
	Type: container.Type{
		Noun: "the config store", IDArgument: "store_id", StoreType: "fastly_configstore",
		Path: func(c container.Ref) string { return api.Path("resources", "stores", "config", c.ID, "items") },
	},
	description: "The entries of a config store.",
	idFormat:    "{store_id}/entries", form: contents.MapForm("entries"),
	attributes: contents.MapAttribute("entries", contents.Required, "The entries, as a map from key to value. "+itemLimits),
	Rule:       ownership.Entries,
	Spelling:   contents.Spelling{NormalizeKey: checkItemKey, NormalizeValue: checkItemValue},
	list: func(ctx context.Context, r *remote, _ []string) ([]contents.Entry, error) {
		var items []api.Item
		err := r.client.Get(ctx, r.Path(r.in), &items)
		return crud.Map(items, entryOfItem), err
	},
	send: patch{"items", itemOperation}.send,
}
