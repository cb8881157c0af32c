package apitest

import (
	"maps"
	"strings"
	"testing"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// NewWorkspace returns the ID of a new Next-Gen WAF workspace.
func (c Client) NewWorkspace() string {
	return c.Post("/ngwaf/v1/workspaces", "name=held", "mode=log").Created()["id"].(string)
}

// NewServiceWithAPIDiscovery returns the ID of a new service that has the product api_discovery.
func (c Client) NewServiceWithAPIDiscovery() string {
	service, _ := c.NewService("vcl")
	c.Put(ProductPath("api_discovery", service)).OK()
	return strings.TrimPrefix(service, "/service/")
}

// APISecurityPathOf returns the path that a service's operations and tags are under.
func APISecurityPathOf(serviceID string) string {
	return "/api-security/v1/services/" + serviceID
}

// WithMembers returns a copy of base with some members added or replaced.
func WithMembers(base, changes rest.JSON) rest.JSON {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}

// NewService returns the paths of a new service and of its first version.
func (c Client) NewService(serviceType string) (service, draft string) {
	service = "/service/" + c.Post("/service", "name=test", "type="+serviceType).ID()
	return service, service + "/version/1"
}

// NewStore returns the ID of a new config store.
func (c Client) NewStore(name string) string {
	return c.Post("/resources/stores/config", "name="+name).ID()
}

// NewDraft starts a server with one VCL service.
func NewDraft(t *testing.T) (c Client, service, draft string) {
	c = NewClient(t, emulator.Options{})
	service, draft = c.NewService("vcl")
	return c, service, draft
}

// LimiterForm is the least that creates a rate limiter.
var LimiterForm = []string{
	"name=limiter", "action=log_only", "client_key[]=req.http.Host", "http_methods[]=GET",
	"rps_limit=10", "window_size=1", "penalty_box_duration=1",
}

// ProductPath returns the path of a product of the service that has the given path.
func ProductPath(id, service string) string {
	return "/enabled-products/v1/" + id + "/services/" + strings.TrimPrefix(service, "/service/")
}
