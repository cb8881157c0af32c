data "fastly_tsig_keys" "all" {}

output "key_names" {
  value = { for key in data.fastly_tsig_keys.all.keys : key.id => key.name }
}
