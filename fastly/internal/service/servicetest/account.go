package servicetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// Account is an emulated account, with a client that does not wait between retries.
type Account struct {
	*emulator.Server
	Client *api.Client
	// ID is the ID of the account's one service.
	ID string
	t  *testing.T
}

// NewAccount returns an account that has a delivery service with one empty draft, and then sends the requests.
func NewAccount(t *testing.T, requests ...string) *Account {
	t.Helper()
	a := &Account{Server: emulator.New(emulator.Options{}), t: t}
	listener := httptest.NewServer(a.Server)
	t.Cleanup(listener.Close)
	var err error
	a.Client, err = api.New(api.Config{BaseURL: listener.URL, Token: "token", MaxRetries: 2, RetryWait: time.Microsecond})
	require.NoError(t, err)
	a.ID = Send(t, a.Server, "", "POST /service?name=www&type=vcl")["id"].(string)
	a.Send(requests...)
	return a
}

// Send acts as someone else, and returns the last reply.
func (a *Account) Send(requests ...string) api.Record {
	a.t.Helper()
	return Send(a.t, a.Server, a.ID, requests...)
}

// Send takes requests as "METHOD path?form", and returns the last reply. A path that has no slash at its start is below the service's.
// $ID stands for the service's ID, and $LAST for the ID in the reply before.
func Send(t require.TestingT, server *emulator.Server, id string, requests ...string) (reply api.Record) {
	for _, request := range requests {
		method, target, _ := strings.Cut(strings.NewReplacer("$ID", id, "$LAST", fmt.Sprint(reply["id"])).Replace(request), " ")
		path, query, _ := strings.Cut(target, "?")
		if !strings.HasPrefix(path, "/") {
			path = "/service/" + id + "/" + path
		}
		form, err := url.ParseQuery(query)
		require.NoError(t, err)
		status, body := server.Do(method, path, form)
		require.Less(t, status, http.StatusMultipleChoices, "%s: %s", request, body)
		if reply = nil; len(body) > 0 {
			require.NoError(t, json.Unmarshal(body, &reply))
		}
	}
	return reply
}

// Writes returns the writes that the client has sent since the last call, in the form that Send takes and without their bodies.
func Writes(server *emulator.Server, id string) (writes []string) {
	for _, request := range server.Requests() {
		if request.IsWrite() {
			writes = append(writes, request.Method+" "+strings.ReplaceAll(strings.TrimPrefix(request.Path, "/service/"+id+"/"), id, "$ID"))
		}
	}
	server.ResetRequests()
	return writes
}

// Fail gives the fault to each request whose "METHOD path" matches the pattern.
func Fail(server *emulator.Server, pattern string, fault emulator.Fault) {
	matches := regexp.MustCompile(pattern).MatchString
	server.Inject(func(request emulator.Request) *emulator.Fault {
		if matches(request.Method + " " + request.Path) {
			return new(fault)
		}
		return nil
	})
}

// Before runs act once, just before the emulator serves the first request whose "METHOD path" matches the pattern.
func Before(server *emulator.Server, pattern string, act func()) {
	matches, once := regexp.MustCompile(pattern).MatchString, &sync.Once{}
	server.Inject(func(request emulator.Request) *emulator.Fault {
		if matches(request.Method + " " + request.Path) {
			once.Do(act)
		}
		return nil
	})
}
