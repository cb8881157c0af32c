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

// Options configures the emulator. With the zero value, it answers quickly and has no write limit.
type Options struct {
	// Latency makes each request take the median time that the real API took.
	Latency bool
	// WriteLimit is the number of writes to the classic API that each clock hour allows. Zero means no
	// limit.
	WriteLimit int
	// Now is the clock for timestamps, the Date header and the hourly reset of the write limit. It defaults
	// to time.Now.
	Now func() time.Time
	// WithholdClientKeys makes replies give null for a backend's ssl_client_key. Do and DoJSON still return
	// the key, so that a test can check what is stored.
	WithholdClientKeys bool
	// SparseDetails leaves out of /details the fields that no recording of /details contains.
	SparseDetails bool
	// InvitationsOnly refuses POST /user, which Fastly keeps only for accounts that used it before April 2025.
	InvitationsOnly bool
	// EmptyValuesClear makes an empty value clear a workspace's client_ip_headers. Whether Fastly clears them is unknown,
	// so the emulator otherwise ignores the empty value.
	EmptyValuesClear bool
	// TLSConfigurations are the IDs of TLS configurations that the account has besides its default and Platform ones.
	// The API cannot create a configuration.
	TLSConfigurations []string
}

// Server is one emulated Fastly account. It is safe for concurrent use.
type Server struct {
	options Options
	router  *router
	traffic traffic

	mu         sync.Mutex
	account    *account
	writeLimit hourlyWriteLimit
}

// New returns a server whose account is empty.
func New(options Options) *Server {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Server{
		options:    options,
		router:     newRouter(),
		traffic:    traffic{writesInFlight: map[string]int{}},
		account:    newAccount(options.Now(), options.TLSConfigurations),
		writeLimit: hourlyWriteLimit{limit: options.WriteLimit},
	}
}

// ServeHTTP answers one API request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := s.newCall(r.Method, r.URL, r.Header)
	connectedAt, _ := r.Context().Value(connectedAtKey{}).(time.Time)
	c.origin, c.connectedAt = "http://"+r.Host, &connectedAt
	c.readBody(r.Body)

	answer, fault := s.serveWithFault(r.Context(), c)
	if fault.Hang {
		<-r.Context().Done()
	}
	if fault.Hang || fault.Drop {
		// This panic is how a handler tells net/http to close the connection without a reply.
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Date", c.now.Format(http.TimeFormat))
	maps.Copy(w.Header(), answer.header)
	for name, values := range fault.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = values
	}
	w.WriteHeader(answer.status)
	// The error is ignored because the client may have gone away.
	_, _ = w.Write(answer.body)
}

// serveWithFault logs a request, serves it, and applies any fault that a test has injected. A write counts
// as in flight until this function returns. That is before any byte of the reply is sent, so a client that
// waits for each reply never causes an overlap.
func (s *Server) serveWithFault(ctx context.Context, c *call) (response, Fault) {
	if target := s.writeTarget(c); target != "" {
		defer s.traffic.beginWrite(target)()
	}
	fault := s.traffic.logAndPickFault(c.request)

	var answer response
	if fault.AfterEffect || !fault.preventsServing() {
		answer = s.checkAccessAndServe(c)
	}
	if fault.hasReply() {
		answer = fault.reply()
	}
	sleep(ctx, s.latency(c))
	return answer, fault
}

// writeTarget returns the ID of the service or the workspace that a request writes to, or "" if there is none.
func (s *Server) writeTarget(c *call) string {
	if !c.request.IsWrite() {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.account.rateLimiterVersions[c.pathValues["limiter"]]; v != nil {
		return v.service.id
	}
	if written := s.account.services[c.pathValues["service"]]; written != nil {
		return written.id
	}
	return workspaceWrittenBy(c)
}

// checkAccessAndServe serves a request unless it lacks a token that it needs, or is a write that exceeds the
// hourly limit.
func (s *Server) checkAccessAndServe(c *call) response {
	if c.request.Token == "" && !c.route.public {
		return c.respond(nil, messageError(http.StatusUnauthorized, "Provided credentials are missing or invalid", ""))
	}
	if c.request.IsWrite() && c.route.rateLimited {
		if err := s.writeLimit.countWrite(c.now, c.replyHeader); err != nil {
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
	if err := c.findServiceAndVersion(); err != nil {
		return nil, err
	}
	return c.route.handler(c)
}

// Do makes a form-encoded request in process, so that a test can act as someone other than the client under
// test. The request is not logged, rate limited or delayed, and no fault is injected into it. The path must
// already be escaped, and may have a query.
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
	c.options.WithholdClientKeys = false
	c.readBody(body)
	answer := s.serve(c)
	return answer.status, answer.body
}
