terraform {
  required_providers {
    fastly = { source = "terraform.local/unofficial/fastly" }
  }
}

# The token comes from FASTLY_API_KEY or FASTLY_API_TOKEN.
provider "fastly" {
  plan_summary = "full"
}
