package carryover_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
)

type shelf struct {
	ID    string            `json:"id,omitempty"`
	Note  string            `json:"note,omitempty"`
	Tags  map[string]string `json:"tags,omitempty"`
	Top   *book             `json:"top,omitempty"`
	Books []book            `json:"books,omitempty"`
}

type book struct {
	ID    string `json:"id,omitempty"`
	Type  string `json:"type,omitempty"`
	Title string `json:"title"`
}

func (s shelf) ObjectID() string { return s.ID }

func TestAnUpdateCarriesOverWhatTheWireStructLacks(t *testing.T) {
	const twoBooks = `{"books":[{"title":"a","new":1},{"title":"b"}]}`
	put, patch := api.Collection[shelf]{UpdateMethod: http.MethodPut, ReadOnly: []string{"size"}}, api.Collection[shelf]{}
	for name, c := range map[string]struct {
		collection   api.Collection[shelf]
		stored       string
		sent         shelf
		status       int
		want, refuse string
	}{
		"a PUT": {collection: put, stored: `{"id":"1","note":"old","tags":{"a":"b"},"size":1,"created_at":"now","unset":null,"new":[],"big":12345678901234567890}`,
			sent: shelf{Tags: map[string]string{"c": "d"}}, want: `{"tags":{"c":"d"},"new":[],"big":12345678901234567890}`},
		"a PATCH that replaces":   {collection: api.Collection[shelf]{PatchReplaces: true}, stored: `{"new":false}`, want: `{"new":false}`},
		"a flat PATCH is no read": {collection: patch, stored: `not JSON`, sent: shelf{Note: "n"}, want: `{"note":"n"}`},
		"a nested object":         {collection: patch, stored: `{"new":1,"top":{"title":"a","new":2}}`, sent: shelf{Top: &book{Title: "b"}}, want: `{"top":{"title":"b","new":2}}`},
		"another type":            {collection: patch, stored: `{"books":[{"type":"x","new":2}]}`, sent: shelf{Books: []book{{Type: "y"}}}, want: `{"books":[{"type":"y","title":""}]}`},
		"moved":                   {collection: patch, stored: twoBooks, sent: shelf{Books: []book{{Title: "c"}, {Title: "a"}}}, want: `{"books":[{"title":"c"},{"title":"a","new":1}]}`},
		"edited":                  {collection: patch, stored: twoBooks, sent: shelf{Books: []book{{Title: "b"}, {Title: "c"}}}, want: `{"books":[{"title":"b"},{"title":"c","new":1}]}`},
		"removed":                 {collection: patch, stored: twoBooks, sent: shelf{Books: []book{{Title: "b"}}}, want: `{"books":[{"title":"b"}]}`},
		"two edits":               {collection: patch, stored: twoBooks, sent: shelf{Books: []book{{Title: "c"}, {Title: "d"}}}, refuse: "a value for books.new"},
		"by ID": {collection: patch, stored: `{"books":[{"id":"1","new":1},{"id":"2","new":2}]}`, sent: shelf{Books: []book{{ID: "3"}, {ID: "2", Title: "b"}}},
			want: `{"books":[{"id":"3","title":""},{"id":"2","title":"b","new":2}]}`},
		"Fastly refuses": {collection: put, stored: `{"new":"a-secret-value"}`, status: http.StatusBadRequest, want: `{"new":"a-secret-value"}`, refuse: "also sent new,"},
	} {
		t.Run(name, func(t *testing.T) {
			var written []byte
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodGet {
					_, _ = io.WriteString(w, c.stored)
					return
				}
				written, _ = io.ReadAll(r.Body)
				w.WriteHeader(cmp.Or(c.status, http.StatusOK))
				_, _ = io.WriteString(w, `{"title":"a-secret-value"}`)
			}))
			defer server.Close()
			client, err := api.New(api.Config{BaseURL: server.URL, Token: "token"})
			require.NoError(t, err)
			if err = c.collection.Update(t.Context(), client, "1", c.sent); c.refuse == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.refuse)
				assert.NotContains(t, err.Error(), "a-secret-value")
			}
			assert.JSONEq(t, cmp.Or(c.want, "null"), cmp.Or(string(written), "null"))
		})
	}
}
