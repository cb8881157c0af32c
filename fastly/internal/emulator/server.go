package emulator

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Options are the emulator's switches. The zero value is a fast API with no write limit.
type Options struct {
	// Latency makes each request take the median time that the real API took.
	Latency bool
	// WriteLimit is the number of classic writes allowed in each clock hour; 0 means no limit.
	WriteLimit int
	// Now is the clock for timestamps, the Date header and the hourly reset; nil means time.Now.
	Now func() time.Time
	// WithholdClientKeys answers null for a backend's ssl_client_key, except through Do and DoJSON.
	WithholdClientKeys bool
	// SparseDetails leaves out of /details the fields that no recording has shown embedded.
	SparseDetails bool
	// InvitationsOnly refuses POST /user, which Fastly keeps only for accounts that used it before April 2025.
	InvitationsOnly bool
}

// Server is one emulated Fastly account. It is safe for concurrent use.
type Server struct {
	options Options
	router  *router
	traffic traffic

	mu      sync.Mutex
	account *account
	budget  writeBudget
}

// New returns a server whose account is empty.
func New(options Options) *Server {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Server{
		options: options,
		router:  newRouter(),
		traffic: traffic{writing: map[*service]int{}},
		account: newAccount(options.Now()),
		budget:  writeBudget{limit: options.WriteLimit},
	}
}

// ServeHTTP answers one API request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := s.newCall(r.Method, r.URL, r.Header)
	c.origin = "http://" + r.Host
	c.withholdKeys = s.options.WithholdClientKeys
	c.readBody(r.Body)

	answer, fault := s.exchange(r.Context(), c)
	if fault.Hang {
		<-r.Context().Done()
	}
	if fault.Hang || fault.Drop {
		panic(http.ErrAbortHandler) // net/http's way to close a connection with no reply
	}
	w.Header().Set("Date", c.now.Format(http.TimeFormat))
	maps.Copy(w.Header(), answer.header)
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = values
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // the client may be gone
}

// exchange is the span in which a write counts as in flight. It ends before any byte is answered.
func (s *Server) exchange(ctx context.Context, c *call) (response, Fault) {
	if target := s.writeTarget(c); target != nil {
		defer s.traffic.beginWrite(target)()
	}
	fault := s.traffic.arrive(c.request)

	var answer response
	if fault.AfterEffect || !fault.preventsServing() {
		answer = s.admit(c)
	}
	if fault.hasReply() {
		answer = fault.reply()
	}
	pause(ctx, s.duration(c))
	return answer, fault
}

func (s *Server) writeTarget(c *call) *service {
	if !c.request.IsWrite() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.account.rateLimiters[c.path["limiter"]]; v != nil {
		return v.service
	}
	return s.account.services[c.path["service"]]
}

// admit serves a request that has a token and, if it is a classic write, room in the hour's budget.
func (s *Server) admit(c *call) response {
	if c.request.Token == "" && !c.route.public {
		return c.respond(nil, classicError(http.StatusUnauthorized, "Provided credentials are missing or invalid", ""))
	}
	if c.request.IsWrite() && c.route.metered {
		if err := s.budget.spend(c.now, c.replyHeader); err != nil {
			return c.respond(nil, err)
		}
	}
	return s.serve(c)
}

func (s *Server) serve(c *call) response {
	if c.bodyError != nil {
		return c.respond(nil, c.bodyError)
	}
	return c.respond(s.handle(c))
}

func (s *Server) handle(c *call) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := c.resolve(); err != nil {
		return nil, err
	}
	return c.route.handler(c)
}

// Do makes a form-encoded request in process, as someone other than the client under test: it is not
// logged, limited, delayed or faulted. The path is escaped and may have a query.
func (s *Server) Do(method, path string, form url.Values) (status int, body []byte) {
	return s.do(method, path, formType, strings.NewReader(form.Encode()))
}

// DoJSON is Do with a JSON body.
func (s *Server) DoJSON(method, path string, body any) (status int, reply []byte) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return http.StatusBadRequest, []byte(err.Error())
	}
	return s.do(method, path, jsonType, bytes.NewReader(encoded))
}

func (s *Server) do(method, path, contentType string, body io.Reader) (int, []byte) {
	target, err := url.ParseRequestURI(path)
	if err != nil {
		return http.StatusBadRequest, []byte(err.Error())
	}
	c := s.newCall(method, target, http.Header{"Content-Type": {contentType}})
	c.readBody(body)
	answer := s.serve(c)
	return answer.status, answer.body
}
