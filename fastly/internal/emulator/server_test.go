package emulator_test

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

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// overLoopback posts a form through a real connection.
func overLoopback(ctx context.Context, t *testing.T, s *emulator.Server, path, form string) (status int, err error) {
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
	emulator.New(emulator.Options{}).ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/service", nil))
	assert.Equal(t, http.StatusUnauthorized, recorder.Code)
	assert.JSONEq(t, `{"msg":"Provided credentials are missing or invalid"}`, recorder.Body.String())
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	c.Get("/nowhere").Refused(404, "<h1>")
	c.Send(http.MethodPost, "/service", rest.JSONType, []byte(`{"name":`)).Refused(400, "request body")
	c.Send(http.MethodPost, "/service", rest.FormType, []byte(`name=%zz`)).Refused(400, "request body")
	c.Get("/service/unknown").Refused(400, "Cannot find service")
	c.Get(service+"/version/2").Refused(404, "Cannot find version")
	c.Get("/service?page=0").Refused(400, "positive")
	c.Post(draft+"/backend", "name=b", "address=a", "port=http").Refused(400, "'port'")
	c.Post(draft+"/backend", "name=b").Refused(400, "'address' is required")
	c.Post(draft+"/healthcheck", "name=h", "headers=[").Refused(400, "'headers'")
}

func TestRequestsLogsOnlyHTTP(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	c.Server.ResetRequests()
	c.Put(draft+"/domain/a%2Fb?x=1", "comment=c")
	status, _ := c.Server.DoJSON(http.MethodPost, draft+"/domain", rest.JSON{"name": "example.com"})
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, []emulator.Request{{Method: "PUT", Path: draft + "/domain/a%2Fb", Query: "x=1", Body: "comment=c", Token: "token"}}, c.Server.Requests())
}

func TestWriteLimitResetsOnTheHour(t *testing.T) {
	now := time.Date(2030, 1, 1, 10, 59, 0, 0, time.UTC)
	c := apitest.NewClient(t, emulator.Options{WriteLimit: 2, Now: func() time.Time { return now }})
	service, draft := c.NewService("vcl")

	failed := c.Delete(draft + "/backend/missing")
	assert.Equal(t, "0", failed.Header.Get("Fastly-RateLimit-Remaining"), "a failed write counts")
	limited := c.Put(service, "name=late")
	limited.Refused(429, "hourly rate limit")
	assert.Equal(t, strconv.FormatInt(now.Add(time.Minute).Unix(), 10), limited.Header.Get("Fastly-RateLimit-Reset"))
	assert.Equal(t, "Tue, 01 Jan 2030 10:59:00 GMT", limited.Header.Get("Date"))

	c.Get(service).Has(rest.JSON{"name": "test", "created_at": "2030-01-01T10:59:00Z"})
	c.Put(apitest.ProductPath("websockets", service)).OK()
	status, _ := c.Server.Do(http.MethodPut, service, apitest.FormOf("comment=elsewhere"))
	assert.Equal(t, http.StatusOK, status)

	now = now.Add(time.Minute)
	assert.Equal(t, "1", c.Put(service, "name=late").Header.Get("Fastly-RateLimit-Remaining"))
}

func TestFaults(t *testing.T) {
	for name, tc := range map[string]struct {
		fault emulator.Fault
		// status is 0 when the client gets no reply.
		status   int
		services int
	}{
		"status":              {emulator.Fault{Status: 503}, 503, 0},
		"status after effect": {emulator.Fault{Status: 503, AfterEffect: true}, 503, 1},
		"body":                {emulator.Fault{Body: "<html>"}, 200, 0},
		"drop":                {emulator.Fault{Drop: true}, 0, 0},
		"lost reply":          {emulator.Fault{Drop: true, AfterEffect: true}, 0, 1},
		"hang":                {emulator.Fault{Hang: true}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := apitest.NewClient(t, emulator.Options{})
			ctx, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			c.Server.Inject(func(emulator.Request) *emulator.Fault {
				if tc.fault.Hang {
					giveUp()
				}
				return &tc.fault
			})
			status, err := overLoopback(ctx, t, c.Server, "/service", "name=a")
			assert.Equal(t, tc.status, status)
			assert.Equal(t, tc.status == 0, err != nil, "%v", err)
			c.Server.Inject(nil)
			assert.Len(t, c.Get("/service").List(), tc.services)
		})
	}
}

func TestHookMayCallDoAndSetHeaders(t *testing.T) {
	c, service, _ := apitest.NewDraft(t)
	c.Server.Inject(func(emulator.Request) *emulator.Fault {
		c.Server.Do(http.MethodPut, service, apitest.FormOf("name=changed"))
		return &emulator.Fault{Header: http.Header{"retry-after": {"3"}}}
	})
	got := c.Get(service)
	got.Has(rest.JSON{"name": "changed"})
	assert.Equal(t, "3", got.Header.Get("Retry-After"))
}

// Inside synctest the clock is virtual, so concurrent writes are certain to overlap and delays are exact.
func TestOverlaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, service, draft := apitest.NewDraft(t)
		other, _ := c.NewService("vcl")
		limiter := "/rate-limiters/" + c.Post(draft+"/rate-limiters", apitest.LimiterForm...).ID()
		alongsideWrite := func(method, path string) int {
			before := c.Server.Overlaps()
			var both sync.WaitGroup
			both.Go(func() { c.Put(service) })
			both.Go(func() { c.Form(method, path) })
			both.Wait()
			return c.Server.Overlaps() - before
		}
		assert.Zero(t, c.Server.Overlaps())
		assert.Zero(t, alongsideWrite(http.MethodGet, service))
		assert.Zero(t, alongsideWrite(http.MethodPut, other))
		for _, path := range []string{draft + "/settings", limiter, apitest.ProductPath("websockets", service)} {
			assert.Equal(t, 1, alongsideWrite(http.MethodPut, path), path)
		}
	})
}

func TestLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := apitest.NewClient(t, emulator.Options{Latency: true})
		service, draft := c.NewService("vcl")
		took := func(ctx context.Context, method, path string) time.Duration {
			start := time.Now()
			c.Server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, method, path, nil))
			return time.Since(start)
		}
		assert.Equal(t, 160*time.Millisecond, took(t.Context(), http.MethodGet, service))
		assert.Equal(t, 460*time.Millisecond, took(t.Context(), http.MethodGet, service+"/details"))
		assert.Equal(t, 580*time.Millisecond, took(t.Context(), http.MethodPut, draft+"/deactivate"))
		assert.Equal(t, 1600*time.Millisecond, took(t.Context(), http.MethodPut, draft+"/activate"))

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.Equal(t, time.Second, took(impatient, http.MethodPut, draft+"/activate"))
	})
}

func TestWithholdClientKeys(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{WithholdClientKeys: true})
	service, draft := c.NewService("vcl")
	c.Post(draft+"/backend", "name=b", "address=a", "ssl_client_key=SECRET").Has(rest.JSON{"ssl_client_key": nil})
	assert.NotContains(t, string(c.Get(service+"/details").Body), "SECRET")
	_, body := c.Server.Do(http.MethodGet, draft+"/backend/b", nil)
	assert.Contains(t, string(body), "SECRET")
}

func TestSparseDetails(t *testing.T) {
	for _, sparse := range []bool{false, true} {
		c := apitest.NewClient(t, emulator.Options{SparseDetails: sparse})
		service, draft := c.NewService("vcl")
		c.Post(draft+"/backend", "name=b", "address=a", "share_key=k").Has(rest.JSON{"share_key": "k"})
		c.Post(draft+"/dictionary", "name=d").OK()
		details := string(c.Get(service + "/details").Body)
		assert.Contains(t, details, `"address":"a"`)
		assert.Equal(t, !sparse, strings.Contains(details, "share_key"))
		assert.Equal(t, !sparse, strings.Contains(details, "write_only"))
	}
}
