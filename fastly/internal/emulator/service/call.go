package service

import "terraform-provider-fastly/fastly/internal/emulator/rest"

// Path and VersionPath start most routes. The service and the version that their wildcards name are looked up before
// one of this package's handlers runs. Another area calls CheckPath.
const (
	Path        = "/service/{service}"
	VersionPath = Path + "/version/{version}"
)

// data holds the account's services.
type data struct {
	services map[string]*service
	// undeletedServices holds the services that lists and searches show. A deleted service stays in
	// services, because it can still be read by its ID.
	undeletedServices *rest.PagedSet[*service]
	// rateLimiterVersions finds a rate limiter's version by the limiter's ID, because the path of a single
	// rate limiter names no service.
	rateLimiterVersions map[string]*version
}

func dataIn(a *rest.Account) *data {
	return rest.AreaData(a, func() *data {
		return &data{services: map[string]*service{}, undeletedServices: rest.NewPagedSet[*service](), rateLimiterVersions: map[string]*version{}}
	})
}

// call is a request together with the service and the version that its path names.
type call struct {
	*rest.Call
	neighbours Neighbours
	data       *data
	service    *service
	version    *version
}

type handler func(*call) (any, error)

// router registers handlers that take this package's call.
type router struct {
	all        *rest.Router
	neighbours Neighbours
}

func (r *router) addRateLimited(method, pattern string, h handler) {
	r.all.AddRateLimited(method, pattern, r.adapt(h))
}

func (r *router) addUnlimited(method, pattern string, h handler) {
	r.all.AddUnlimited(method, pattern, r.adapt(h))
}

func (r *router) adapt(h handler) rest.Handler {
	return func(request *rest.Call) (any, error) {
		c := &call{Call: request, neighbours: r.neighbours, data: dataIn(request.Account)}
		if err := c.findServiceAndVersion(); err != nil {
			return nil, err
		}
		return h(c)
	}
}

// findServiceAndVersion looks up the service and the version that the path names, so that no handler has to.
// It also refuses a write to a deleted service.
func (c *call) findServiceAndVersion() (err error) {
	if id, named := c.PathValues["service"]; named {
		if c.service = c.data.services[id]; c.service == nil {
			return rest.BadRequest("Cannot find service '%s'", id)
		}
		if c.Request.IsWrite() {
			err = c.service.checkNotDeleted()
		}
	}
	if number, named := c.PathValues["version"]; named && err == nil {
		c.version, err = c.service.findVersion(number)
	}
	return err
}
