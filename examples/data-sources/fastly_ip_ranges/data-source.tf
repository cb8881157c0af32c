data "fastly_ip_ranges" "all" {}

output "allow_at_origin" {
  value = concat(data.fastly_ip_ranges.all.cidr_blocks, data.fastly_ip_ranges.all.ipv6_cidr_blocks)
}
