# Run this action with: terraform apply -invoke=action.fastly_purge.catalog
action "fastly_purge" "catalog" {
  config {
    service_id = fastly_service.www.id
    keys       = ["catalog"]
    soft       = true
  }
}
