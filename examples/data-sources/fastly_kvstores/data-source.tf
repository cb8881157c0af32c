data "fastly_kvstores" "all" {}

output "store_ids" {
  value = { for store in data.fastly_kvstores.all.stores : store.name => store.id }
}
