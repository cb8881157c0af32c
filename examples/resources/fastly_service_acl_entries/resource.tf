resource "fastly_service" "www" {
  name          = "intranet"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }

  acl {
    name = "office"
  }
}

resource "fastly_service_acl_entries" "office" {
  service_id = fastly_service.www.id
  acl_id     = one(fastly_service.www.acl).acl_id

  # Terraform deletes every entry of the ACL that is not declared below.
  manage_entries = true

  entry {
    ip     = "192.0.2.0"
    subnet = "24"
  }

  entry {
    ip      = "192.0.2.99"
    negated = true
    comment = "Guest network"
  }
}
