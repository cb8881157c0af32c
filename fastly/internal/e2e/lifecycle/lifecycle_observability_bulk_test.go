//go:build !race

package lifecycle

import "terraform-provider-fastly/fastly/internal/acctest/fixture"

func init() {
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name:  "observability",
		Needs: `resource "fastly_integration" "observability" { count = 2; name = "needed${count.index}"; type = "jsm"; config = { apikey = "needed" } }`,
		Rows:  append(alertRows(), integrationRow(), writeOnlyIntegrationRow(), dashboardRow()),
	})
}

func alertRows() []lifecycleRow {
	const (
		path     = fixture.AlertDefinitionsPath + "/{id}"
		service  = "service_id = local.service_ids[0]; "
		strategy = `; evaluation_strategy { type = "above_threshold"; period = "2m"; threshold = 0 }`
		domains  = service + `source = "domains"; `
		stats    = `source = "stats"; name = "services"; metric = "status_5xx"` + strategy
		origins  = service + `source = "origins"; name = "origins"; metric = "status_5xx"` + strategy
	)
	return []lifecycleRow{{
		Type: "fastly_alert", Path: path,
		Stages: []lifecycleStage{{
			Config: domains + `name = "first"; metric = "status_4xx"` + strategy,
			Holds: `{ name = "first", metric = "status_4xx", source = "domains", service_id = local.service_ids[0]
				description = "Managed by Terraform", dimensions = { domains = null }, integration_ids = []
				evaluation_strategy = { type = "above_threshold", period = "2m", threshold = 0, ignore_below = null } }`,
		}, {
			Config: domains + `name = "a & é"; metric = "status_5xx"; description = " Too many errors\r\n"
				integration_ids = fastly_integration.observability[*].id; dimensions { domains = ["example.com"] }
				evaluation_strategy { type = "percent_increase"; period = "5m"; threshold = 0.1; ignore_below = 5 }`,
			Holds: `{ name = "a & é", metric = "status_5xx", description = "Too many errors Managed by Terraform"
				integration_ids = toset(fastly_integration.observability[*].id), dimensions = { domains = ["example.com"], origins = null }
				evaluation_strategy = { type = "percent_increase", period = "5m", threshold = 0.1, ignore_below = 5 } }`,
		}, {
			Config: domains + `name = "third"; metric = "status_5xx"; description = "Third"
				integration_ids = [fastly_integration.observability[1].id]; dimensions { domains = ["a.example.com", "b.example.com"] }
				evaluation_strategy { type = "percent_increase"; period = "5m"; threshold = 0.1; ignore_below = 0.5 }`,
			Holds: `{ description = "Third Managed by Terraform", integration_ids = [fastly_integration.observability[1].id]
				dimensions = { domains = toset(["a.example.com", "b.example.com"]) }, evaluation_strategy = { ignore_below = 0.5 } }`,
		}},
	}, {
		Type: "fastly_alert", Name: "origins", Path: path,
		Stages: []lifecycleStage{
			{Config: origins, Holds: `{ dimensions = { origins = null } }`},
			{Config: origins + `; dimensions { origins = ["a"] }`, Holds: `{ dimensions = { domains = null, origins = ["a"] } }`},
			{Config: origins + `; dimensions { origins = ["b"] }`, Holds: `{ dimensions = { origins = ["b"] } }`},
		},
	}, {
		Type: "fastly_alert", Name: "services", Path: path,
		Stages: []lifecycleStage{
			{Config: stats, Holds: `{ dimensions = { services = null } }`},
			{Config: stats + `; dimensions { services = local.service_ids }`, Holds: `{ dimensions = { services = toset(local.service_ids) } }`},
			{Config: stats + `; dimensions { services = [local.service_ids[0]] }`, Holds: `{ dimensions = { services = [local.service_ids[0]] } }`},
			{Config: stats + `; dimensions { services = [] }`, Holds: `{ dimensions = { services = [] } }`, Sends: `"services":[]`},
		},
	}, {
		Type: "fastly_alert", Name: "moved", Path: path,
		Stages: []lifecycleStage{{
			Config: `name = "moved"; metric = "status_5xx"; source = "stats"` + strategy,
			Holds:  `{ source = "stats", service_id = "" }`, Replaces: []string{"source", "service_id"},
		}, {
			Config: `name = "moved"; metric = "status_5xx"; source = "stats"; service_id = local.service_ids[1]` + strategy,
			Holds:  `{ source = "stats", service_id = local.service_ids[1] }`, Replaces: []string{"service_id"},
		}, {
			Config: domains + `name = "moved"; metric = "status_5xx"` + strategy,
			Holds:  `{ source = "domains", service_id = local.service_ids[0] }`, Replaces: []string{"source", "service_id"},
		}},
	}}
}

func integrationRow() lifecycleRow {
	return lifecycleRow{
		Type: "fastly_integration", Path: fixture.NotificationsPath + "/{id}", Unreadable: []string{"config"},
		Stages: []lifecycleStage{{
			Config: `name = "first"; type = "datadog"; config = { apikey = "first-secret\n" }`,
			Holds:  `{ name = "first", type = "datadog", description = "", config = null }`, Sends: `"apikey":"first-secret"`,
		}, {
			Config: `name = "a & é"; type = "mailinglist"; description = "Mail"; config = { address = "ops@example.com" }`,
			Holds:  `{ name = "a & é", type = "mailinglist", description = "Mail", config = { address = "ops@example.com" } }`,
		}, {
			Config: `name = "third"; type = "datadog"; description = "Metrics"; config = { apikey = "third-secret", site = "datadoghq.eu\n" }`,
			Holds:  `{ description = "Metrics", config = { site = "datadoghq.eu" } }`, Sends: `"apikey":"third-secret"`,
		}},
	}
}

func writeOnlyIntegrationRow() lifecycleRow {
	const datadog = `name = "write-only"; type = "datadog"; `
	return lifecycleRow{
		Type: "fastly_integration", Name: "write_only", Path: fixture.NotificationsPath + "/{id}", Unreadable: []string{"config", "config_wo_version"},
		Stages: []lifecycleStage{{
			Config: datadog + `config = { apikey = "stored-secret" }`,
			Holds:  `{ config = null }`, Sends: `"config":{"apikey":"stored-secret"}`,
		}, {
			Config: datadog + `config = { site = "datadoghq.eu" }; config_wo = jsonencode({ apikey = "fourth-secret\n" }); config_wo_version = 1`,
			Holds:  `{ config = { site = "datadoghq.eu" } }`, Sends: `"apikey":"fourth-secret"`,
		}, {
			Config: datadog + `config_wo = jsonencode({ apikey = 12345678901234567890, site = null }); config_wo_version = 2`,
			Holds:  `{ config = null }`, Sends: `"apikey":"12345678901234567890"`,
		}},
	}
}

func dashboardRow() lifecycleRow {
	return lifecycleRow{
		Type: "fastly_custom_dashboard", Path: fixture.CustomDashboardsPath + "/{id}", OneValue: []string{"dashboard_item.visualization.type"},
		Stages: []lifecycleStage{{
			Config: `name = "first"`,
			Holds:  `{ name = "first", description = "", items = [] }`,
		}, {
			Config: `name = "a & é"; description = "Charts"
				dashboard_item { id = "b"; title = "B"; subtitle = "Below"; span = 12
					data_source { type = "stats.edge"; config { metrics = ["requests", "hits"] } }
					visualization { type = "chart"; config { plot_type = "line"; format = "bytes"; calculation_method = "sum" } } }`,
			Holds: `{ name = "a & é", description = "Charts", items = [{ id = "b", title = "B", subtitle = "Below", span = 12
				data_source = { type = "stats.edge", config = { metrics = ["requests", "hits"] } }
				visualization = { type = "chart", config = { plot_type = "line", format = "bytes", calculation_method = "sum" } } }] }`,
		}, {
			Config: `name = "third"; description = "Third"
				dashboard_item { id = "c"; title = "C"; subtitle = ""; span = 1
					data_source { type = "stats.origin"; config { metrics = ["responses"] } }
					visualization { type = "chart"; config { plot_type = "bar"; format = "percent"; calculation_method = "avg" } } }
				dashboard_item { id = "b"; title = "B"; subtitle = "Below"
					data_source { type = "stats.edge"; config { metrics = ["hits"] } }
					visualization { type = "chart"; config { plot_type = "line" } } }`,
			Holds: `{ description = "Third", items = [{ id = "c", title = "C", subtitle = "", span = 1
				data_source = { type = "stats.origin", config = { metrics = ["responses"] } }
				visualization = { config = { plot_type = "bar", format = "percent", calculation_method = "avg" } }
			}, { id = "b", span = 4, visualization = { config = { format = null, calculation_method = null } } }] }`,
		}},
	}
}
