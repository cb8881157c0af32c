package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestA404WithNoBodyNeedsTheListsWord(t *testing.T) {
	const store = "/resources/stores/kv/s"
	for _, c := range []struct {
		path  string
		lists map[string]string
		gone  bool
	}{
		{"/dns/v1/zones/z", map[string]string{"/dns/v1/zones": `{"data":[{"id":"other"}]}`}, true},
		{"/dns/v1/zones/z", map[string]string{"/dns/v1/zones": `{"data":[{"id":"z"}]}`}, false},
		{"/dns/v1/zones/z", nil, false},
		{"/resources/object-storage/access-keys/k", map[string]string{"/resources/object-storage/access-keys": `{"data":[{"access_key":"k"}]}`}, false},
		{"/resources/acls/a/entries", map[string]string{"/resources/acls": `{"data":[]}`}, true},
		{"/resources/acls/a/entries", map[string]string{"/resources/acls": `{"data":[{"id":"a"}]}`}, false},
		{store + "/keys/a%2Fb", map[string]string{store + "/keys": `{"data":["a/bc"]}`}, true},
		{store + "/keys/a%2Fb", map[string]string{store + "/keys": `{"data":["a/b"]}`}, false},
		{store + "/keys/a", map[string]string{store + "/keys": `{}`}, false},
		{store + "/keys/a", map[string]string{"/resources/stores/kv": `{"data":[]}`}, true},
		{store + "/keys/a", map[string]string{"/resources/stores/kv": `{"data":[{"id":"s"}]}`}, false},
		{"/resources/stores/secret/s/secrets/n", map[string]string{"/resources/stores/secret/s/secrets": `{"data":[{"name":"n"}]}`}, false},
		{"/resources/stores/secret/s/secrets/n", map[string]string{"/resources/stores/secret/s/secrets": `{"data":[{"name":"m"}]}`}, true},
		{"/resources/stores/config/c", map[string]string{"/resources/stores/config": `[]`}, false},
	} {
		client := newTestClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if list, found := c.lists[r.URL.Path]; found {
				replyWith(http.StatusOK, list)(w, r)
			} else {
				w.WriteHeader(http.StatusNotFound)
			}
		}))
		for _, err := range []error{client.Get(t.Context(), c.path, nil), client.Delete(t.Context(), Request{Path: c.path})} {
			assert.Error(t, err)
			assert.Equal(t, c.gone, IsNotFound(err), "%s with %v: %v", c.path, c.lists, err)
		}
	}
}
