resource "fastly_integration" "on_call" {
  name   = "On call"
  type   = "mailinglist"
  config = { address = "on-call@example.com" }
}

# With no service_id, the alert watches the whole account.
resource "fastly_alert" "errors" {
  name            = "Server errors"
  source          = "stats"
  metric          = "status_5xx"
  integration_ids = [fastly_integration.on_call.id]

  evaluation_strategy {
    type      = "above_threshold"
    period    = "5m"
    threshold = 100
  }
}
