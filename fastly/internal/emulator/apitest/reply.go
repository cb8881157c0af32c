package apitest

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// Reply is the server's answer. Its methods fail the test when the answer is not of the sort that they expect.
type Reply struct {
	T      *testing.T
	Status int
	Header http.Header
	Body   []byte
}

// Deleted asserts that the reply has status 204.
func (r Reply) Deleted() {
	r.T.Helper()
	require.Equal(r.T, http.StatusNoContent, r.Status, "%s", r.Body)
}

// Data returns the array in the data member of a reply with status 200.
func (r Reply) Data() []rest.JSON {
	r.T.Helper()
	return Decode[struct{ Data []rest.JSON }](r).Data
}

// Decode returns the body of a reply with status 200.
func Decode[T any](r Reply) (decoded T) {
	r.T.Helper()
	require.Equal(r.T, http.StatusOK, r.Status, "%s", r.Body)
	require.NoError(r.T, json.Unmarshal(r.Body, &decoded))
	return decoded
}

// OK returns the object in a reply with status 200.
func (r Reply) OK() rest.JSON { r.T.Helper(); return Decode[rest.JSON](r) }

// List returns the array in a reply with status 200.
func (r Reply) List() []rest.JSON { r.T.Helper(); return Decode[[]rest.JSON](r) }

// ID returns the ID of the object in a reply with status 200.
func (r Reply) ID() string { r.T.Helper(); return r.OK()["id"].(string) }

// Refused asserts that the reply has the status, and that its body contains the reason.
func (r Reply) Refused(status int, reason string) {
	r.T.Helper()
	require.Equal(r.T, status, r.Status, "%s", r.Body)
	require.Contains(r.T, string(r.Body), reason)
}

// Has asserts that the reply is an object with at least these members.
func (r Reply) Has(want rest.JSON) {
	r.T.Helper()
	got := r.OK()
	for name, value := range want {
		require.Contains(r.T, got, name)
		require.JSONEq(r.T, string(rest.MustJSON(value)), string(rest.MustJSON(got[name])), name)
	}
}

// CreatedID returns the ID in the reply to a JSON:API create.
func (r Reply) CreatedID() string {
	r.T.Helper()
	if r.Status == http.StatusCreated {
		r.Status = http.StatusOK
	}
	return r.OK()["data"].(rest.JSON)["id"].(string)
}

// ValuesOf returns one member of each object.
func ValuesOf(objects []rest.JSON, name string) []any {
	var values []any
	for _, o := range objects {
		values = append(values, o[name])
	}
	return values
}

// Created returns the object in the reply to a create.
func (r Reply) Created() rest.JSON {
	r.T.Helper()
	require.Equal(r.T, http.StatusCreated, r.Status, "%s", r.Body)
	r.Status = http.StatusOK
	return r.OK()
}
