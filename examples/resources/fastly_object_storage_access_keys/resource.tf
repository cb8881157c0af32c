resource "fastly_object_storage_access_keys" "logs" {
  description = "Writes access logs"
  permission  = "read-write-objects"
  buckets     = ["access-logs"]
}
