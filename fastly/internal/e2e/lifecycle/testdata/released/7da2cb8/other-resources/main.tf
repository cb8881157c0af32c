
resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true
  domain { name = "www.${local.domain}" }
  dictionary {
    name = "d"

  }
  acl {
    name = "a"

  }
  dynamicsnippet {
    name = "s"
    type = "recv"
  }

}

data "fastly_tls_configuration" "platform" { tls_service = "PLATFORM" }
resource "fastly_tls_private_key" "x" {
  name    = "key"
  key_pem = "-----BEGIN PRIVATE KEY-----\nMIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgQqJVeMdaXKkZIiMo\nTysbAjWeahwZYZ1laxl4Vk7EnJmhRANCAATMXUZHYC09HYaeR8cCZzXnRyMDTLDZ\nfJVntN9Z5x31HplinZt+XmiqUBMfynB4ak8xUrnZlpQ2y5vqtKepEk4j\n-----END PRIVATE KEY-----\n"
}
resource "fastly_tls_certificate" "x" {
  certificate_body = "-----BEGIN CERTIFICATE-----\nMIIBOzCB46ADAgECAgEBMAoGCCqGSM49BAMCMBgxFjAUBgNVBAMMDSouZXhhbXBs\nZS5jb20wIBcNMjAwMTAxMDAwMDAwWhgPMjEwMDAxMDEwMDAwMDBaMBgxFjAUBgNV\nBAMMDSouZXhhbXBsZS5jb20wWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATMXUZH\nYC09HYaeR8cCZzXnRyMDTLDZfJVntN9Z5x31HplinZt+XmiqUBMfynB4ak8xUrnZ\nlpQ2y5vqtKepEk4joxwwGjAYBgNVHREEETAPgg0qLmV4YW1wbGUuY29tMAoGCCqG\nSM49BAMCA0cAMEQCIEmO7hbrnc70Y1vU7sMEPF9f846wVMZKr7XueWBiiRkKAiBb\nlR2uOP8y6m5G6EZC2zbq98paOl6vLwyrvXtcWd4B5g==\n-----END CERTIFICATE-----\n"
  depends_on       = [fastly_tls_private_key.x]
}
resource "fastly_tls_platform_certificate" "x" {
  certificate_body   = "-----BEGIN CERTIFICATE-----\nMIIBOzCB46ADAgECAgEBMAoGCCqGSM49BAMCMBgxFjAUBgNVBAMMDSouZXhhbXBs\nZS5jb20wIBcNMjAwMTAxMDAwMDAwWhgPMjEwMDAxMDEwMDAwMDBaMBgxFjAUBgNV\nBAMMDSouZXhhbXBsZS5jb20wWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATMXUZH\nYC09HYaeR8cCZzXnRyMDTLDZfJVntN9Z5x31HplinZt+XmiqUBMfynB4ak8xUrnZ\nlpQ2y5vqtKepEk4joxwwGjAYBgNVHREEETAPgg0qLmV4YW1wbGUuY29tMAoGCCqG\nSM49BAMCA0cAMEQCIEmO7hbrnc70Y1vU7sMEPF9f846wVMZKr7XueWBiiRkKAiBb\nlR2uOP8y6m5G6EZC2zbq98paOl6vLwyrvXtcWd4B5g==\n-----END CERTIFICATE-----\n"
  intermediates_blob = "-----BEGIN CERTIFICATE-----\nMIIBPjCB5qADAgECAgEJMAoGCCqGSM49BAMCMBkxFzAVBgNVBAMTDmNhLmV4YW1w\nbGUuY29tMCAXDTIwMDEwMTAwMDAwMFoYDzIxMDAwMTA5MDAwMDAwWjAZMRcwFQYD\nVQQDEw5jYS5leGFtcGxlLmNvbTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABN0b\nxFgIlOYrls4Zx9D5op3SEzuuzItrNd1ms5mm8zMDZ9RIsbFZsGVp5qfIS4vn6fWc\ng+ZpnwIKzfLKo0Ud7z2jHTAbMBkGA1UdEQQSMBCCDmNhLmV4YW1wbGUuY29tMAoG\nCCqGSM49BAMCA0cAMEQCICR0EjINRaT5Ey598wRBXToW2TgHTpukDdkdpG5XGnrC\nAiARFDPPBsHhVZevt1yirj1yHzGIXkFzI2gFbcFGmPPoOw==\n-----END CERTIFICATE-----\n"
  configuration_id   = data.fastly_tls_configuration.platform.id
  depends_on         = [fastly_tls_private_key.x]
}
resource "fastly_tls_activation" "a" {
  certificate_id = fastly_tls_certificate.x.id
  domain         = "A.example.com"
}
resource "fastly_tls_activation" "b" {
  certificate_id           = fastly_tls_certificate.x.id
  domain                   = "b.example.com"
  mutual_authentication_id = fastly_tls_mutual_authentication.x.id
}
resource "fastly_tls_mutual_authentication" "x" {
  cert_bundle    = "-----BEGIN CERTIFICATE-----\nMIIBPjCB5qADAgECAgEJMAoGCCqGSM49BAMCMBkxFzAVBgNVBAMTDmNhLmV4YW1w\nbGUuY29tMCAXDTIwMDEwMTAwMDAwMFoYDzIxMDAwMTA5MDAwMDAwWjAZMRcwFQYD\nVQQDEw5jYS5leGFtcGxlLmNvbTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABN0b\nxFgIlOYrls4Zx9D5op3SEzuuzItrNd1ms5mm8zMDZ9RIsbFZsGVp5qfIS4vn6fWc\ng+ZpnwIKzfLKo0Ud7z2jHTAbMBkGA1UdEQQSMBCCDmNhLmV4YW1wbGUuY29tMAoG\nCCqGSM49BAMCA0cAMEQCICR0EjINRaT5Ey598wRBXToW2TgHTpukDdkdpG5XGnrC\nAiARFDPPBsHhVZevt1yirj1yHzGIXkFzI2gFbcFGmPPoOw==\n-----END CERTIFICATE-----\n"
  activation_ids = [fastly_tls_activation.a.id]
  enforced       = true
}
resource "fastly_tls_subscription" "x" {
  certificate_authority = "lets-encrypt"
  domains               = ["shop.example.com"]

}
resource "fastly_tls_subscription_validation" "x" { subscription_id = fastly_tls_subscription.x.id }

resource "fastly_secretstore" "x" { name = "first" }
resource "fastly_compute_acl" "x" { name = "first" }
resource "fastly_configstore" "x" {
  name = "first"

}
resource "fastly_kvstore" "x" {
  name = "first"

}
resource "fastly_user" "x" {
  login = "Kim+cdn@Example.com"
  name  = "Kim"
  role  = "engineer"
}

resource "fastly_service_dictionary_items" "x" {
  service_id    = fastly_service.www.id
  dictionary_id = one(fastly_service.www.dictionary).dictionary_id
  ownership     = "declared"
  items         = { "/old" = "/new" }
}
resource "fastly_service_acl_entries" "x" {
  service_id     = fastly_service.www.id
  acl_id         = one(fastly_service.www.acl).acl_id
  manage_entries = true
  entry {
    ip      = "192.0.2.0"
    subnet  = "24"
    negated = true
    comment = "office"
  }
  entry { ip = "2001:DB8::1" }
}
resource "fastly_service_dynamic_snippet_content" "x" {
  service_id      = fastly_service.www.id
  snippet_id      = one(fastly_service.www.dynamicsnippet).snippet_id
  manage_snippets = true
  content         = "# live"
}
resource "fastly_configstore_entries" "x" {
  store_id = fastly_configstore.x.id
  entries  = { flag = "on" }
}
resource "fastly_compute_acl_entries" "x" {
  compute_acl_id = fastly_compute_acl.x.id
  manage_entries = true
  entries        = { "192.0.2.0/24" = "BLOCK" }
}
resource "fastly_secretstore_secret" "x" {
  store_id = fastly_secretstore.x.id
  name     = "token"
  value_wo = "not a real secret"
}
resource "fastly_purge" "x" {
  service_id = fastly_service.www.id
  keys       = ["pages"]
  triggers   = { version = fastly_service.www.active_version }
}
resource "fastly_service_authorization" "x" {
  service_id = fastly_service.www.id
  user_id    = fastly_user.x.id
  permission = "read_only"
}
resource "fastly_domain" "x" {
  fqdn        = "a.example.org"
  description = "first"
}
resource "fastly_domain_service_link" "x" {
  domain_id  = fastly_domain.x.id
  service_id = fastly_service.www.id
}
resource "fastly_domain_v1" "x" { fqdn = "b.example.org" }
resource "fastly_domain_v1_service_link" "x" {
  domain_id  = fastly_domain_v1.x.id
  service_id = fastly_service.www.id
}
