data "fastly_domains" "all" {}

output "domain_ids" {
  value = { for domain in data.fastly_domains.all.domains : domain.fqdn => domain.id }
}
