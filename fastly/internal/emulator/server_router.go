package emulator

import (
	"net/http"
	"net/url"
	"strings"
)

// The service and the version that these wildcards name are looked up before a handler runs.
const (
	servicePath = "/service/{service}"
	versionPath = servicePath + "/version/{version}"
)

// routeGroups lists the functions that register routes. A new area of the API adds its function here.
var routeGroups = []func(*router){
	tsigKeys.addRoutes, dnsZones.addRoutes, accessKeys.addRoutes,
	serviceRoutes, versionRoutes, settingsRoutes, http3Routes, kindRoutes,
	domainRoutes, directorRoutes, vclRoutes, snippetRoutes, rateLimiterRoutes, packageRoutes,
	imageOptimizerRoutes, productRoutes, dictionaryItemRoutes, aclEntryRoutes,
	configStoreRoutes, kvStoreRoutes, secretStoreRoutes, computeACLRoutes, purgeRoutes,
	versionlessDomains.addRoutes, tlsRoutes, userRoutes, networkRoutes,
	alertDefinitionRoutes, notificationIntegrationRoutes, customDashboards.addRoutes, ngwafRoutes, apiSecurityRoutes, legacyRoutes,
}

// A handler serves one route, and runs while the account is locked. Its result is encoded after the lock is
// released, so the result must not share anything that a later write changes.
type handler func(*call) (any, error)

type route struct {
	pattern   string
	segments  []string
	wildcards int
	handler   handler
	// rateLimited means that writes count against the hourly limit.
	rateLimited bool
	// public means that a request needs no API token.
	public bool
	// rawBody means that the request body is neither a form nor JSON, and is not parsed.
	rawBody bool
	// contentType is the Content-Type of a successful reply. It is empty for plain JSON.
	contentType string
}

// withStatus makes a handler answer a success with the given status instead of 200.
func withStatus(status int, h handler) handler {
	return func(c *call) (any, error) {
		c.status = status
		return h(c)
	}
}

// anyLength is the number of segments in the routeKey of a route whose last wildcard takes the rest of the
// path, as {url...} does.
const anyLength = -1

type routeKey struct {
	method   string
	segments int
}

// router finds the route for a request. http.ServeMux does not fit, because it redirects paths that are not
// clean and cannot read + as a space.
type router struct {
	routes map[routeKey][]*route
}

var unknownRoute = &route{handler: func(c *call) (any, error) {
	c.status = http.StatusNotFound
	return rawReply{"text/html", "<h1>Not Found</h1>"}, nil
}}

func newRouter() *router {
	r := &router{routes: map[routeKey][]*route{}}
	for _, register := range routeGroups {
		register(r)
	}
	return r
}

// addRateLimited registers a route of the classic API, whose writes count against the hourly limit.
func (r *router) addRateLimited(method, pattern string, h handler) {
	r.add(method, &route{pattern: pattern, handler: h, rateLimited: true})
}

// addUnlimited registers a route of the newer APIs, which have no hourly limit.
func (r *router) addUnlimited(method, pattern string, h handler) {
	r.add(method, &route{pattern: pattern, handler: h})
}

func (r *router) add(method string, rt *route) {
	rt.segments = strings.Split(rt.pattern, "/")
	rt.wildcards = strings.Count(rt.pattern, "{")
	key := routeKey{method, len(rt.segments)}
	if strings.HasSuffix(rt.pattern, "...}") {
		key.segments = anyLength
	}
	r.routes[key] = append(r.routes[key], rt)
}

// find returns the matching route that has the fewest wildcards, and the decoded values of those wildcards.
func (r *router) find(method, escapedPath string) (*route, map[string]string) {
	segments := strings.Split(escapedPath, "/")
	for _, rt := range r.routes[routeKey{method, anyLength}] {
		if len(segments) >= len(rt.segments) && rt.matches(segments) {
			return rt, nil
		}
	}
	best := unknownRoute
	for _, rt := range r.routes[routeKey{method, len(segments)}] {
		if rt.matches(segments) && (best == unknownRoute || rt.wildcards < best.wildcards) {
			best = rt
		}
	}
	values := map[string]string{}
	for i, want := range best.segments {
		if isWildcard(want) {
			decoded, err := url.QueryUnescape(segments[i])
			if err != nil {
				return unknownRoute, nil
			}
			values[strings.Trim(want, "{}")] = decoded
		}
	}
	return best, values
}

func (rt *route) matches(segments []string) bool {
	for i, want := range rt.segments {
		if !segmentMatches(want, segments[i]) {
			return false
		}
	}
	return true
}

// segmentMatches reports whether one segment of a path fits one segment of a pattern. A wildcard
// does not match an empty segment, nor a raw "." or "..".
func segmentMatches(want, got string) bool {
	if !isWildcard(want) {
		return got == want
	}
	return got != "" && got != "." && got != ".."
}

func isWildcard(segment string) bool { return strings.HasPrefix(segment, "{") }
