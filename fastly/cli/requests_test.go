package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

type attributes = map[string]any

// site is a live service with one domain and one backend. It takes the types and contents of snippets in turn.
func site(name string, more attributes, vcl ...string) attributes {
	var blocks []attributes
	for i := 0; i < len(vcl); i += 2 {
		blocks = append(blocks, attributes{"name": vcl[i], "type": vcl[i], "priority": 100, "content": vcl[i+1]})
	}
	service := attributes{
		"id": name, "name": name, "default_ttl": 3600, "activate": true, "active_version": 7, "cloned_version": 7, "snippet": blocks,
		"domain": []attributes{{"name": name + ".example.com"}}, "backend": []attributes{{"name": "origin", "address": "origin.example.com"}},
	}
	maps.Copy(service, more)
	return service
}

// changeOf takes the marks, such as after_unknown, last.
func changeOf(address string, before, after attributes, marks ...attributes) attributes {
	change := attributes{"actions": []string{"update"}, "before": before, "after": after}
	if before == nil {
		change["actions"] = []string{"create"}
	} else if after == nil {
		change["actions"] = []string{"delete"}
	}
	for _, each := range marks {
		maps.Copy(change, each)
	}
	resourceType, name, _ := strings.Cut(address, ".")
	return attributes{"address": address, "mode": "managed", "type": resourceType, "name": name, "change": change}
}

func summarizeRequests(t testing.TB, requests io.Reader, changes []attributes, flags ...string) (string, error) {
	plan, err := json.Marshal(attributes{"format_version": "1.2", "planned_values": attributes{}, "resource_changes": changes})
	require.NoError(t, err)
	var output strings.Builder
	root := command("1.2.3")
	root.SetArgs(append([]string{"summary", "--requests", "-", writeFile(t, "plan.json", string(plan))}, flags...))
	root.SetIn(requests)
	root.SetOut(&output)
	root.SetErr(io.Discard)
	err = root.ExecuteContext(t.Context())
	return output.String(), err
}

func TestWhatChangesForVisitors(t *testing.T) {
	const www, shop = "fastly_service.www", "fastly_service.shop"
	edit := func(before, after attributes, marks ...attributes) []attributes {
		return []attributes{changeOf(www, before, after, marks...)}
	}
	plain, broken := site("www", nil), site("www", nil, "recv", `if (req.url == "/a") { error 503; }`)
	redirecting := site("www", attributes{"dictionary": []attributes{{"name": "moved", "dictionary_id": "d"}}},
		"recv", `if (table.contains(moved, req.url.path)) { error 601; }`,
		"error", `if (obj.status == 601) { set obj.status = 301; set obj.http.Location = table.lookup(moved, req.url.path); return(deliver); }`)
	items := func(items attributes) attributes {
		return attributes{"service_id": "www", "dictionary_id": "d", "manage_items": true, "items": items}
	}
	itemsOnly := append(edit(redirecting, redirecting), changeOf("fastly_service_dictionary_items.moved", items(attributes{"/b": "/x"}), items(attributes{"/a": "/new", "/b": "/y"})))
	guarded := site("www", attributes{"acl": []attributes{{"name": "banned", "acl_id": "a"}}}, "recv", `if (client.ip ~ banned) { error 403; }`)
	dynamic := site("www", attributes{"dynamicsnippet": []attributes{{"name": "live", "type": "recv", "priority": 1, "snippet_id": "s"}}})
	content := func(text string) attributes {
		return attributes{"service_id": "www", "snippet_id": "s", "manage_snippets": true, "content": text}
	}
	twoDomains := site("www", attributes{"domain": []attributes{{"name": "www.example.com"}, {"name": "old.example.com"}}})
	two := append(edit(plain, broken), changeOf(shop, site("shop", nil), site("shop", attributes{"default_ttl": 60})))
	signing := site("www", attributes{"dictionary": []attributes{{"name": "keys", "dictionary_id": "d"}}}, "miss", `set bereq.http.Key = table.lookup(keys, "k");`)
	private := attributes{"service_id": "www", "dictionary_id": "d", "key": "k"}
	routed := func(path string) attributes {
		return site("www", attributes{
			"condition": []attributes{{"name": "api", "type": "REQUEST", "priority": 10, "statement": `req.url == "` + path + `"`}},
			"backend":   []attributes{{"name": "origin", "address": "origin.example.com"}, {"name": "api", "address": "api.example.com", "request_condition": "api"}},
		})
	}
	at := func(address any, port int) attributes {
		return attributes{"backend": []attributes{{"name": "origin", "address": address, "port": port}}}
	}
	const noisy = `set resp.http.V = req.vcl.version; set resp.http.ID = uuid.version4();`
	linked := attributes{"id": "x", "fqdn": "linked.example.com", "service_id": "www"}

	for name, test := range map[string]struct {
		changes  []attributes
		requests string
		flags    []string
		// stops has the kinds of danger that are found.
		stops string
		want  []string
	}{
		"only items": {changes: itemsOnly, requests: "/a\n/b\n/c\n/a", want: []string{
			"4 requests: 3 changed, 1 unchanged.",
			"dictionary \"moved\": 2 requests, such as\n    GET /a (line 1)\n      status 200 -> 301\n      redirect (none) -> \"/new\"\n      backend \"origin\" -> (none)\n  fastly",
			`redirect (text hidden) -> "/y"`,
		}},
		"old text on request": {changes: itemsOnly, requests: "/b", flags: []string{"--show-text"}, want: []string{`redirect "/x" -> "/y"`}},
		"inputs hold on both sides": {
			changes: itemsOnly, requests: "/b", flags: []string{"--inputs", writeFile(t, "in.json", `{"dictionaries": {"moved": {"/b": "/z"}}}`)}, want: []string{"0 changed, 1 unchanged"},
		},
		"an entry": {
			changes:  append(edit(guarded, guarded), changeOf("fastly_service_acl_entries.a", nil, attributes{"service_id": "www", "acl_id": "a", "entries": attributes{"192.0.2.0/24": ""}})),
			requests: `[{"url": "/", "client_ip": "192.0.2.1"}, {"url": "/", "client_ip": "198.51.100.1"}]`, stops: "new_4xx", want: []string{`www, acl "banned": 1 request`},
		},
		"snippet content": {
			changes:  append(edit(dynamic, dynamic), changeOf("fastly_service_dynamic_snippet_content.s", content(""), content("return(pass);"))),
			requests: "/", want: []string{`snippet "live": 1 request`, "cache miss -> pass\n      ttl 3600s -> (none)\n  Each"},
		},
		"content that only state gets": {
			changes: append(edit(dynamic, dynamic), changeOf("fastly_service_dynamic_snippet_content.s",
				attributes{"service_id": "www", "snippet_id": "s", "content": ""}, attributes{"service_id": "www", "snippet_id": "s", "content": "error 500;"})),
			requests: "/", want: []string{"Nothing changes at Fastly", "1 unchanged"},
		},
		"a private item in a header": {
			changes: append(edit(signing, site("www", attributes{"dictionary": signing["dictionary"], "snippet": signing["snippet"], "comment": "New"})),
				changeOf("fastly_service_private_dictionary_item.k", private, private)),
			requests: "/", want: []string{"0 unchanged, 1 not judged", "The status stays the same"},
		},
		"a changed block that does the same is no cause": {
			changes:  edit(site("www", nil, "recv", `set req.http.A = "1";`), site("www", nil, "recv", "# Why.\nset req.http.A = \"1\";", "deliver", `set resp.http.B = "2";`)),
			requests: "/", want: []string{`www, snippet "deliver": 1 request`, `header "B" (none) -> "2"`},
		},
		"only on a hit": {changes: edit(plain, site("www", nil, "hit", "error 500;")), requests: "/", stops: "new_5xx", want: []string{`snippet "hit"`, "when it is sent again"}},
		"the cache key": {changes: edit(plain, site("www", nil, "hash", `set req.hash += "x";`)), requests: "/", want: []string{"cache key changed (values hidden)"}},
		"noise": {
			changes:  edit(site("www", nil, "deliver", noisy), site("www", attributes{"cloned_version": nil}, "deliver", "if (randombool(1, 2)) {}\n"+noisy), attributes{"after_unknown": attributes{"cloned_version": true}}),
			requests: "/\n/\n/b", want: []string{"0 changed, 3 unchanged", "3 requests: A random value was drawn."},
		},
		"the host picks the service": {changes: two, requests: "shop.example.com/a\nelse.example.org/a", want: []string{
			"1 changed, 0 unchanged, 1 for other hosts", "shop, the service's settings: 1 request", "ttl 3600s -> 60s",
		}},
		"no host":             {changes: two, requests: "/a", stops: "new_5xx", want: []string{"1 request: 1 changed", "www, snippet", "shop, the", "add --resource"}},
		"no host, one chosen": {changes: two, requests: "/a", flags: []string{"--resource", shop}, want: []string{"shop, the"}},
		"created":             {changes: edit(nil, site("www", attributes{"id": nil})), requests: "/", want: []string{"creating the service", "status (not served) -> 200"}},
		"destroyed":           {changes: edit(plain, nil), requests: "/", stops: "new_5xx", want: []string{"destroying the service", "status 200 -> (not served)"}},
		"forgotten":           {changes: edit(plain, nil, attributes{"actions": []string{"forget"}}), requests: "/", want: []string{"1 unchanged"}},
		"a removed domain":    {changes: edit(twoDomains, plain), requests: "old.example.com/\n/", stops: "new_5xx", want: []string{"1 changed, 1 unchanged", "removing the domain"}},
		"a versionless domain": {
			changes: append(edit(plain, plain), changeOf("fastly_domain.d", linked, nil)), requests: "linked.example.com/", stops: "new_5xx", want: []string{"removing the domain"},
		},
		"unknown": {
			changes:  edit(plain, site("www", attributes{"snippet": []attributes{{"name": "x", "type": "recv", "priority": 1}}}), attributes{"after_unknown": attributes{"snippet": []attributes{{"content": true}}}}),
			requests: "/", stops: "new_5xx new_4xx", want: []string{"0 unchanged, 1 not judged", "After the change, the answer depends on what is not known yet"},
		},
		"stopped": {
			changes: edit(plain, site("www", nil, "recv", `if (req.url == "/a") { return(upgrade); }`)), requests: "/a\n/b", stops: "new_5xx new_4xx", want: []string{"1 unchanged, 1 not judged"},
		},
		"a promotion": {
			changes:  edit(site("www", attributes{"activate": false, "active_version": 6}), site("www", attributes{"active_version": nil}), attributes{"after_unknown": attributes{"active_version": true}}),
			requests: "/", stops: "new_5xx new_4xx", want: []string{"version 6 is active, and the plan has only the draft"},
		},
		"a condition": {
			changes: edit(routed("/x"), routed("/a")), requests: "/a\n/b", want: []string{"1 changed, 1 unchanged", `www, condition "api": 1 request`, `backend "origin" -> "api"`},
		},
		"a backend's host": {
			changes:  edit(plain, site("www", attributes{"backend": []attributes{{"name": "origin", "address": "origin.example.com", "override_host": "inner.example.com"}}})),
			requests: "/\n/b\n/c\n/d\n/e", want: []string{`www, backend "origin": 5 requests`, `backend header "Host" (text hidden) -> "inner.example.com"`},
		},
		"a backend's address": {
			changes:  edit(site("www", at("a.example.com", 80)), site("www", at("b.example.com", 80), "deliver", `set resp.http.A = "1";`)),
			requests: "/", want: []string{`www, backend "origin" and snippet "deliver": 1 request`, `backend address "http://a.example.com:80" -> "http://b.example.com:80"`},
		},
		"a backend's port": {changes: edit(site("www", at("a.example.com", 80)), site("www", at("a.example.com", 81))), requests: "/", want: []string{`-> "http://a.example.com:81"`}},
		"a sensitive address": {
			changes:  edit(site("www", at("a.example.com", 80)), site("www", at("b.example.com", 80)), attributes{"after_sensitive": attributes{"backend": []attributes{{"address": true}}}}),
			requests: "/", want: []string{"backend address (sensitive) -> (sensitive)"},
		},
		"an unknown address": {
			changes:  edit(site("www", at("a.example.com", 80)), site("www", at(nil, 80)), attributes{"after_unknown": attributes{"backend": []attributes{{"address": true}}}}),
			requests: "/", want: []string{`backend address "http://a.example.com:80" -> (unknown)`},
		},
		"a changed block that is no longer reached is no cause": {
			changes: edit(site("www", at("a.example.com", 80), "fetch", `set beresp.http.A = "1";`),
				site("www", at("b.example.com", 80), "fetch", `set beresp.http.A = "2";`, "recv", "error 401;")),
			requests: "/", stops: "new_4xx", want: []string{`www, snippet "recv": 1 request`},
		},
		"one change to several statuses is one group": {
			changes:  edit(broken, site("www", nil, "recv", `if (req.url == "/a") { error 503; }`, "deliver", `set resp.http.A = "1";`)),
			requests: "/a\n/b", want: []string{`snippet "deliver": 2 requests`},
		},
		"a refusal that ends": {
			changes: edit(site("www", nil, "recv", "error 403;"), plain), requests: "/", stops: "wider_access", want: []string{"now 200 for 1 request that the service refused"},
		},
		"a lost host is one group": {changes: edit(broken, nil), requests: "/b\n/a", stops: "new_5xx", want: []string{"destroying the service: 2 requests"}},
		"more than the examples":   {changes: edit(plain, nil), requests: "/a\n/b\n/c\n/d", stops: "new_5xx", want: []string{"4 requests, such as\n    GET /a"}},
		"an error that was there":  {changes: edit(broken, site("www", nil, "recv", `if (req.url == "/a") { error 502; }`)), requests: "/a", want: []string{"status 503 -> 502"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, kind := range []string{"new_4xx", "new_5xx", "wider_access"} {
				output, err := summarizeRequests(t, strings.NewReader(test.requests), test.changes, append(test.flags, "--fail-on", kind)...)
				if strings.Contains(test.stops, kind) {
					require.ErrorIs(t, err, errGateStops, output)
				} else {
					require.NoError(t, err, output)
				}
				for _, want := range test.want {
					require.Contains(t, output, want)
				}
			}
		})
	}

	for want, arguments := range map[string][]string{
		"no request is for a domain":           {"else.example.org/"},
		"line 2: a request has to be":          {"/\na b c d"},
		"no service at x.y":                    {"/", "--resource", "x.y"},
		"can be read only once":                {"/", "--inputs", "-"},
		`no service has the dictionary "typo"`: {"/", "--inputs", writeFile(t, "in.json", `{"dictionaries": {"typo": {}}}`)},
	} {
		_, err := summarizeRequests(t, strings.NewReader(arguments[0]), two, arguments[1:]...)
		assert.ErrorContains(t, err, want)
	}
}

func TestRequestsAreNotJudgedIfAnActionActivatesAVersion(t *testing.T) {
	plan, err := json.Marshal(attributes{
		"format_version": "1.2", "planned_values": attributes{},
		"resource_changes":   []attributes{changeOf("fastly_service.www", site("www", nil), site("www", nil), attributes{"actions": []string{"no-op"}})},
		"action_invocations": []attributes{{"address": "action.a.b", "type": "fastly_service_version_activate", "config_values": attributes{"service_id": "www", "version": 8}}},
	})
	require.NoError(t, err)
	var output strings.Builder
	err = execute(t.Context(), &output, "summary", "--fail-on", "new_5xx", "--requests", writeFile(t, "urls", "/"), writeFile(t, "plan.json", string(plan)))
	require.ErrorIs(t, err, errGateStops)
	assert.Contains(t, output.String(), "an action activates a version")
}

func TestDiffRunsRequestsThroughBothVersions(t *testing.T) {
	h := newHistory(t, "PUT version/1/clone POST version/2/snippet?name=s&type=deliver&dynamic=0&content=set+resp.http.A+%3D+%22text%22%3B")
	output := h.run(strings.NewReader("/?q=1"), "diff", "--requests", "-", "www", "www@2")
	assert.Contains(t, output, `ID@2, snippet "s": 1 request`+"\n    GET /?q=(hidden) (line 1)\n"+`      header "A" (none) -> "text"`)
	assert.Contains(t, h.run(strings.NewReader("/"), "diff", "--markdown", "--requests", "-", "www", "www@2"), `header "A" (none) -> (text hidden)`)

	other := h.create("other")
	for _, request := range []string{"backend?name=origin&address=origin.example.com&port=80", "domain?name=other.example.com"} {
		servicetest.Send(t, h.Server, other, "POST version/1/"+request)
	}
	h.then("POST version/2/domain?name=www.example.com")
	output = h.run(strings.NewReader("other.example.com/\nwww.example.com/"), "diff", "--requests", "-", "other@1", "www@2")
	assert.Contains(t, output, `snippet "s": 2 requests`, "each of two services gets the requests for the other's domains")
}

// Two files that differ only in their secrets give the same output, so no encoding of a secret can be in it.
func TestNoSecretOfARequestReachesTheOutput(t *testing.T) {
	const copies = `set req.http.All = req.url req.http.Cookie req.http.Authorization req.http.Referer req.body client.ip;
		set req.http.Encoded = digest.base64(req.http.All);
		header.set(req, "X" subfield(req.url.qs, "token", "&"), "1");
		set req.url = "/v2/" std.strrev(req.url.qs) req.http.Cookie:id;
		if (req.http.Cookie) { set req.http.Member = req.http.Cookie; }`
	changes := []attributes{changeOf("fastly_service.www", site("www", nil), site("www", nil, "recv", copies,
		"deliver", `set resp.http.Location = req.http.All; set resp.http.Set-Cookie = "key=from-the-service"; set resp.http.Echo = resp.http.Origin-Secret;`))}
	for _, format := range []string{"--json", "--markdown", "--json=false"} {
		var outputs []string
		for i, secret := range []string{"hunter2", "swordfish"} {
			requests := strings.NewReplacer("SECRET", secret, "LAST", fmt.Sprint(i)).Replace(`[{"url": "/p;id=SECRET?token=SECRET&SECRET&SECRET==",
				"headers": {"Cookie": "id=SECRET", "Authorization": "SECRET", "Referer": "/?SECRET"}, "body": "SECRET", "client_ip": "192.0.2.LAST",
				"origin": {"headers": {"Origin-Secret": "SECRET"}}}]`)
			output, err := summarizeRequests(t, strings.NewReader(requests), changes, format, "--show-text")
			require.NoError(t, err)
			outputs = append(outputs, output)
		}
		assert.Equal(t, outputs[0], outputs[1])
		assert.Contains(t, outputs[0], "/p;(hidden)?token=(hidden)&(hidden)&(hidden)")
		assert.Contains(t, outputs[0], "/v2/)neddih(")
	}
}

func TestRequestsHideWhatIsSensitiveInTheService(t *testing.T) {
	before := site("www", attributes{"dictionary": []attributes{{"name": "keys", "dictionary_id": "d"}}})
	after := site("www", attributes{"dictionary": before["dictionary"], "header": []attributes{
		{"name": "h", "type": "request", "action": "set", "destination": "http.Secret-Name", "source": `"secret-value"`, "priority": 1},
	}}, "miss", `set bereq.http.Key = table.lookup(keys, "k"); set bereq.http.Authorization = "secret-token";`)
	output, err := summarizeRequests(t, strings.NewReader("/"), []attributes{changeOf("fastly_service.www", before, after, attributes{"after_sensitive": attributes{"header": true}})},
		"--json", "--show-text", "--inputs", writeFile(t, "in.json", `{"dictionaries": {"keys": {"k": "secret-item"}}}`))
	require.NoError(t, err)
	var result struct{ Visitors report.Visitors }
	require.NoError(t, json.Unmarshal([]byte(output), &result))
	assert.Len(t, result.Visitors.Groups[0].Examples[0].Differences, 3)
	assert.NotContains(t, strings.ToLower(fmt.Sprint(result)), "secret")
}

func TestMarkdownOfRequestsStaysTextAndFitsAComment(t *testing.T) {
	pieces := []string{"`", "```", "````````", "``````````", "~~~", "<img/src=x>", "</details>", "@team", "[a](b)", "**", `"`, `\`, "|", "é", "\u202e", "\u2028", "%0A```%0A@team", "%0D", "&", "="}
	var rules strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rules, "if (req.url ~ \"^/%d/\") { error %d; }\n", i, 400+5*i)
	}
	changes := []attributes{changeOf("fastly_service.www", site("www", nil), site("www", nil, "recv", rules.String(),
		"deliver", `set resp.http.Location = urldecode(req.url); set resp.http.Copy = req.http.In req.url;`))}
	wasCut := false
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 23))
		text := func() (text string) {
			for range random.IntN(1 << random.IntN(10)) {
				text += pieces[random.IntN(len(pieces))]
			}
			return text
		}
		var requests []attributes
		for range 1 + seed*25 {
			requests = append(requests, attributes{"url": fmt.Sprintf("/%d/MARK%s?%s", random.IntN(45), text(), text()), "headers": attributes{"In": "MARK" + text()}})
		}
		file, err := json.Marshal(requests)
		require.NoError(t, err)
		output, err := summarizeRequests(t, strings.NewReader(string(file)), changes, "--markdown")
		require.NoError(t, err)
		require.LessOrEqual(t, len(output), 65_536, "seed %d", seed)
		require.Contains(t, output, "MARK")
		wasCut = wasCut || strings.Contains(output, "which the command prints without --markdown")

		// This follows CommonMark's rule for where a code block ends.
		fence := ""
		for _, line := range regexp.MustCompile(`\r\n?|\n`).Split(output, -1) {
			trimmed := strings.TrimSpace(line)
			switch ticks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))]; {
			case fence == "" && len(ticks) >= 3:
				fence = ticks
			case fence == "":
				require.NotRegexp(t, "MARK|@team|<img", line, "seed %d", seed)
			case ticks == trimmed && len(ticks) >= len(fence):
				fence = ""
			}
		}
		require.Empty(t, fence, "seed %d", seed)
	}
	assert.True(t, wasCut)
}

// logOf makes up an access log as it is read, and records the live heap at each tenth of it.
type logOf struct {
	lines, made int
	rest        []byte
	heaps       []uint64
}

func (l *logOf) Read(buffer []byte) (int, error) {
	if len(l.rest) == 0 {
		if l.made == l.lines {
			return 0, io.EOF
		}
		if l.made++; l.made%(l.lines/10) == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			l.heaps = append(l.heaps, stats.HeapAlloc)
		}
		l.rest = fmt.Appendf(nil, `192.0.2.%d - - [02/Jan/2026:10:00:00 +0000] "GET /section%d/page/%d?id=%[3]d HTTP/1.1" 200 512 "-" "Mozilla/5.0"`+"\n", l.made%256, l.made%250, l.made)
	}
	count := copy(buffer, l.rest)
	l.rest = l.rest[count:]
	return count, nil
}

// BenchmarkSummaryOfRequests has 200 rules that all have to be tried, and 100,000 URLs that are all different and all cached.
func BenchmarkSummaryOfRequests(b *testing.B) {
	var rules strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rules, "if (req.url.path ~ \"^/section%d/([a-z]+)/(\\d+)$\") { set req.http.Rule = \"%[1]d \" re.group.1; }\n", i)
	}
	before := site("www", nil, "recv", rules.String())
	for name, test := range map[string]struct {
		after attributes
		want  string
	}{
		"one rule":      {site("www", nil, "recv", strings.Replace(rules.String(), `"7 "`, `"seven "`, 1)), "400 changed, 99600 unchanged"},
		"every request": {site("www", nil, "recv", rules.String(), "deliver", `set resp.http.New = "1";`), "100000 changed"},
	} {
		b.Run(name, func(b *testing.B) {
			var log logOf
			for b.Loop() {
				log = logOf{lines: 100_000}
				output, err := summarizeRequests(b, &log, []attributes{changeOf("fastly_service.www", before, test.after)})
				require.NoError(b, err)
				require.Contains(b, output, test.want)
			}
			b.ReportMetric((float64(log.heaps[9])-float64(log.heaps[0]))/1024, "KB-growth")
		})
	}
}
