resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true

  domain {
    name = "www.example.com"
  }

  healthcheck {
    name = "up"
    host = "origin.example.com"
    path = "/up"
  }

  backend {
    name              = "origin"
    address           = "origin.example.com"
    port              = 443
    use_ssl           = true
    ssl_cert_hostname = "origin.example.com"
    healthcheck       = "up"
  }

  # The condition argument takes a VCL expression, so this backend needs no separate condition block.
  backend {
    name      = "static"
    address   = "static.example.com"
    condition = "req.url ~ \"^/static\""
  }

  # Ordered headers run in the order in which they are written, and need no priority.
  ordered_header {
    name        = "drop the client's tier"
    type        = "request"
    action      = "delete"
    destination = "http.X-Tier"
  }

  ordered_header {
    name        = "mark members"
    type        = "request"
    action      = "set"
    destination = "http.X-Tier"
    source      = "\"member\""
    condition   = "req.http.Cookie:session"
  }

  # Fastly's Next-Gen WAF creates these objects, so Terraform must not change or delete them.
  ignore_objects = ["snippet/ngwaf_*", "dictionary/Edge_Security"]
}
