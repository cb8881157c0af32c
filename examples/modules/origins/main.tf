variable "regions" {
  type = set(string)
}

# This resource stands in for a load balancer, whose address is not known until it is created.
resource "terraform_data" "balancer" {
  for_each = var.regions
  input    = "${each.key}.origin.example.com"
}

output "addresses" {
  value = { for region, balancer in terraform_data.balancer : region => balancer.output }
}
