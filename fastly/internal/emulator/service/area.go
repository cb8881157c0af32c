package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// This file has what the server and the other areas use.

// Neighbours is what services need from the areas that import this one.
type Neighbours struct {
	// Find returns the name of a store, and the resource_type that a link to it reports.
	FindStore func(a *rest.Account, id string) (name, linkType string, found bool)
	// AddDomainRecords is given the domains of each version that goes live.
	AddDomainRecords func(c *rest.Call, names []string)
}

// AddRoutes registers the routes of services and of all that they hold.
func AddRoutes(all *rest.Router, others Neighbours) {
	r := &router{all: all, neighbours: others}
	for _, add := range []func(*router){
		serviceRoutes, versionRoutes, settingsRoutes, http3Routes, kindRoutes,
		domainRoutes, directorRoutes, vclRoutes, snippetRoutes, rateLimiterRoutes, packageRoutes,
		imageOptimizerRoutes, productRoutes, dictionaryItemRoutes, aclEntryRoutes,
	} {
		add(r)
	}
}

// AddProductRoutes serves the routes that read, enable and disable a product at a second path.
func AddProductRoutes(all *rest.Router, productID, path string) {
	i := slices.IndexFunc(products, func(p product) bool { return p.id == productID })
	products[i].addStatusRoutes(&router{all: all}, path)
}

// CheckPath refuses a request whose path names a service that never existed, and a write to a deleted service.
func CheckPath(c *rest.Call) error {
	return (&call{Call: c, data: dataIn(c.Account)}).findServiceAndVersion()
}

// Exists reports whether the account has the service and has not deleted it.
func Exists(a *rest.Account, id string) bool { return dataIn(a).undeletedServices.Get(id) != nil }

// Render returns a service as the API shows it. The service must exist.
func Render(c *rest.Call, id string) rest.JSON {
	return dataIn(c.Account).services[id].render(c)
}

// WrittenBy returns the ID of the service that a request's path leads to, or "" if there is none.
func WrittenBy(c *rest.Call) string {
	d := dataIn(c.Account)
	if v := d.rateLimiterVersions[c.PathValues["limiter"]]; v != nil {
		return v.service.id
	}
	if written := d.services[c.PathValues["service"]]; written != nil {
		return written.id
	}
	return ""
}

// LinkedTo returns the IDs of the services whose active version links to a store, in no order.
func LinkedTo(a *rest.Account, storeID string) (ids []string) {
	for _, s := range dataIn(a).services {
		if active := s.activeVersions[production]; active != nil && active.linksTo(storeID) {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// ProtectedBy returns the ID of the oldest service whose ngwaf product names a workspace, or "" if there is none.
func ProtectedBy(a *rest.Account, workspaceID string) string {
	for _, s := range dataIn(a).undeletedServices.InCreationOrder() {
		if s.products["ngwaf"]["workspace_id"] == workspaceID {
			return s.id
		}
	}
	return ""
}
