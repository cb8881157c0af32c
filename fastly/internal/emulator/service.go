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
	text("comment").withDefault(""),
	text("type").withDefault(vclService).required().oneOf(vclService, computeService).immutable(),
}

type service struct {
	id     string
	values fieldValues
	timestamps
	deleted time.Time

	versions []*version
	// activeVersions holds the version that is active in each environment.
	activeVersions map[string]*version
	// everInProduction records that a version has been activated in production, which must happen before one
	// can be staged.
	everInProduction bool

	// The data below has no version. The contents of a dictionary, an ACL or a dynamic snippet remain after
	// it is removed from a version.
	dictionaries    map[string]*dictionaryContents
	acls            map[string]*aclContents
	dynamicSnippets map[string]*dynamicSnippet
	products        map[string]fieldValues
}

func serviceRoutes(r *router) {
	r.addRateLimited(http.MethodPost, "/service", createService)
	r.addRateLimited(http.MethodGet, "/service", listServices)
	r.addRateLimited(http.MethodGet, "/service/search", searchServices)
	r.addRateLimited(http.MethodGet, servicePath, func(c *call) (any, error) { return c.service.renderFull(c), nil })
	r.addRateLimited(http.MethodGet, detailsPath, serviceDetails)
	r.addRateLimited(http.MethodPut, servicePath, updateService)
	r.addRateLimited(http.MethodDelete, servicePath, deleteService)
}

func createService(c *call) (any, error) {
	values, err := serviceFields.mergeAndValidate(nil, c.params)
	if err != nil {
		return nil, err
	}
	s := &service{
		id:              newID(),
		values:          values,
		timestamps:      timestampsAt(c.now),
		activeVersions:  map[string]*version{},
		dictionaries:    map[string]*dictionaryContents{},
		acls:            map[string]*aclContents{},
		dynamicSnippets: map[string]*dynamicSnippet{},
		products:        map[string]fieldValues{},
	}
	s.addVersion(c.now)
	c.account.services[s.id] = s
	c.account.undeletedServices.put(s.id, s)
	return s.renderFull(c), nil
}

func listServices(c *call) (any, error) {
	return c.account.undeletedServices.page(c, listOptions[*service]{
		defaultSize: 20,
		// Fastly's API reference says that the maximum is 100, but a recording got a page of 200.
		maxSize: 200,
		sortKey: func(s *service, column string) string { return s.values[column] },
		render: func(s *service) jsonObject {
			out := s.render(c)
			out["paused"], out["version"] = false, s.activeOrLatest().number
			return out
		},
	})
}

func searchServices(c *call) (any, error) {
	name := c.query.Get("name")
	for _, s := range c.account.undeletedServices.inCreationOrder() {
		if s.values["name"] == name {
			return s.render(c), nil
		}
	}
	return nil, notFound("Cannot load service '%s'-'%s'", c.account.customerID, name)
}

func updateService(c *call) (any, error) {
	values, err := serviceFields.mergeAndValidate(c.service.values, c.params)
	if err != nil {
		return nil, err
	}
	c.service.values, c.service.updated = values, c.now
	c.account.undeletedServices.put(c.service.id, c.service)
	return c.service.renderFull(c), nil
}

func deleteService(c *call) (any, error) {
	if c.service.activeVersions[production] != nil {
		return nil, badRequest("Cannot delete service with active version")
	}
	c.service.deleted = c.now
	c.account.undeletedServices.remove(c.service.id)
	return statusOK(), nil
}

func (s *service) isCompute() bool { return s.values["type"] == computeService }

func (s *service) latest() *version { return s.versions[len(s.versions)-1] }

// activeOrLatest returns the version that is active in production or, if there is none, the latest version.
func (s *service) activeOrLatest() *version {
	if active := s.activeVersions[production]; active != nil {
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

// environments renders the environments whose active version satisfies include.
func (s *service) environments(include func(*version) bool) []jsonObject {
	out := []jsonObject{}
	for _, name := range []string{production, staging} {
		if v := s.activeVersions[name]; v != nil && include(v) {
			out = append(out, jsonObject{"name": name, "active_version": v.number, "service_id": s.id})
		}
	}
	return out
}

func (s *service) render(c *call) jsonObject {
	out := s.addTimestampsAndDeletedAt(serviceFields.render(s.values))
	if !s.deleted.IsZero() {
		out["deleted_at"] = s.deleted.Format(time.RFC3339)
	}
	out["id"], out["customer_id"] = s.id, c.account.customerID
	out["environments"] = s.environments(func(*version) bool { return true })
	out["versions"] = mapSlice(s.versions, (*version).render)
	return out
}

func (s *service) renderFull(c *call) jsonObject {
	out := s.render(c)
	out["paused"], out["publish_key"] = false, ""
	return out
}
