package emulator

import (
	"cmp"
	"net/http"
	"slices"
)

// observabilityCollection declares the alerts, the integrations or the dashboards of the account.
type observabilityCollection struct {
	path, updateMethod string
	// merge returns the values that a write leaves. In a create, prior is nil.
	merge  func(c *call, prior fieldValues) (fieldValues, error)
	render func(*call, *object) jsonObject
	// passesFilters, which is optional, selects the objects that a list shows.
	passesFilters func(*call, *object) bool
	// completeMeta adds to a list's meta what this collection has and the others lack.
	completeMeta func(c *call, meta jsonObject)
	// writeReply, which is optional, replaces the whole object as the reply to a create or an update.
	writeReply func(c *call, saved *object) any
	notFound   func(*call) jsonObject
}

func observabilityRoutes(r *router) {
	alertDefinitionRoutes(r)
	notificationIntegrationRoutes(r)
	customDashboards.addRoutes(r)
}

func (k observabilityCollection) objects(c *call) *pagedSet[*object] {
	if c.account.observability[k.path] == nil {
		c.account.observability[k.path] = newPagedSet[*object]()
	}
	return c.account.observability[k.path]
}

func (k observabilityCollection) addRoutes(r *router) {
	r.addUnlimited(http.MethodGet, k.path, k.list)
	r.addUnlimited(http.MethodPost, k.path, withStatus(http.StatusCreated, func(c *call) (any, error) {
		return k.save(c, &object{id: newID(), timestamps: timestampsAt(c.now)})
	}))
	r.addUnlimited(http.MethodGet, k.path+"/{id}", k.withObject(func(c *call, o *object) (any, error) { return k.reply(c, o), nil }))
	r.addUnlimited(k.updateMethod, k.path+"/{id}", k.withObject(k.save))
	r.addUnlimited(http.MethodDelete, k.path+"/{id}", withStatus(http.StatusNoContent, k.withObject(func(c *call, o *object) (any, error) {
		k.objects(c).remove(o.id)
		return nil, nil
	})))
}

func (k observabilityCollection) withObject(h func(*call, *object) (any, error)) handler {
	return func(c *call) (any, error) {
		o, found := k.objects(c).get(c.pathValues["id"])
		if !found {
			body := k.notFound(c)
			body["status"], body["errors"] = http.StatusNotFound, nil
			return nil, &apiError{http.StatusNotFound, problemType, body}
		}
		return h(c, o)
	}
}

func (k observabilityCollection) reply(c *call, o *object) jsonObject {
	out := o.addTimestamps(k.render(c, o))
	out["id"] = o.id
	return out
}

func (k observabilityCollection) save(c *call, prior *object) (any, error) {
	values, err := k.merge(c, prior.values)
	if err != nil {
		return nil, storeProblem(http.StatusBadRequest, detailOf(err))
	}
	saved := &object{id: prior.id, values: values, timestamps: timestamps{prior.created, c.now}}
	k.objects(c).put(saved.id, saved)
	if k.writeReply != nil {
		return k.writeReply(c, saved), nil
	}
	return k.reply(c, saved), nil
}

func (k observabilityCollection) list(c *call) (any, error) {
	all := slices.DeleteFunc(k.objects(c).inCreationOrder(), func(o *object) bool { return k.passesFilters != nil && !k.passesFilters(c, o) })
	slices.SortFunc(all, func(a, b *object) int { return cmp.Compare(a.id, b.id) })
	page, meta, err := cursorPage(c, all, func(o *object) string { return o.id }, 100, 100)
	meta["total"] = len(all)
	k.completeMeta(c, meta)
	return jsonObject{"data": mapSlice(page, func(o *object) jsonObject { return k.reply(c, o) }), "meta": meta}, err
}

// endWithEmptyCursor gives the last page of a list an empty next_cursor instead of none.
func endWithEmptyCursor(_ *call, meta jsonObject) {
	if meta["next_cursor"] == nil {
		meta["next_cursor"] = ""
	}
}

// withoutNullParams drops the members that were sent as null. What a null does is unknown, and ignoring it is harder on a client.
func withoutNullParams(sent params) params {
	kept := params{}
	for name, value := range sent {
		if !value.null {
			kept[name] = value
		}
	}
	return kept
}
