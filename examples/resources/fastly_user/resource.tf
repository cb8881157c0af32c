resource "fastly_user" "kim" {
  login = "kim@example.com"
  name  = "Kim Example"
  role  = "engineer"
}
