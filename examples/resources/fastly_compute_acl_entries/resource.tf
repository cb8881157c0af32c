resource "fastly_compute_acl" "clients" {
  name = "clients"
}

resource "fastly_compute_acl_entries" "clients" {
  compute_acl_id = fastly_compute_acl.clients.id
  ownership      = "declared"

  entries = {
    "192.0.2.0/24"  = "BLOCK"
    "2001:db8::/32" = "ALLOW"
  }
}
