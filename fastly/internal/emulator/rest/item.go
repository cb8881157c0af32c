package rest

import "time"

// ItemFields are the fields of an item in a dictionary or a config store.
var ItemFields = Schema{
	Text("item_key").Required().MaxLength(256),
	Text("item_value").WithDefault("").MaxLength(8000),
}

// ChangeItem applies one operation to the items of a dictionary or a config store, which differ only in their errors.
// noun is what a 409 calls an item, and missing builds the 404.
func ChangeItem(items *PagedSet[*Object], op string, sent Params, now time.Time, noun string, missing func(key string) error) (*Object, error) {
	values, err := ItemFields.MergeAndValidate(nil, sent)
	if err != nil {
		return nil, err
	}
	key, item := values["item_key"], &Object{Values: values, Timestamps: TimestampsAt(now)}
	prior := items.Get(key)
	if prior != nil {
		item.Created = prior.Created
	}
	switch {
	case op == "create" && prior != nil:
		return nil, Duplicate(noun, key)
	case (op == "update" || op == "delete") && prior == nil:
		return nil, missing(key)
	case op == "delete":
		items.Remove(key)
	case op == "create" || op == "update" || op == "upsert":
		items.Put(key, item)
	default:
		return nil, BadRequest("Invalid op '%s'", op)
	}
	return item, nil
}
