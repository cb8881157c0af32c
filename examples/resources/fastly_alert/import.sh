terraform import fastly_alert.errors ALERT_ID
