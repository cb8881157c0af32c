package emulator

import "time"

var itemFields = schema{
	text("item_key").required().maxLength(256),
	text("item_value").withDefault("").maxLength(8000),
}

// changeItem applies one operation to the items of a dictionary or a config store, which differ only in their errors.
// noun is what a 409 calls an item, and missing builds the 404.
func changeItem(items *pagedSet[*object], op string, sent params, now time.Time, noun string, missing func(key string) error) (*object, error) {
	values, err := itemFields.mergeAndValidate(nil, sent)
	if err != nil {
		return nil, err
	}
	key, item := values["item_key"], &object{values: values, timestamps: timestampsAt(now)}
	prior := items.get(key)
	if prior != nil {
		item.created = prior.created
	}
	switch {
	case op == "create" && prior != nil:
		return nil, duplicate(noun, key)
	case (op == "update" || op == "delete") && prior == nil:
		return nil, missing(key)
	case op == "delete":
		items.remove(key)
	case op == "create" || op == "update" || op == "upsert":
		items.put(key, item)
	default:
		return nil, badRequest("Invalid op '%s'", op)
	}
	return item, nil
}
