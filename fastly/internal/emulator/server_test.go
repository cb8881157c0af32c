package emulator

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// overLoopback posts a form through a real connection.
func overLoopback(ctx context.Context, t *testing.T, s *Server, path, form string) (status int, err error) {
	listener := httptest.NewServer(s)
	defer listener.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, listener.URL+path, strings.NewReader(form))
	require.NoError(t, err)
	request.Header.Set("Fastly-Key", "token")
	answer, err := listener.Client().Do(request)
	if err != nil {
		return 0, err
	}
	_, _ = io.Copy(io.Discard, answer.Body)
	return answer.StatusCode, answer.Body.Close()
}

func TestMissingTokenIsRefused(t *testing.T) {
	recorder := httptest.NewRecorder()
	New(Options{}).ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/service", nil))
	assert.Equal(t, http.StatusUnauthorized, recorder.Code)
	assert.JSONEq(t, `{"msg":"Provided credentials are missing or invalid"}`, recorder.Body.String())
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	c, service, draft := newDraft(t)
	c.get("/nowhere").refused(404, "<h1>")
	c.send(http.MethodPost, "/service", jsonType, []byte(`{"name":`)).refused(400, "request body")
	c.send(http.MethodPost, "/service", formType, []byte(`name=%zz`)).refused(400, "request body")
	c.get("/service/unknown").refused(400, "Cannot find service")
	c.get(service+"/version/2").refused(404, "Cannot find version")
	c.get("/service?page=0").refused(400, "positive")
	c.post(draft+"/backend", "name=b", "address=a", "port=http").refused(400, "'port'")
	c.post(draft+"/backend", "name=b").refused(400, "'address' is required")
	c.post(draft+"/healthcheck", "name=h", "headers=[").refused(400, "'headers'")
}

func TestRequestsLogsOnlyHTTP(t *testing.T) {
	c, _, draft := newDraft(t)
	c.server.ResetRequests()
	c.put(draft+"/domain/a%2Fb?x=1", "comment=c")
	status, _ := c.server.DoJSON(http.MethodPost, draft+"/domain", jsonObject{"name": "example.com"})
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, []Request{{Method: "PUT", Path: draft + "/domain/a%2Fb", Query: "x=1", Body: "comment=c", Token: "token"}}, c.server.Requests())
}

func TestWriteLimitResetsOnTheHour(t *testing.T) {
	now := time.Date(2030, 1, 1, 10, 59, 0, 0, time.UTC)
	c := newClient(t, Options{WriteLimit: 2, Now: func() time.Time { return now }})
	service, draft := c.newService(vclService)

	failed := c.delete(draft + "/backend/missing")
	assert.Equal(t, "0", failed.header.Get("Fastly-RateLimit-Remaining"), "a failed write counts")
	limited := c.put(service, "name=late")
	limited.refused(429, "hourly rate limit")
	assert.Equal(t, strconv.FormatInt(now.Add(time.Minute).Unix(), 10), limited.header.Get("Fastly-RateLimit-Reset"))
	assert.Equal(t, "Tue, 01 Jan 2030 10:59:00 GMT", limited.header.Get("Date"))

	c.get(service).has(jsonObject{"name": "test", "created_at": "2030-01-01T10:59:00Z"})
	c.put(productPath("websockets", service)).ok()
	status, _ := c.server.Do(http.MethodPut, service, formOf("comment=elsewhere"))
	assert.Equal(t, http.StatusOK, status)

	now = now.Add(time.Minute)
	assert.Equal(t, "1", c.put(service, "name=late").header.Get("Fastly-RateLimit-Remaining"))
}

func TestFaults(t *testing.T) {
	for name, tc := range map[string]struct {
		fault Fault
		// status is 0 when the client gets no reply.
		status   int
		services int
	}{
		"status":              {Fault{Status: 503}, 503, 0},
		"status after effect": {Fault{Status: 503, AfterEffect: true}, 503, 1},
		"body":                {Fault{Body: "<html>"}, 200, 0},
		"drop":                {Fault{Drop: true}, 0, 0},
		"lost reply":          {Fault{Drop: true, AfterEffect: true}, 0, 1},
		"hang":                {Fault{Hang: true}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, Options{})
			ctx, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			c.server.Inject(func(Request) *Fault {
				if tc.fault.Hang {
					giveUp()
				}
				return &tc.fault
			})
			status, err := overLoopback(ctx, t, c.server, "/service", "name=a")
			assert.Equal(t, tc.status, status)
			assert.Equal(t, tc.status == 0, err != nil, "%v", err)
			c.server.Inject(nil)
			assert.Len(t, c.get("/service").list(), tc.services)
		})
	}
}

func TestHookMayCallDoAndSetHeaders(t *testing.T) {
	c, service, _ := newDraft(t)
	c.server.Inject(func(Request) *Fault {
		c.server.Do(http.MethodPut, service, formOf("name=changed"))
		return &Fault{Header: http.Header{"retry-after": {"3"}}}
	})
	got := c.get(service)
	got.has(jsonObject{"name": "changed"})
	assert.Equal(t, "3", got.header.Get("Retry-After"))
}

// Inside synctest the clock is virtual, so concurrent writes are certain to overlap and delays are exact.
func TestOverlaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, service, draft := newDraft(t)
		other, _ := c.newService(vclService)
		limiter := "/rate-limiters/" + c.post(draft+"/rate-limiters", limiterForm...).id()
		alongsideWrite := func(method, path string) int {
			before := c.server.Overlaps()
			var both sync.WaitGroup
			both.Go(func() { c.put(service) })
			both.Go(func() { c.form(method, path) })
			both.Wait()
			return c.server.Overlaps() - before
		}
		assert.Zero(t, c.server.Overlaps())
		assert.Zero(t, alongsideWrite(http.MethodGet, service))
		assert.Zero(t, alongsideWrite(http.MethodPut, other))
		for _, path := range []string{draft + "/settings", limiter, productPath("websockets", service)} {
			assert.Equal(t, 1, alongsideWrite(http.MethodPut, path), path)
		}
	})
}

func TestLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, Options{Latency: true})
		service, draft := c.newService(vclService)
		took := func(ctx context.Context, method, path string) time.Duration {
			start := time.Now()
			c.server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, method, path, nil))
			return time.Since(start)
		}
		assert.Equal(t, readLatency, took(t.Context(), http.MethodGet, service))
		assert.Equal(t, detailsLatency, took(t.Context(), http.MethodGet, service+"/details"))
		assert.Equal(t, writeLatency, took(t.Context(), http.MethodPut, draft+"/deactivate"))
		assert.Equal(t, activateLatency, took(t.Context(), http.MethodPut, draft+"/activate"))

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.Equal(t, time.Second, took(impatient, http.MethodPut, draft+"/activate"))
	})
}

func TestWithholdClientKeys(t *testing.T) {
	c := newClient(t, Options{WithholdClientKeys: true})
	service, draft := c.newService(vclService)
	c.post(draft+"/backend", "name=b", "address=a", "ssl_client_key=SECRET").has(jsonObject{"ssl_client_key": nil})
	assert.NotContains(t, string(c.get(service+"/details").body), "SECRET")
	_, body := c.server.Do(http.MethodGet, draft+"/backend/b", nil)
	assert.Contains(t, string(body), "SECRET")
}

func TestSparseDetails(t *testing.T) {
	for _, sparse := range []bool{false, true} {
		c := newClient(t, Options{SparseDetails: sparse})
		service, draft := c.newService(vclService)
		c.post(draft+"/backend", "name=b", "address=a", "share_key=k").has(jsonObject{"share_key": "k"})
		c.post(draft+"/dictionary", "name=d").ok()
		details := string(c.get(service + "/details").body)
		assert.Contains(t, details, `"address":"a"`)
		assert.Equal(t, !sparse, strings.Contains(details, "share_key"))
		assert.Equal(t, !sparse, strings.Contains(details, "write_only"))
	}
}
