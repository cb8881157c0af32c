package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// planWith saves the first plan of a service that has a domain, two backends and some more attributes.
func planWith(t testing.TB, attributes, sensitive string) string {
	return writeFile(t, "plan.json", `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
		"address": "fastly_service.www", "mode": "managed", "type": "fastly_service", "name": "www",
		"change": {"actions": ["create"], "after_unknown": {"id": true, "cloned_version": true}, "after_sensitive": {`+sensitive+`}, "after": {
			"name": "www", "default_ttl": 3600, "domain": [{"name": "www.example.com"}],
			"condition": [{"name": "api", "type": "REQUEST", "priority": 10, "statement": "req.url ~ \"^/api\""}],
			"backend": [{"name": "site", "address": "site.example.com"}, {"name": "api", "address": "api.example.com", "request_condition": "api"}],
			`+attributes+`}}}]}`)
}

// snippets takes types and contents in turn, and names each snippet after its type.
func snippets(typesAndContents ...string) string {
	var blocks []map[string]any
	for i := 0; i < len(typesAndContents); i += 2 {
		blocks = append(blocks, map[string]any{"name": typesAndContents[i], "type": typesAndContents[i], "priority": 100, "content": typesAndContents[i+1]})
	}
	encoded, _ := json.Marshal(blocks)
	return `"snippet": ` + string(encoded)
}

func runSimulate(t testing.TB, input string, arguments ...string) (output, notes string, err error) {
	var stdout, stderr strings.Builder
	root := command("1.2.3")
	root.SetArgs(append([]string{"simulate"}, arguments...))
	root.SetIn(strings.NewReader(input))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	err = root.ExecuteContext(t.Context())
	return stdout.String(), stderr.String(), err
}

func decodeResults(t *testing.T, output string) (results []map[string]any) {
	require.NoError(t, json.Unmarshal([]byte(output), &results), output)
	return results
}

func TestSimulateTellsTheStoryAndWhatItMissed(t *testing.T) {
	plan := planWith(t, `"activate": false, `+snippets("recv", "set req.http.Seen = req.http.X-In;\nif (req.url == \"/never\") {\n  unset req.http.A;\n  error 404;\n}"), "")
	output, notes, err := runSimulate(t, "", "--coverage", "-H", "X-In: yes", plan, "/api/x", "www.example.com/api/x")
	require.NoError(t, err)
	assert.Contains(t, notes, "a draft that the apply will not activate")
	for _, want := range []string{
		"GET https://www.example.com/api/x\n  recv      snippet \"recv\" line 1: set req.http.Seen = \"yes\"\n",
		"  recv      condition \"api\": matched\n", "  backend   api: GET /api/x\n", "  cache     miss, stored for 3600s\n  response  200 OK\n",
		"  backend   none was asked\n  cache     hit\n", "  never ran    snippet \"recv\" lines 3-4\n",
	} {
		assert.Contains(t, output, want)
	}
}

func TestSimulateReportsEachFailureInItsPlaceAndGoesOn(t *testing.T) {
	plan := planWith(t, snippets("deliver", `if (req.url == "/id") { set resp.http.ID = req.service_id; }`), "")
	const requests = `[
		{"url": "/api", "expect": {"backend": "site", "status": 200, "headers": {"x-cache": null}}},
		{"url": "/", "orign": {}},
		{"url": "/id", "expect": {"headers": {"ID": null, "Absent": null}}},
		{"url": "/api", "expect": {"backend": null, "cache": "hit"}}]`
	output, notes, err := runSimulate(t, requests, "--json", "--requests", "-", plan)
	require.ErrorIs(t, err, errRequests)
	assert.Equal(t, "4 requests: 1 as expected, 2 not as expected, 1 with no answer.\n", notes)
	results := decodeResults(t, output)
	require.Len(t, results, 4)
	assert.Equal(t, []any{`Expected headers["x-cache"] to be null, but got "MISS".`, `Expected backend to be "site", but got "api".`}, results[0]["failures"])
	assert.Contains(t, results[1]["error"], `has no key "orign": the nearest is "origin"`)
	assert.Equal(t, "request 2 of <stdin>", results[1]["place"])
	assert.Equal(t, 2, strings.Count(fmt.Sprint(results[2]["failures"]), "cannot be judged"))
	assert.Empty(t, results[3]["failures"])
	assert.Nil(t, results[3]["backend"])
}

func TestSimulateGoesOnAfterAnUnknownAnswer(t *testing.T) {
	plan := planWith(t, snippets("recv", `if (req.url == "/id") { if (req.service_id == "x") { error 404; } }`), "")
	output, _, err := runSimulate(t, "", "--json", plan, "/id", "/api")
	require.ErrorIs(t, err, errRequests)
	results := decodeResults(t, output)
	assert.Contains(t, results[0]["error"], "not known yet")
	assert.Equal(t, "api", results[1]["backend"])
	assert.Contains(t, fmt.Sprint(results[1]["assumptions"]), "An earlier request had no answer")
}

func TestSimulateHidesSensitiveValuesAndStillComparesThem(t *testing.T) {
	plan := planWith(t, snippets("recv", `set req.http.Token = "hunter2";`), `"snippet": true`)
	const requests = `{"url": "/a", "expect": {"backend_headers": {"token": "wrong"}}}`
	for _, arguments := range [][]string{{"--requests", "-"}, {"--requests", "-", "--json"}, {"--vcl"}} {
		hidden, _, _ := runSimulate(t, requests, append(arguments, plan)...)
		assert.NotContains(t, hidden, "hunter2")
		assert.Contains(t, hidden, "(sensitive)")
		shown, _, _ := runSimulate(t, requests, append(arguments, plan, "--show-sensitive")...)
		assert.Contains(t, shown, "hunter2")
	}
	_, _, err := runSimulate(t, strings.Replace(requests, "wrong", "hunter2", 1), "--requests", "-", plan)
	assert.NoError(t, err)
}

func TestSimulateHidesWhySensitiveVCLStopsAndWhereItLogs(t *testing.T) {
	for _, code := range []string{`set req.http.A = hunter2.a.b;`, `set req.backend = hunter2;`, `log "syslog " req.service_id " hunter2 :: line";`} {
		plan := planWith(t, snippets("recv", code), `"snippet": true`)
		output, notes, err := runSimulate(t, "", plan, "/")
		assert.NotContains(t, fmt.Sprint(output, notes, err), "hunter2")
		output, notes, err = runSimulate(t, "", plan, "/", "--show-sensitive")
		assert.Contains(t, fmt.Sprint(output, notes, err), "hunter2")
	}
}

func TestSimulateHidesNamesThatMayBeSensitive(t *testing.T) {
	plan := planWith(t, `"header": [
		{"name": "hunter2", "type": "request", "action": "set", "destination": "http.X-Hunter2", "source": "\"a\"", "condition": "req.url"},
		{"name": "gone hunter2", "type": "response", "action": "delete", "destination": "http.Y-Hunter2"},
		{"name": "idle hunter2", "type": "request", "action": "delete", "destination": "http.Z", "request_condition": "api"}],
		"logging_https": [{"name": "logs", "format": "hunter2 %U", "format_version": 2}, {"name": "to hunter2", "format_version": 2}],
		"director": [{"name": "pool_hunter2", "backends": ["site"]}], "dictionary": [{"name": "d_hunter2"}], "acl": [{"name": "a_hunter2"}]`,
		`"director": true, "dictionary": true, "acl": true, "header": true, "backend": true, "logging_https": true`)
	for _, arguments := range [][]string{{"--coverage", "/"}, {"--coverage", "--json", "/"}, {"--vcl"}} {
		arguments = append([]string{plan}, arguments...)
		output, notes, err := runSimulate(t, "", arguments...)
		require.NoError(t, err)
		assert.NotContains(t, strings.ToLower(output+notes), "hunter2")
		assert.NotContains(t, output+notes, "site", "the backend's name")
		for _, want := range []string{"header (sensitive name ", "director (sensitive name ", "backend (sensitive name "} {
			assert.Contains(t, output, want)
		}
		output, _, _ = runSimulate(t, "", append(arguments, "--show-sensitive")...)
		assert.NotContains(t, output, "(sensitive")
		assert.Contains(t, strings.ToLower(output), "x-hunter2")
	}
}

func TestSimulateDoubtsASnippetOnlyWhereARequestReachesIt(t *testing.T) {
	state := writeFile(t, "terraform.tfstate", `{"version": 4, "resources": [
		{"mode": "managed", "type": "fastly_service_vcl", "name": "www", "instances": [{"attributes": {"id": "S", "default_ttl": 60,
			"backend": [{"name": "site", "address": "site.example.com"}], "dynamicsnippet": [{"name": "d", "type": "hit", "snippet_id": "D"}]}}]},
		{"mode": "managed", "type": "fastly_service_dynamic_snippet_content", "name": "d", "instances": [{
			"attributes": {"service_id": "S", "snippet_id": "D", "content": "set req.http.A = \"1\";"}}]}]}`)
	output, _, err := runSimulate(t, "", "--json", state, "/", "/")
	require.NoError(t, err)
	results := decodeResults(t, output)
	assert.NotContains(t, fmt.Sprint(results[0]["assumptions"]), "manage_snippets")
	assert.Contains(t, fmt.Sprint(results[1]["assumptions"]), "manage_snippets")
	output, _, err = runSimulate(t, `{"dynamic_snippets": {"d": ""}}`, "--json", "--inputs", "-", state, "/", "/")
	require.NoError(t, err)
	assert.NotContains(t, output, "dynamic_snippets")
}

func TestSimulatePrintsNoControlCharacter(t *testing.T) {
	plan := planWith(t, snippets("deliver", "set resp.http.A = {\"\x1b[2J\u009b\"};"), "")
	const requests = `{"url": "/\u202e", "origin": {"body": "\u001b]0;x\u0007\u007f"}}`
	for _, arguments := range [][]string{{"--requests", "-"}, {"--requests", "-", "--json"}, {"--vcl"}} {
		output, _, err := runSimulate(t, requests, append(arguments, plan)...)
		require.NoError(t, err)
		assert.Contains(t, output, "[2J")
		assert.False(t, strings.ContainsAny(output, "\x1b\x07\x7f\u009b\u202e"), output)
	}
	output, _, _ := runSimulate(t, requests, "--requests", "-", "--json", plan)
	assert.Equal(t, "\x1b]0;x\x07\x7f", decodeResults(t, output)[0]["body"])
}

func TestSimulateRefusesBadInputBeforeAnyOutput(t *testing.T) {
	plan := planWith(t, `"dictionary": [{"name": "redirects"}]`, "")
	files := strings.NewReplacer("PLAN", plan, "BINARY", writeFile(t, "tfplan", "PK\x03\x04"), "BROKEN", planWith(t, snippets("recv", "\nset beresp.ttl = 1s;"), ""),
		"INPUTS", writeFile(t, "inputs.json", `{"dictionaries": {"redirect": {}}}`))
	for arguments, want := range map[string]string{
		"":                             "give the JSON of a plan",
		"PLAN":                         "give a URL",
		"BINARY /":                     "Terraform's own format",
		"BROKEN /":                     `snippet "recv"`,
		"missing.json /":               `there is no file "missing.json"`,
		"--requests - - ":              "only once",
		"--requests - PLAN":            "has no request",
		"--vcl PLAN /":                 "only prints the program",
		"--listen 0 PLAN /":            "from clients",
		"-H nocolon PLAN /":            "Name: value",
		"--client-ip me PLAN /":        "not an IP address",
		"--origin apy=[::1]:1 PLAN /":  `the nearest is "api"`,
		"--origin api=ftp://x PLAN /":  "like http://localhost",
		"--inputs INPUTS PLAN /":       `"redirects"`,
		"--resource other.name PLAN /": "one of fastly_service.www",
	} {
		output, _, err := runSimulate(t, "", strings.Fields(files.Replace(arguments))...)
		assert.ErrorContains(t, err, want, arguments)
		assert.Empty(t, output, arguments)
	}
}

func TestSimulateJudgesOnlyRequestsForTheServicesDomains(t *testing.T) {
	const request = `{"url": "https://linked.example.org/", "wait": "1d", "expect": {"status": 200}}`
	plan := planWith(t, snippets("recv", ""), "")
	output, _, err := runSimulate(t, request, "--requests", "-", plan)
	require.ErrorIs(t, err, errRequests)
	assert.Contains(t, output, "No expectation can be judged")
	_, _, err = runSimulate(t, request, "--requests", "-", "--inputs", writeFile(t, "inputs.json", `{"domains": ["Linked.example.org"]}`), plan)
	assert.NoError(t, err)
}

func TestSimulateWritesValuesAsVCLDoes(t *testing.T) {
	plan := planWith(t, snippets("fetch", "set beresp.ttl = 100s; set beresp.ttl += 0.5s; set beresp.cacheable = true;\nif (req.http.A) { esi; }\nerror 601;"), "")
	output, _, err := runSimulate(t, "", "--coverage", plan, "/")
	require.NoError(t, err)
	for _, want := range []string{"set req.backend = F_", "ttl = 100s\n", "which gives 100.5s\n", "cacheable = true\n", ": error 601\n", `ran in part  snippet "fetch" line 2`} {
		assert.Contains(t, output, want)
	}
}

func TestSimulateHidesWhatAnOriginMayHaveEchoed(t *testing.T) {
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Echo", r.Header.Get("Token"))
		_, _ = io.WriteString(w, r.Header.Get("Token"))
	}))
	defer origin.Close()
	arguments := []string{"--origin", "api=" + origin.URL, planWith(t, snippets("recv", `set req.http.Token = "hunter2";`), `"snippet": true`), "/api/x"}
	output, _, err := runSimulate(t, "", arguments...)
	require.NoError(t, err)
	assert.NotContains(t, output, "hunter2")
	output, _, _ = runSimulate(t, "", append(arguments, "--show-sensitive")...)
	assert.Contains(t, output, "Echo: hunter2")
}

func TestSimulateServesABrowserAndAsksOnlyTheNamedOrigin(t *testing.T) {
	waiting, released := make(chan struct{}), make(chan struct{})
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/slow" {
			close(waiting)
			<-released
		}
		w.Header().Set("Location", "https://www.example.com/next?a=1")
		w.WriteHeader(http.StatusMovedPermanently)
		_, _ = fmt.Fprint(w, r.Host, " ", r.RequestURI, " ", r.Header["User-Agent"], r.Header["Accept-Encoding"])
	}))
	defer origin.Close()
	plan := planWith(t, `"request_setting": [{"name": "tls", "force_ssl": true}], `+snippets("deliver", `if (resp.status == 301) { set resp.response = "Elsewhere"; }`), "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	reader, writer := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- execute(ctx, writer, "simulate", "--listen", ":0", "--origin", "api="+origin.URL, plan)
		_ = writer.Close()
	}()
	address, err := bufio.NewReader(reader).ReadString('\n')
	require.NoError(t, err)
	address = strings.TrimSpace(address)
	require.Contains(t, address, "http://127.0.0.1:")
	go func() { _, _ = io.Copy(io.Discard, reader) }()

	transport := &http.Transport{DisableCompression: true}
	get := func(host, path string) (status int, header http.Header, body string) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address+path, nil)
		request.Host, request.Header["User-Agent"] = host, nil
		response, err := transport.RoundTrip(request)
		if !assert.NoError(t, err) {
			return 0, nil, ""
		}
		defer func() { _ = response.Body.Close() }()
		content, _ := io.ReadAll(response.Body)
		assert.Equal(t, response.StatusCode == http.StatusMovedPermanently, response.Status == "301 Elsewhere")
		return response.StatusCode, response.Header, string(content)
	}
	status, header, body := get("", "/api/a%2fb?x")
	assert.Equal(t, http.StatusMovedPermanently, status)
	assert.Equal(t, "www.example.com /api/a%2fb?x [] []", body)
	assert.Equal(t, address+"/next?a=1", header.Get("Location"))
	_, header, _ = get("www.example.com", "/api/a%2fb?x")
	assert.Equal(t, []string{"HIT", "https://www.example.com/next?a=1"}, []string{header.Get("X-Cache"), header.Get("Location")})
	head, err := http.NewRequestWithContext(ctx, http.MethodHead, address+"/api/a%2fb?x", nil)
	require.NoError(t, err)
	response, err := transport.RoundTrip(head)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.EqualValues(t, len(body), response.ContentLength)
	status, _, _ = get("other.example.org", "/")
	assert.Equal(t, http.StatusMisdirectedRequest, status)

	var slow, others sync.WaitGroup
	slow.Go(func() {
		_, _, body := get("", "/api/slow")
		assert.Contains(t, body, "/api/slow")
	})
	<-waiting
	for i := range 8 {
		others.Go(func() {
			status, _, body := get("", fmt.Sprint("/", i))
			assert.Equal(t, http.StatusOK, status)
			assert.Empty(t, body)
		})
	}
	others.Wait()
	close(released)
	slow.Wait()
	stop()
	assert.NoError(t, <-ended)
}

// heapWatcher discards output, and records the live heap each time that another 4 MB have come.
type heapWatcher struct {
	written int
	heaps   []uint64
}

func (w *heapWatcher) Write(output []byte) (int, error) {
	if w.written += len(output); w.written > len(w.heaps)*(4<<20) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		w.heaps = append(w.heaps, stats.HeapAlloc)
	}
	return len(output), nil
}

// BenchmarkSimulate has 200 rules that all have to be tried. Every request is passed, so that the cache stays empty.
func BenchmarkSimulate(b *testing.B) {
	const count = 50_000
	var rules, requests strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rules, "if (req.url ~ \"^/section%d/([a-z]+)/(\\d+)$\") { set req.http.Rule = \"%[1]d \" re.group.1; }\n", i)
	}
	for i := range count {
		fmt.Fprintf(&requests, "GET https://www.example.com/section%d/page/%d\n", i%250, i)
	}
	plan, file := planWith(b, snippets("recv", rules.String()+"return(pass);"), ""), writeFile(b, "requests.txt", requests.String())
	for name, flag := range map[string]string{"text": "--json=false", "json": "--json"} {
		b.Run(name, func(b *testing.B) {
			var output heapWatcher
			for b.Loop() {
				output = heapWatcher{}
				require.NoError(b, execute(b.Context(), &output, "simulate", flag, "--requests", file, plan))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/request")
			// The first sample comes before every pattern has been used.
			b.ReportMetric((float64(output.heaps[len(output.heaps)-1])-float64(output.heaps[1]))/1024, "KB-growth")
		})
	}
}
