resource "fastly_kvstore" "sessions" {
  name     = "sessions"
  location = "EU"
}
