package emulator

import (
	"net/http"
	"strconv"
	"time"
)

const (
	vclService     = "vcl"
	computeService = "wasm"

	production = "production"
	staging    = "staging"
)

var serviceFields = schema{
	text("name").required(),
	text("comment").or(""),
	text("type").or(vclService).required().oneOf(vclService, computeService).immutable(),
}

type service struct {
	id     string
	values record
	stamps
	deleted time.Time

	versions     []*version
	live         map[string]*version // by environment
	everDeployed bool

	// The rest has no version. Contents outlive their container's removal from a version.
	dictionaries    map[string]*dictionaryContents
	acls            map[string]*aclContents
	dynamicSnippets map[string]*dynamicSnippet
	products        map[string]record
}

func serviceRoutes(r *router) {
	r.classic(http.MethodPost, "/service", createService)
	r.classic(http.MethodGet, "/service", listServices)
	r.classic(http.MethodGet, "/service/search", searchServices)
	r.classic(http.MethodGet, servicePath, func(c *call) (any, error) { return c.service.renderFull(c), nil })
	r.classic(http.MethodPut, servicePath, updateService)
	r.classic(http.MethodDelete, servicePath, deleteService)
}

func createService(c *call) (any, error) {
	values, err := serviceFields.apply(nil, c.params)
	if err != nil {
		return nil, err
	}
	s := &service{
		id:              newID(),
		values:          values,
		stamps:          stampsAt(c.now),
		live:            map[string]*version{},
		dictionaries:    map[string]*dictionaryContents{},
		acls:            map[string]*aclContents{},
		dynamicSnippets: map[string]*dynamicSnippet{},
		products:        map[string]record{},
	}
	s.addVersion(c.now)
	c.account.services[s.id] = s
	c.account.listed.put(s.id, s)
	return s.renderFull(c), nil
}

func serviceSortKey(s *service, column string) string { return s.values[column] }

func listServices(c *call) (any, error) {
	return c.account.listed.page(c, listing[*service]{
		defaultSize: 20,
		maxSize:     200, // the reference says 100; a recording got 200
		sortKey:     serviceSortKey,
		render: func(s *service) wire {
			out := s.render(c)
			out["paused"], out["version"] = false, s.current().number
			return out
		},
	})
}

func searchServices(c *call) (any, error) {
	name := c.query.Get("name")
	for _, member := range c.account.listed.sortedBy("", serviceSortKey) {
		if member.value.values["name"] == name {
			return member.value.render(c), nil
		}
	}
	return nil, notFound("Cannot load service '%s'-'%s'", c.account.customerID, name)
}

func updateService(c *call) (any, error) {
	values, err := serviceFields.apply(c.service.values, c.params)
	if err != nil {
		return nil, err
	}
	c.service.values, c.service.updated = values, c.now
	c.account.listed.put(c.service.id, c.service)
	return c.service.renderFull(c), nil
}

func deleteService(c *call) (any, error) {
	if c.service.live[production] != nil {
		return nil, badRequest("Cannot delete service with active version")
	}
	c.service.deleted = c.now
	c.account.listed.remove(c.service.id)
	return statusOK(), nil
}

func (s *service) isCompute() bool { return s.values["type"] == computeService }

func (s *service) latest() *version { return s.versions[len(s.versions)-1] }

// current is the active version, or else the latest.
func (s *service) current() *version {
	if active := s.live[production]; active != nil {
		return active
	}
	return s.latest()
}

func (s *service) checkNotDeleted() error {
	if !s.deleted.IsZero() {
		return badRequest("Service '%s' is deleted", s.id)
	}
	return nil
}

func (s *service) findVersion(number string) (*version, error) {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(s.versions) {
		return nil, notFound("Cannot find version '%s' of service '%s'", number, s.id)
	}
	return s.versions[n-1], nil
}

// environments lists those that serve a version which include accepts.
func (s *service) environments(include func(*version) bool) []wire {
	out := []wire{}
	for _, name := range []string{production, staging} {
		if v := s.live[name]; v != nil && include(v) {
			out = append(out, wire{"name": name, "active_version": v.number, "service_id": s.id})
		}
	}
	return out
}

func (s *service) render(c *call) wire {
	out := s.addWithDeletion(serviceFields.render(s.values))
	if !s.deleted.IsZero() {
		out["deleted_at"] = s.deleted.Format(time.RFC3339)
	}
	out["id"], out["customer_id"] = s.id, c.account.customerID
	out["environments"] = s.environments(func(*version) bool { return true })
	out["versions"] = renderVersions(s.versions)
	return out
}

func (s *service) renderFull(c *call) wire {
	out := s.render(c)
	out["paused"], out["publish_key"] = false, ""
	return out
}
