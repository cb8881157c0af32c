resource "fastly_configstore" "flags" {
  name = "flags"
}
