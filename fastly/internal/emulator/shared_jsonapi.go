package emulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const jsonAPIType = "application/vnd.api+json"

// entity is one JSON:API object.
type entity struct {
	id         string
	attributes wire
	related    map[string][]string // IDs by relationship
	reads      int
}

func (e *entity) one(relationship string) string {
	if ids := e.related[relationship]; len(ids) > 0 {
		return ids[0]
	}
	return ""
}

// submission is the data of a JSON:API request.
type submission struct {
	Attributes    params
	Relationships map[string]struct{ Data json.RawMessage }
}

// ids reads a relationship, whether to one object or to many.
func (s submission) ids(relationship string) (ids []string, sent bool) {
	member, sent := s.Relationships[relationship]
	var many []struct{ ID string }
	if json.Unmarshal(member.Data, &many) != nil {
		_ = json.Unmarshal([]byte("["+string(member.Data)+"]"), &many) // what is neither names nothing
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
	path, wireType, noun string
	relationships        []relationship
	methods              []string // beside GET
	metered              bool
	createStatus         int
	deleteAnswersOK      bool // with an empty object, in place of 204
	defaultPageSize      int
	hasUpdatedAt         bool

	// save checks a create or an update, and applies it to next. On a create, prior is nil.
	save func(c *call, sent submission, prior, next *entity) error
	// release may refuse a delete, and removes what goes with the entity.
	release func(*call, *entity) error
	// echo adjusts the reply to a write.
	echo func(out wire)
	// read runs before the entity is shown by its ID.
	read func(*call, *entity)
	// included gives the objects that come with the entity's reply.
	included func(*call, *entity) []wire
	// filters hold those that are not a relationship's ID.
	filters map[string]func(*account, *entity) bool
}

func invalidEntity(detail string) error {
	return listedError(http.StatusBadRequest, jsonAPIType, "Bad request", detail)
}

// entities returns a collection, by its type on the wire.
func (a *account) entities(wireType string) *pagedSet[*entity] {
	if a.collections[wireType] == nil {
		a.collections[wireType] = newPagedSet[*entity]()
	}
	return a.collections[wireType]
}

func (k *entityKind) routes(r *router) {
	add := func(method, suffix string, h handler) {
		if method == http.MethodGet || slices.Contains(k.methods, method) {
			r.add(method, &route{pattern: k.path + suffix, handler: h, metered: k.metered, contentType: jsonAPIType})
		}
	}
	add(http.MethodGet, "", func(c *call) (any, error) { return k.list(c, c.account.entities(k.wireType).inOrder()) })
	add(http.MethodPost, "", answering(cmp.Or(k.createStatus, http.StatusCreated), func(c *call) (any, error) { return k.write(c, nil) }))
	add(http.MethodGet, "/{id}", k.with(k.get))
	add(http.MethodPatch, "/{id}", k.with(k.write))
	add(http.MethodDelete, "/{id}", k.with(k.delete))
}

func (k *entityKind) with(h func(*call, *entity) (any, error)) handler {
	return func(c *call) (any, error) {
		e, found := c.account.entities(k.wireType).get(c.path["id"])
		switch {
		case found:
			return h(c, e)
		case k.metered: // the classic API stands behind these
			return nil, notFound("Cannot find %s '%s'", k.noun, c.path["id"])
		default:
			return nil, listedError(http.StatusNotFound, jsonAPIType, "Not found", "The "+k.noun+" you requested was not found")
		}
	}
}

func (k *entityKind) get(c *call, e *entity) (any, error) {
	if k.read != nil {
		k.read(c, e)
	}
	return k.reply(c, k.render(c.account, e), e), nil
}

func (k *entityKind) write(c *call, prior *entity) (any, error) {
	var sent submission
	if json.Unmarshal([]byte(c.params["data"].text), &sent) != nil {
		return nil, invalidEntity("The body must be a JSON:API document")
	}
	next := &entity{id: newID(), attributes: wire{"created_at": c.timestamp()}, related: map[string][]string{}}
	if prior != nil {
		next = &entity{id: prior.id, attributes: maps.Clone(prior.attributes), related: maps.Clone(prior.related)}
	}
	if k.hasUpdatedAt {
		next.attributes["updated_at"] = c.timestamp()
	}
	if err := k.save(c, sent, prior, next); err != nil {
		return nil, err
	}
	c.account.entities(k.wireType).put(next.id, next)
	out := k.render(c.account, next)
	if k.echo != nil {
		k.echo(out)
	}
	return k.reply(c, out, next), nil
}

func (k *entityKind) delete(c *call, e *entity) (any, error) {
	if k.release != nil {
		if err := k.release(c, e); err != nil {
			return nil, err
		}
	}
	c.account.entities(k.wireType).remove(e.id)
	if k.deleteAnswersOK {
		return wire{}, nil
	}
	c.status = http.StatusNoContent
	return nil, nil
}

func (k *entityKind) reply(c *call, data any, shown ...*entity) wire {
	out := wire{"data": data}
	if k.included != nil {
		var included []wire
		for _, e := range shown {
			included = append(included, k.included(c, e)...)
		}
		if len(included) > 0 {
			out["included"] = included
		}
	}
	return out
}

func (k *entityKind) render(a *account, e *entity) wire {
	out := wire{"id": e.id, "type": k.wireType}
	if e.attributes != nil {
		out["attributes"] = maps.Clone(e.attributes)
	}
	relationships := wire{}
	for _, r := range k.relationships {
		targets := renderEach(r.of(a, e), func(id string) wire { return wire{"id": id, "type": r.wireType} })
		switch {
		case r.many:
			relationships[r.name] = wire{"data": targets}
		case len(targets) > 0:
			relationships[r.name] = wire{"data": targets[0]}
		default:
			relationships[r.name] = wire{"data": nil}
		}
	}
	if len(relationships) > 0 {
		out["relationships"] = relationships
	}
	return out
}

// millisecondTime is how the JSON:API collections spell a time.
const millisecondTime = "2006-01-02T15:04:05.000Z"

func (c *call) timestamp() string { return c.now.Format(millisecondTime) }

func (c *call) includes(name string) bool {
	return slices.Contains(strings.Split(c.query.Get("include"), ","), name)
}
