
resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true
  domain { name = "www.${local.domain}" }
  domains     = ["a.example.com", "b.example.com"]
  default_ttl = 5
  dictionary {
    name = "d"

  }
  dictionary {
    name       = "private"
    write_only = true
  }
  acl {
    name = "a"

  }
  dynamicsnippet {
    name = "s"
    type = "recv"
  }

}

locals {
  dictionaries = { for d in fastly_service.www.dictionary : d.name => d.dictionary_id }
}
resource "fastly_service_dictionary_items" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.d
  items         = { "/old" = "/new" }
}
resource "fastly_service_private_dictionary_item" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = local.dictionaries.private
  key           = "token"
  value_wo      = "not a real secret"
}
resource "fastly_service_acl_entries" "x" {
  service_id = fastly_service.www.id
  acl_id     = one(fastly_service.www.acl).acl_id
  ownership  = "declared"
  entries    = { "!192.0.2.0/24" = "office", "2001:DB8::1" = "" }
}
resource "fastly_service_dynamic_snippet_content" "x" {
  service_id = fastly_service.www.id
  snippet_id = one(fastly_service.www.dynamicsnippet).snippet_id
  content    = "# live"
}
resource "fastly_kvstore" "x" {
  name     = "data"
  location = "EU"
}
resource "fastly_kvstore_items" "x" {
  store_id = fastly_kvstore.x.id
  items    = { count = "1" }
}
