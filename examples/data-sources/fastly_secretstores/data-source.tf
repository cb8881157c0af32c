data "fastly_secretstores" "all" {}

output "store_ids" {
  value = { for store in data.fastly_secretstores.all.stores : store.name => store.id }
}
