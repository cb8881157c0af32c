package emulator

import (
	"net/http"
	"net/url"
	"strings"
)

// The wildcards {service} and {version} are looked up before a handler runs.
const (
	servicePath = "/service/{service}"
	versionPath = servicePath + "/version/{version}"
)

// areas lists every group of routes.
var areas = []func(*router){
	serviceRoutes, versionRoutes, detailsRoutes, settingsRoutes, http3Routes, objectRoutes,
	domainRoutes, directorRoutes, vclRoutes, snippetRoutes, rateLimiterRoutes, packageRoutes,
	imageOptimizerRoutes, productRoutes, dictionaryItemRoutes, aclEntryRoutes,
	configStoreRoutes, kvStoreRoutes, secretStoreRoutes, computeACLRoutes, purgeRoutes,
	versionlessDomainRoutes, tlsRoutes, userRoutes, networkRoutes,
}

// A handler runs under the account's lock. Its result is encoded after the lock is released, so it
// must share nothing that a later write changes.
type handler func(*call) (any, error)

type route struct {
	pattern     string
	segments    []string
	wildcards   int
	handler     handler
	metered     bool   // writes count against the hourly limit
	public      bool   // needs no token
	rawBody     bool   // is neither a form nor JSON
	contentType string // of a success, when not plain JSON
}

// answering gives a handler's success another status than 200.
func answering(status int, h handler) handler {
	return func(c *call) (any, error) {
		c.status = status
		return h(c)
	}
}

// anyLength keys the routes whose last wildcard, as in {url...}, takes the rest of the path.
const anyLength = -1

type routeKey struct {
	method   string
	segments int
}

// router stands in for http.ServeMux, which redirects odd paths and cannot read + as a space.
type router struct {
	routes map[routeKey][]*route
}

var unknownRoute = &route{handler: func(c *call) (any, error) {
	c.status = http.StatusNotFound
	return document{"text/html", "<h1>Not Found</h1>"}, nil
}}

func newRouter() *router {
	r := &router{routes: map[routeKey][]*route{}}
	for _, register := range areas {
		register(r)
	}
	return r
}

// classic registers a route whose writes count against the hourly limit.
func (r *router) classic(method, pattern string, h handler) {
	r.add(method, &route{pattern: pattern, handler: h, metered: true})
}

// unmetered registers a route of the newer APIs, which have no hourly limit.
func (r *router) unmetered(method, pattern string, h handler) {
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

// find returns the matching route with the fewest wildcards, and their decoded values.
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
