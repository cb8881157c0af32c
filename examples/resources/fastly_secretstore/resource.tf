resource "fastly_secretstore" "credentials" {
  name = "credentials"
}
