# terraform query lists the services; with -generate-config-out=services.tf it also writes their configuration.
list "fastly_service" "all" {
  provider = fastly
  limit    = 1000 # Terraform stops at 100 otherwise
}
