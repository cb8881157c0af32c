package emulator

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// client makes authenticated requests to a server of its own. It calls ServeHTTP directly, so it needs no
// socket.
type client struct {
	t      *testing.T
	server *Server
}

type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
}

func newClient(t *testing.T, options Options) client { return client{t, New(options)} }

func (c client) send(method, path, contentType string, body []byte) reply {
	return c.sendWith(nil, method, path, contentType, body)
}

func (c client) sendWith(headers map[string]string, method, path, contentType string, body []byte) reply {
	request := httptest.NewRequestWithContext(c.t.Context(), method, path, bytes.NewReader(body))
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Fastly-Key", "token")
	request.Header.Set("Content-Type", contentType)
	recorder := httptest.NewRecorder()
	c.server.ServeHTTP(recorder, request)
	return reply{c.t, recorder.Code, recorder.Header(), recorder.Body.Bytes()}
}

// form sends a form. Each pair is written as "name=value", without escaping.
func (c client) form(method, path string, pairs ...string) reply {
	return c.send(method, path, formType, []byte(formOf(pairs...).Encode()))
}

func formOf(pairs ...string) url.Values {
	form := url.Values{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		form.Add(name, value)
	}
	return form
}

func (c client) json(method, path string, body any) reply {
	return c.send(method, path, jsonType, mustJSON(body))
}

func (c client) get(path string) reply    { return c.form(http.MethodGet, path) }
func (c client) delete(path string) reply { return c.form(http.MethodDelete, path) }
func (c client) post(path string, pairs ...string) reply {
	return c.form(http.MethodPost, path, pairs...)
}
func (c client) put(path string, pairs ...string) reply {
	return c.form(http.MethodPut, path, pairs...)
}

func (c client) upload(path string, archive []byte) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("package", "package.tar.gz")
	require.NoError(c.t, err)
	_, err = part.Write(archive)
	require.NoError(c.t, err)
	require.NoError(c.t, form.Close())
	return c.send(http.MethodPut, path, form.FormDataContentType(), body.Bytes())
}

// newService returns the paths of a new service and of its first version.
func (c client) newService(serviceType string) (service, draft string) {
	service = "/service/" + c.post("/service", "name=test", "type="+serviceType).id()
	return service, service + "/version/1"
}

func (c client) newStore(name string) string { return c.post(configStores.path, "name="+name).id() }

// newDraft starts a server with one VCL service.
func newDraft(t *testing.T) (c client, service, draft string) {
	c = newClient(t, Options{})
	service, draft = c.newService(vclService)
	return c, service, draft
}

func decode[T any](r reply) (decoded T) {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, r.status, "%s", r.body)
	require.NoError(r.t, json.Unmarshal(r.body, &decoded))
	return decoded
}

func (r reply) ok() jsonObject     { r.t.Helper(); return decode[jsonObject](r) }
func (r reply) list() []jsonObject { r.t.Helper(); return decode[[]jsonObject](r) }
func (r reply) id() string         { r.t.Helper(); return r.ok()["id"].(string) }

func (r reply) refused(status int, reason string) {
	r.t.Helper()
	require.Equal(r.t, status, r.status, "%s", r.body)
	require.Contains(r.t, string(r.body), reason)
}

// has asserts that the reply is an object with at least these members.
func (r reply) has(want jsonObject) {
	r.t.Helper()
	got := r.ok()
	for name, value := range want {
		require.Contains(r.t, got, name)
		require.JSONEq(r.t, string(mustJSON(value)), string(mustJSON(got[name])), name)
	}
}

func valuesOf(objects []jsonObject, name string) []any {
	var values []any
	for _, o := range objects {
		values = append(values, o[name])
	}
	return values
}

type archivedFile struct{ name, content string }

func tarGz(t *testing.T, files ...archivedFile) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, file := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: file.name, Size: int64(len(file.content))}))
		_, err := io.WriteString(archive, file.content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	return packed.Bytes()
}

func packageWith(t *testing.T, manifest string) []byte {
	return tarGz(t, archivedFile{"app/fastly.toml", manifest}, archivedFile{"app/bin/main.wasm", "\x00asm"})
}

// postJSONAPI posts a JSON:API document in which each relationship names one ID.
func (c client) postJSONAPI(path string, attributes jsonObject, related map[string]string) reply {
	relationships := jsonObject{}
	for name, id := range related {
		relationships[name] = jsonObject{"data": jsonObject{"id": id}}
	}
	return c.json(http.MethodPost, path, jsonObject{"data": jsonObject{"attributes": attributes, "relationships": relationships}})
}

func (r reply) createdID() string {
	r.t.Helper()
	if r.status == http.StatusCreated {
		r.status = http.StatusOK
	}
	return r.ok()["data"].(jsonObject)["id"].(string)
}
