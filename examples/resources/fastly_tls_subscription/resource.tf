resource "fastly_tls_subscription" "www" {
  certificate_authority = "certainly"
  domains               = ["example.com", "*.example.com"]
  force_destroy         = true
}

# Put your DNS provider's CNAME record here. The keys are known in the first plan.
resource "terraform_data" "challenge" {
  for_each = fastly_tls_subscription.www.dns_challenge_names

  input = {
    name   = each.value
    target = fastly_tls_subscription.www.dns_challenge_values[each.key]
  }
}
