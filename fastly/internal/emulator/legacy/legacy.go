// Package legacy serves the routes that only the official provider's 5.x releases call.
//
// # What the emulator simplifies
//
//   - The routes of the official 5.x releases answer as they did in 2021 and 2024. Fastly may have removed them.
package legacy

import (
	"net/http"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

// legacyProducts are the products that the official provider 5.17.0 reaches by a path without /v1.
var legacyProducts = []string{
	"bot_management", "brotli_compression", "domain_inspector", "fanout", "image_optimizer",
	"log_explorer_insights", "origin_inspector", "websockets",
}

// legacyFirewalls is always empty, because the legacy WAF has reached its end of life. The official 5.x releases
// list it all the same, and fail a refresh on any error.
var legacyFirewalls = &rest.EntityKind{Path: "/waf/firewalls"}

// AddRoutes registers the routes that only the official provider's 5.x releases call, so that a team can rehearse
// its switch from one of them.
func AddRoutes(r *rest.Router) {
	listFirewalls := func(c *rest.Call) (any, error) { return legacyFirewalls.List(c, nil) }
	r.Add(http.MethodGet, &rest.Route{Pattern: legacyFirewalls.Path, Handler: listFirewalls, ContentType: rest.JSONAPIType})
	for _, id := range legacyProducts {
		service.AddProductRoutes(r, id, "/enabled-products/"+id+"/services/{service}")
	}
}
