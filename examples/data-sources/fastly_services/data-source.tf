data "fastly_services" "all" {}

output "service_names" {
  value = { for service in data.fastly_services.all.details : service.id => service.name }
}
