resource "fastly_service" "www" {
  name          = "docs"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }
}

resource "fastly_domain" "docs" {
  fqdn = "docs.example.com"
}

resource "fastly_domain_service_link" "docs" {
  domain_id  = fastly_domain.docs.id
  service_id = fastly_service.www.id
}
