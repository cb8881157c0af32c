resource "fastly_service_compute" "app" {
  name          = "app"
  force_destroy = true

  domain {
    name = "app.example.com"
  }

  # When the package at this path changes, the next apply uploads it in a new version.
  package {
    filename = "pkg/app.tar.gz"
  }
}
