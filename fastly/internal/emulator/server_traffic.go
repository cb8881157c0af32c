package emulator

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
)

// Request is one request that arrived over HTTP.
type Request struct {
	Method string
	Path   string // escaped, without the query
	Query  string
	Body   string // empty for a package upload
	Token  string
}

// IsWrite reports whether the request's method can change anything.
func (r Request) IsWrite() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead
}

// Fault is a failure to inflict on one request.
type Fault struct {
	// Status and Body replace the reply. They default to 200 and to a classic error.
	Status int
	Body   string
	// Header is added to the reply, whether replaced or not.
	Header http.Header
	// AfterEffect serves the request first, then applies the fault.
	AfterEffect bool
	// Drop closes the connection with no reply.
	Drop bool
	// Hang blocks until the client gives up.
	Hang bool
}

func (f Fault) hasReply() bool { return f.Status != 0 || f.Body != "" }

func (f Fault) preventsServing() bool { return f.hasReply() || f.Drop || f.Hang }

func (f Fault) reply() response {
	status := cmp.Or(f.Status, http.StatusOK)
	body := []byte(f.Body)
	if f.Body == "" {
		body = mustJSON(classicError(status, http.StatusText(status), "Injected fault").body)
	}
	return response{status: status, header: http.Header{"Content-Type": {jsonType}}, body: body}
}

// traffic is what tests observe of, and do to, the requests that arrive over HTTP.
type traffic struct {
	mu       sync.Mutex
	requests []Request
	hook     func(Request) *Fault
	writing  map[*service]int
	overlaps int
}

func (t *traffic) arrive(r Request) Fault {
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

func (t *traffic) beginWrite(target *service) (end func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writing[target] > 0 {
		t.overlaps++
	}
	t.writing[target]++
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.writing[target]--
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

// Overlaps counts the writes that arrived while another write to the same service was in flight.
// The real API can silently lose such a write.
func (s *Server) Overlaps() int {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return s.traffic.overlaps
}

// Inject sets the hook that picks a fault for each request over HTTP; nil removes it. A nil result
// serves normally. The hook runs with no lock held, so it may call Do, and may run concurrently.
func (s *Server) Inject(hook func(Request) *Fault) {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	s.traffic.hook = hook
}
