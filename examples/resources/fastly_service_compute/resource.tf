resource "fastly_service_compute" "app" {
  name          = "app"
  force_destroy = true

  domain {
    name = "app.example.com"
  }

  # New bytes at this path make a new version.
  package {
    filename = "pkg/app.tar.gz"
  }
}
