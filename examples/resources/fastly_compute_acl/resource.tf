resource "fastly_compute_acl" "partners" {
  name = "partners"
}
