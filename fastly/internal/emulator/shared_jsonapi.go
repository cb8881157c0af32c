package emulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const jsonAPIType = "application/vnd.api+json"

// entity is one object of a JSON:API collection, such as a TLS certificate or an invitation. JSON:API calls
// it a resource object.
type entity struct {
	id         string
	attributes jsonObject
	// related holds the IDs of the related objects, by the name of the relationship.
	related map[string][]string
	// reads holds the times of a TLS subscription's reads since its last write, which decide when it is issued.
	reads []time.Time
}

func (e *entity) relatedID(relationship string) string {
	if ids := e.related[relationship]; len(ids) > 0 {
		return ids[0]
	}
	return ""
}

// requestData is the "data" member of a JSON:API request.
type requestData struct {
	Attributes    params
	Relationships map[string]struct{ Data json.RawMessage }
}

// relatedIDs returns the IDs in a to-one or to-many relationship, and reports whether the request has that
// relationship.
func (s requestData) relatedIDs(relationship string) (ids []string, sent bool) {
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

// entityKind declares one JSON:API collection.
type entityKind struct {
	path, typeName, noun string
	relationships        []relationship
	// writeMethods lists the methods that the collection serves in addition to GET.
	writeMethods []string
	rateLimited  bool
	createStatus int
	// deleteAnswersOK makes a delete answer 200 with an empty object instead of 204.
	deleteAnswersOK bool
	defaultPageSize int
	hasUpdatedAt    bool

	// save checks a create or an update, and applies it to next. For a create, prior is nil.
	save func(c *call, sent requestData, prior, next *entity) error
	// beforeDelete may refuse a delete. It also removes the objects that are deleted along with the entity.
	beforeDelete func(*call, *entity) error
	// adjustWriteReply changes the reply to a create or an update, where that differs from the reply to a
	// read.
	adjustWriteReply func(out jsonObject)
	// beforeRead runs each time that the entity is read by its ID. It does not run for a list.
	beforeRead func(*call, *entity)
	// included returns the objects for the "included" member of a reply that shows the entity.
	included func(*call, *entity) []jsonObject
	// filters holds the collection's true-or-false filters, by name. A filter on the ID of a related object
	// needs no entry.
	filters map[string]func(*account, *entity) bool
}

func jsonAPIBadRequest(detail string) error {
	return errorList(http.StatusBadRequest, jsonAPIType, "Bad request", detail)
}

// entities returns the collection with the given JSON:API type, and creates it on first use.
func (a *account) entities(typeName string) *pagedSet[*entity] {
	if a.entitiesByType[typeName] == nil {
		a.entitiesByType[typeName] = newPagedSet[*entity]()
	}
	return a.entitiesByType[typeName]
}

func (k *entityKind) routes(r *router) {
	add := func(method, suffix string, h handler) {
		if method == http.MethodGet || slices.Contains(k.writeMethods, method) {
			r.add(method, &route{pattern: k.path + suffix, handler: h, rateLimited: k.rateLimited, contentType: jsonAPIType})
		}
	}
	add(http.MethodGet, "", func(c *call) (any, error) { return k.list(c, c.account.entities(k.typeName).inCreationOrder()) })
	add(http.MethodPost, "", withStatus(cmp.Or(k.createStatus, http.StatusCreated), func(c *call) (any, error) { return k.write(c, nil) }))
	add(http.MethodGet, "/{id}", k.withEntity(k.get))
	add(http.MethodPatch, "/{id}", k.withEntity(k.write))
	add(http.MethodDelete, "/{id}", k.withEntity(k.delete))
}

func (k *entityKind) withEntity(h func(*call, *entity) (any, error)) handler {
	return func(c *call) (any, error) {
		e := c.account.entities(k.typeName).get(c.pathValues["id"])
		switch {
		case e != nil:
			return h(c, e)
		case k.rateLimited:
			// The rate-limited collections are served by the classic API, so their 404 has its shape.
			return nil, notFound("Cannot find %s '%s'", k.noun, c.pathValues["id"])
		default:
			return nil, errorList(http.StatusNotFound, jsonAPIType, "Not found", "The "+k.noun+" you requested was not found")
		}
	}
}

func (k *entityKind) get(c *call, e *entity) (any, error) {
	if k.beforeRead != nil {
		k.beforeRead(c, e)
	}
	return k.reply(c, k.render(c.account, e), e), nil
}

func (k *entityKind) write(c *call, prior *entity) (any, error) {
	var sent requestData
	if json.Unmarshal([]byte(c.params["data"].text), &sent) != nil {
		return nil, jsonAPIBadRequest("The body must be a JSON:API document")
	}
	next := &entity{id: newID(), attributes: jsonObject{"created_at": c.timestamp()}, related: map[string][]string{}}
	if prior != nil {
		next = &entity{id: prior.id, attributes: maps.Clone(prior.attributes), related: maps.Clone(prior.related)}
	}
	if k.hasUpdatedAt {
		next.attributes["updated_at"] = c.timestamp()
	}
	if err := k.save(c, sent, prior, next); err != nil {
		return nil, err
	}
	c.account.entities(k.typeName).put(next.id, next)
	out := k.render(c.account, next)
	if k.adjustWriteReply != nil {
		k.adjustWriteReply(out)
	}
	return k.reply(c, out, next), nil
}

func (k *entityKind) delete(c *call, e *entity) (any, error) {
	if k.beforeDelete != nil {
		if err := k.beforeDelete(c, e); err != nil {
			return nil, err
		}
	}
	c.account.entities(k.typeName).remove(e.id)
	if k.deleteAnswersOK {
		return jsonObject{}, nil
	}
	c.status = http.StatusNoContent
	return nil, nil
}

func (k *entityKind) reply(c *call, data any, shown ...*entity) jsonObject {
	out := jsonObject{"data": data}
	if k.included != nil {
		var included []jsonObject
		for _, e := range shown {
			included = append(included, k.included(c, e)...)
		}
		if len(included) > 0 {
			out["included"] = included
		}
	}
	return out
}

func (k *entityKind) render(a *account, e *entity) jsonObject {
	out := jsonObject{"id": e.id, "type": k.typeName}
	if e.attributes != nil {
		out["attributes"] = maps.Clone(e.attributes)
	}
	relationships := jsonObject{}
	for _, r := range k.relationships {
		targets := mapSlice(r.idsFor(a, e), func(id string) jsonObject { return jsonObject{"id": id, "type": r.typeName} })
		switch {
		case r.many:
			relationships[r.name] = jsonObject{"data": targets}
		case len(targets) > 0:
			relationships[r.name] = jsonObject{"data": targets[0]}
		default:
			relationships[r.name] = jsonObject{"data": nil}
		}
	}
	if len(relationships) > 0 {
		out["relationships"] = relationships
	}
	return out
}

// millisecondTime is the format of times in the JSON:API collections.
const millisecondTime = "2006-01-02T15:04:05.000Z"

func (c *call) timestamp() string { return c.now.Format(millisecondTime) }

func (c *call) includes(name string) bool {
	return slices.Contains(strings.Split(c.query.Get("include"), ","), name)
}
