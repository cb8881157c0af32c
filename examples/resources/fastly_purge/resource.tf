resource "fastly_service" "www" {
  name          = "news"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }
}

# This marks objects with the surrogate key "html" as stale whenever a new version is activated.
resource "fastly_purge" "pages" {
  service_id = fastly_service.www.id
  keys       = ["html"]
  soft       = true

  triggers = {
    version = fastly_service.www.active_version
  }
}
