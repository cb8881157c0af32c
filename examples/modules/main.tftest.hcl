run "one_region" {
  variables {
    regions = ["eu"]
  }

  assert {
    condition     = one(fastly_service.www.backend).address == "eu.origin.example.com"
    error_message = "The region has no backend."
  }
}

run "a_second_region_is_one_more_version" {
  assert {
    condition     = fastly_service.www.active_version == 2 && length(fastly_service.www.backend) == 2
    error_message = "Adding a region should activate exactly one version."
  }
}
