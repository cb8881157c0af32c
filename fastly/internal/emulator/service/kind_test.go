package service_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

func TestNamesInPaths(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	for _, name := range []string{"a b", "a/b", "/", "it's", "#?%", "a%2Fb", "a+b", "é"} {
		c.Post(draft+"/header", "name="+name).OK()
		c.Get(draft + "/header/" + strings.ReplaceAll(url.PathEscape(name), "+", "%2B")).Has(rest.JSON{"name": name})
	}
	c.Get(draft + "/header/a+b").Has(rest.JSON{"name": "a b"})
	c.Get(draft+"/header/a/b").Refused(404, "")
}

func TestDuplicates(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	c.Post(draft+"/header", "name=a").OK()
	c.Post(draft+"/header", "name=b").OK()
	c.Post(draft+"/header", "name=a").Refused(409, "Duplicate header: 'a'")
	c.Put(draft+"/header/b", "name=a").Refused(409, "Duplicate header: 'a'")
	c.Post(draft+"/logging/heroku", "name=a").OK()
	c.Post(draft+"/logging/kafka", "name=a").Refused(409, "Duplicate logging_syslog: 'a'")
	c.Post(draft+"/resource", "name=a", "resource_id="+c.NewStore("one")).OK()
	c.Post(draft+"/resource", "name=a", "resource_id="+c.NewStore("two")).Refused(409, "Duplicate")

	first := c.Post(draft+"/rate-limiters", apitest.LimiterForm...).ID()
	assert.NotEqual(t, first, c.Post(draft+"/rate-limiters", apitest.LimiterForm...).ID())
	c.NewService("vcl")
	assert.Equal(t, []any{"test", "test"}, apitest.ValuesOf(c.Get("/service").List(), "name"))
}

func TestReferences(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	backend := []string{"name=b", "address=a", "healthcheck=probe", "request_condition=when"}
	c.Post(draft+"/backend", backend...).Refused(400, "No healthcheck named 'probe'")
	c.Post(draft+"/healthcheck", "name=probe").OK()
	c.Post(draft+"/backend", backend...).Refused(400, "No condition named 'when'")
	c.Post(draft+"/condition", "name=when", "statement=true", "type=request").Has(rest.JSON{"type": "REQUEST"})
	c.Post(draft+"/backend", backend...).OK()
	c.Post(draft+"/gzip", "name=g", "cache_condition=when").Refused(400, "Condition 'when' is not a cache condition")

	c.Put(draft+"/condition/when", "type=CACHE").Refused(400, "cannot be changed")
	c.Put(draft+"/condition/when", "name=renamed").Refused(400, "in use")
	c.Delete(draft+"/healthcheck/probe").Refused(400, "in use")

	c.Put(draft+"/backend/b", "request_condition=").Refused(400, "No condition named ''")
	c.JSON(http.MethodPut, draft+"/backend/b", rest.JSON{"request_condition": nil}).Refused(400, "No condition named ''")
	c.Post(draft+"/request_settings", "name=r", "request_condition=").Refused(400, "No condition named ''")
	c.Post(draft+"/logging/s3", "name=s", "response_condition=").Refused(400, "No condition named ''")

	c.Put(draft+"/backend/b", "healthcheck=").Has(rest.JSON{"healthcheck": "", "request_condition": "when"})
	c.Delete(draft + "/healthcheck/probe").OK()
	c.Delete(draft + "/backend/b").OK()
	c.Delete(draft + "/condition/when").OK()
}

func TestRateLimiterReferences(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	form := append(slices.Clone(apitest.LimiterForm), "uri_dictionary_name=paths")
	c.Post(draft+"/rate-limiters", form...).Refused(400, "No dictionary named 'paths'")
	c.Post(draft+"/dictionary", "name=paths").OK()
	limiter := "/rate-limiters/" + c.Post(draft+"/rate-limiters", form...).ID()
	c.Delete(draft+"/dictionary/paths").Refused(400, "in use")
	c.Put(limiter, "uri_dictionary_name=").Refused(400, "cannot be empty")
	c.JSON(http.MethodPut, limiter, rest.JSON{"uri_dictionary_name": nil}).OK()
	c.Delete(draft + "/dictionary/paths").OK()
}

func TestServerRewrites(t *testing.T) {
	for _, tc := range []struct {
		path string
		sent []string
		want rest.JSON
	}{
		{"backend", []string{"address=a", "port=443"}, rest.JSON{"use_ssl": true}},
		{"backend", []string{"address=a", "port=443", "use_ssl=0"}, rest.JSON{"use_ssl": false}},
		{"backend", []string{"address=2001:DB8:0::1"}, rest.JSON{"address": "2001:db8::1", "ipv6": "2001:db8::1", "hostname": nil}},
		{"backend", []string{"ipv4=192.0.2.7"}, rest.JSON{"address": "192.0.2.7"}},
		{"domain", []string{"name=WWW.Example.com"}, rest.JSON{"name": "www.example.com"}},
		{"gzip", []string{"extensions=", "content_types=text/css"}, rest.JSON{"extensions": "css js html eot ico otf ttf json", "content_types": "text/css"}},
		{"healthcheck", []string{`headers=["B:1:2","A:  x"]`}, rest.JSON{"headers": []string{"A: x", "B: 1:2"}}},
		{"logging/bigquery", []string{`secret_key=a\nb` + "\n"}, rest.JSON{"secret_key": "a\nb"}},
		{"logging/syslog", []string{"tls_ca_cert=ca\n", "tls_client_cert=cert\n"}, rest.JSON{"tls_ca_cert": "ca", "tls_client_cert": "cert\n"}},
		{"logging/s3", []string{"compression_codec=", "gzip_level=0"}, rest.JSON{"compression_codec": nil, "gzip_level": "0"}},
	} {
		c, _, draft := apitest.NewDraft(t)
		c.Post(draft+"/"+tc.path, append([]string{"name=n"}, tc.sent...)...).Has(tc.want)
	}
}

func TestRefusedValues(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	c.Post(draft+"/logging/s3", "name=n", "placement=").Refused(400, "'placement' cannot be empty")
	c.Post(draft+"/logging/s3", "name=n", "compression_codec=zstd", "gzip_level=0").Refused(400, "simultaneously")
	c.Post(draft+"/logging/s3", "name=n", "format="+strings.Repeat("x", 12289)).Refused(400, "'format'")
	c.Post(draft+"/snippet", "name=n", "type=recv", "content="+strings.Repeat("x", 1<<20+1)).Refused(400, "'content'")
	c.Post(draft+"/director", "name=n", "type=2").Refused(400, "'type'")
	c.Post(draft+"/dictionary", "name=n").OK()
	c.Put(draft+"/dictionary/n", "write_only=1").Refused(400, "cannot be changed")
}

func TestDirectorLosesItsBackend(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	c.Post(draft+"/director", "name=pool").OK()
	for _, name := range []string{"kept", "deleted", "renamed"} {
		c.Post(draft+"/backend", "name="+name, "address=a").OK()
		c.Post(draft + "/director/pool/backend/" + name).OK()
	}
	c.Post(draft+"/director/pool/backend/kept").Refused(409, "Duplicate")
	c.Put(draft+"/backend/kept", "weight=5").OK()
	c.Delete(draft + "/backend/deleted").OK()
	c.Put(draft+"/backend/renamed", "name=other").OK()
	c.Get(draft + "/director/pool").Has(rest.JSON{"backends": []string{"kept"}})
}

func TestOneMainVCL(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	c.Post(draft+"/vcl", "name=a", "main=1", "content=# a").OK()
	c.Post(draft+"/vcl", "name=a", "main=1").Refused(409, "Duplicate")
	c.Post(draft+"/vcl", "name=b", "main=1").Refused(400, "already the main")
	c.Post(draft+"/vcl", "name=b").OK()
	c.Put(draft+"/vcl/b", "main=1").Refused(400, "already the main")
	c.Put(draft + "/vcl/b/main").Has(rest.JSON{"main": true})
	c.Get(draft + "/vcl/a").Has(rest.JSON{"main": false})
	assert.Equal(t, "# a", string(c.Get(draft+"/vcl/a/download").Body))
}

func TestListsChangeOrder(t *testing.T) {
	c, _, draft := apitest.NewDraft(t)
	for i := range 10 {
		c.Post(draft+"/header", fmt.Sprint("name=", i)).OK()
	}
	first, second := apitest.ValuesOf(c.Get(draft+"/header").List(), "name"), apitest.ValuesOf(c.Get(draft+"/header").List(), "name")
	assert.ElementsMatch(t, first, second)
	assert.NotEqual(t, first, second)
}

func TestDetailsEmbedsOnlyWhatWasRecorded(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	service, draft := c.NewService("wasm")
	for _, path := range []string{"dictionary", "logging/datadog"} {
		c.Post(draft+"/"+path, "name=unlisted").OK()
	}
	assert.NotContains(t, string(c.Get(service+"/details").Body), "unlisted")
}
