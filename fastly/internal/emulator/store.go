package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

// storeKind is one sort of container that belongs to the account, and that a version can link to.
type storeKind struct {
	path     string
	linkType string
	refuse   func(status int, reason string) error
	render   func(*store) wire
}

type store struct {
	kind     *storeKind
	id, name string
	stamps
	items map[string]*object
}

type storeHandler func(*store, *call) (any, error)

func storeProblem(status int, reason string) error {
	return &apiError{status, problemType, wire{"type": "", "title": http.StatusText(status), "status": status, "detail": reason}}
}

// with finds the store that the path names.
func (k *storeKind) with(h storeHandler) handler {
	return func(c *call) (any, error) {
		s := c.account.stores[c.path["store"]]
		if s == nil || s.kind != k {
			return nil, k.refuse(http.StatusNotFound, "Record not found")
		}
		return h(s, c)
	}
}

// named returns the stores in order of ID: all of them if name is empty.
func (k *storeKind) named(a *account, name string) []*store {
	stores := slices.SortedFunc(maps.Values(a.stores), func(a, b *store) int { return cmp.Compare(a.id, b.id) })
	return slices.DeleteFunc(stores, func(s *store) bool { return s.kind != k || !passesOptionalFilter(s.name, name) })
}

func (k *storeKind) create(c *call) (any, error) {
	s := &store{kind: k, id: newID(), stamps: stampsAt(c.now), items: map[string]*object{}}
	out, err := s.rename(c)
	if err == nil {
		c.account.stores[s.id] = s
	}
	return out, err
}

func (k *storeKind) page(c *call, defaultLimit, maxLimit int) (wire, error) {
	stores, meta, err := cursorPage(c, k.named(c.account, c.query.Get("name")), func(s *store) string { return s.id }, defaultLimit, maxLimit)
	return wire{"data": renderEach(stores, k.render), "meta": meta}, err
}

func (s *store) get(*call) (any, error) { return s.kind.render(s), nil }

func (s *store) rename(c *call) (any, error) {
	name := c.params["name"].text
	if name == "" {
		return nil, s.kind.refuse(http.StatusBadRequest, "A name is required")
	}
	for _, other := range c.account.stores {
		if other != s && other.kind == s.kind && other.name == name {
			return nil, s.kind.refuse(http.StatusConflict, "The name '"+name+"' is taken")
		}
	}
	s.name, s.updated = name, c.now
	return s.get(c)
}

func (s *store) delete(c *call) (any, error) {
	if users := s.linkedFrom(c.account); len(users) > 0 {
		return nil, s.kind.refuse(http.StatusConflict, "It is linked to service '"+users[0].id+"'")
	}
	delete(c.account.stores, s.id)
	return nil, nil
}

// linkedFrom lists the services whose active version links to the store.
func (s *store) linkedFrom(a *account) (services []*service) {
	for _, candidate := range a.services {
		active := candidate.live[production]
		if active != nil && active.linksTo(s) {
			services = append(services, candidate)
		}
	}
	return services
}

func (v *version) linksTo(s *store) bool {
	return slices.ContainsFunc(v.sorted(resourceLinkKind), func(link *object) bool { return link.values["resource_id"] == s.id })
}

func (s *store) keys() []string { return slices.Sorted(maps.Keys(s.items)) }
