// Package apitest is the client with which the emulator's own tests drive it.
package apitest

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// Client makes authenticated requests to a server of its own. It calls ServeHTTP directly, so it needs no
// socket.
type Client struct {
	T      *testing.T
	Server *emulator.Server
}

// NewClient starts a server and returns its client.
func NewClient(t *testing.T, options emulator.Options) Client {
	return Client{t, emulator.New(options)}
}

// Send sends a body as it is.
func (c Client) Send(method, path, contentType string, body []byte) Reply {
	return c.SendWith(nil, method, path, contentType, body)
}

// SendWith is Send with more headers.
func (c Client) SendWith(headers map[string]string, method, path, contentType string, body []byte) Reply {
	request := httptest.NewRequestWithContext(c.T.Context(), method, path, bytes.NewReader(body))
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Fastly-Key", "token")
	request.Header.Set("Content-Type", contentType)
	recorder := httptest.NewRecorder()
	c.Server.ServeHTTP(recorder, request)
	return Reply{c.T, recorder.Code, recorder.Header(), recorder.Body.Bytes()}
}

// Form sends a form. Each pair is written as "name=value", without escaping.
func (c Client) Form(method, path string, pairs ...string) Reply {
	return c.Send(method, path, rest.FormType, []byte(FormOf(pairs...).Encode()))
}

// FormOf builds a form from pairs that are written as "name=value".
func FormOf(pairs ...string) url.Values {
	form := url.Values{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		form.Add(name, value)
	}
	return form
}

// JSON sends a body as JSON.
func (c Client) JSON(method, path string, body any) Reply {
	return c.Send(method, path, rest.JSONType, rest.MustJSON(body))
}

// Get sends a GET.
func (c Client) Get(path string) Reply { return c.Form(http.MethodGet, path) }

// Delete sends a DELETE.
func (c Client) Delete(path string) Reply { return c.Form(http.MethodDelete, path) }

// Post posts a form, as Form does.
func (c Client) Post(path string, pairs ...string) Reply {
	return c.Form(http.MethodPost, path, pairs...)
}

// Put puts a form, as Form does.
func (c Client) Put(path string, pairs ...string) Reply {
	return c.Form(http.MethodPut, path, pairs...)
}

// Upload puts a Compute package.
func (c Client) Upload(path string, archive []byte) Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("package", "package.tar.gz")
	require.NoError(c.T, err)
	_, err = part.Write(archive)
	require.NoError(c.T, err)
	require.NoError(c.T, form.Close())
	return c.Send(http.MethodPut, path, form.FormDataContentType(), body.Bytes())
}

// PostJSONAPI posts a JSON:API document in which each relationship names one ID.
func (c Client) PostJSONAPI(path string, attributes rest.JSON, related map[string]string) Reply {
	relationships := rest.JSON{}
	for name, id := range related {
		relationships[name] = rest.JSON{"data": rest.JSON{"id": id}}
	}
	return c.JSON(http.MethodPost, path, rest.JSON{"data": rest.JSON{"attributes": attributes, "relationships": relationships}})
}

// Create posts an object to a collection and returns the object's path.
func (c Client) Create(collection string, body rest.JSON) string {
	c.T.Helper()
	return collection + "/" + c.JSON(http.MethodPost, collection, body).Created()["id"].(string)
}

// Patch sends a PATCH with a JSON body.
func (c Client) Patch(path string, body rest.JSON) Reply {
	return c.JSON(http.MethodPatch, path, body)
}
