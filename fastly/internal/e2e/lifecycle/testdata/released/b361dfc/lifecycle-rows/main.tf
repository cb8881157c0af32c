resource "fastly_service" "apisecurity" {
  count    = 2
  name     = "apisecurity${count.index}"
  activate = false
  product_enablement {
    api_discovery = true
  }
}
resource "fastly_api_security_operation_tag" "apisecurity" {
  count      = 2
  service_id = fastly_service.apisecurity[0].id
  name       = "needed${count.index}"
}
resource "fastly_api_security_operation" "row" {
  service_id = fastly_service.apisecurity[0].id
  method     = "get"
  domain     = "api.example.com"
  path       = "/orders"


}
resource "fastly_api_security_operation" "tagged" {
  service_id = fastly_service.apisecurity[0].id
  method     = "GET"
  domain     = "api.example.com"
  path       = "/tagged"
  tag_ids    = [fastly_api_security_operation_tag.apisecurity[1].tag_id]

}
resource "fastly_api_security_operation" "replaced" {
  service_id = fastly_service.apisecurity[0].id
  method     = "PUT"
  domain     = "a.example"
  path       = "/a"

}
resource "fastly_api_security_operation_tag" "row" {
  service_id = fastly_service.apisecurity[0].id
  name       = "one"

}
resource "fastly_api_security_operation_tag" "moved" {
  service_id = fastly_service.apisecurity[0].id
  name       = "moved"

}
resource "fastly_tsig_key" "dns" {
  count     = 2
  name      = "needed${count.index}"
  algorithm = "hmac-sha256"
  secret    = "bmVlZGVk"
}
resource "fastly_dns_zone" "row" {
  name = "a.example."

}
resource "fastly_dns_zone" "emptied" {
  name = "c.example."
  xfr_config_inbound {}

}
resource "fastly_dns_zone" "renamed" {
  name = "b.example."

}
resource "fastly_tsig_key" "row" {
  name      = "one"
  algorithm = "hmac-sha256"
  secret    = "Zmlyc3Q=\r\n"

}
resource "fastly_tsig_key" "write_only" {
  name      = "wo"
  algorithm = "hmac-sha256"
  secret    = "dGhpcmQ="

}
resource "fastly_ngwaf_workspace" "rules" {
  count       = 2
  name        = "rules${count.index}"
  description = "rules"
  mode        = "log"
  attack_signal_thresholds {}
}
resource "fastly_ngwaf_account_signal" "rules" {
  count      = 2
  name       = "rules ${count.index}"
  applies_to = ["*"]
}
resource "fastly_ngwaf_account_rule" "row" {
  type        = "request"
  description = ""
  enabled     = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  applies_to = [fastly_ngwaf_workspace.rules[1].id]
  action {
    type = "allow"
  }

}
resource "fastly_ngwaf_account_rule" "grouped" {
  applies_to  = ["*"]
  description = ""
  enabled     = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "block"
  }

}
resource "fastly_ngwaf_workspace_rule" "grouped" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "block"
  }

}
resource "fastly_ngwaf_account_rule" "retyped" {
  applies_to  = ["*"]
  description = ""
  enabled     = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "block"
  }

}
resource "fastly_ngwaf_workspace_rule" "row" {
  type        = "request"
  description = ""
  enabled     = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  action {
    type = "block"
  }

}
resource "fastly_ngwaf_workspace_rule" "challenge" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "browser_challenge"
  }

}
resource "fastly_ngwaf_workspace_rule" "deception" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "allow"
  }

}
resource "fastly_ngwaf_workspace_rule" "limit" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "rate_limit"
  action {
    type   = "log_request"
    signal = fastly_ngwaf_account_signal.rules[0].reference_id
  }
  rate_limit {
    signal    = "corp.rules-0"
    threshold = 1
    interval  = 60
    duration  = 300
    client_identifiers {
      type   = "signal_payload"
      signal = "corp.rules-1"
    }
  }

}
resource "fastly_ngwaf_workspace_rule" "payload" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "rate_limit"
  action {
    type   = "log_request"
    signal = fastly_ngwaf_account_signal.rules[0].reference_id
  }
  rate_limit {
    signal    = "corp.rules-0"
    threshold = 1
    interval  = 60
    duration  = 300
    client_identifiers {
      type   = "signal_payload"
      signal = "corp.rules-0"
    }
  }

}
resource "fastly_ngwaf_workspace_rule" "retyped" {
  workspace_id = fastly_ngwaf_workspace.rules[0].id
  description  = ""
  enabled      = true
  condition {
    field    = "path"
    operator = "equals"
    value    = ""
  }
  type = "request"
  action {
    type = "block"
  }

}
resource "fastly_ngwaf_workspace" "ngwaf_settings" {
  count       = 2
  name        = "settings${count.index}"
  description = "Settings"
  mode        = "block"
  attack_signal_thresholds {}
}
resource "fastly_ngwaf_virtual_patches" "row" {
  workspace_id     = fastly_ngwaf_workspace.ngwaf_settings[0].id
  virtual_patch_id = "CVE-2017-5638"
  action           = "block"
  enabled          = true

}
resource "fastly_ngwaf_thresholds" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  name         = "Too much SQLI"
  signal       = "SQLI"
  action       = "block"
  limit        = 10
  interval     = 60
  enabled      = true
  dont_notify  = false

}
resource "fastly_ngwaf_thresholds" "moved" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  name         = "a & é"
  signal       = "XSS"
  action       = "log"
  limit        = 1
  interval     = 3600
  enabled      = false
  dont_notify  = true

}
resource "fastly_ngwaf_redaction" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  field        = "Authorization"
  type         = "request_header"

}
resource "fastly_ngwaf_alert_mailing_list_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  address      = "a@example.com"


}
resource "fastly_ngwaf_alert_mailing_list_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  address      = "b@example.com"


}
resource "fastly_ngwaf_alert_datadog_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  site         = "us1"
  key          = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_datadog_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  site         = "us1"
  key          = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_jira_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  host         = "https://jira.example.com"
  username     = "waf"
  project      = "SEC"
  key          = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_jira_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id
  host         = "https://jira.example.com"
  username     = "waf"
  project      = "SEC"
  key          = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_microsoft_teams_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_microsoft_teams_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_opsgenie_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  key = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_opsgenie_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  key = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_pagerduty_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  key = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_pagerduty_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  key = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_slack_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_slack_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_alert_webhook_integration" "row" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00003"


}
resource "fastly_ngwaf_alert_webhook_integration" "replaced" {
  workspace_id = fastly_ngwaf_workspace.ngwaf_settings[0].id

  webhook = "https://example.com/s3cret/00005"


}
resource "fastly_ngwaf_workspace" "workspaces" {
  count       = 2
  name        = "workspaces ${count.index}"
  description = ""
  mode        = "log"
  attack_signal_thresholds {}
}
resource "fastly_ngwaf_workspace" "row" {
  name        = "first"
  description = ""
  mode        = "off"
  attack_signal_thresholds {}

}
resource "fastly_ngwaf_workspace" "headers" {
  name        = "headers"
  description = ""
  mode        = "log"
  attack_signal_thresholds {}
  client_ip_headers = ["X-B"]

}
resource "fastly_ngwaf_account_list" "row" {
  name    = "Kept list"
  type    = "string"
  entries = ["a"]

}
resource "fastly_ngwaf_account_list" "replaced" {
  name    = "List 1"
  type    = "ip"
  entries = ["192.0.2.1"]

}
resource "fastly_ngwaf_account_signal" "row" {
  applies_to = ["*"]
  name       = "Kept signal"

}
resource "fastly_ngwaf_account_signal" "replaced" {
  applies_to = ["*"]
  name       = "Signal 1"

}
resource "fastly_ngwaf_workspace_list" "row" {
  workspace_id = fastly_ngwaf_workspace.workspaces[0].id
  name         = "Kept list"
  type         = "string"
  entries      = ["a"]

}
resource "fastly_ngwaf_workspace_list" "replaced" {
  workspace_id = fastly_ngwaf_workspace.workspaces[0].id
  name         = "List 1"
  type         = "ip"
  entries      = ["192.0.2.1"]

}
resource "fastly_ngwaf_workspace_signal" "row" {
  workspace_id = fastly_ngwaf_workspace.workspaces[0].id
  name         = "Kept signal"

}
resource "fastly_ngwaf_workspace_signal" "replaced" {
  workspace_id = fastly_ngwaf_workspace.workspaces[0].id
  name         = "Signal 1"

}

resource "fastly_object_storage_access_keys" "row" {
  description = "all"
  permission  = "read-write-admin"

}

resource "fastly_service" "observability" {
  count         = 2
  name          = "watched${count.index}"
  force_destroy = true
  domain {
    name = "watched${count.index}.example.com"
  }
}
resource "fastly_integration" "observability" {
  count = 2
  name  = "needed${count.index}"
  type  = "jsm"
  config = {
    apikey = "needed"
  }
}
resource "fastly_alert" "row" {
  service_id = fastly_service.observability[0].id
  source     = "domains"
  name       = "first"
  metric     = "status_4xx"
  evaluation_strategy {
    type      = "above_threshold"
    period    = "2m"
    threshold = 0
  }

}
resource "fastly_alert" "origins" {
  service_id = fastly_service.observability[0].id
  source     = "origins"
  name       = "origins"
  metric     = "status_5xx"
  evaluation_strategy {
    type      = "above_threshold"
    period    = "2m"
    threshold = 0
  }

}
resource "fastly_alert" "moved" {
  name   = "moved"
  metric = "status_5xx"
  source = "stats"
  evaluation_strategy {
    type      = "above_threshold"
    period    = "2m"
    threshold = 0
  }

}
resource "fastly_integration" "row" {
  name = "first"
  type = "datadog"
  config = {
    apikey = "first-secret\n"
  }

}
resource "fastly_integration" "write_only" {
  name = "write-only"
  type = "datadog"
  config = {
    apikey = "stored-secret"
  }

}
resource "fastly_custom_dashboard" "row" {
  name = "first"

}
