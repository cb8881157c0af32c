package emulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// step is one recorded request and its reply.
type step struct {
	name    string
	Request struct {
		Method, Path, Form, Text string
		Headers                  map[string]string
		ContentType              string `json:"content_type"`
		JSON                     json.RawMessage
	}
	Response struct {
		Status      int
		ContentType string `json:"content_type"`
		Headers     map[string]string
		JSON        any
		Text        any
	}
}

func (s step) body() wire {
	body, _ := s.Response.JSON.(wire)
	return body
}

func referencePath(t *testing.T, elements ...string) string {
	root := testenv.ReferenceDir(t)
	return filepath.Join(root, "fastly-api", filepath.Join(elements...))
}

func readJSON[T any](t *testing.T, path string) (decoded T) {
	raw, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(raw, &decoded), path)
	return decoded
}

// loadRuns returns an area's sequences of steps. Each starts from its own state.
func loadRuns(t *testing.T, area string) (runs [][]step) {
	type order struct{ Runs []struct{ Steps []string } }
	files := map[string][]step{}
	for _, run := range readJSON[order](t, referencePath(t, "recordings", area, "order.json")).Runs {
		var steps []step
		for _, position := range run.Steps {
			file, index, _ := strings.Cut(position, "#")
			if files[file] == nil {
				files[file] = loadSteps(t, area, file)
			}
			steps = append(steps, files[file][atoi(index)])
		}
		runs = append(runs, steps)
	}
	if area == lifecycleArea {
		return slices.Collect(maps.Values(files))
	}
	return runs
}

// lifecycleArea is the one area in which each file is a run of its own.
const lifecycleArea = "lifecycle_2018"

func loadSteps(t *testing.T, area, file string) []step {
	steps := readJSON[[]step](t, referencePath(t, "recordings", area, file))
	for i, s := range steps {
		steps[i].name = fmt.Sprintf("%s/%s#%d %s %s", area, strings.TrimSuffix(file, ".json"), i, s.Request.Method, s.Request.Path)
	}
	return steps
}

func TestReplay(t *testing.T) {
	entries, err := os.ReadDir(referencePath(t, "recordings"))
	require.NoError(t, err)
	ledger := &ledger{t: t, used: map[int]bool{}}
	unserved := map[string]bool{}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		runs := loadRuns(t, entry.Name())
		if i := slices.IndexFunc(areasNotServed, func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }); i >= 0 {
			unserved[areasNotServed[i]] = true
			assert.True(t, slices.ContainsFunc(slices.Concat(runs...), isUnrouted), "%s is served: replay it", entry.Name())
			continue
		}
		for _, run := range runs {
			r := &replayer{client: newClient(t, Options{}), ids: map[string]string{}}
			r.seedLifecycle(run)
			r.seedAccount(run)
			for _, s := range run {
				ledger.settle(s, r.replay(s))
			}
		}
	}
	assert.ElementsMatch(t, areasNotServed, slices.Collect(maps.Keys(unserved)))
	for i, e := range exceptions {
		assert.True(t, ledger.used[i], "exception no longer needed: %+v", e)
	}
	t.Logf("%d steps compared (%d with a tolerated difference), %d skipped", ledger.compared, ledger.tolerated, ledger.skipped)
}

var testRouter = newRouter()

func isUnrouted(s step) bool {
	path, _, _ := strings.Cut(s.Request.Path, "?")
	found, _ := testRouter.find(s.Request.Method, path)
	return found == unknownRoute
}

// ledger holds each step's differences against the table of exceptions.
type ledger struct {
	t                            *testing.T
	used                         map[int]bool
	compared, tolerated, skipped int
}

type difference struct{ what, detail string }

func (l *ledger) settle(s step, differences []difference) {
	for _, d := range differences {
		i := slices.IndexFunc(exceptions, func(e exception) bool { return e.covers(s, d) })
		if i < 0 {
			l.t.Errorf("%s: %s (%s)", s.name, d.what, d.detail)
			continue
		}
		l.used[i] = true
		if exceptions[i].difference == nil {
			l.skipped++
			return
		}
	}
	l.compared++
	if len(differences) > 0 {
		l.tolerated++
	}
}

// replayer runs one sequence, learning which of the emulator's IDs stands for each recorded one.
type replayer struct {
	client
	ids         map[string]string
	cursors     []string // recorded, then ours
	certificate string   // stands in for one that was withheld
	differences []difference
}

// heldServices are the types of the services that the recording account already had.
var heldServices = map[string]string{"kKJb5bOFI47uHeBVluGfX1": vclService, "XsjdElScZGjmfCcTwsYRC1": computeService}

var recordedID = regexp.MustCompile(`\b[A-Za-z0-9]{21,22}\b|\b[A-Z_]+_(ID|NAME)\b`)

func (r *replayer) translate(text string) string {
	return recordedID.ReplaceAllStringFunc(text, func(id string) string { return cmp.Or(r.ids[id], id) })
}

// seed makes what the recording account held before the step: the service, and its earlier versions.
func (r *replayer) seed(s step) {
	for id, serviceType := range heldServices {
		if strings.Contains(s.Request.Path, id) && r.ids[id] == "" {
			r.ids[id] = r.post("/service", "name=held", "type="+serviceType).id()
		}
	}
	match := versionsOfService.FindStringSubmatch(s.Request.Path)
	if match == nil || heldServices[match[1]] == "" {
		return
	}
	held := atoi(match[2])
	if made, _ := s.body()["number"].(float64); s.Request.Method == http.MethodPost && match[2] == "" {
		held = int(made) - 1
	}
	for service := r.server.account.services[r.ids[match[1]]]; len(service.versions) < held; {
		service.addVersion(time.Now())
	}
}

var versionsOfService = regexp.MustCompile(`^/service/(\w+)/version/?(\d*)`)

// seedLifecycle rebuilds the service that a 2018 run found in place, from its first reading of it.
func (r *replayer) seedLifecycle(run []step) {
	if !strings.HasPrefix(run[0].name, lifecycleArea) {
		return
	}
	r.ids["31RPDMBpiruA1yfGA2djLm"] = r.server.account.customerID
	if run[0].Response.Status != http.StatusOK {
		return
	}
	details := run[1].body()
	id := r.post("/service", "name="+details["name"].(string)).id()
	r.ids[details["id"].(string)] = id
	var draft string
	for i, summary := range details["versions"].([]any) {
		if i > 0 {
			r.post("/service/" + id + "/version").ok()
		}
		draft = "/service/" + id + "/version/" + strconv.Itoa(i+1)
		if summary := summary.(wire); summary["locked"] == true && summary["active"] == false {
			r.put(draft + "/lock").ok()
		}
	}
	isTarget := func(k *kind) bool { return k == conditionKind || k == healthcheckKind }
	for _, k := range append([]*kind{conditionKind, healthcheckKind}, slices.DeleteFunc(slices.Clone(kinds), isTarget)...) {
		embedded, _ := details["active_version"].(wire)[k.embedding.key].([]any)
		for _, o := range embedded {
			r.json(http.MethodPost, draft+"/"+k.path, o).ok()
			backends, _ := o.(wire)["backends"].([]any)
			for _, backend := range backends {
				r.post(fmt.Sprintf("%s/director/%s/backend/%s", draft, o.(wire)["name"], backend)).ok()
			}
		}
	}
	r.put(draft + "/activate").ok()
}

func (r *replayer) perform(s step) reply {
	path := r.translate(strings.NewReplacer(r.cursors...).Replace(s.Request.Path))
	if !strings.HasPrefix(s.Request.ContentType, "multipart/") {
		body := r.fillWithheld(r.translate(s.Request.Form + s.Request.Text + string(s.Request.JSON)))
		return r.sendWith(s.Request.Headers, s.Request.Method, path, s.Request.ContentType, []byte(body))
	}
	// Uploads were not recorded, so make one with the manifest that the reply describes.
	metadata, accepted := s.body()["metadata"].(wire)
	if !accepted {
		return r.upload(path, []byte("not a package"))
	}
	var manifest strings.Builder
	for _, key := range []string{"name", "description", "language", "authors"} {
		fmt.Fprintf(&manifest, "%s = %q\n", key, metadata[key])
	}
	return r.upload(path, packageWith(r.t, manifest.String()))
}

func (r *replayer) replay(s step) []difference {
	r.seed(s)
	got, want := r.perform(s), s.Response
	if got.status != want.Status {
		return []difference{{"status", fmt.Sprintf("recorded %d, got %d %s", want.Status, got.status, got.body)}}
	}
	r.adoptFingerprint(s)
	r.differences = nil
	for _, name := range []string{"Fastly-RateLimit-Remaining", "Fastly-RateLimit-Reset", "Link"} {
		r.compare(name, want.Headers[name] != "", got.header.Get(name) != "")
	}
	var body any
	if len(got.body) > 0 {
		r.compare("Content-Type", want.ContentType, got.header.Get("Content-Type"))
		if json.Unmarshal(got.body, &body) != nil {
			body = string(got.body)
		}
	}
	r.compare("", r.withoutHeldServices(s), body)
	return r.differences
}

// withoutHeldServices drops from a list of services those that this run did not make.
func (r *replayer) withoutHeldServices(s step) any {
	if !strings.HasPrefix(s.Request.Path, "/service?") {
		return cmp.Or(s.Response.Text, s.Response.JSON)
	}
	return slices.DeleteFunc(s.Response.JSON.([]any), func(service any) bool { return r.ids[service.(wire)["id"].(string)] == "" })
}

func (r *replayer) differ(path, how string, want, got any) {
	r.differences = append(r.differences, difference{
		strings.TrimPrefix(path, ".") + " " + how,
		fmt.Sprintf("recorded %.100s, got %.100s", mustJSON(want), mustJSON(got)),
	})
}

func (r *replayer) compare(path string, want, got any) {
	if fmt.Sprintf("%T", want) != fmt.Sprintf("%T", got) {
		r.differ(path, "type", want, got)
		return
	}
	switch want := want.(type) {
	case wire:
		r.compareObjects(path, want, got.(wire))
	case []any:
		r.compareArrays(path, want, got.([]any))
	case string:
		if strings.Replace(r.translate(want), "https://api.fastly.com", "http://example.com", 1) != got && !sameTimeFormat(want, got.(string)) {
			r.differ(path, "value", want, got)
		}
	default:
		if want != got {
			r.differ(path, "value", want, got)
		}
	}
}

func (r *replayer) compareObjects(path string, want, got wire) {
	for _, key := range []string{"id", "customer_id"} {
		recorded, _ := want[key].(string)
		if ours, _ := got[key].(string); recordedID.MatchString(recorded) && r.ids[recorded] == "" {
			r.ids[recorded] = ours
		}
	}
	if recorded, paged := want["next_cursor"].(string); paged {
		ours, _ := got["next_cursor"].(string)
		r.cursors = append(r.cursors, url.QueryEscape(recorded)+"&", url.QueryEscape(ours)+"&")
	}
	// In order, so that an ID is learnt from the data before anything that only mentions it.
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value := want[key]
		if ours, present := got[key]; present {
			r.compare(path+"."+key, value, ours)
		} else {
			r.differ(path+"."+key, "missing", value, nil)
		}
	}
	for key, ours := range got {
		if _, recorded := want[key]; !recorded {
			r.differ(path+"."+key, "extra", nil, ours)
		}
	}
}

func (r *replayer) compareArrays(path string, want, got []any) {
	if len(want) != len(got) {
		r.differ(path, "length", len(want), len(got))
		return
	}
	want, got = sortedByName(want), sortedByName(got)
	for i := range want {
		r.compare(path+"[]", want[i], got[i])
	}
}

// sortedByName orders named objects, which the API lists in any order, and leaves all else in place.
func sortedByName(elements []any) []any {
	name := func(element any) string {
		if check, ok := element.([]any); ok {
			element = check[0]
		}
		o, _ := element.(wire)
		text, _ := o["name"].(string)
		return text
	}
	return slices.SortedStableFunc(slices.Values(elements), func(a, b any) int { return cmp.Compare(name(a), name(b)) })
}

func sameTimeFormat(a, b string) bool {
	return slices.ContainsFunc([]string{time.RFC3339, time.DateTime}, func(layout string) bool {
		_, errA := time.Parse(layout, a)
		_, errB := time.Parse(layout, b)
		return errA == nil && errB == nil
	})
}
