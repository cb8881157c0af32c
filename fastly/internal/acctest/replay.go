package acctest

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// RecordedRequest is one request to the emulator. Replaying a list of them rebuilds the account that a stored state describes.
type RecordedRequest struct {
	Method      string `json:"method"`
	URI         string `json:"uri"`
	ContentType string `json:"content_type,omitempty"`
	Body        string `json:"body,omitempty"`
	Binary      []byte `json:"binary,omitempty"` // A body that is not text.
	// CacheControl is the header by which the emulator knows that a client waits for a TLS subscription.
	CacheControl string `json:"cache_control,omitempty"`
	// IDs are the values that the emulator made up and that no earlier reply had, by their place in the reply.
	IDs map[string]string `json:"ids,omitempty"`
}

// Record routes the workspace's requests through a recorder, and returns a function that gives what it has recorded.
func (w *Workspace) Record() func() []RecordedRequest {
	var (
		mutex    sync.Mutex
		recorded []RecordedRequest
		seen     = map[string]bool{}
	)
	server := w.Emulator()
	listener := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		body, err := io.ReadAll(request.Body)
		assert.NoError(w.t, err)
		request.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, request)
		maps.Copy(writer.Header(), reply.Header())
		writer.WriteHeader(reply.Code)
		_, _ = writer.Write(reply.Body.Bytes())

		step := RecordedRequest{Method: request.Method, URI: request.RequestURI, ContentType: request.Header.Get("Content-Type"), IDs: w.idsIn(reply)}
		step.CacheControl = request.Header.Get("Cache-Control")
		if step.Body = string(body); !utf8.Valid(body) {
			step.Body, step.Binary = "", body
		}
		maps.DeleteFunc(step.IDs, func(_, id string) bool {
			defer func() { seen[id] = true }()
			return seen[id]
		})
		// A read matters only if it shows a new ID, or if it reads a subscription, because the emulator issues the certificate after a number of reads.
		if request.Method != http.MethodGet || len(step.IDs) > 0 || strings.HasPrefix(step.URI, "/tls/subscriptions/") {
			recorded = append(recorded, step)
		}
	}))
	w.t.Cleanup(listener.Close)
	// With no emulator of its own, the workspace sends the test's requests over HTTP too.
	w.URL, w.emulator = listener.URL, nil
	w.Provider("")
	return func() []RecordedRequest {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(recorded)
	}
}

// Replay sends recorded requests to the emulator. It returns a replacer from the recorded IDs to the ones that the emulator made this time.
func (w *Workspace) Replay(requests []RecordedRequest) *strings.Replacer {
	w.t.Helper()
	var oldAndNew []string
	for _, step := range requests {
		withNewIDs := strings.NewReplacer(oldAndNew...)
		body := append([]byte(withNewIDs.Replace(step.Body)), step.Binary...)
		request := httptest.NewRequestWithContext(w.t.Context(), step.Method, withNewIDs.Replace(step.URI), bytes.NewReader(body))
		request.Header = http.Header{"Content-Type": {step.ContentType}, "Cache-Control": {step.CacheControl}, "Fastly-Key": {Token}}
		reply := httptest.NewRecorder()
		w.Emulator().ServeHTTP(reply, request)
		require.True(w.t, reply.Code < http.StatusMultipleChoices || step.Method == http.MethodGet, "%s %s: %s", step.Method, step.URI, reply.Body)
		made := w.idsIn(reply)
		for place, id := range step.IDs {
			require.Contains(w.t, made, place, "%s %s", step.Method, step.URI)
			oldAndNew = append(oldAndNew, id, made[place])
		}
	}
	w.Emulator().ResetRequests()
	return strings.NewReplacer(oldAndNew...)
}

var madeUpMembers = []string{"id", "digest", "customer_id", "integration_id", "access_key", "secret_id"}

// idsIn finds the IDs and digests in a reply. An element of a list is placed by its name if it has one, because the emulator shuffles lists.
func (w *Workspace) idsIn(reply *httptest.ResponseRecorder) map[string]string {
	ids := map[string]string{}
	var walk func(place string, value JSON)
	walk = func(place string, value JSON) {
		for _, member := range value.Keys() {
			if text := value.Text(member); text != "" && slices.Contains(madeUpMembers, member) {
				ids[place+"/"+member] = text
			}
			walk(place+"/"+member, value.At(member))
		}
		for position, element := range value.Items() {
			walk(place+"/"+cmp.Or(element.Text("name"), strconv.Itoa(position)), element)
		}
	}
	if reply.Body.Len() > 0 {
		walk("", w.Parse(reply.Body.Bytes()))
	}
	return ids
}
