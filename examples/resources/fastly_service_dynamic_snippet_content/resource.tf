resource "fastly_service" "www" {
  name          = "shop"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }

  dynamicsnippet {
    name = "blocklist"
    type = "recv"
  }
}

resource "fastly_service_dynamic_snippet_content" "blocklist" {
  service_id      = fastly_service.www.id
  snippet_id      = one(fastly_service.www.dynamicsnippet).snippet_id
  manage_snippets = true

  content = <<-VCL
    if (req.url.path ~ "^/wp-admin") {
      error 403;
    }
  VCL
}
