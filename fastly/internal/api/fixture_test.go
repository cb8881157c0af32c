package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

const (
	testToken   = "token-of-the-test"
	testRetries = 5
)

// newTestClient returns a client that talks to handler and hardly waits between retries.
func newTestClient(t *testing.T, handler http.Handler, adjust ...func(*Config)) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config := Config{BaseURL: server.URL, Token: testToken, MaxRetries: testRetries, RetryWait: time.Microsecond, MaxLimitWait: DefaultMaxLimitWait}
	for _, change := range adjust {
		change(&config)
	}
	client, err := New(config)
	require.NoError(t, err)
	return client
}

// account is an emulator with one service, whose version 1 is ready to activate, and a client of it.
type account struct {
	*emulator.Server
	t      *testing.T
	client *Client
	v1     VersionRef
}

func newAccount(t *testing.T, options emulator.Options, adjust ...func(*Config)) *account {
	a := &account{Server: emulator.New(options), t: t}
	a.client = newTestClient(t, a.Server, adjust...)
	a.v1 = VersionRef{a.addService("www"), 1}
	a.doDirectly(http.MethodPost, a.v1.Path("domain"), url.Values{"name": {"www.example.com"}}, nil)
	return a
}

// doDirectly sends a request straight to the emulator, as someone other than the client would.
func (a *account) doDirectly(method, path string, form url.Values, out any) {
	status, body := a.Do(method, path, form)
	require.Equal(a.t, http.StatusOK, status, "%s", body)
	if out != nil {
		require.NoError(a.t, json.Unmarshal(body, out))
	}
}

func (a *account) addService(name string) string {
	var made Service
	a.doDirectly(http.MethodPost, "/service", url.Values{"name": {name}}, &made)
	return made.ID
}

func (a *account) service() (service Service) {
	a.doDirectly(http.MethodGet, Path("service", a.v1.Service), nil, &service)
	return service
}

// activateHotfix has someone else clone version 1 and activate the clone as version 2.
func (a *account) activateHotfix() {
	a.doDirectly(http.MethodPut, a.v1.Path("clone"), nil, nil)
	a.doDirectly(http.MethodPut, VersionRef{a.v1.Service, 2}.Path("activate"), nil, nil)
}

func (a *account) read() error {
	_, err := a.client.Details(a.t.Context(), a.v1.Service, 0)
	return err
}

func (a *account) rename(name string) error {
	return a.client.UpdateService(a.t.Context(), a.v1.Service, name, "")
}

// failFirst makes the next requests with this method fail, each with one of the faults.
func (a *account) failFirst(method string, faults ...emulator.Fault) {
	var seen atomic.Int64
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method == method {
			if n := int(seen.Add(1)); n <= len(faults) {
				return &faults[n-1]
			}
		}
		return nil
	})
}

func (a *account) failAll(fault emulator.Fault) {
	a.Inject(func(emulator.Request) *emulator.Fault { return &fault })
}

// countSent counts the client's requests with this method whose path ends in suffix.
func (a *account) countSent(method, suffix string) (count int) {
	for _, r := range a.Requests() {
		if r.Method == method && strings.HasSuffix(r.Path, suffix) {
			count++
		}
	}
	return count
}

func replyWith(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}
