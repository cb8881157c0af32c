resource "fastly_custom_dashboard" "traffic" {
  name = "Traffic"

  dashboard_item {
    id       = "requests"
    title    = "Requests"
    subtitle = "All requests at the edge"
    span     = 6

    data_source {
      type = "stats.edge"
      config {
        metrics = ["requests"]
      }
    }

    visualization {
      type = "chart"
      config {
        plot_type = "line"
        format    = "requests"
      }
    }
  }
}
