package rest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// List answers with the page of all that the request's filters and page parameters select.
func (k *EntityKind) List(c *Call, all []*Entity) (any, error) {
	number, numberValid := c.positiveQueryInt("page[number]", 1)
	size, sizeValid := c.positiveQueryInt("page[size]", cmp.Or(k.DefaultPageSize, 20))
	if !numberValid || !sizeValid || size > 100 {
		return nil, JSONAPIBadRequest("page[number] must be positive, and page[size] from 1 to 100")
	}
	all = slices.DeleteFunc(all, func(e *Entity) bool { return !k.passesFilters(c, e) })
	last := max(1, (len(all)+size-1)/size)
	link := func(target int) any {
		if target < 1 || target > last {
			return nil
		}
		query := maps.Clone(c.Query)
		query.Set("page[number]", strconv.Itoa(target))
		query.Set("page[size]", strconv.Itoa(size))
		return c.Origin + k.Path + "?" + query.Encode()
	}
	page := nthPage(all, number-1, size)
	out := k.reply(c, MapSlice(page, func(e *Entity) JSON { return k.Render(c.Account, e) }), page...)
	out["links"] = JSON{"self": link(number), "first": link(1), "prev": link(number - 1), "next": link(number + 1), "last": link(last)}
	out["meta"] = JSON{"per_page": size, "current_page": number, "record_count": len(all), "total_pages": last}
	return out, nil
}

func (k *EntityKind) passesFilters(c *Call, e *Entity) bool {
	for name, holds := range k.Filters {
		if want := c.Query.Get("filter[" + name + "]"); want != "" && want != strconv.FormatBool(holds(c.Account, e)) {
			return false
		}
	}
	for _, r := range k.Relationships {
		// Some of the API's filters name a to-many relationship in the singular.
		want := cmp.Or(c.Query.Get("filter["+r.Name+".id]"), c.Query.Get("filter["+strings.TrimSuffix(r.Name, "s")+".id]"))
		if want != "" && !slices.Contains(r.idsFor(c.Account, e), want) {
			return false
		}
	}
	return true
}
