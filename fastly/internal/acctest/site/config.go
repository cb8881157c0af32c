// Package site writes the configurations of services that tests in several areas start from, and reads those services from Fastly.
package site

import (
	"fmt"
	"strings"
)

// WWW is the address of the service that Config writes.
const WWW = "fastly_service.www"

// Config is a service with a domain, and whatever body adds.
func Config(body string) string { return ConfigOf("fastly_service", body) }

// ConfigOf is Config for any of the service types.
func ConfigOf(resourceType, body string) string {
	return fmt.Sprintf(`
resource %q "www" {
  name          = "www"
  force_destroy = true
  domain { name = "www.${local.domain}" }
  %s
}
`, resourceType, body)
}

// Block writes a block from arguments that are separated by semicolons.
func Block(kind, name, arguments string) string {
	return fmt.Sprintf("%s {\nname = %q\n%s\n}\n", kind, name, strings.ReplaceAll(arguments, "; ", "\n"))
}

// Origin is the smallest backend.
var Origin = Block("backend", "origin", `address = "origin.example.net"`)

// Production is the body of a service that has most kinds of block.
var Production = `
  comment         = "storefront"
  version_comment = "first"
  default_ttl     = 60
  stale_if_error  = true
  http3           = true
` + Block("healthcheck", "up", `host = "origin.example.net"; path = "/up"; headers = ["X-B: 2", "X-A:1"]`) +
	Block("backend", "origin", `address = "origin.example.net"; port = 443; use_ssl = true; healthcheck = "up"`) +
	Block("backend", "static", `address = "2001:DB8:0::1"; condition = "req.url ~ \"^/static\""`) +
	Block("director", "pool", `backends = ["origin", "static"]`) +
	Block("condition", "is api", `type = "REQUEST"; statement = "req.url ~ \"^/api\""`) +
	Block("request_setting", "api", `request_condition = "is api"; action = "pass"`) +
	Block("cache_setting", "errors", `ttl = 0; condition = "beresp.status >= 500"`) +
	Block("header", "hsts", `type = "response"; action = "set"; destination = "http.HSTS"; source = "\"max-age=1\""; condition = "resp.status == 200"`) +
	Block("ordered_header", "second", `type = "request"; action = "delete"; destination = "http.B"`) +
	Block("ordered_header", "first", `type = "fetch"; action = "delete"; destination = "http.A"; condition = "beresp.ttl > 0s"`) +
	Block("response_object", "gone", `status = 410; initial_condition = "req.url == \"/old\""; post_cache_condition = "beresp.status == 404"`) +
	Block("gzip", "text", "") +
	Block("vcl", "main", `main = true; content = "sub vcl_recv {}\n"`) +
	Block("snippet", "tag", `type = "recv"; content = "set req.http.Tag = \"1\";"`) +
	Block("dynamicsnippet", "block", `type = "recv"; content = "# none"`) +
	Block("acl", "office", "") +
	Block("dictionary", "redirects", "") +
	Block("rate_limiter", "login", `action = "response_object"; response_object_name = "gone"; client_key = "req.http.Fastly-Client-IP"; `+
		`http_methods = "PUT,POST"; rps_limit = 10; window_size = 10; penalty_box_duration = 1; uri_dictionary_name = "redirects"`) +
	Block("logging_s3", "archive", `bucket_name = "logs"; s3_access_key = "AKIAEXAMPLE"; s3_secret_key = "s3-secret"; condition = "resp.status >= 400"`)

// OrderedHeader is an ordered_header block that sets http.X from source, which is an expression.
func OrderedHeader(name, source string) string {
	return Block("ordered_header", name, `type = "request"; action = "set"; destination = "http.X"; source = `+source)
}

// ClientKey is a value for ssl_client_key.
const ClientKey = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0LWtleQ\n-----END PRIVATE KEY-----"

// ItemsOfD declares one item in the only dictionary of WWW.
const ItemsOfD = `
resource "fastly_service_dictionary_items" "d" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
  ownership     = "declared"
  items         = { ours = "1" }
}`

// Refusing is the argument with which a plan fails if it would undo a change made outside Terraform.
const Refusing = "outside_changes = \"refuse\"\n"

// Named is a service whose label, name and domain all come from name.
func Named(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %q {\nname = %[2]q\ndomain { name = \"%[2]s.example.com\" }\n%s\n}\n", resourceType, name, body)
}

// LaterValue is a resource whose ID is unknown in the first plan.
const LaterValue = "resource \"terraform_data\" \"later\" {}\n"

// OnPort is the backend Origin on a port.
func OnPort(port int) string {
	return Block("backend", "origin", fmt.Sprintf(`address = "origin.example.net"; port = %d`, port))
}
