resource "fastly_tls_subscription" "api" {
  certificate_authority = "lets-encrypt"
  domains               = ["api.example.com"]
  force_destroy         = true
}

# This waits until the certificate is issued. Add depends_on for the DNS records that prove that you control the domains.
resource "fastly_tls_subscription_validation" "api" {
  subscription_id = fastly_tls_subscription.api.id
}
