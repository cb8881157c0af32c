variable "origin_token" {
  type      = string
  ephemeral = true
  default   = "replace-me"
}

resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true

  backend {
    name    = "origin"
    address = "origin.example.com"
  }

  dictionary {
    name       = "secrets"
    write_only = true
  }

  snippet {
    name    = "origin_token"
    type    = "miss"
    content = "set bereq.http.Authorization = table.lookup(secrets, \"origin_token\");"
  }
}

resource "fastly_service_private_dictionary_item" "token" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
  key           = "origin_token"
  value_wo      = var.origin_token

  # Terraform cannot tell when value_wo changes, so raise this number to send a new value.
  value_wo_version = 1
}
