package emulator

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

func (k *entityKind) list(c *call, all []*entity) (any, error) {
	number, numberValid := c.positiveQueryInt("page[number]", 1)
	size, sizeValid := c.positiveQueryInt("page[size]", cmp.Or(k.defaultPageSize, 20))
	if !numberValid || !sizeValid || size > 100 {
		return nil, jsonAPIBadRequest("page[number] must be positive, and page[size] from 1 to 100")
	}
	all = slices.DeleteFunc(all, func(e *entity) bool { return !k.passesFilters(c, e) })
	last := max(1, (len(all)+size-1)/size)
	link := func(target int) any {
		if target < 1 || target > last {
			return nil
		}
		query := maps.Clone(c.query)
		query.Set("page[number]", strconv.Itoa(target))
		query.Set("page[size]", strconv.Itoa(size))
		return c.origin + k.path + "?" + query.Encode()
	}
	page := nthPage(all, number-1, size)
	out := k.reply(c, mapSlice(page, func(e *entity) jsonObject { return k.render(c.account, e) }), page...)
	out["links"] = jsonObject{"self": link(number), "first": link(1), "prev": link(number - 1), "next": link(number + 1), "last": link(last)}
	out["meta"] = jsonObject{"per_page": size, "current_page": number, "record_count": len(all), "total_pages": last}
	return out, nil
}

func (k *entityKind) passesFilters(c *call, e *entity) bool {
	for name, holds := range k.filters {
		if want := c.query.Get("filter[" + name + "]"); want != "" && want != strconv.FormatBool(holds(c.account, e)) {
			return false
		}
	}
	for _, r := range k.relationships {
		// Some of the API's filters name a to-many relationship in the singular.
		want := cmp.Or(c.query.Get("filter["+r.name+".id]"), c.query.Get("filter["+strings.TrimSuffix(r.name, "s")+".id]"))
		if want != "" && !slices.Contains(r.idsFor(c.account, e), want) {
			return false
		}
	}
	return true
}
