package service

import (
	"net/http"
	"strconv"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const (
	vclService     = "vcl"
	computeService = "wasm"

	production = "production"
	staging    = "staging"
)

var serviceFields = rest.Schema{
	rest.Text("name").Required(),
	rest.Text("comment").WithDefault(""),
	rest.Text("type").WithDefault(vclService).Required().OneOf(vclService, computeService).Immutable(),
}

type service struct {
	id     string
	values rest.Values
	rest.Timestamps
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
	products        map[string]rest.Values
}

func serviceRoutes(r *router) {
	r.addRateLimited(http.MethodPost, "/service", createService)
	r.addRateLimited(http.MethodGet, "/service", listServices)
	r.addRateLimited(http.MethodGet, "/service/search", searchServices)
	r.addRateLimited(http.MethodGet, Path, func(c *call) (any, error) { return c.service.renderFull(c), nil })
	r.addRateLimited(http.MethodGet, DetailsPath, serviceDetails)
	r.addRateLimited(http.MethodPut, Path, updateService)
	r.addRateLimited(http.MethodDelete, Path, deleteService)
}

func createService(c *call) (any, error) {
	values, err := serviceFields.MergeAndValidate(nil, c.Params)
	if err != nil {
		return nil, err
	}
	s := &service{
		id:              rest.NewID(),
		values:          values,
		Timestamps:      rest.TimestampsAt(c.Now),
		activeVersions:  map[string]*version{},
		dictionaries:    map[string]*dictionaryContents{},
		acls:            map[string]*aclContents{},
		dynamicSnippets: map[string]*dynamicSnippet{},
		products:        map[string]rest.Values{},
	}
	s.addVersion(c.Now)
	c.data.services[s.id] = s
	c.data.undeletedServices.Put(s.id, s)
	return s.renderFull(c), nil
}

func listServices(c *call) (any, error) {
	return c.data.undeletedServices.Page(c.Call, rest.ListOptions[*service]{
		DefaultSize: 20,
		// Fastly's API reference says that the maximum is 100, but a recording got a page of 200.
		MaxSize: 200,
		SortKey: func(s *service, column string) string { return s.values[column] },
		Render: func(s *service) rest.JSON {
			out := s.render(c.Call)
			out["paused"], out["version"] = false, s.activeOrLatest().number
			return out
		},
	})
}

func searchServices(c *call) (any, error) {
	name := c.Query.Get("name")
	for _, s := range c.data.undeletedServices.InCreationOrder() {
		if s.values["name"] == name {
			return s.render(c.Call), nil
		}
	}
	return nil, rest.NotFound("Cannot load service '%s'-'%s'", c.Account.CustomerID, name)
}

func updateService(c *call) (any, error) {
	values, err := serviceFields.MergeAndValidate(c.service.values, c.Params)
	if err != nil {
		return nil, err
	}
	c.service.values, c.service.Updated = values, c.Now
	c.data.undeletedServices.Put(c.service.id, c.service)
	return c.service.renderFull(c), nil
}

func deleteService(c *call) (any, error) {
	if c.service.activeVersions[production] != nil {
		return nil, rest.BadRequest("Cannot delete service with active version")
	}
	c.service.deleted = c.Now
	c.data.undeletedServices.Remove(c.service.id)
	return rest.StatusOK(), nil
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
		return rest.BadRequest("Service '%s' is deleted", s.id)
	}
	return nil
}

func (s *service) findVersion(number string) (*version, error) {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(s.versions) {
		return nil, rest.NotFound("Cannot find version '%s' of service '%s'", number, s.id)
	}
	return s.versions[n-1], nil
}

// environments renders the environments whose active version satisfies include.
func (s *service) environments(include func(*version) bool) []rest.JSON {
	out := []rest.JSON{}
	for _, name := range []string{production, staging} {
		if v := s.activeVersions[name]; v != nil && include(v) {
			out = append(out, rest.JSON{"name": name, "active_version": v.number, "service_id": s.id})
		}
	}
	return out
}

func (s *service) render(c *rest.Call) rest.JSON {
	out := s.AddTimestampsAndDeletedAt(serviceFields.Render(s.values))
	if !s.deleted.IsZero() {
		out["deleted_at"] = s.deleted.Format(time.RFC3339)
	}
	out["id"], out["customer_id"] = s.id, c.Account.CustomerID
	out["environments"] = s.environments(func(*version) bool { return true })
	out["versions"] = rest.MapSlice(s.versions, (*version).render)
	return out
}

func (s *service) renderFull(c *call) rest.JSON {
	out := s.render(c.Call)
	out["paused"], out["publish_key"] = false, ""
	return out
}
