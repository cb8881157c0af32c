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
	"time"
)

// restCollection declares a plain REST collection, such as the rules of a workspace. Its path takes GET and POST,
// and the path of one object takes GET, PATCH and DELETE. Every function in it is optional.
type restCollection struct {
	// path may have a wildcard for the workspace or the service that owns the objects.
	path   string
	fields schema
	paging restPaging
	// checkOwner refuses a request whose workspace or service cannot be used.
	checkOwner func(*call) error

	// newID makes an ID of another form than 22 letters and digits.
	newID func(fieldValues) string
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

	// omittedWhenEmpty names the members that a reply leaves out when they have no value.
	omittedWhenEmpty []string
	// finishReply adds to a reply, or changes, what the fields cannot express.
	finishReply func(c *call, o *object, out jsonObject)
	// arrangeList filters, orders or extends the objects of a list, which are otherwise in the order of their creation.
	arrangeList func(*call, []*object) []*object
}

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

var errRESTNotFound = &apiError{http.StatusNotFound, jsonType, jsonObject{"title": "This resource does not exist", "detail": "Not found"}}

// asRESTError gives an error from badRequest the title and detail that these APIs use, and leaves any other as it is.
func asRESTError(err error) error {
	if refusal, ok := errors.AsType[*apiError](err); ok && refusal.body["msg"] != nil {
		return &apiError{refusal.status, jsonType, jsonObject{"title": "The request is not valid", "detail": detailOf(err)}}
	}
	return err
}

// restObjects returns the objects at a path that has no wildcards.
func (a *account) restObjects(path string) *pagedSet[*object] {
	if a.restCollections[path] == nil {
		a.restCollections[path] = newPagedSet[*object]()
	}
	return a.restCollections[path]
}

// objectsAt returns the objects at a path whose wildcard stands for the request's workspace or service.
func (c *call) objectsAt(pattern string) *pagedSet[*object] {
	owner := strings.NewReplacer("{workspace}", c.pathValues["workspace"], "{service}", c.pathValues["service"])
	return c.account.restObjects(owner.Replace(pattern))
}

func (k restCollection) addRoutes(r *router) {
	k.addReadAndUpdateRoutes(r)
	k.addRoute(r, http.MethodPost, "", withStatus(http.StatusCreated, func(c *call) (any, error) { return k.create(c) }))
	k.addObjectRoute(r, http.MethodDelete, "", k.delete)
}

func (k restCollection) addReadAndUpdateRoutes(r *router) {
	k.addRoute(r, http.MethodGet, "", k.list)
	k.addObjectRoute(r, http.MethodGet, "", func(c *call, o *object) (any, error) { return k.render(c, o), nil })
	k.addObjectRoute(r, http.MethodPatch, "", k.update)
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
		return out, asRESTError(err)
	})
}

// addObjectRoute registers a handler for the path of one object followed by suffix.
func (k restCollection) addObjectRoute(r *router, method, suffix string, h restHandler) {
	k.addRoute(r, method, "/{id}"+suffix, func(c *call) (any, error) {
		o, found := c.objectsAt(k.path).get(c.pathValues["id"])
		if !found {
			return nil, errRESTNotFound
		}
		return h(c, o)
	})
}

func (k restCollection) create(c *call) (jsonObject, error) {
	created := &object{id: newID(), timestamps: timestampsAt(c.now)}
	values, err := k.merge(c, created, withoutNullParams(c.params))
	if err != nil {
		return nil, err
	}
	if created.values = values; k.newID != nil {
		created.id = k.newID(values)
	}
	c.objectsAt(k.path).put(created.id, created)
	return k.render(c, created), nil
}

func (k restCollection) update(c *call, prior *object) (any, error) {
	sent := withoutNullParams(c.params)
	for _, name := range k.neededInUpdate {
		if !sent.has(name) {
			return nil, badRequest("'%s' is required", name)
		}
	}
	maps.DeleteFunc(sent, func(name string, value param) bool {
		ignoredAsEmpty := !c.emptyValuesClear && slices.Contains(k.notClearedByEmpty, name) && isEmptyText(value.text)
		return ignoredAsEmpty || slices.Contains(k.createOnly, name)
	})
	kept := &object{id: prior.id, values: maps.Clone(prior.values), timestamps: prior.timestamps}
	maps.DeleteFunc(kept.values, func(name, _ string) bool { return slices.Contains(k.clearedByOmission, name) })
	values, err := k.merge(c, kept, sent)
	if err != nil {
		return nil, err
	}
	c.objectsAt(k.path).put(prior.id, &object{id: prior.id, values: values, timestamps: timestamps{prior.created, c.now}})
	shown := &object{id: prior.id, values: values, timestamps: prior.timestamps}
	if !k.repliesWithOldUpdateTime {
		shown.updated = c.now
	}
	return k.render(c, shown), nil
}

func isEmptyText(text string) bool { return text == "" || text == "[]" }

func (k restCollection) merge(c *call, prior *object, sent params) (fieldValues, error) {
	values, err := k.fields.mergeAndValidate(prior.values, sent)
	if err == nil && k.finishWrite != nil {
		err = k.finishWrite(c, prior, values)
	}
	return values, err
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
	page, meta, err := k.paging.page(c, all)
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
	if p.takesPage {
		number, err := strconv.Atoi(cmp.Or(c.query.Get("page"), strconv.Itoa(p.firstPage)))
		if err != nil || number < p.firstPage {
			return nil, nil, badRequest("'page' must be an integer of at least %d", p.firstPage)
		}
		skippedPages := min(number-p.firstPage, len(all))
		all = all[min(skippedPages*limit, len(all)):]
	}
	return all[:min(limit, len(all))], meta, nil
}

// passesListFilter reports whether a value is in a comma-joined filter. An empty filter lets every value pass.
func passesListFilter(value, filter string) bool {
	return filter == "" || slices.Contains(strings.Split(filter, ","), value)
}

// withValue returns a copy of an object in which one value differs.
func (o *object) withValue(name, value string, now time.Time) *object {
	changed := &object{id: o.id, values: maps.Clone(o.values), timestamps: timestamps{o.created, now}}
	changed.values[name] = value
	return changed
}
