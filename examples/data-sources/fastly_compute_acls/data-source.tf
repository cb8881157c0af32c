data "fastly_compute_acls" "all" {}

output "acl_ids" {
  value = { for acl in data.fastly_compute_acls.all.acls : acl.name => acl.id }
}
