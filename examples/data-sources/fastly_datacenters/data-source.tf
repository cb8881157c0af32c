data "fastly_datacenters" "all" {}

output "shields" {
  value = compact(data.fastly_datacenters.all.pops[*].shield)
}
