resource "fastly_configstore" "settings" {
  name = "settings"
}

resource "fastly_configstore_entries" "settings" {
  store_id  = fastly_configstore.settings.id
  ownership = "declared"

  entries = {
    checkout = "v2"
  }
}
