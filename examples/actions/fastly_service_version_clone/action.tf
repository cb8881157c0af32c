# Run this action with: terraform apply -invoke=action.fastly_service_version_clone.active
action "fastly_service_version_clone" "active" {
  config {
    service_id = fastly_service.www.id
    version    = data.fastly_service_version.www.active_version
  }
}

data "fastly_service_version" "www" {
  service_id = fastly_service.www.id
}
