package subcommands

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// capped returns the built binary with 1 GiB of memory and 20 seconds of CPU time. Only Linux enforces the first.
func capped(t *testing.T, w *acctest.Workspace, arguments string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", `ulimit -d 1048576 && ulimit -t 20 && exec "$0" `+arguments, w.UseBinary())
	command.Dir, command.Env = w.Dir, []string{}
	return command
}

// withSmallPlan returns a workspace whose plan.json creates a service with one backend.
func withSmallPlan(t *testing.T) *acctest.Workspace {
	w := acctest.New(t)
	w.Write("plan.json", `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
		"address": "fastly_service.www", "mode": "managed", "type": "fastly_service", "name": "www", "change": {"actions": ["create"],
		"after": {"name": "www", "domain": [{"name": "www.example.com"}], "backend": [{"name": "site", "address": "site.example.com"}]}}}]}`)
	return w
}

// repeater is a stream that never ends.
type repeater struct {
	text string
	at   int
}

func (r *repeater) Read(buffer []byte) (int, error) {
	n := copy(buffer, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

func endless(start, repeated string) io.Reader {
	return io.MultiReader(strings.NewReader(start), &repeater{text: strings.Repeat(repeated, 1<<16)})
}

func TestAnInputPastALimitIsRefusedInOneLine(t *testing.T) {
	w := withSmallPlan(t)
	for _, name := range []string{"huge", "huge.vcl"} {
		w.Write(name, "")
		require.NoError(t, os.Truncate(filepath.Join(w.Dir, name), 17<<30))
	}
	w.Write("deep.json", strings.Repeat(`{"a":`, 201))
	blocks := emptyBackends(50_001)
	w.Write("blocks.json", planOfService(blocks))
	const service = `"address": "fastly_service.www", "mode": "managed", "type": "fastly_service", "name": "www"`
	w.Write("state.json", `{"format_version": "1.0", "values": {"root_module": {"resources": [{`+service+`, "values": `+blocks+`}]}}}`)
	w.Write("blocks.tfstate", `{"version": 4, "resources": [{`+service+`, "instances": [{"attributes": `+blocks+`}]}]}`)
	const manyBlocks = `has more than 50,000 blocks in "fastly_service.www"`
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err := zipper.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	w.Write("zeros.gz", strings.Repeat(packed.String(), 3000))

	const hugePlan, requests, har = `"huge" is larger than 512 MiB, which is the limit for a plan or a state: `, "simulate plan.json --requests -", `{"log": {"entries": [`
	for _, c := range []struct {
		arguments string
		stdin     io.Reader
		want      string
	}{
		{"summary huge", nil, hugePlan},
		{"affected huge", nil, hugePlan},
		{"check huge", nil, hugePlan},
		{"simulate huge /", nil, hugePlan},
		{"summary -", endless("", " "), `"<stdin>" is larger than 512 MiB`},
		{"summary deep.json", nil, `"deep.json" is nested more than 200 levels deep`},
		{"affected -", io.LimitReader(endless("[", "0,"), 40_000_002), "has more than 20 million values"},
		{"summary -", io.LimitReader(endless(`{"backend": [`, "{},"), 6<<20), "has more than 2 million blocks"},
		{"summary blocks.json", nil, manyBlocks},
		{"check state.json", nil, manyBlocks},
		{"simulate blocks.tfstate /", nil, manyBlocks},
		{"summary plan.json --plan-log huge", nil, `"huge" is larger than 256 MiB`},
		{"check huge.vcl", nil, `"huge.vcl" is larger than 16 MiB`},
		{"check -", io.LimitReader(endless("", "#"), 16<<20+1), `"<stdin>" is larger than 16 MiB`},
		{"simulate plan.json / --inputs huge", nil, `"huge" is larger than 64 MiB`},
		{"simulate plan.json / --inputs deep.json", nil, "is nested more than 200 levels deep"},
		{"simulate plan.json / --inputs -", io.LimitReader(endless("[", "0,"), 5<<20), "has more than 2 million values"},
		{"simulate plan.json --requests huge", nil, `"huge" is larger than 16 GiB`},
		{"summary plan.json --requests huge", nil, `"huge" is larger than 16 GiB`},
		{"simulate plan.json --requests zeros.gz", nil, "at line 1, it is larger than 1 MiB"},
		{requests, endless("/a\n/", "b"), "at line 2, it is larger than 1 MiB"},
		{requests, endless(`{"url": "`, "a"), "an entry is larger than 64 MiB"},
		{requests, endless("", "["), "an entry is nested more than 2000 levels deep"},
		{requests, endless(har+`{"response": "`, "a"), "an entry is larger than 64 MiB"},
		{requests, endless(har+`{"request": {"headers": [`, "{},"), "an entry has more than 1 million values"},
	} {
		t.Run(c.arguments, func(t *testing.T) {
			var stderr strings.Builder
			command := capped(t, w, c.arguments)
			command.Stdin, command.Stderr = c.stdin, &stderr
			assert.EqualError(t, command.Run(), "exit status 1")
			assert.Contains(t, stderr.String(), c.want)
			assert.Regexp(t, `^Error: .*, which is the limit for [^:]+: .+\n$`, stderr.String())
		})
	}
}

func emptyBackends(count int) string {
	return `{"backend": [{}` + strings.Repeat(",{}", count-1) + `]}`
}

func planOfService(attributes string) string {
	return `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{"address": "fastly_service.www", "mode": "managed",
		"type": "fastly_service", "name": "www", "change": {"actions": ["create"], "after": ` + attributes + `}}]}`
}

func TestAServiceAtTheLimitOnBlocksIsSummarized(t *testing.T) {
	w := acctest.New(t)
	w.Write("plan.json", planOfService(emptyBackends(50_000)))
	output, err := capped(t, w, "summary plan.json").Output()
	require.NoError(t, err)
	assert.Contains(t, string(output), "The plan changes 1 Fastly resource")
}

func TestTheLargestVCLGetsAFinding(t *testing.T) {
	w := acctest.New(t)
	for _, c := range []struct {
		start, repeated, end string
		size                 int64
		want                 string
	}{
		{"sub vcl_recv ", "{", "", 16 << 20, "more than 2 million words and symbols"},
		{"sub vcl_recv ", "{", "", 1_999_000, "nested more than 200 levels deep"},
		{"sub vcl_recv { log ", "a ", "", 3_999_000, "this word is not a variable"},
		{`sub vcl_recv { if (req.url ~ "`, "a?", `") {} }`, 15 << 20, "is longer than 1 MiB"},
	} {
		command := capped(t, w, "check -")
		command.Stdin = io.MultiReader(io.LimitReader(endless(c.start, c.repeated), c.size), strings.NewReader(c.end))
		output, _ := command.CombinedOutput()
		assert.Contains(t, string(output), c.want)
	}
}

func TestTheServerRefusesABodyPastTheLimit(t *testing.T) {
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, endless("", "a")) }))
	defer origin.Close()
	var stderr strings.Builder
	server := capped(t, withSmallPlan(t), "simulate plan.json --listen 0 --origin site="+origin.URL)
	server.Stderr = &stderr
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	address, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)

	send := func(method string, body io.Reader, length int64) string {
		request, err := http.NewRequestWithContext(t.Context(), method, strings.TrimSpace(address), body)
		require.NoError(t, err)
		if request.ContentLength = length; body != nil {
			request.Header.Set("Expect", "100-continue")
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		return fmt.Sprint(response.StatusCode, " ", string(text))
	}
	assert.Contains(t, send(http.MethodPost, endless("", "a"), 3<<30), "413 The request's body is larger than 256 MiB")
	assert.Regexp(t, "^503 ", send(http.MethodGet, nil, 0))
	require.NoError(t, server.Process.Signal(os.Interrupt))
	require.NoError(t, server.Wait())
	assert.Contains(t, stderr.String(), "the origin's body is larger than 256 MiB")
}
