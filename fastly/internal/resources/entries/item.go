package entries

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"terraform-provider-fastly/fastly/internal/api"
)

const (
	maxKeyLength   = 256
	maxValueLength = 8000
	itemLimits     = "A key can have up to 256 characters, and a value up to 8,000."
)

func entryOfItem(i api.Item) entry { return entry{key: i.Key, value: i.Value} }

func checkItemKey(e entry) (entry, error) {
	switch length := utf8.RuneCountInString(e.key); {
	case length == 0 || length > maxKeyLength:
		return e, fmt.Errorf("its key has %d characters, but must have 1 to %d", length, maxKeyLength)
	case api.IsReservedKey(e.key):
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
		return api.Record{"op": opDelete, "item_key": op.key}
	case opUpdate:
		// Someone may have deleted the item, and nothing shows that in a write-only dictionary.
		op.verb = "upsert"
	}
	return api.Record{"op": op.verb, "item_key": op.key, "item_value": op.value}
}
