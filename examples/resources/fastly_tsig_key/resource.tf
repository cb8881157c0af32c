resource "fastly_tsig_key" "transfer" {
  name      = "transfer.example.com"
  algorithm = "hmac-sha256"
  secret    = base64encode("not a real secret")

  lifecycle {
    create_before_destroy = true
  }
}

resource "fastly_dns_zone" "example" {
  name = "example.com."

  xfr_config_inbound {
    inbound_tsig_key_id = fastly_tsig_key.transfer.id

    primaries {
      address = "192.0.2.1"
    }
  }
}
