# With no blocks, this resource manages the service alone.
resource "fastly_service" "app" {
  name = "example-app"
}

resource "fastly_service_backend" "origin" {
  service_id = fastly_service.app.id
  version    = 1
  name       = "origin"
  address    = "origin.example.com"
  port       = 443
}
