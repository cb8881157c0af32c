package service

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// dictionaryContents holds the items of a dictionary. Items have no version, so all versions of the
// dictionary share them.
type dictionaryContents struct {
	id, serviceID string
	writeOnly     bool
	items         *rest.PagedSet[*rest.Object]
	updated       time.Time
}

func dictionaryItemRoutes(r *router) {
	const path = Path + "/dictionary/{dictionary}"
	handle := func(method, pattern string, h func(*dictionaryContents, *call) (any, error)) {
		r.addRateLimited(method, pattern, func(c *call) (any, error) {
			d := c.service.dictionaries[c.PathValues["dictionary"]]
			if d == nil {
				return nil, rest.MissingRecord("Dictionary", map[string]string{"id": c.PathValues["dictionary"], "service": c.service.id})
			}
			return h(d, c)
		})
	}
	handle(http.MethodGet, VersionPath+"/dictionary/{dictionary}/info", (*dictionaryContents).info)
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
	for _, item := range d.items.SortedBy("item_key", rest.ObjectSortKey) {
		digest.Write(rest.MustJSON(item.Values))
	}
	out := rest.JSON{"item_count": d.items.Len(), "digest": hex.EncodeToString(digest.Sum(nil)), "last_updated": nil}
	if !d.updated.IsZero() {
		out["last_updated"] = d.updated.Format(time.DateTime)
	}
	return out, nil
}

func (d *dictionaryContents) checkReadable() error {
	if d.writeOnly {
		return rest.BadRequest("Not allowed to read contents of write_only dictionary")
	}
	return nil
}

func (d *dictionaryContents) list(c *call) (any, error) {
	if err := d.checkReadable(); err != nil {
		return nil, err
	}
	return d.items.Page(c.Call, rest.ListOptions[*rest.Object]{DefaultSize: 100, MaxSize: 1000, SortKey: rest.ObjectSortKey, Render: d.render})
}

func (d *dictionaryContents) get(c *call) (any, error) {
	if err := d.checkReadable(); err != nil {
		return nil, err
	}
	item := d.items.Get(c.PathValues["key"])
	if item == nil {
		return nil, d.missing(c.PathValues["key"])
	}
	return d.render(item), nil
}

func (d *dictionaryContents) create(c *call) (any, error) {
	item, err := d.change("create", c.Params, c.Now)
	if err != nil {
		return nil, err
	}
	return d.render(item), nil
}

// dictionaryItemWrite returns the handler for a write that names the item's key in the path. The API leaves
// the timestamps out of the replies to these writes.
func dictionaryItemWrite(op string) func(*dictionaryContents, *call) (any, error) {
	return func(d *dictionaryContents, c *call) (any, error) {
		item, err := d.change(op, rest.Params{"item_key": {Text: c.PathValues["key"]}, "item_value": c.Params["item_value"]}, c.Now)
		if err != nil || op == "delete" {
			return rest.StatusOK(), err
		}
		return d.renderWithoutTimestamps(item), nil
	}
}

func (d *dictionaryContents) batch(c *call) (any, error) {
	return c.Params.RunBatch("items", func(op string, sent rest.Params) error {
		_, err := d.change(op, sent, c.Now)
		return err
	})
}

func (d *dictionaryContents) change(op string, sent rest.Params, now time.Time) (*rest.Object, error) {
	item, err := rest.ChangeItem(d.items, op, sent, now, "dictionary_item", d.missing)
	if err == nil {
		d.updated = now
	}
	return item, err
}

func (d *dictionaryContents) missing(key string) error {
	return rest.MissingRecord("DictionaryItem", map[string]string{"dictionary_id": d.id, "item_key": key, "service_id": d.serviceID})
}

func (d *dictionaryContents) renderWithoutTimestamps(item *rest.Object) rest.JSON {
	out := rest.ItemFields.Render(item.Values)
	out["dictionary_id"], out["service_id"] = d.id, d.serviceID
	return out
}

func (d *dictionaryContents) render(item *rest.Object) rest.JSON {
	return item.AddTimestampsAndDeletedAt(d.renderWithoutTimestamps(item))
}

// DictionaryItems returns the items of a dictionary by key, even if it is write-only.
func DictionaryItems(a *rest.Account, serviceID, dictionaryID string) map[string]string {
	items := map[string]string{}
	for key, member := range dataIn(a).services[serviceID].dictionaries[dictionaryID].items.All() {
		items[key] = member.Values["item_value"]
	}
	return items
}
