resource "fastly_integration" "slack" {
  name = "Operations channel"
  type = "slack"

  config = {
    webhook = "https://hooks.example.com/services/REPLACE_ME"
  }
}
