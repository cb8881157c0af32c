# Run this action with: terraform apply -invoke=action.fastly_service_version_activate.pinned
action "fastly_service_version_activate" "pinned" {
  config {
    service_id = fastly_service.www.id
    version    = var.service_version
  }
}
