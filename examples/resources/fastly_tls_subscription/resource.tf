resource "fastly_tls_subscription" "www" {
  certificate_authority = "certainly"
  domains               = ["example.com", "*.example.com"]
  force_destroy         = true
}

# Replace this with your DNS provider's CNAME record, which proves that you control each domain.
# The keys of dns_challenge_names are known in the first plan, so for_each can use them.
resource "terraform_data" "challenge" {
  for_each = fastly_tls_subscription.www.dns_challenge_names

  input = {
    name   = each.value
    target = fastly_tls_subscription.www.dns_challenge_values[each.key]
  }
}
