package tls_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

func newSubscription(c apitest.Client) (path string) {
	return "/tls/subscriptions/" + c.PostJSONAPI("/tls/subscriptions", nil, map[string]string{"tls_domains": "example.com"}).CreatedID()
}

// stateOver reads a subscription's state over a connection that ConnContext made.
func stateOver(c apitest.Client, connection context.Context, path string) string {
	request := httptest.NewRequestWithContext(connection, http.MethodGet, path, nil)
	request.Header.Set("Fastly-Key", "token")
	recorder := httptest.NewRecorder()
	c.Server.ServeHTTP(recorder, request)
	type document struct {
		Data struct{ Attributes struct{ State string } }
	}
	return apitest.Decode[document](apitest.Reply{T: c.T, Status: recorder.Code, Body: recorder.Body.Bytes()}).Data.Attributes.State
}

func TestRefreshesNeverIssueASubscription(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	path := newSubscription(c)
	var connection context.Context
	readThrice := func() {
		for range 3 {
			assert.Equal(t, "pending", stateOver(c, connection, path))
			c.Server.Do(http.MethodGet, path, nil)
		}
	}
	for range 100 {
		connection = emulator.ConnContext(t.Context(), nil)
		readThrice()
	}
	// A write starts the count again.
	patchRelationships(c, path, nil).OK()
	readThrice()
	assert.Equal(t, http.StatusNoContent, c.Delete(path).Status)
}

func TestPollingIssuesASubscriptionWhateverItsQueryAndItsPoolOfConnections(t *testing.T) {
	for _, query := range []string{"", "?include=tls_authorizations"} {
		c := apitest.NewClient(t, emulator.Options{})
		path := newSubscription(c) + query
		states := []string{"pending", "pending", "pending", "issued"}
		pool := rest.MapSlice(states, func(string) context.Context { return emulator.ConnContext(t.Context(), nil) })
		assert.Equal(t, states, rest.MapSlice(pool, func(connection context.Context) string { return stateOver(c, connection, path) }), query)
	}
}
