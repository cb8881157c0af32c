package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

// storeKind declares one type of store: config store, KV store, secret store or Compute ACL. A store belongs
// to the account, and a version uses it through a resource link.
type storeKind struct {
	path string
	// linkType is the resource_type that a resource link to such a store reports.
	linkType string
	// newError builds an error in the shape that this type of store uses.
	newError func(status int, reason string) error
	render   func(*store) jsonObject
}

type store struct {
	kind     *storeKind
	id, name string
	timestamps
	items *pagedSet[*object]
}

type storeHandler func(*store, *call) (any, error)

// storeProblem builds an application/problem+json error, which KV stores, secret stores and Compute ACLs
// use. Their 404 has no body.
func storeProblem(status int, reason string) error {
	if status == http.StatusNotFound {
		return &apiError{status: status}
	}
	return &apiError{status, problemType, jsonObject{"type": "", "title": http.StatusText(status), "status": status, "detail": reason}}
}

// withStore wraps a handler so that it receives the store that the path names.
func (k *storeKind) withStore(h storeHandler) handler {
	return func(c *call) (any, error) {
		s := c.account.stores[c.pathValues["store"]]
		if s == nil || s.kind != k {
			return nil, k.newError(http.StatusNotFound, "Record not found")
		}
		return h(s, c)
	}
}

// storesNamed returns the stores of this kind that have the given name, in order of ID. An empty name
// returns all of them.
func (k *storeKind) storesNamed(a *account, name string) []*store {
	stores := slices.SortedFunc(maps.Values(a.stores), func(a, b *store) int { return cmp.Compare(a.id, b.id) })
	return slices.DeleteFunc(stores, func(s *store) bool { return s.kind != k || !passesOptionalFilter(s.name, name) })
}

func (k *storeKind) create(c *call) (any, error) {
	s := &store{kind: k, id: newID(), timestamps: timestampsAt(c.now), items: newPagedSet[*object]()}
	out, err := s.rename(c)
	if err == nil {
		c.account.stores[s.id] = s
	}
	return out, err
}

func (k *storeKind) page(c *call, defaultLimit, maxLimit int) (jsonObject, error) {
	stores, meta, err := cursorPage(c, k.storesNamed(c.account, c.query.Get("name")), func(s *store) string { return s.id }, defaultLimit, maxLimit)
	return jsonObject{"data": mapSlice(stores, k.render), "meta": meta}, err
}

func (s *store) get(*call) (any, error) { return s.kind.render(s), nil }

func (s *store) rename(c *call) (any, error) {
	name := c.params["name"].text
	if name == "" {
		return nil, s.kind.newError(http.StatusBadRequest, "A name is required")
	}
	for _, other := range c.account.stores {
		if other != s && other.kind == s.kind && other.name == name {
			return nil, s.kind.newError(http.StatusConflict, "The name '"+name+"' is taken")
		}
	}
	s.name, s.updated = name, c.now
	return s.get(c)
}

func (s *store) delete(c *call) (any, error) {
	if users := s.linkingServices(c.account); len(users) > 0 {
		return nil, s.kind.newError(http.StatusConflict, "It is linked to service '"+users[0].id+"'")
	}
	delete(c.account.stores, s.id)
	return nil, nil
}

// linkingServices lists the services whose active version links to the store.
func (s *store) linkingServices(a *account) (services []*service) {
	for _, candidate := range a.services {
		active := candidate.activeVersions[production]
		if active != nil && active.linksTo(s) {
			services = append(services, candidate)
		}
	}
	return services
}

func (v *version) linksTo(s *store) bool {
	return slices.ContainsFunc(v.sorted(resourceLinkKind), func(link *object) bool { return link.values["resource_id"] == s.id })
}

func (s *store) keys() []string { return slices.Sorted(maps.Keys(s.items.members)) }
