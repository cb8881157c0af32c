data "fastly_dns_zones" "all" {}

output "zone_names" {
  value = { for zone in data.fastly_dns_zones.all.zones : zone.id => zone.name }
}
