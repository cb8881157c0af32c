package emulator

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// restCollection declares a plain REST collection, such as the DNS zones or the rules of a workspace. It needs a path,
// fields and paging, and all else is optional.
type restCollection struct {
	// path may have a wildcard for the workspace or the service that owns the objects.
	path   string
	fields schema
	paging pager
	// writeMethods lists the methods that the collection serves in addition to GET. It defaults to allWriteMethods.
	writeMethods []string
	// errors defaults to titledErrors.
	errors *restErrors
	// checkOwner refuses a request whose workspace or service cannot be used.
	checkOwner func(*call) error

	// newID makes an ID of another form than 22 letters and digits.
	newID func(fieldValues) string
	// adjustRequest can refuse a write, or change its params, before the fields read them.
	adjustRequest func(*call) error
	// nullClears makes a member that is sent as null clear its value. A write otherwise ignores such a member.
	nullClears bool
	// createOnly names the members that an update ignores, and neededInUpdate those that it must repeat.
	createOnly, neededInUpdate []string
	// notClearedByEmpty names the members for which an empty value may or may not clear. See Options.EmptyValuesClear.
	notClearedByEmpty []string
	// clearedByOmission names the members that an update clears by leaving them out.
	clearedByOmission []string
	// finishWrite applies the collection's own rules to the values that a write leaves. In a create, prior has no values.
	finishWrite func(c *call, prior *object, values fieldValues) error
	// beforeDelete can refuse a deletion, and otherwise does what else the deletion causes.
	beforeDelete func(*call, *object) error
	// repliesWithOldUpdateTime makes the reply to an update give the updated_at from before it.
	repliesWithOldUpdateTime bool
	// writeReply replaces the whole object as the reply to a create or an update.
	writeReply func(c *call, saved *object) any

	// omittedWhenEmpty names the members that a reply leaves out when they have no value.
	omittedWhenEmpty []string
	// finishReply adds to a reply, or changes, what the fields cannot express.
	finishReply func(c *call, o *object, out jsonObject)
	// arrangeList filters, orders or extends the objects of a list, which are otherwise in the order of their creation.
	arrangeList func(*call, []*object) []*object
}

// A pager picks the page that a request asks for, and builds the list's meta.
type pager func(c *call, all []*object) (page []*object, meta jsonObject, err error)

// restPaging describes the limit and page parameters of a list. With the zero value, a list takes neither.
type restPaging struct {
	defaultLimit, maxLimit int
	// takesPage is false for a list that ignores the page parameter.
	takesPage  bool
	firstPage  int
	omitsTotal bool
}

// restHandler serves a request for one object of a restCollection.
type restHandler func(*call, *object) (any, error)

func newHexID(fieldValues) string {
	id := make([]byte, 12)
	_, _ = rand.Read(id) // It never returns an error.
	return hex.EncodeToString(id)
}

// restErrors gives the errors of a collection the shape that its API uses.
type restErrors struct {
	notFound func(*call) error
	// invalid builds the reply that takes the place of an error from badRequest.
	invalid func(detail string) error
}

var errRESTNotFound = &apiError{http.StatusNotFound, jsonType, jsonObject{"title": "This resource does not exist", "detail": "Not found"}}

// titledErrors are those of the Next-Gen WAF and of API security.
var titledErrors = &restErrors{
	notFound: func(*call) error { return errRESTNotFound },
	invalid: func(detail string) error {
		return &apiError{http.StatusBadRequest, jsonType, jsonObject{"title": "The request is not valid", "detail": detail}}
	},
}

// problemErrors have a 404 with no body. That is the harsher reading where the body is unknown.
var problemErrors = &restErrors{notFound: func(*call) error { return storeProblem(http.StatusNotFound, "") }, invalid: invalidProblem}

func invalidProblem(detail string) error { return storeProblem(http.StatusBadRequest, detail) }

// restObjects returns the objects at a path that has no wildcards.
func (a *account) restObjects(path string) *pagedSet[*object] {
	if a.restCollections[path] == nil {
		a.restCollections[path] = newPagedSet[*object]()
	}
	return a.restCollections[path]
}

// objectsAt returns the objects at a path whose wildcard stands for the request's workspace or service.
func (c *call) objectsAt(pattern string) *pagedSet[*object] {
	path := strings.Replace(pattern, "{service}", c.pathValues["service"], 1)
	return c.account.restObjects(strings.Replace(path, "{workspace}", c.pathValues["workspace"], 1))
}

func (k restCollection) addRoutes(r *router) {
	k.addRoute(r, http.MethodGet, "", k.list)
	k.addObjectRoute(r, http.MethodGet, "", func(c *call, o *object) (any, error) { return k.render(c, o), nil })
	if k.writeMethods == nil {
		k.writeMethods = allWriteMethods
	}
	for _, method := range k.writeMethods {
		switch method {
		case http.MethodPost:
			k.addRoute(r, method, "", withStatus(http.StatusCreated, k.create))
		case http.MethodDelete:
			k.addObjectRoute(r, method, "", k.delete)
		default:
			k.addObjectRoute(r, method, "", k.update)
		}
	}
}

// addRoute registers a handler for the collection's path followed by suffix.
func (k restCollection) addRoute(r *router, method, suffix string, h handler) {
	r.addUnlimited(method, k.path+suffix, func(c *call) (any, error) {
		if k.checkOwner != nil {
			if err := k.checkOwner(c); err != nil {
				return nil, err
			}
		}
		out, err := h(c)
		if refusal, ok := errors.AsType[*apiError](err); ok && refusal.body["msg"] != nil {
			return nil, cmp.Or(k.errors, titledErrors).invalid(detailOf(err))
		}
		return out, err
	})
}

// addObjectRoute registers a handler for the path of one object followed by suffix.
func (k restCollection) addObjectRoute(r *router, method, suffix string, h restHandler) {
	k.addRoute(r, method, "/{id}"+suffix, func(c *call) (any, error) {
		o := c.objectsAt(k.path).get(c.pathValues["id"])
		if o == nil {
			return nil, cmp.Or(k.errors, titledErrors).notFound(c)
		}
		return h(c, o)
	})
}

func (k restCollection) create(c *call) (any, error) {
	created := &object{id: newID(), timestamps: timestampsAt(c.now)}
	values, err := k.merge(c, created)
	if err != nil {
		return nil, err
	}
	if created.values = values; k.newID != nil {
		created.id = k.newID(values)
	}
	c.objectsAt(k.path).put(created.id, created)
	return k.renderWrite(c, created), nil
}

func (k restCollection) update(c *call, prior *object) (any, error) {
	for _, name := range k.neededInUpdate {
		if !c.params.has(name) || c.params[name].null {
			return nil, badRequest("'%s' is required", name)
		}
	}
	maps.DeleteFunc(c.params, func(name string, value param) bool {
		ignoredAsEmpty := !c.options.EmptyValuesClear && slices.Contains(k.notClearedByEmpty, name) && isEmptyText(value.text)
		return ignoredAsEmpty || slices.Contains(k.createOnly, name)
	})
	kept := &object{id: prior.id, values: maps.Clone(prior.values), timestamps: prior.timestamps}
	maps.DeleteFunc(kept.values, func(name, _ string) bool { return slices.Contains(k.clearedByOmission, name) })
	values, err := k.merge(c, kept)
	if err != nil {
		return nil, err
	}
	c.objectsAt(k.path).put(prior.id, &object{id: prior.id, values: values, timestamps: timestamps{prior.created, c.now}})
	shown := &object{id: prior.id, values: values, timestamps: prior.timestamps}
	if !k.repliesWithOldUpdateTime {
		shown.updated = c.now
	}
	return k.renderWrite(c, shown), nil
}

func isEmptyText(text string) bool { return text == "" || text == "[]" }

// merge returns the values that a write leaves, without storing them. In a create, prior has no values.
func (k restCollection) merge(c *call, prior *object) (fieldValues, error) {
	if k.adjustRequest != nil {
		if err := k.adjustRequest(c); err != nil {
			return nil, err
		}
	}
	if !k.nullClears {
		c.params.dropNulls()
	}
	values, err := k.fields.mergeAndValidate(prior.values, c.params)
	if err == nil && k.finishWrite != nil {
		err = k.finishWrite(c, prior, values)
	}
	return values, err
}

func (k restCollection) renderWrite(c *call, saved *object) any {
	if k.writeReply != nil {
		return k.writeReply(c, saved)
	}
	return k.render(c, saved)
}

func (k restCollection) delete(c *call, o *object) (any, error) {
	if k.beforeDelete != nil {
		if err := k.beforeDelete(c, o); err != nil {
			return nil, err
		}
	}
	c.objectsAt(k.path).remove(o.id)
	c.status = http.StatusNoContent
	return nil, nil
}

func (k restCollection) render(c *call, o *object) jsonObject {
	out := o.addTimestamps(k.fields.render(o.values))
	out["id"] = o.id
	for _, name := range k.omittedWhenEmpty {
		if isEmptyText(o.values[name]) {
			delete(out, name)
		}
	}
	if k.finishReply != nil {
		k.finishReply(c, o, out)
	}
	return out
}

func withoutUpdateTime(_ *call, _ *object, out jsonObject) { delete(out, "updated_at") }

func (k restCollection) list(c *call) (any, error) {
	all := c.objectsAt(k.path).inCreationOrder()
	if k.arrangeList != nil {
		all = k.arrangeList(c, all)
	}
	page, meta, err := k.paging(c, all)
	return jsonObject{"data": mapSlice(page, func(o *object) jsonObject { return k.render(c, o) }), "meta": meta}, err
}

func (p restPaging) page(c *call, all []*object) (page []*object, meta jsonObject, err error) {
	meta = jsonObject{}
	if !p.omitsTotal {
		meta["total"] = len(all)
	}
	if p.defaultLimit == 0 {
		return all, meta, nil
	}
	limit, valid := c.positiveQueryInt("limit", p.defaultLimit)
	if !valid {
		return nil, nil, badRequest("'limit' must be a positive integer")
	}
	limit = min(limit, p.maxLimit)
	meta["limit"] = limit
	if !p.takesPage {
		return nthPage(all, 0, limit), meta, nil
	}
	number, err := strconv.Atoi(cmp.Or(c.query.Get("page"), strconv.Itoa(p.firstPage)))
	if err != nil || number < p.firstPage {
		return nil, nil, badRequest("'page' must be an integer of at least %d", p.firstPage)
	}
	return nthPage(all, number-p.firstPage, limit), meta, nil
}

// passesListFilter reports whether a value is in a comma-joined filter. An empty filter lets every value pass.
func passesListFilter(value, filter string) bool {
	return filter == "" || slices.Contains(strings.Split(filter, ","), value)
}
