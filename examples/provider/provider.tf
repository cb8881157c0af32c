terraform {
  required_providers {
    fastly = { source = "terraform.local/unofficial/fastly" }
  }
}

# The provider reads its API token from FASTLY_API_KEY or FASTLY_API_TOKEN.
provider "fastly" {
  # Fail the plan on VCL that Fastly would refuse. The default only warns.
  vcl_check = "error"

  # Optional: show text values and diffs of VCL in the plan's summary of each service.
  plan_summary = "full"
}
