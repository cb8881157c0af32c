package e2e

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// object is a JSON object, for a request's body or a state that a test writes itself.
type object = map[string]any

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

func (r remote) product(id string) (on bool, settings acctest.JSON) {
	path := "/enabled-products/v1/" + id + "/services/" + r.id
	if status, _ := r.Emulator().Do("GET", path, nil); status != 200 {
		return false, settings
	}
	if status, body := r.Emulator().Do("GET", path+"/configuration", nil); status == 200 {
		settings = r.Parse(body).At("configuration")
	}
	return true, settings
}
