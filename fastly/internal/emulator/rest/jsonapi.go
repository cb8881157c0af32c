package rest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// JSONAPIType is the media type of the JSON:API collections.
const JSONAPIType = "application/vnd.api+json"

// Entity is one object of a JSON:API collection, such as a TLS certificate or an invitation. JSON:API calls
// it a resource object.
type Entity struct {
	ID         string
	Attributes JSON
	// Related holds the IDs of the related objects, by the name of the relationship.
	Related map[string][]string
}

// RelatedID returns the first ID in a relationship, or "" if it has none.
func (e *Entity) RelatedID(relationship string) string {
	if ids := e.Related[relationship]; len(ids) > 0 {
		return ids[0]
	}
	return ""
}

// RequestData is the "data" member of a JSON:API request.
type RequestData struct {
	Attributes    Params
	Relationships map[string]struct{ Data json.RawMessage }
}

// RelatedIDs returns the IDs in a to-one or to-many relationship, and reports whether the request has that
// relationship.
func (s RequestData) RelatedIDs(relationship string) (ids []string, sent bool) {
	member, sent := s.Relationships[relationship]
	var many []struct{ ID string }
	if json.Unmarshal(member.Data, &many) != nil {
		// The error is ignored because data that is neither a list nor a single object names no ID.
		_ = json.Unmarshal([]byte("["+string(member.Data)+"]"), &many)
	}
	for _, target := range many {
		if target.ID != "" {
			ids = append(ids, target.ID)
		}
	}
	return ids, sent
}

// EntityKind declares one JSON:API collection.
type EntityKind struct {
	Path, TypeName, Noun string
	Relationships        []Relationship
	// WriteMethods lists the methods that the collection serves in addition to GET.
	WriteMethods []string
	RateLimited  bool
	CreateStatus int
	// DeleteAnswersOK makes a delete answer 200 with an empty object instead of 204.
	DeleteAnswersOK bool
	DefaultPageSize int
	HasUpdatedAt    bool

	// Save checks a create or an update, and applies it to next. For a create, prior is nil.
	Save func(c *Call, sent RequestData, prior, next *Entity) error
	// BeforeDelete may refuse a delete. It also removes the objects that are deleted along with the entity.
	BeforeDelete func(*Call, *Entity) error
	// AdjustWriteReply changes the reply to a create or an update, where that differs from the reply to a
	// read.
	AdjustWriteReply func(out JSON)
	// BeforeRead runs each time that the entity is read by its ID. It does not run for a list.
	BeforeRead func(*Call, *Entity)
	// Included returns the objects for the "included" member of a reply that shows the entity.
	Included func(*Call, *Entity) []JSON
	// Filters holds the collection's true-or-false filters, by name. A filter on the ID of a related object
	// needs no entry.
	Filters map[string]func(*Account, *Entity) bool
}

// JSONAPIBadRequest builds the 400 of a JSON:API collection.
func JSONAPIBadRequest(detail string) error {
	return ErrorList(http.StatusBadRequest, JSONAPIType, "Bad request", detail)
}

// AddRoutes registers the routes that list, read and write the collection's entities.
func (k *EntityKind) AddRoutes(r *Router) {
	add := func(method, suffix string, h Handler) {
		if method == http.MethodGet || slices.Contains(k.WriteMethods, method) {
			r.Add(method, &Route{Pattern: k.Path + suffix, Handler: h, RateLimited: k.RateLimited, ContentType: JSONAPIType})
		}
	}
	add(http.MethodGet, "", func(c *Call) (any, error) { return k.List(c, c.Account.Entities(k.TypeName).InCreationOrder()) })
	add(http.MethodPost, "", WithStatus(cmp.Or(k.CreateStatus, http.StatusCreated), func(c *Call) (any, error) { return k.write(c, nil) }))
	add(http.MethodGet, "/{id}", k.withEntity(k.get))
	add(http.MethodPatch, "/{id}", k.withEntity(k.write))
	add(http.MethodDelete, "/{id}", k.withEntity(k.delete))
}

func (k *EntityKind) withEntity(h func(*Call, *Entity) (any, error)) Handler {
	return func(c *Call) (any, error) {
		e := c.Account.Entities(k.TypeName).Get(c.PathValues["id"])
		switch {
		case e != nil:
			return h(c, e)
		case k.RateLimited:
			// The rate-limited collections are served by the classic API, so their 404 has its shape.
			return nil, NotFound("Cannot find %s '%s'", k.Noun, c.PathValues["id"])
		default:
			return nil, ErrorList(http.StatusNotFound, JSONAPIType, "Not found", "The "+k.Noun+" you requested was not found")
		}
	}
}

func (k *EntityKind) get(c *Call, e *Entity) (any, error) {
	if k.BeforeRead != nil {
		k.BeforeRead(c, e)
	}
	return k.reply(c, k.Render(c.Account, e), e), nil
}

func (k *EntityKind) write(c *Call, prior *Entity) (any, error) {
	var sent RequestData
	if json.Unmarshal([]byte(c.Params["data"].Text), &sent) != nil {
		return nil, JSONAPIBadRequest("The body must be a JSON:API document")
	}
	next := &Entity{ID: NewID(), Attributes: JSON{"created_at": c.Timestamp()}, Related: map[string][]string{}}
	if prior != nil {
		next = &Entity{ID: prior.ID, Attributes: maps.Clone(prior.Attributes), Related: maps.Clone(prior.Related)}
	}
	if k.HasUpdatedAt {
		next.Attributes["updated_at"] = c.Timestamp()
	}
	if err := k.Save(c, sent, prior, next); err != nil {
		return nil, err
	}
	c.Account.Entities(k.TypeName).Put(next.ID, next)
	out := k.Render(c.Account, next)
	if k.AdjustWriteReply != nil {
		k.AdjustWriteReply(out)
	}
	return k.reply(c, out, next), nil
}

func (k *EntityKind) delete(c *Call, e *Entity) (any, error) {
	if k.BeforeDelete != nil {
		if err := k.BeforeDelete(c, e); err != nil {
			return nil, err
		}
	}
	c.Account.Entities(k.TypeName).Remove(e.ID)
	if k.DeleteAnswersOK {
		return JSON{}, nil
	}
	c.Status = http.StatusNoContent
	return nil, nil
}

func (k *EntityKind) reply(c *Call, data any, shown ...*Entity) JSON {
	out := JSON{"data": data}
	if k.Included != nil {
		var included []JSON
		for _, e := range shown {
			included = append(included, k.Included(c, e)...)
		}
		if len(included) > 0 {
			out["included"] = included
		}
	}
	return out
}

// Render returns an entity as a JSON:API resource object.
func (k *EntityKind) Render(a *Account, e *Entity) JSON {
	out := JSON{"id": e.ID, "type": k.TypeName}
	if e.Attributes != nil {
		out["attributes"] = maps.Clone(e.Attributes)
	}
	relationships := JSON{}
	for _, r := range k.Relationships {
		targets := MapSlice(r.idsFor(a, e), func(id string) JSON { return JSON{"id": id, "type": r.TypeName} })
		switch {
		case r.Many:
			relationships[r.Name] = JSON{"data": targets}
		case len(targets) > 0:
			relationships[r.Name] = JSON{"data": targets[0]}
		default:
			relationships[r.Name] = JSON{"data": nil}
		}
	}
	if len(relationships) > 0 {
		out["relationships"] = relationships
	}
	return out
}

// MillisecondTime is the format of times in the JSON:API collections.
const MillisecondTime = "2006-01-02T15:04:05.000Z"

// Timestamp returns the time of the request as the JSON:API collections write it.
func (c *Call) Timestamp() string { return c.Now.Format(MillisecondTime) }

// Includes reports whether the request's include parameter has the name.
func (c *Call) Includes(name string) bool {
	return slices.Contains(strings.Split(c.Query.Get("include"), ","), name)
}
