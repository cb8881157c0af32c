variable "origin_token" {
  type      = string
  ephemeral = true
  default   = "replace-me"
}

resource "fastly_secretstore" "origin" {
  name = "origin"
}

resource "fastly_secretstore_secret" "token" {
  store_id = fastly_secretstore.origin.id
  name     = "token"
  value_wo = var.origin_token

  # Terraform cannot tell when value_wo changes, so raise this number to send a new value.
  value_wo_version = 1
}
