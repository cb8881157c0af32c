data "fastly_configstores" "all" {}

output "store_ids" {
  value = { for store in data.fastly_configstores.all.stores : store.name => store.id }
}
