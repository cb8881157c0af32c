package service

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

// These are pieces of configurations. Each ends with a comma, so that they can be joined.
const (
	named         = `name = "www", force_destroy = true, `
	www           = named + `domain = [{ name = "www.example.com" }], `
	asDraft       = `activate = false, `
	refusing      = `outside_changes = "refuse", `
	brokenSnippet = `snippet = [{ name = "broken", type = "recv", content = "{" }], `
)

func onPort(port int) string {
	return fmt.Sprintf(`backend = [{ name = "origin", address = "origin.example.net", port = %d }], `, port)
}

// refusal is an error that no retry mends, with a reason that messages should pass on.
var refusal = emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"Bad request","detail":"Fastly's own reason"}`}

// story follows one service resource through several commands, and reads its service from Fastly.
// The methods that stand for a command return its diagnostics on one line.
type story struct {
	*resourcetest.Account
	t     *testing.T
	state *resourcetest.Resource
}

func newStory(t *testing.T, resourceType string) story {
	return newStoryWith(t, resourceType, emulator.Options{})
}

func newStoryWith(t *testing.T, resourceType string, options emulator.Options) story {
	a := resourcetest.NewWith(t, Types(), options)
	a.VCLCheck = "error"
	return story{a, t, a.Resource(resourceType)}
}

// imported returns the story of another state, which has imported the same service. The suffix is added to the ID.
func (s story) imported(suffix string) story {
	s.t.Helper()
	other := story{s.Account, s.t, s.Resource("fastly_service")}
	other.state.Import(s.id() + suffix).OK()
	return other
}

func (s story) id() string { return s.state.Get("id") }

func oneLine(result *resourcetest.Result) string {
	return strings.Join(strings.Fields(result.Warnings+result.Errors), " ")
}

// apply requires that the apply succeeds, and that nothing is left to do.
func (s story) apply(config string) string {
	s.t.Helper()
	text := s.applyOnly(config)
	s.requireEmptyPlan(config)
	return text
}

func (s story) applyOnly(config string) string {
	s.t.Helper()
	return oneLine(s.state.Apply(config).OK())
}

func (s story) requireEmptyPlan(config string) string {
	s.t.Helper()
	result := s.state.Plan(config).OK()
	require.False(s.t, result.Changes, "the plan should be empty: %s", result.Warnings)
	return oneLine(result)
}

// plan requires that a configuration plans some change.
func (s story) plan(config string) string {
	s.t.Helper()
	result := s.state.Plan(config).OK()
	require.True(s.t, result.Changes, "the plan should have changes")
	return oneLine(result)
}

func (s story) planFails(config string, phrases ...string) string {
	s.t.Helper()
	return s.fails(s.state.Plan(config), phrases...)
}

func (s story) applyFails(config string, phrases ...string) string {
	s.t.Helper()
	return s.fails(s.state.Apply(config), phrases...)
}

func (s story) fails(result *resourcetest.Result, phrases ...string) string {
	s.t.Helper()
	require.NotEmpty(s.t, result.Errors, "the command should fail")
	for _, phrase := range phrases {
		require.Contains(s.t, oneLine(result), phrase)
	}
	return oneLine(result)
}

// send acts as someone else, with requests as servicetest.Send takes them.
func (s story) send(requests ...string) api.Record {
	return servicetest.Send(s.t, s.Server, s.id(), requests...)
}

// hotfix sends requests to a clone of the active version and activates it, as a person would in Fastly's UI.
// Their paths are below the version's.
func (s story) hotfix(requests ...string) {
	version := fmt.Sprint("version/", s.send("PUT version/" + s.active() + "/clone")["number"])
	for _, request := range requests {
		s.send(strings.Replace(request, " ", " "+version, 1))
	}
	s.send("PUT " + version + "/activate")
}

// writes returns the provider's writes since the last call.
func (s story) writes() []string { return servicetest.Writes(s.Server, s.id()) }

// failOnce gives the fault to the first request whose "METHOD path" matches the pattern.
func (s story) failOnce(pattern string, fault emulator.Fault) {
	matches, struck := regexp.MustCompile(pattern).MatchString, &atomic.Bool{}
	s.Inject(func(request emulator.Request) *emulator.Fault {
		if matches(request.Method+" "+request.Path) && struck.CompareAndSwap(false, true) {
			return &fault
		}
		return nil
	})
}

// read returns a member of what Fastly has at a path, as text. A null or absent one is "".
func (s story) read(path string, members ...string) string {
	return text(s.send("GET "+path), members...)
}

func text(record api.Record, members ...string) string {
	var value any = map[string]any(record)
	for _, member := range members {
		object, _ := value.(map[string]any)
		value = object[member]
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// list returns one member of each record of a list below the service's path, sorted.
func (s story) list(path, member string) (texts []string) {
	var records []api.Record
	require.NoError(s.t, json.Unmarshal([]byte(s.Send("GET /service/"+s.id()+"/"+path)), &records))
	for _, record := range records {
		texts = append(texts, text(record, member))
	}
	slices.Sort(texts)
	return texts
}

// active is the number of the active version, or "" if there is none.
func (s story) active() string { return s.read("details", "active_version", "number") }

func (s story) versionCount() int { return len(s.list("version", "number")) }

// live is read for the active version.
func (s story) live(path string, members ...string) string {
	return s.read("version/"+s.active()+"/"+path, members...)
}

// liveNames lists a collection of the active version.
func (s story) liveNames(collection string) []string {
	return s.list("version/"+s.active()+"/"+collection, "name")
}
