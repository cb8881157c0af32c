resource "fastly_service" "www" {
  name          = "blog"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }
}

resource "fastly_domain" "blog" {
  fqdn       = "blog.example.com"
  service_id = fastly_service.www.id
}
