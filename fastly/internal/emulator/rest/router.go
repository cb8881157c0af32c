package rest

import (
	"io"
	"net/http"
	"net/url"
	"strings"
)

// A Handler serves one route, and runs while the account is locked. Its result is encoded after the lock is
// released, so the result must not share anything that a later write changes.
type Handler func(*Call) (any, error)

// Route is one path pattern and how it is served.
type Route struct {
	Pattern   string
	segments  []string
	wildcards int
	Handler   Handler
	// RateLimited means that writes count against the hourly limit.
	RateLimited bool
	// Public means that a request needs no API token.
	Public bool
	// RawBody means that the request body is neither a form nor JSON, and is not parsed.
	RawBody bool
	// Receive takes the place of handler for a multipart upload, which is too large to keep or to read while the account
	// is locked. It reads the body and returns the handler that stores the result.
	Receive func(body io.Reader, boundary string) (Handler, error)
	// ContentType is the Content-Type of a successful reply. It is empty for plain JSON.
	ContentType string
}

// WithStatus makes a handler answer a success with the given status instead of 200.
func WithStatus(status int, h Handler) Handler {
	return func(c *Call) (any, error) {
		c.Status = status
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

// Router finds the route for a request. http.ServeMux does not fit, because it redirects paths that are not
// clean and cannot read + as a space.
type Router struct {
	routes map[routeKey][]*Route
}

var unknownRoute = &Route{Handler: func(c *Call) (any, error) {
	c.Status = http.StatusNotFound
	return RawReply{ContentType: "text/html", Text: "<h1>Not Found</h1>"}, nil
}}

// NewRouter returns a router that has no routes.
func NewRouter() *Router { return &Router{routes: map[routeKey][]*Route{}} }

// Serves reports whether any route matches a request.
func (r *Router) Serves(method, escapedPath string) bool {
	found, _ := r.find(method, escapedPath)
	return found != unknownRoute
}

// AddRateLimited registers a route of the classic API, whose writes count against the hourly limit.
func (r *Router) AddRateLimited(method, pattern string, h Handler) {
	r.Add(method, &Route{Pattern: pattern, Handler: h, RateLimited: true})
}

// AddUnlimited registers a route of the newer APIs, which have no hourly limit.
func (r *Router) AddUnlimited(method, pattern string, h Handler) {
	r.Add(method, &Route{Pattern: pattern, Handler: h})
}

// Add registers a route that needs more than a pattern and a handler.
func (r *Router) Add(method string, rt *Route) {
	rt.segments = strings.Split(rt.Pattern, "/")
	rt.wildcards = strings.Count(rt.Pattern, "{")
	key := routeKey{method, len(rt.segments)}
	if strings.HasSuffix(rt.Pattern, "...}") {
		key.segments = anyLength
	}
	r.routes[key] = append(r.routes[key], rt)
}

// find returns the matching route that has the fewest wildcards, and the decoded values of those wildcards.
func (r *Router) find(method, escapedPath string) (*Route, map[string]string) {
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

func (rt *Route) matches(segments []string) bool {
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
