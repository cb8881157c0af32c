package api

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recording struct {
	file     string
	Request  struct{ Method, Path string }
	Response struct {
		Status int
		JSON   json.RawMessage
	}
}

func recordings(t *testing.T) (all []recording) {
	root := testenv.ReferenceDir(t)
	files, err := filepath.Glob(filepath.Join(root, "fastly-api", "recordings", "*", "*.json"))
	require.NoError(t, err)
	for _, file := range files {
		if filepath.Base(file) == "order.json" {
			continue
		}
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var steps []recording
		require.NoError(t, json.Unmarshal(content, &steps), file)
		for _, step := range steps {
			step.file = file
			all = append(all, step)
		}
	}
	return all
}

var serviceAndVersion = regexp.MustCompile(`^/service/(\w{20,})(?:/version/(\d+))?`)

// route returns the request with its service and version taken out.
func (r recording) route() (route string, version VersionRef) {
	path, _, _ := strings.Cut(r.Request.Path, "?")
	if match := serviceAndVersion.FindStringSubmatch(path); match != nil {
		version.Service = match[1]
		version.Number, _ = strconv.Atoi(match[2])
		path = strings.Replace(strings.Replace(path, match[1], "ID", 1), "/version/"+match[2], "/version/N", 1)
	}
	return r.Request.Method + " " + path, version
}

func (r recording) client(t *testing.T) *Client {
	return newTestClient(t, replyWith(r.Response.Status, string(r.Response.JSON)))
}

// Validate and Stage are left out, because no recording has those requests.
func TestRecordedRepliesDecode(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	calls := map[string]func(*Client, VersionRef) error{
		"GET /service":                         func(c *Client, _ VersionRef) error { return errorOf(c.Services(ctx)) },
		"POST /service":                        func(c *Client, _ VersionRef) error { return errorOf(c.CreateService(ctx, "name", "", "vcl")) },
		"PUT /service/ID":                      func(c *Client, v VersionRef) error { return c.UpdateService(ctx, v.Service, "name", "") },
		"DELETE /service/ID":                   func(c *Client, v VersionRef) error { return c.DeleteService(ctx, v.Service) },
		"GET /service/ID/version":              func(c *Client, _ VersionRef) error { return c.Get(ctx, "/", new([]Version)) },
		"GET /service/ID/version/N":            func(c *Client, _ VersionRef) error { return c.Get(ctx, "/", new(Version)) },
		"PUT /service/ID/version/N/clone":      func(c *Client, v VersionRef) error { return errorOf(c.Clone(ctx, v)) },
		"PUT /service/ID/version/N/activate":   func(c *Client, v VersionRef) error { return c.Activate(ctx, v, 0) },
		"PUT /service/ID/version/N/deactivate": func(c *Client, v VersionRef) error { return c.Deactivate(ctx, v) },
		"GET /service/ID/details": func(c *Client, v VersionRef) error {
			details, err := c.Details(ctx, v.Service, 0)
			if err != nil {
				return err
			}
			_, embedded := details.VersionDetails(details.LatestVersion()).Records("domains")
			return Expect(embedded, "domains")
		},
	}
	replayed := map[string]bool{}
	for _, r := range recordings(t) {
		if route, version := r.route(); calls[route] != nil && r.Response.Status == http.StatusOK {
			replayed[route] = true
			assert.NoError(t, calls[route](r.client(t), version), "%s: %s", r.file, route)
		}
	}
	assert.Len(t, replayed, len(calls))
}

func TestRecordedErrorsAreRecognised(t *testing.T) {
	t.Parallel()
	var replayed int
	for _, r := range recordings(t) {
		if r.Response.Status >= http.StatusBadRequest && r.Response.JSON != nil {
			replayed++
			reason, refused := Refusal(r.client(t).Get(t.Context(), "/", nil), r.Response.Status)
			assert.True(t, refused && reason != "", r.file)
		}
	}
	assert.Positive(t, replayed)
}
