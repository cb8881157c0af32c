# Run terraform query to list the services. Add -generate-config-out=services.tf to write their configuration too.
list "fastly_service" "all" {
  provider = fastly
  limit    = 1000 # Without this, Terraform stops after 100 services.
}
