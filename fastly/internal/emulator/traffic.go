package emulator

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// Request is one request that arrived over HTTP. It has a Method, an escaped Path, a Query, a Body and a Token.
type Request = rest.Request

// Fault is a failure that a test injects into one request.
type Fault struct {
	// Status and Body replace the reply when either is set. Status defaults to 200, and Body to an error in
	// the shape of the classic API.
	Status int
	Body   string
	// Header is added to the reply, whether or not the reply is replaced.
	Header http.Header
	// AfterEffect makes the request take effect before the fault is applied, as when a reply is lost.
	AfterEffect bool
	// Drop closes the connection with no reply.
	Drop bool
	// Hang blocks until the client gives up.
	Hang bool
}

func (f Fault) hasReply() bool { return f.Status != 0 || f.Body != "" }

func (f Fault) preventsServing() bool { return f.hasReply() || f.Drop || f.Hang }

func (f Fault) reply() rest.Response {
	status := cmp.Or(f.Status, http.StatusOK)
	body := []byte(f.Body)
	if f.Body == "" {
		body = rest.MustJSON(rest.JSON{"msg": http.StatusText(status), "detail": "Injected fault"})
	}
	return rest.Response{Status: status, Header: http.Header{"Content-Type": {rest.JSONType}}, Body: body}
}

// traffic holds the log of the requests that arrive over HTTP, the hook that injects faults into them, and
// the count of overlapping writes.
type traffic struct {
	mu             sync.Mutex
	requests       []Request
	hook           func(Request) *Fault
	writesInFlight map[string]int
	overlaps       int
}

func (t *traffic) logAndPickFault(r Request) Fault {
	t.mu.Lock()
	t.requests = append(t.requests, r)
	hook := t.hook
	t.mu.Unlock()
	if hook != nil {
		if fault := hook(r); fault != nil {
			return *fault
		}
	}
	return Fault{}
}

func (t *traffic) beginWrite(target string) (end func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writesInFlight[target] > 0 {
		t.overlaps++
	}
	t.writesInFlight[target]++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.writesInFlight[target]--
	}
}

// Requests returns the requests that arrived over HTTP since the last ResetRequests, in order.
func (s *Server) Requests() []Request {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return slices.Clone(s.traffic.requests)
}

// ResetRequests empties the log that Requests returns.
func (s *Server) ResetRequests() {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	s.traffic.requests = nil
}

// Overlaps counts the writes that arrived while another write to the same service or workspace was in flight.
// The real API can silently lose such a write.
func (s *Server) Overlaps() int {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return s.traffic.overlaps
}

// Inject sets the hook that picks a fault for each request over HTTP. A nil hook removes the previous one.
// When the hook returns nil, the request is served normally. The hook runs with no lock held, so it may call
// Do, and it may run for several requests at once.
func (s *Server) Inject(hook func(Request) *Fault) {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	s.traffic.hook = hook
}
