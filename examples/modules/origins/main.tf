variable "regions" {
  type = set(string)
}

# Stands for a load balancer, whose address is unknown until it exists.
resource "terraform_data" "balancer" {
  for_each = var.regions
  input    = "${each.key}.origin.example.com"
}

output "addresses" {
  value = { for region, balancer in terraform_data.balancer : region => balancer.output }
}
