package acctest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// DoJSON is Do with a JSON body, and needs the emulator.
func (w *Workspace) DoJSON(method, path string, body any) JSON {
	w.t.Helper()
	status, reply := w.Emulator().DoJSON(method, path, body)
	require.Less(w.t, status, http.StatusMultipleChoices, "%s %s: %s", method, path, reply)
	if len(reply) == 0 {
		return JSON{}
	}
	return w.Parse(reply)
}

// IDOf is the ID in state of the resource at an address.
func (w *Workspace) IDOf(address string) string { return w.State(address).Text("id") }

// ImportsCleanly requires that a workspace with no state imports the addresses into config, and plans nothing else.
// Each has the ID that it has here.
func (w *Workspace) ImportsCleanly(config string, addresses ...string) {
	w.t.Helper()
	for _, address := range addresses {
		config += fmt.Sprintf("\nimport {\n  to = %s\n  id = %q\n}\n", address, w.IDOf(address))
	}
	plan := w.Sibling().Plan(config)
	require.Contains(w.t, plan.Output, fmt.Sprintf("Plan: %d to import, 0 to add, 0 to change, 0 to destroy.", len(addresses)))
}

// FailEachOnce answers 503 to the first of each distinct request. With afterEffect, the request is served all the same.
func (w *Workspace) FailEachOnce(afterEffect bool) {
	var seen sync.Map
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if _, repeated := seen.LoadOrStore(r, true); repeated {
			return nil
		}
		return &emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: afterEffect}
	})
}

// AnswerAsRecorded makes the emulator answer reads with the real replies in recordings such as "users/get". It needs the
// reference folder.
func (w *Workspace) AnswerAsRecorded(files ...string) {
	w.t.Helper()
	page := func(path, query string) string {
		values, _ := url.ParseQuery(query)
		return path + " " + values.Get("cursor") + values.Get("page[number]")
	}
	replies := map[string]*emulator.Fault{}
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(testenv.ReferenceDir(w.t), "fastly-api", "recordings", file+".json"))
		require.NoError(w.t, err)
		var steps []struct {
			Request  struct{ Path string }
			Response struct {
				Status int
				JSON   json.RawMessage
			}
		}
		require.NoError(w.t, json.Unmarshal(content, &steps))
		for _, step := range steps {
			path, query, _ := strings.Cut(step.Request.Path, "?")
			replies[page(path, query)] = &emulator.Fault{Status: step.Response.Status, Body: string(step.Response.JSON)}
		}
	}
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault { return replies[page(r.Path, r.Query)] })
}

// Import puts an existing object in state.
func (w *Workspace) Import(address, id string) JSON {
	w.t.Helper()
	w.Must("import", address, id)
	return w.State(address)
}
