resource "fastly_dns_zone" "example" {
  name = "example.com."

  xfr_config_inbound {
    primaries {
      address     = "192.0.2.1"
      description = "Hidden primary"
    }
  }
}

output "delegate_to" {
  value = fastly_dns_zone.example.nameservers
}
