resource "fastly_service_vcl" "www" {
  name          = "www"
  force_destroy = true

  domain {
    name = "www.example.com"
  }

  backend {
    name    = "origin"
    address = "origin.example.com"
  }
}
