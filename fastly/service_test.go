package fastly_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
)

const www = "fastly_service.www"

// site is a service with a domain, and whatever body adds.
func site(body string) string { return siteOf("fastly_service", body) }

func siteOf(resourceType, body string) string {
	return fmt.Sprintf(`
resource %q "www" {
  name          = "www"
  force_destroy = true
  domain { name = "www.${local.domain}" }
  %s
}
`, resourceType, body)
}

// block writes a block from arguments that are separated by semicolons.
func block(kind, name, arguments string) string {
	return fmt.Sprintf("%s {\nname = %q\n%s\n}\n", kind, name, strings.ReplaceAll(arguments, "; ", "\n"))
}

var origin = block("backend", "origin", `address = "origin.example.net"`)

// remote is one service as Fastly has it.
type remote struct {
	*acctest.Workspace
	id string
}

func remoteOf(w *acctest.Workspace, address string) remote {
	return remote{w, w.State(address).Text("id")}
}

func (r remote) details() acctest.JSON { return r.Get("/service/" + r.id + "/details") }

func (r remote) active() string { return r.details().Text("active_version", "number") }

func (r remote) versions() int { return len(r.details().At("versions").Items()) }

func (r remote) path(version string) string { return "/service/" + r.id + "/version/" + version }

// live reads a collection of the active version.
func (r remote) live(collection string) acctest.JSON {
	return r.Get(r.path(r.active()) + "/" + collection)
}

// hotfix edits a clone of the active version and activates it, as a person would in Fastly's UI.
func (r remote) hotfix(edit func(version string)) {
	draft := r.path(r.Do("PUT", r.path(r.active())+"/clone").Text("number"))
	edit(draft)
	r.Do("PUT", draft+"/activate")
}

var production = `
  comment         = "storefront"
  version_comment = "first"
  default_ttl     = 60
  stale_if_error  = true
  http3           = true
` + block("healthcheck", "up", `host = "origin.example.net"; path = "/up"; headers = ["X-B: 2", "X-A:1"]`) +
	block("backend", "origin", `address = "origin.example.net"; port = 443; use_ssl = true; healthcheck = "up"`) +
	block("backend", "static", `address = "2001:DB8:0::1"; condition = "req.url ~ \"^/static\""`) +
	block("director", "pool", `backends = ["origin", "static"]`) +
	block("condition", "is api", `type = "REQUEST"; statement = "req.url ~ \"^/api\""`) +
	block("request_setting", "api", `request_condition = "is api"; action = "pass"`) +
	block("cache_setting", "errors", `ttl = 0; condition = "beresp.status >= 500"`) +
	block("header", "hsts", `type = "response"; action = "set"; destination = "http.HSTS"; source = "\"max-age=1\""; condition = "resp.status == 200"`) +
	block("ordered_header", "second", `type = "request"; action = "delete"; destination = "http.B"`) +
	block("ordered_header", "first", `type = "fetch"; action = "delete"; destination = "http.A"; condition = "beresp.ttl > 0s"`) +
	block("response_object", "gone", `status = 410; initial_condition = "req.url == \"/old\""; post_cache_condition = "beresp.status == 404"`) +
	block("gzip", "text", "") +
	block("vcl", "main", `main = true; content = "sub vcl_recv {}\n"`) +
	block("snippet", "tag", `type = "recv"; content = "set req.http.Tag = \"1\";"`) +
	block("dynamicsnippet", "block", `type = "recv"; content = "# none"`) +
	block("acl", "office", "") +
	block("dictionary", "redirects", "") +
	block("rate_limiter", "login", `action = "response_object"; response_object_name = "gone"; client_key = "req.http.Fastly-Client-IP"; `+
		`http_methods = "PUT,POST"; rps_limit = 10; window_size = 10; penalty_box_duration = 1; uri_dictionary_name = "redirects"`) +
	block("logging_s3", "archive", `bucket_name = "logs"; s3_access_key = "AKIAEXAMPLE"; s3_secret_key = "s3-secret"; condition = "resp.status >= 400"`)

func TestServiceLifecycle(t *testing.T) {
	w := acctest.New(t)
	w.Apply(site(production))
	r := remoteOf(w, www)
	assert.Equal(t, "1", r.active())
	assert.Equal(t, "storefront", r.details().Text("comment"))
	assert.Equal(t, "first", r.details().Text("active_version", "comment"))
	assert.Equal(t, "60", r.live("settings").Text("general.default_ttl"))
	assert.Equal(t, "[origin static]", fmt.Sprint(r.live("director").At("pool", "backends").Each()))
	assert.Equal(t, "1001", r.live("header").Text("first", "priority"))
	for name, conditionType := range map[string]string{
		"backend:static:request_condition": "REQUEST", "cache_setting:errors:cache_condition": "CACHE",
		"header:hsts:response_condition": "RESPONSE", "header:first:cache_condition": "CACHE",
		"response_object:gone:request_condition": "REQUEST", "response_object:gone:cache_condition": "CACHE",
		"logging_s3:archive:response_condition": "RESPONSE",
	} {
		assert.Equal(t, conditionType, r.live("condition").Text("tf-inline:"+name, "type"), name)
	}
	state := w.State(www)
	assert.Equal(t, []string{"is api"}, state.At("condition").Each("name"))
	assert.Equal(t, "delivery", state.Text("type"))
	assert.Equal(t, "true", state.Text("manage_versions"))
	assert.Equal(t, r.live("dictionary").Text("redirects", "id"), state.Text("dictionary", "redirects", "dictionary_id"))

	changed := strings.NewReplacer("port = 443", "port = 8443", `^/static`, `^/assets`, `"first"`+"\n  default", `"second"`+"\n  default", "# none", "# some").Replace(production)
	w.Apply(site(changed))
	assert.Equal(t, 2, r.versions())
	assert.Equal(t, "8443", r.live("backend").Text("origin", "port"))
	assert.Equal(t, `req.url ~ "^/assets"`, r.live("condition").Text("tf-inline:backend:static:request_condition", "statement"))
	assert.Equal(t, "second", r.details().Text("active_version", "comment"))
	assert.Equal(t, "# some", w.Get("/service/"+r.id+"/snippet/"+state.Text("dynamicsnippet", "block", "snippet_id")).Text("content"))
	assert.Equal(t, r.live("rate-limiters").Text("login", "id"), w.State(www).Text("rate_limiter", "login", "ratelimiter_id"))

	versionless := strings.NewReplacer("storefront", "shop", `"second"`+"\n  default", `"third"`+"\n  default", "# some", "# more").Replace(changed)
	w.Apply(site(versionless))
	assert.Equal(t, 2, r.versions(), "no versioned change, no version")
	assert.Equal(t, "shop", r.details().Text("comment"))
	assert.Equal(t, "third", r.details().Text("active_version", "comment"))

	other := w.Sibling()
	other.Config(strings.Replace(site(versionless), "force_destroy = true", "", 1))
	other.Must("import", www, r.id)
	other.Settled()
	imported := other.State(www)
	assert.Equal(t, `req.url ~ "^/assets"`, imported.Text("backend", "static", "condition"))
	assert.Equal(t, "first", imported.Text("ordered_header", "1", "name"))
	assert.Contains(t, other.Run("destroy", "-auto-approve").Text(), "version 2 is active: apply force_destroy = true")

	w.Destroy()
	require.NotEmpty(t, r.details().Text("deleted_at"))
	assert.Contains(t, other.Run("plan").Text(), "1 to add", "a service deleted elsewhere is planned again")
	other.Must("destroy", "-auto-approve", "-refresh=false")
}
