
resource "fastly_service" "www" {
  name = "www"

  domain { name = "www.${local.domain}" }

  comment         = "storefront"
  version_comment = "first"
  default_ttl     = 60
  stale_if_error  = true
  http3           = true
  healthcheck {
    name    = "up"
    host    = "origin.example.net"
    path    = "/up"
    headers = ["X-B: 2", "X-A:1"]
  }
  backend {
    name        = "origin"
    address     = "origin.example.net"
    port        = 443
    use_ssl     = true
    healthcheck = "up"
  }
  backend {
    name      = "static"
    address   = "2001:DB8:0::1"
    condition = "req.url ~ \"^/static\""
  }
  director {
    name     = "pool"
    backends = ["origin", "static"]
  }
  condition {
    name      = "is api"
    type      = "REQUEST"
    statement = "req.url ~ \"^/api\""
  }
  request_setting {
    name              = "api"
    request_condition = "is api"
    action            = "pass"
  }
  cache_setting {
    name      = "errors"
    ttl       = 0
    condition = "beresp.status >= 500"
  }
  header {
    name        = "hsts"
    type        = "response"
    action      = "set"
    destination = "http.HSTS"
    source      = "\"max-age=1\""
    condition   = "resp.status == 200"
  }
  header {
    name        = "second"
    type        = "request"
    action      = "delete"
    destination = "http.B"
    priority    = 1000
  }
  header {
    name        = "first"
    type        = "fetch"
    action      = "delete"
    destination = "http.A"
    priority    = 1001
    condition   = "beresp.ttl > 0s"
  }
  response_object {
    name                 = "gone"
    status               = 410
    initial_condition    = "req.url == \"/old\""
    post_cache_condition = "beresp.status == 404"
  }
  gzip {
    name = "text"

  }
  vcl {
    name    = "main"
    main    = true
    content = "sub vcl_recv {}\n"
  }
  snippet {
    name    = "tag"
    type    = "recv"
    content = "set req.http.Tag = \"1\";"
  }
  dynamicsnippet {
    name    = "block"
    type    = "recv"
    content = "# none"
  }
  acl {
    name = "office"

  }
  dictionary {
    name = "redirects"

  }
  rate_limiter {
    name                 = "login"
    action               = "response_object"
    response_object_name = "gone"
    client_key           = "req.http.Fastly-Client-IP"
    http_methods         = "PUT,POST"
    rps_limit            = 10
    window_size          = 10
    penalty_box_duration = 1
    uri_dictionary_name  = "redirects"
  }
  logging_s3 {
    name          = "archive"
    bucket_name   = "logs"
    s3_access_key = "AKIAEXAMPLE"
    s3_secret_key = "s3-secret"
    condition     = "resp.status >= 400"
  }

}
