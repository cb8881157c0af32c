package emulator

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var limiterForm = []string{
	"name=limiter", "action=log_only", "client_key[]=req.http.Host", "http_methods[]=GET",
	"rps_limit=10", "window_size=1", "penalty_box_duration=1",
}

func TestNamesInPaths(t *testing.T) {
	c, _, draft := newDraft(t)
	for _, name := range []string{"a b", "a/b", "/", "it's", "#?%", "a%2Fb", "a+b", "é"} {
		c.post(draft+"/header", "name="+name).ok()
		c.get(draft + "/header/" + strings.ReplaceAll(url.PathEscape(name), "+", "%2B")).has(jsonObject{"name": name})
	}
	c.get(draft + "/header/a+b").has(jsonObject{"name": "a b"})
	c.get(draft+"/header/a/b").refused(404, "")
}

func TestDuplicates(t *testing.T) {
	c, _, draft := newDraft(t)
	c.post(draft+"/header", "name=a").ok()
	c.post(draft+"/header", "name=b").ok()
	c.post(draft+"/header", "name=a").refused(409, "Duplicate header: 'a'")
	c.put(draft+"/header/b", "name=a").refused(409, "Duplicate header: 'a'")
	c.post(draft+"/logging/heroku", "name=a").ok()
	c.post(draft+"/logging/kafka", "name=a").refused(409, "Duplicate logging_syslog: 'a'")
	c.post(draft+"/resource", "name=a", "resource_id="+c.newStore("one")).ok()
	c.post(draft+"/resource", "name=a", "resource_id="+c.newStore("two")).refused(409, "Duplicate")

	first := c.post(draft+"/rate-limiters", limiterForm...).id()
	assert.NotEqual(t, first, c.post(draft+"/rate-limiters", limiterForm...).id())
	c.newService(vclService)
	assert.Equal(t, []any{"test", "test"}, valuesOf(c.get("/service").list(), "name"))
}

func TestReferences(t *testing.T) {
	c, _, draft := newDraft(t)
	backend := []string{"name=b", "address=a", "healthcheck=probe", "request_condition=when"}
	c.post(draft+"/backend", backend...).refused(400, "No healthcheck named 'probe'")
	c.post(draft+"/healthcheck", "name=probe").ok()
	c.post(draft+"/backend", backend...).refused(400, "No condition named 'when'")
	c.post(draft+"/condition", "name=when", "statement=true", "type=request").has(jsonObject{"type": "REQUEST"})
	c.post(draft+"/backend", backend...).ok()
	c.post(draft+"/gzip", "name=g", "cache_condition=when").refused(400, "Condition 'when' is not a cache condition")

	c.put(draft+"/condition/when", "type=CACHE").refused(400, "cannot be changed")
	c.put(draft+"/condition/when", "name=renamed").refused(400, "in use")
	c.delete(draft+"/healthcheck/probe").refused(400, "in use")

	c.put(draft+"/backend/b", "request_condition=").refused(400, "No condition named ''")
	c.json(http.MethodPut, draft+"/backend/b", jsonObject{"request_condition": nil}).refused(400, "No condition named ''")
	c.post(draft+"/request_settings", "name=r", "request_condition=").refused(400, "No condition named ''")
	c.post(draft+"/logging/s3", "name=s", "response_condition=").refused(400, "No condition named ''")

	c.put(draft+"/backend/b", "healthcheck=").has(jsonObject{"healthcheck": "", "request_condition": "when"})
	c.delete(draft + "/healthcheck/probe").ok()
	c.delete(draft + "/backend/b").ok()
	c.delete(draft + "/condition/when").ok()
}

func TestRateLimiterReferences(t *testing.T) {
	c, _, draft := newDraft(t)
	form := append(slices.Clone(limiterForm), "uri_dictionary_name=paths")
	c.post(draft+"/rate-limiters", form...).refused(400, "No dictionary named 'paths'")
	c.post(draft+"/dictionary", "name=paths").ok()
	limiter := "/rate-limiters/" + c.post(draft+"/rate-limiters", form...).id()
	c.delete(draft+"/dictionary/paths").refused(400, "in use")
	c.put(limiter, "uri_dictionary_name=").refused(400, "cannot be empty")
	c.json(http.MethodPut, limiter, jsonObject{"uri_dictionary_name": nil}).ok()
	c.delete(draft + "/dictionary/paths").ok()
}

func TestServerRewrites(t *testing.T) {
	for _, tc := range []struct {
		path string
		sent []string
		want jsonObject
	}{
		{"backend", []string{"address=a", "port=443"}, jsonObject{"use_ssl": true}},
		{"backend", []string{"address=a", "port=443", "use_ssl=0"}, jsonObject{"use_ssl": false}},
		{"backend", []string{"address=2001:DB8:0::1"}, jsonObject{"address": "2001:db8::1", "ipv6": "2001:db8::1", "hostname": nil}},
		{"backend", []string{"ipv4=192.0.2.7"}, jsonObject{"address": "192.0.2.7"}},
		{"domain", []string{"name=WWW.Example.com"}, jsonObject{"name": "www.example.com"}},
		{"gzip", []string{"extensions=", "content_types=text/css"}, jsonObject{"extensions": "css js html eot ico otf ttf json", "content_types": "text/css"}},
		{"healthcheck", []string{`headers=["B:1:2","A:  x"]`}, jsonObject{"headers": []string{"A: x", "B: 1:2"}}},
		{"logging/bigquery", []string{`secret_key=a\nb` + "\n"}, jsonObject{"secret_key": "a\nb"}},
		{"logging/syslog", []string{"tls_ca_cert=ca\n", "tls_client_cert=cert\n"}, jsonObject{"tls_ca_cert": "ca", "tls_client_cert": "cert\n"}},
		{"logging/s3", []string{"compression_codec=", "gzip_level=0"}, jsonObject{"compression_codec": nil, "gzip_level": "0"}},
	} {
		c, _, draft := newDraft(t)
		c.post(draft+"/"+tc.path, append([]string{"name=n"}, tc.sent...)...).has(tc.want)
	}
}

func TestRefusedValues(t *testing.T) {
	c, _, draft := newDraft(t)
	c.post(draft+"/logging/s3", "name=n", "placement=").refused(400, "'placement' cannot be empty")
	c.post(draft+"/logging/s3", "name=n", "compression_codec=zstd", "gzip_level=0").refused(400, "simultaneously")
	c.post(draft+"/logging/s3", "name=n", "format="+strings.Repeat("x", 12289)).refused(400, "'format'")
	c.post(draft+"/snippet", "name=n", "type=recv", "content="+strings.Repeat("x", maxVCLBytes+1)).refused(400, "'content'")
	c.post(draft+"/director", "name=n", "type=2").refused(400, "'type'")
	c.post(draft+"/dictionary", "name=n").ok()
	c.put(draft+"/dictionary/n", "write_only=1").refused(400, "cannot be changed")
}

func TestDirectorLosesItsBackend(t *testing.T) {
	c, _, draft := newDraft(t)
	c.post(draft+"/director", "name=pool").ok()
	for _, name := range []string{"kept", "deleted", "renamed"} {
		c.post(draft+"/backend", "name="+name, "address=a").ok()
		c.post(draft + "/director/pool/backend/" + name).ok()
	}
	c.post(draft+"/director/pool/backend/kept").refused(409, "Duplicate")
	c.put(draft+"/backend/kept", "weight=5").ok()
	c.delete(draft + "/backend/deleted").ok()
	c.put(draft+"/backend/renamed", "name=other").ok()
	c.get(draft + "/director/pool").has(jsonObject{"backends": []string{"kept"}})
}

func TestOneMainVCL(t *testing.T) {
	c, _, draft := newDraft(t)
	c.post(draft+"/vcl", "name=a", "main=1", "content=# a").ok()
	c.post(draft+"/vcl", "name=a", "main=1").refused(409, "Duplicate")
	c.post(draft+"/vcl", "name=b", "main=1").refused(400, "already the main")
	c.post(draft+"/vcl", "name=b").ok()
	c.put(draft+"/vcl/b", "main=1").refused(400, "already the main")
	c.put(draft + "/vcl/b/main").has(jsonObject{"main": true})
	c.get(draft + "/vcl/a").has(jsonObject{"main": false})
	assert.Equal(t, "# a", string(c.get(draft+"/vcl/a/download").body))
}

func TestListsChangeOrder(t *testing.T) {
	c, _, draft := newDraft(t)
	for i := range 10 {
		c.post(draft+"/header", fmt.Sprint("name=", i)).ok()
	}
	first, second := valuesOf(c.get(draft+"/header").list(), "name"), valuesOf(c.get(draft+"/header").list(), "name")
	assert.ElementsMatch(t, first, second)
	assert.NotEqual(t, first, second)
}

func TestDetailsEmbedsOnlyWhatWasRecorded(t *testing.T) {
	c := newClient(t, Options{})
	service, draft := c.newService(computeService)
	for _, path := range []string{"dictionary", "logging/datadog"} {
		c.post(draft+"/"+path, "name=unlisted").ok()
	}
	assert.NotContains(t, string(c.get(service+"/details").body), "unlisted")
}
