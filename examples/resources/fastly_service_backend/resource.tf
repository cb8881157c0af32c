# With no blocks, this resource manages only the service, and leaves its versions to other resources.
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
