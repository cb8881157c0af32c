package lifecycle

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// releasedDir has a folder for each release, and in that a folder for each scenario of released_record_test.go.
// A scenario holds the configuration, the state that the release wrote, and the requests with which it did so.
const releasedDir = "testdata/released"

// newFixtureWorkspace stops the emulator's clock, so that a replay gives the timestamps that the recording did.
func newFixtureWorkspace(t *testing.T) *acctest.Workspace {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{Now: func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }}))
	w.Package("app.tar.gz", "code")
	return w
}

func TestReleasedStateOpensWholeAndWritesNothing(t *testing.T) {
	t.Parallel()
	scenarios, err := filepath.Glob(filepath.Join(releasedDir, "*", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, scenarios)
	for _, dir := range scenarios {
		t.Run(dir, func(t *testing.T) {
			w := newFixtureWorkspace(t)
			w.NeedsTerraform("1.15.0") // An older Terraform may refuse the state of a newer one.
			read := func(name string) []byte {
				content, err := os.ReadFile(filepath.Join(dir, name))
				require.NoError(t, err)
				return content
			}
			var traffic []acctest.RecordedRequest
			require.NoError(t, json.Unmarshal(read("requests.json"), &traffic))
			withNewIDs := w.Replay(forTodaysEmulator(dir, traffic))
			w.Config(withNewIDs.Replace(string(read("main.tf"))))
			released := withNewIDs.Replace(string(read("terraform.tfstate")))
			w.Write("terraform.tfstate", released)

			if hasContents.MatchString(released) {
				w.Must("plan", "-out=plan")
				requireOnlyStartingPoints(t, w, "plan")
				w.Must("apply", "plan")
			} else {
				require.Contains(t, w.Must("apply", "-auto-approve").Output, "No changes.")
			}
			w.RequireEmptyPlan()
			assert.Empty(t, w.Writes())
			for _, resource := range w.Parse([]byte(released)).At("resources").Items() {
				address := strings.TrimPrefix(resource.Text("mode")+"."+resource.Text("type")+"."+resource.Text("name"), "managed.")
				before, after := resource.At("instances", "0", "attributes"), w.State(address)
				for _, name := range before.Keys() {
					assert.True(t, isKept(before.At(name), after.At(name)), "%s.%s was %v, and is %v", address, name, before.At(name), after.At(name))
				}
			}
		})
	}
}

// hasContents matches a state with items, entries or a snippet's content, the only resources whose first plan may have a change.
var hasContents = regexp.MustCompile(`"(manage_items|manage_entries|manage_snippets|ownership)":`)

// requireOnlyStartingPoints requires that a saved plan changes nothing, except to record the configuration of contents in the default mode.
func requireOnlyStartingPoints(t *testing.T, w *acctest.Workspace, plan string) {
	t.Helper()
	for _, resource := range w.Parse([]byte(w.Must("show", "-json", plan).Output)).At("resource_changes").Items() {
		before, after := resource.At("change", "before"), resource.At("change", "after")
		if resource.Text("change", "actions", "0") != "no-op" {
			require.Equal(t, "false", after.Text("imported"), resource.Text("address"))
			delete(before.Value.(object), "imported")
			delete(after.Value.(object), "imported")
			require.Equal(t, before, after)
			require.Equal(t, "false", after.Text("manage_items")+after.Text("manage_entries")+after.Text("manage_snippets")+after.Text("ownership"))
		}
	}
}

// forTodaysEmulator adjusts recorded requests where the emulator has since come closer to Fastly, so that they still build the
// account that the recorded state describes.
func forTodaysEmulator(dir string, traffic []acctest.RecordedRequest) (adjusted []acctest.RecordedRequest) {
	for i, request := range traffic {
		// The read that first reported a subscription's certificate was that of a validation.
		if strings.HasPrefix(request.URI, "/tls/subscriptions/") && len(request.IDs) > 0 {
			traffic[i].CacheControl = "no-cache"
		}
	}
	if filepath.Base(filepath.Dir(dir)) != "7da2cb8" {
		return traffic
	}
	for _, request := range traffic {
		switch _, serviceID, enablesOptimizer := strings.Cut(request.URI, "/image_optimizer/services/"); {
		case filepath.Base(dir) == "import" && strings.HasSuffix(request.URI, "/gzip"):
			// The import stored the default lists that the emulator had then.
			request.Body = "name=text&extensions=css+js+html+json&content_types=text/html+text/css+text/javascript+text/xml+application/javascript+application/json"
			adjusted = append(adjusted, request)
		case filepath.Base(dir) == "pinned-delivery" && enablesOptimizer:
			// Image Optimizer was enabled before the service had a shielded backend.
			backends := "/service/" + serviceID + "/version/1/backend"
			adjusted = append(adjusted, acctest.RecordedRequest{Method: http.MethodPost, URI: backends, Body: "name=shielded&address=a&shield=amsterdam-nl"},
				request, acctest.RecordedRequest{Method: http.MethodDelete, URI: backends + "/shielded"})
		default:
			adjusted = append(adjusted, request)
		}
	}
	return adjusted
}

// isKept reports whether now has every value that released has. It may have more attributes, and its sets may be in another order.
func isKept(released, now acctest.JSON) bool {
	if names := released.Keys(); len(names) > 0 {
		return !slices.ContainsFunc(names, func(name string) bool { return !isKept(released.At(name), now.At(name)) })
	}
	if elements := released.Items(); len(elements) > 0 {
		return len(elements) == len(now.Items()) && !slices.ContainsFunc(elements, func(element acctest.JSON) bool {
			return !slices.ContainsFunc(now.Items(), func(candidate acctest.JSON) bool { return isKept(element, candidate) })
		})
	}
	// The SDK turns a null into an empty value on a resource's first refresh.
	return released.Value == nil || fmt.Sprint(released.Value) == fmt.Sprint(now.Value)
}

func TestEachReleasedResourceTypeHasAStateFixture(t *testing.T) {
	t.Parallel()
	releases, err := os.ReadDir(releasedDir)
	require.NoError(t, err)
	for _, release := range releases {
		inFixtures := map[string]bool{}
		states, err := filepath.Glob(filepath.Join(releasedDir, release.Name(), "*", "terraform.tfstate"))
		require.NoError(t, err)
		for _, file := range states {
			var state struct{ Resources []struct{ Type string } }
			readJSON(t, file, &state)
			for _, resource := range state.Resources {
				inFixtures[resource.Type] = true
			}
		}
		var served struct{ Resources map[string]json.RawMessage }
		readJSON(t, acctest.InRepository("fastly/testdata/released", release.Name()+".json"), &served)
		require.NotEmpty(t, served.Resources)
		for typeName := range served.Resources {
			assert.True(t, inFixtures[typeName], "release %s has no fixture with a %s", release.Name(), typeName)
		}
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, into))
}
