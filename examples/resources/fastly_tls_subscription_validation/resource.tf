resource "fastly_tls_subscription" "api" {
  certificate_authority = "lets-encrypt"
  domains               = ["api.example.com"]
  force_destroy         = true
}

# Add depends_on for the DNS records that answer the challenges.
resource "fastly_tls_subscription_validation" "api" {
  subscription_id = fastly_tls_subscription.api.id
}
