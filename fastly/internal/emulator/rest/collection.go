package rest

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

// Collection declares a plain REST collection, such as the DNS zones or the rules of a workspace. It needs a path,
// fields and paging, and all else is optional.
type Collection struct {
	// Path may have a wildcard for the workspace or the service that owns the objects.
	Path   string
	Fields Schema
	Paging Pager
	// WriteMethods lists the methods that the collection serves in addition to GET. It defaults to AllWriteMethods.
	WriteMethods []string
	// Errors defaults to titledErrors.
	Errors *Errors
	// CheckOwner refuses a request whose workspace or service cannot be used.
	CheckOwner func(*Call) error

	// NewID makes an ID of another form than 22 letters and digits.
	NewID func(Values) string
	// AdjustRequest can refuse a write, or change its params, before the fields read them.
	AdjustRequest func(*Call) error
	// NullClears makes a member that is sent as null clear its value. A write otherwise ignores such a member.
	NullClears bool
	// CreateOnly names the members that an update ignores, and NeededInUpdate those that it must repeat.
	CreateOnly, NeededInUpdate []string
	// NotClearedByEmpty names the members for which an empty value may or may not clear. See Options.EmptyValuesClear.
	NotClearedByEmpty []string
	// ClearedByOmission names the members that an update clears by leaving them out.
	ClearedByOmission []string
	// FinishWrite applies the collection's own rules to the values that a write leaves. In a create, prior has no values.
	FinishWrite func(c *Call, prior *Object, values Values) error
	// BeforeDelete can refuse a deletion, and otherwise does what else the deletion causes.
	BeforeDelete func(*Call, *Object) error
	// RepliesWithOldUpdateTime makes the reply to an update give the updated_at from before it.
	RepliesWithOldUpdateTime bool
	// WriteReply replaces the whole object as the reply to a create or an update.
	WriteReply func(c *Call, saved *Object) any

	// OmittedWhenEmpty names the members that a reply leaves out when they have no value.
	OmittedWhenEmpty []string
	// FinishReply adds to a reply, or changes, what the fields cannot express.
	FinishReply func(c *Call, o *Object, out JSON)
	// ArrangeList filters, orders or extends the objects of a list, which are otherwise in the order of their creation.
	ArrangeList func(*Call, []*Object) []*Object
}

// A Pager picks the page that a request asks for, and builds the list's meta.
type Pager func(c *Call, all []*Object) (page []*Object, meta JSON, err error)

// Paging describes the limit and page parameters of a list. With the zero value, a list takes neither.
type Paging struct {
	DefaultLimit, MaxLimit int
	// TakesPage is false for a list that ignores the page parameter.
	TakesPage  bool
	FirstPage  int
	OmitsTotal bool
}

// ObjectHandler serves a request for one object of a Collection.
type ObjectHandler func(*Call, *Object) (any, error)

// NewHexID makes an ID of 24 hexadecimal digits. It fits Collection.NewID.
func NewHexID(Values) string {
	id := make([]byte, 12)
	_, _ = rand.Read(id) // It never returns an error.
	return hex.EncodeToString(id)
}

// Errors gives the errors of a collection the shape that its API uses.
type Errors struct {
	NotFound func(*Call) error
	// Invalid builds the reply that takes the place of an error from BadRequest.
	Invalid func(detail string) error
}

// ErrNotFound is the 404 of a Collection that has no Errors of its own.
var ErrNotFound = &replyError{http.StatusNotFound, JSONType, JSON{"title": "This resource does not exist", "detail": "Not found"}}

// titledErrors are those of the Next-Gen WAF and of API security.
var titledErrors = &Errors{
	NotFound: func(*Call) error { return ErrNotFound },
	Invalid: func(detail string) error {
		return &replyError{http.StatusBadRequest, JSONType, JSON{"title": "The request is not valid", "detail": detail}}
	},
}

// ProblemErrors have a 404 with no body. That is the harsher reading where the body is unknown.
var ProblemErrors = &Errors{NotFound: func(*Call) error { return Problem(http.StatusNotFound, "") }, Invalid: InvalidProblem}

// InvalidProblem is a Problem with status 400.
func InvalidProblem(detail string) error { return Problem(http.StatusBadRequest, detail) }

// ObjectsAt returns the objects at a path whose wildcard stands for the request's workspace or service.
func (c *Call) ObjectsAt(pattern string) *PagedSet[*Object] {
	path := strings.Replace(pattern, "{service}", c.PathValues["service"], 1)
	return c.Account.Objects(strings.Replace(path, "{workspace}", c.PathValues["workspace"], 1))
}

// AddRoutes registers the routes that list, read and write the collection's objects.
func (k Collection) AddRoutes(r *Router) {
	k.AddRoute(r, http.MethodGet, "", k.list)
	k.AddObjectRoute(r, http.MethodGet, "", func(c *Call, o *Object) (any, error) { return k.render(c, o), nil })
	if k.WriteMethods == nil {
		k.WriteMethods = AllWriteMethods
	}
	for _, method := range k.WriteMethods {
		switch method {
		case http.MethodPost:
			k.AddRoute(r, method, "", WithStatus(http.StatusCreated, k.Create))
		case http.MethodDelete:
			k.AddObjectRoute(r, method, "", k.delete)
		default:
			k.AddObjectRoute(r, method, "", k.Update)
		}
	}
}

// AddRoute registers a handler for the collection's path followed by suffix.
func (k Collection) AddRoute(r *Router, method, suffix string, h Handler) {
	r.AddUnlimited(method, k.Path+suffix, func(c *Call) (any, error) {
		if k.CheckOwner != nil {
			if err := k.CheckOwner(c); err != nil {
				return nil, err
			}
		}
		out, err := h(c)
		if refusal, ok := errors.AsType[*replyError](err); ok && refusal.body["msg"] != nil {
			return nil, cmp.Or(k.Errors, titledErrors).Invalid(DetailOf(err))
		}
		return out, err
	})
}

// AddObjectRoute registers a handler for the path of one object followed by suffix.
func (k Collection) AddObjectRoute(r *Router, method, suffix string, h ObjectHandler) {
	k.AddRoute(r, method, "/{id}"+suffix, func(c *Call) (any, error) {
		o := c.ObjectsAt(k.Path).Get(c.PathValues["id"])
		if o == nil {
			return nil, cmp.Or(k.Errors, titledErrors).NotFound(c)
		}
		return h(c, o)
	})
}

// Create stores a new object with the request's params, and returns the reply.
func (k Collection) Create(c *Call) (any, error) {
	created := &Object{ID: NewID(), Timestamps: TimestampsAt(c.Now)}
	values, err := k.Merge(c, created)
	if err != nil {
		return nil, err
	}
	if created.Values = values; k.NewID != nil {
		created.ID = k.NewID(values)
	}
	c.ObjectsAt(k.Path).Put(created.ID, created)
	return k.renderWrite(c, created), nil
}

// Update changes an object by the request's params, and returns the reply.
func (k Collection) Update(c *Call, prior *Object) (any, error) {
	for _, name := range k.NeededInUpdate {
		if !c.Params.Has(name) || c.Params[name].Null {
			return nil, BadRequest("'%s' is required", name)
		}
	}
	maps.DeleteFunc(c.Params, func(name string, value Param) bool {
		ignoredAsEmpty := !c.Options.EmptyValuesClear && slices.Contains(k.NotClearedByEmpty, name) && isEmptyText(value.Text)
		return ignoredAsEmpty || slices.Contains(k.CreateOnly, name)
	})
	kept := &Object{ID: prior.ID, Values: maps.Clone(prior.Values), Timestamps: prior.Timestamps}
	maps.DeleteFunc(kept.Values, func(name, _ string) bool { return slices.Contains(k.ClearedByOmission, name) })
	values, err := k.Merge(c, kept)
	if err != nil {
		return nil, err
	}
	c.ObjectsAt(k.Path).Put(prior.ID, &Object{ID: prior.ID, Values: values, Timestamps: Timestamps{prior.Created, c.Now}})
	shown := &Object{ID: prior.ID, Values: values, Timestamps: prior.Timestamps}
	if !k.RepliesWithOldUpdateTime {
		shown.Updated = c.Now
	}
	return k.renderWrite(c, shown), nil
}

func isEmptyText(text string) bool { return text == "" || text == "[]" }

// Merge returns the values that a write leaves, without storing them. In a create, prior has no values.
func (k Collection) Merge(c *Call, prior *Object) (Values, error) {
	if k.AdjustRequest != nil {
		if err := k.AdjustRequest(c); err != nil {
			return nil, err
		}
	}
	if !k.NullClears {
		c.Params.DropNulls()
	}
	values, err := k.Fields.MergeAndValidate(prior.Values, c.Params)
	if err == nil && k.FinishWrite != nil {
		err = k.FinishWrite(c, prior, values)
	}
	return values, err
}

func (k Collection) renderWrite(c *Call, saved *Object) any {
	if k.WriteReply != nil {
		return k.WriteReply(c, saved)
	}
	return k.render(c, saved)
}

func (k Collection) delete(c *Call, o *Object) (any, error) {
	if k.BeforeDelete != nil {
		if err := k.BeforeDelete(c, o); err != nil {
			return nil, err
		}
	}
	c.ObjectsAt(k.Path).Remove(o.ID)
	c.Status = http.StatusNoContent
	return nil, nil
}

func (k Collection) render(c *Call, o *Object) JSON {
	out := o.AddTimestamps(k.Fields.Render(o.Values))
	out["id"] = o.ID
	for _, name := range k.OmittedWhenEmpty {
		if isEmptyText(o.Values[name]) {
			delete(out, name)
		}
	}
	if k.FinishReply != nil {
		k.FinishReply(c, o, out)
	}
	return out
}

// WithoutUpdateTime drops updated_at from a reply. It fits Collection.FinishReply.
func WithoutUpdateTime(_ *Call, _ *Object, out JSON) { delete(out, "updated_at") }

func (k Collection) list(c *Call) (any, error) {
	all := c.ObjectsAt(k.Path).InCreationOrder()
	if k.ArrangeList != nil {
		all = k.ArrangeList(c, all)
	}
	page, meta, err := k.Paging(c, all)
	return JSON{"data": MapSlice(page, func(o *Object) JSON { return k.render(c, o) }), "meta": meta}, err
}

// Page is the Pager that p describes.
func (p Paging) Page(c *Call, all []*Object) (page []*Object, meta JSON, err error) {
	meta = JSON{}
	if !p.OmitsTotal {
		meta["total"] = len(all)
	}
	if p.DefaultLimit == 0 {
		return all, meta, nil
	}
	limit, valid := c.positiveQueryInt("limit", p.DefaultLimit)
	if !valid {
		return nil, nil, BadRequest("'limit' must be a positive integer")
	}
	limit = min(limit, p.MaxLimit)
	meta["limit"] = limit
	if !p.TakesPage {
		return nthPage(all, 0, limit), meta, nil
	}
	number, err := strconv.Atoi(cmp.Or(c.Query.Get("page"), strconv.Itoa(p.FirstPage)))
	if err != nil || number < p.FirstPage {
		return nil, nil, BadRequest("'page' must be an integer of at least %d", p.FirstPage)
	}
	return nthPage(all, number-p.FirstPage, limit), meta, nil
}

// PassesListFilter reports whether a value is in a comma-joined filter. An empty filter lets every value pass.
func PassesListFilter(value, filter string) bool {
	return filter == "" || slices.Contains(strings.Split(filter, ","), value)
}

// AllWriteMethods are the methods that create, update and delete.
var AllWriteMethods = []string{http.MethodPost, http.MethodPatch, http.MethodDelete}
