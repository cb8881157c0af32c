package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

// history is an emulated account with the service "www", whose version 1 is active.
type history struct {
	*emulator.Server
	t       *testing.T
	id, url string
	minutes atomic.Int64
}

func newHistory(t *testing.T, steps ...string) *history {
	h := &history{t: t}
	h.Server = emulator.New(emulator.Options{Now: func() time.Time { return time.Date(2026, 1, 1, 0, int(h.minutes.Load()), 0, 0, time.UTC) }})
	listener := httptest.NewServer(h.Server)
	t.Cleanup(listener.Close)
	h.url, h.id = listener.URL, h.create("www")
	h.then("POST version/1/backend?name=origin&address=origin.example.com&port=80 PUT version/1/activate")
	h.then(steps...)
	return h
}

func (h *history) create(name string) string {
	return servicetest.Send(h.t, h.Server, "", "POST /service?type=vcl&name="+name)["id"].(string)
}

// then takes a minute for each step. A step is one or more requests, as "METHOD path METHOD path".
func (h *history) then(steps ...string) {
	for _, step := range steps {
		h.minutes.Add(1)
		for request := range slices.Chunk(strings.Fields(step), 2) {
			servicetest.Send(h.t, h.Server, h.id, strings.Join(request, " "))
		}
	}
	h.ResetRequests()
}

// release is the step that clones one version as another, sets its port to 80 plus its number, and activates it.
func release(from, number int) string {
	return fmt.Sprintf("PUT version/%d/clone PUT version/%d/backend/origin?port=%d PUT version/%[2]d/activate", from, number, 80+number)
}

// run returns the output and any error, with ID in place of the service's ID.
func (h *history) run(input io.Reader, arguments ...string) string {
	getenv := func(name string) string {
		return map[string]string{api.URLVariable: h.url, api.TokenVariables[0]: "token"}[name]
	}
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(diffCommand("1", getenv), versionsCommand("1", getenv), rollbackCommand("1", getenv), simulateCommand("1", getenv), exportCommand("1", getenv))
	var output strings.Builder
	root.SetArgs(arguments)
	root.SetIn(input)
	root.SetOut(&output)
	root.SetErr(&output)
	if err := root.ExecuteContext(h.t.Context()); err != nil {
		fmt.Fprintln(&output, "Error:", err)
	}
	return strings.ReplaceAll(output.String(), h.id, "ID")
}

func TestThePreviousVersion(t *testing.T) {
	for name, c := range map[string]struct {
		steps []string
		want  string
	}{
		"a release":         {[]string{release(1, 2), release(2, 3)}, "ID@2 -> ID@3"},
		"a draft":           {[]string{"PUT version/1/clone", release(1, 3)}, "ID@1 -> ID@3"},
		"only locked":       {[]string{"PUT version/1/clone PUT version/2/lock", release(1, 3)}, "ID@1 -> ID@3"},
		"staged":            {[]string{"PUT version/1/clone PUT version/2/activate/staging " + release(1, 3)}, "ID@1 -> ID@3"},
		"rolled back":       {[]string{release(1, 2), release(2, 3), "PUT version/2/activate"}, "ID@3 -> ID@2"},
		"after a rollback":  {[]string{release(1, 2), "PUT version/1/activate", release(1, 3)}, "ID@1 -> ID@3"},
		"the first version": {[]string{"PUT version/1/clone"}, "has no previous version"},
		"a later comment": {[]string{release(1, 2), release(2, 3), "PUT version/3?comment=x"},
			"The candidates are 2 (updated 2026-01-01 00:03 UTC), 1 (updated 2026-01-01 00:02 UTC)\n"},
		"two in a second": {[]string{release(1, 2), release(2, 3) + " " + release(3, 4)},
			"The candidates are 3 (updated 2026-01-01 00:03 UTC), 2 (updated 2026-01-01 00:03 UTC)\n"},
		"deactivated": {[]string{"PUT version/1/deactivate"}, "because no version is active"},
	} {
		assert.Contains(t, newHistory(t, c.steps...).run(nil, "diff", "www@previous", "www"), c.want, name)
	}
}

func TestServicesByName(t *testing.T) {
	h := newHistory(t, release(1, 2))
	spaced, at, numbered := h.create("my+shop"), h.create("ops@example.com"), h.create("shop@2")
	first, second := h.create("twin"), h.create("twin")
	servicetest.Send(t, h.Server, "", "DELETE /service/"+h.create("www"))
	h.create(h.id)
	for argument, want := range map[string][]string{
		h.id + "@1":         {"ID@1 -> ID@2"},
		"my shop@1":         {spaced + "@1 -> ID@2"},
		"ops@example.com@1": {at + "@1 -> ID@2"},
		"ops@example.com":   {"service " + at + " has no active version"},
		"shop@2@latest":     {numbered + "@1 -> ID@2"},
		"shop@2":            {`add a version, as in "shop@2@active"`},
		"twin":              {`2 services have the name "twin"`, first, second},
		"WWW":               {`no service has the ID or the name "WWW"`, `The nearest name is "www"`},
		"www@last":          {"What follows the @ is not a version"},
		"@previous":         {"give SERVICE@previous"},
		"":                  {"an argument is empty"},
	} {
		output := h.run(nil, "diff", argument, "www")
		for _, phrase := range want {
			assert.Contains(t, output, phrase, argument)
		}
	}
	assert.Contains(t, h.run(nil, "versions", "shop@2"), numbered)
	assert.Contains(t, h.run(nil, "simulate", "--vcl", "www@previous"), `.port = "80"`)
	assert.Contains(t, h.run(nil, "simulate", "--vcl", "plan.jsn"), `there is no file "plan.jsn"`)

	out := t.TempDir()
	require.Contains(t, h.run(nil, "export", "--out", out, "www@previous"), "Exported 1 service")
	files, err := filepath.Glob(filepath.Join(out, "*.tf"))
	require.NoError(t, err)
	var module []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		module = append(module, content...)
	}
	assert.Contains(t, string(module), `"`+h.id+`@1"`)
}

func TestVersions(t *testing.T) {
	h := newHistory(t, release(1, 2), "PUT version/2/clone POST version/3/logging/s3?name=logs&bucket_name=b&access_key=a&secret_key=hunter",
		"PUT version/2/clone PUT version/4?comment=New%0Ahost PUT version/4/backend/origin?address=new.example.com PUT version/4/activate",
		"PUT version/4/clone PUT version/5/activate/staging")
	assert.Equal(t, `Service "www" (ID)

VERSION  STATE     UPDATED               COMMENT      CHANGES
5        staged    2026-01-01 00:05 UTC  "New\nhost"  from 4: none
4        active    2026-01-01 00:04 UTC  "New\nhost"  from 2: ~ backend "origin": address "origin.example.com" -> "new.example.com"
3        draft     2026-01-01 00:03 UTC  -            from 2: + logging_s3 "logs"
2        previous  2026-01-01 00:04 UTC  -            from 1: ~ backend "origin": port 80 -> 82
1        locked    2026-01-01 00:02 UTC  -            the first version
`, h.run(nil, "versions", "www"))

	hidden, shown := h.run(nil, "versions", "--json", "www"), h.run(nil, "versions", "--json", "--show-text", "www")
	assert.Contains(t, hidden, `"after": 82`)
	assert.NotRegexp(t, "hunter|New|new.example", hidden)
	assert.Regexp(t, "(?s)New.*new.example", shown)
	assert.NotContains(t, shown, "hunter")
	assert.Contains(t, h.run(nil, "versions", "--limit", "0", "www"), "give 1 or more")
	assert.Contains(t, h.run(nil, "versions", "my", "shop"), "in quotes")
	assert.Empty(t, servicetest.Writes(h.Server, h.id))
}

func TestTheActiveVersionIsComparedWithTheOneThatItReplaced(t *testing.T) {
	h := newHistory(t, release(1, 2), release(2, 3), "PUT version/2/activate")
	assert.Regexp(t, `2 +active .*from 3: .*port 83 -> 82`, h.run(nil, "versions", "www"))
	h.then(release(2, 4))
	assert.Regexp(t, `4 +active .*from 2: .*port 82 -> 84`, h.run(nil, "versions", "www"))
}

func TestVersionsReadsOnlyWhatItLists(t *testing.T) {
	h := newHistory(t, release(1, 2), strings.Repeat("PUT version/2/clone ", 2000))
	var listed review.History
	require.NoError(t, json.Unmarshal([]byte(h.run(nil, "versions", "--json", h.id)), &listed))
	assert.Equal(t, 2002, listed.Total)
	require.Len(t, listed.Versions, 12)
	assert.Equal(t, []string{"active", "previous"}, []string{listed.Versions[10].State, listed.Versions[11].State})

	reads := map[string]int{}
	for _, request := range h.Requests() {
		assert.False(t, strings.HasSuffix(request.Path, "/backend"), "a version's details embed its backends")
		if strings.HasSuffix(request.Path, "/logging/s3") {
			reads[request.Path]++
			assert.Equal(t, 1, reads[request.Path], request.Path)
		}
	}
	assert.Len(t, reads, 12)
	t.Log(len(h.Requests()), "requests")
	assert.LessOrEqual(t, len(h.Requests()), 12*35)
}
