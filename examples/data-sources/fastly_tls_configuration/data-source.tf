data "fastly_tls_configuration" "default" {
  default = true
}

output "cname_targets" {
  value = [for record in data.fastly_tls_configuration.default.dns_records : record.record_value if record.record_type == "CNAME"]
}
