package emulator

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"
)

// dictionaryContents holds the items of a dictionary. Items have no version, so all versions of the
// dictionary share them.
type dictionaryContents struct {
	id, serviceID string
	writeOnly     bool
	items         *pagedSet[*object]
	updated       time.Time
}

func dictionaryItemRoutes(r *router) {
	const path = servicePath + "/dictionary/{dictionary}"
	handle := func(method, pattern string, h func(*dictionaryContents, *call) (any, error)) {
		r.addRateLimited(method, pattern, func(c *call) (any, error) {
			d := c.service.dictionaries[c.pathValues["dictionary"]]
			if d == nil {
				return nil, missingRecord("Dictionary", map[string]string{"id": c.pathValues["dictionary"], "service": c.service.id})
			}
			return h(d, c)
		})
	}
	handle(http.MethodGet, versionPath+"/dictionary/{dictionary}/info", (*dictionaryContents).info)
	handle(http.MethodGet, path+"/items", (*dictionaryContents).list)
	handle(http.MethodPatch, path+"/items", (*dictionaryContents).batch)
	handle(http.MethodPost, path+"/item", (*dictionaryContents).create)
	handle(http.MethodGet, path+"/item/{key}", (*dictionaryContents).get)
	handle(http.MethodPut, path+"/item/{key}", dictionaryItemWrite("upsert"))
	handle(http.MethodPatch, path+"/item/{key}", dictionaryItemWrite("update"))
	handle(http.MethodDelete, path+"/item/{key}", dictionaryItemWrite("delete"))
}

func (d *dictionaryContents) info(*call) (any, error) {
	digest := sha256.New()
	for _, item := range d.items.sortedBy("item_key", objectSortKey) {
		digest.Write(mustJSON(item.values))
	}
	out := jsonObject{"item_count": len(d.items.members), "digest": hex.EncodeToString(digest.Sum(nil)), "last_updated": nil}
	if !d.updated.IsZero() {
		out["last_updated"] = d.updated.Format(time.DateTime)
	}
	return out, nil
}

func (d *dictionaryContents) checkReadable() error {
	if d.writeOnly {
		return badRequest("Not allowed to read contents of write_only dictionary")
	}
	return nil
}

func (d *dictionaryContents) list(c *call) (any, error) {
	if err := d.checkReadable(); err != nil {
		return nil, err
	}
	return d.items.page(c, listOptions[*object]{defaultSize: 100, maxSize: 1000, sortKey: objectSortKey, render: d.render})
}

func (d *dictionaryContents) get(c *call) (any, error) {
	if err := d.checkReadable(); err != nil {
		return nil, err
	}
	item := d.items.get(c.pathValues["key"])
	if item == nil {
		return nil, d.missing(c.pathValues["key"])
	}
	return d.render(item), nil
}

func (d *dictionaryContents) create(c *call) (any, error) {
	item, err := d.change("create", c.params, c.now)
	if err != nil {
		return nil, err
	}
	return d.render(item), nil
}

// dictionaryItemWrite returns the handler for a write that names the item's key in the path. The API leaves
// the timestamps out of the replies to these writes.
func dictionaryItemWrite(op string) func(*dictionaryContents, *call) (any, error) {
	return func(d *dictionaryContents, c *call) (any, error) {
		item, err := d.change(op, params{"item_key": {text: c.pathValues["key"]}, "item_value": c.params["item_value"]}, c.now)
		if err != nil || op == "delete" {
			return statusOK(), err
		}
		return d.renderWithoutTimestamps(item), nil
	}
}

func (d *dictionaryContents) batch(c *call) (any, error) {
	return c.params.runBatch("items", func(op string, sent params) error {
		_, err := d.change(op, sent, c.now)
		return err
	})
}

func (d *dictionaryContents) change(op string, sent params, now time.Time) (*object, error) {
	item, err := changeItem(d.items, op, sent, now, "dictionary_item", d.missing)
	if err == nil {
		d.updated = now
	}
	return item, err
}

func (d *dictionaryContents) missing(key string) error {
	return missingRecord("DictionaryItem", map[string]string{"dictionary_id": d.id, "item_key": key, "service_id": d.serviceID})
}

func (d *dictionaryContents) renderWithoutTimestamps(item *object) jsonObject {
	out := itemFields.render(item.values)
	out["dictionary_id"], out["service_id"] = d.id, d.serviceID
	return out
}

func (d *dictionaryContents) render(item *object) jsonObject {
	return item.addTimestampsAndDeletedAt(d.renderWithoutTimestamps(item))
}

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
