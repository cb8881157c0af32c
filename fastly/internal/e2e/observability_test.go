package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const (
	alertDefinitionsPath = "/alerts/definitions"
	notificationsPath    = "/notifications/integrations"
	customDashboardsPath = "/observability/dashboards"
)

func dashboardItemBlock(id, arguments, chartArguments string) string {
	return fmt.Sprintf(`
		dashboard_item {
		  id       = %[1]q
		  title    = "Title %[1]s"
		  subtitle = ""
		  %[2]s
		  data_source {
		    type = "stats.edge"
		    config { metrics = ["requests", "hits"] }
		  }
		  visualization {
		    type = "chart"
		    config {
		      plot_type = "line"
		      %[3]s
		    }
		  }
		}
	`, id, arguments, chartArguments)
}

func observabilityConfig(alert, strategy, integration, dashboard string) string {
	return fmt.Sprintf(`
		resource "fastly_alert" "x" {
		  %s
		  evaluation_strategy {
		    type = "percent_increase"
		    %s
		  }
		}
		resource "fastly_integration" "x" {
		  %s
		}
		resource "fastly_custom_dashboard" "x" {
		  %s
		}`, alert, strategy, integration, dashboard)
}

func TestObservabilityLifecycle(t *testing.T) {
	w := acctest.New(t)
	service := w.Do("POST", "/service", "name", "www").Text("id")
	watched := fmt.Sprintf("source = \"domains\"\nservice_id = %q\n", service)
	full := observabilityConfig(watched+`
		name            = "a & é"
		metric          = "status_5xx"
		description     = " Too many errors\r\n"
		integration_ids = [fastly_integration.x.id]
		dimensions { domains = ["example.com"] }`,
		"period = \"5m\"\nthreshold = 0.1\nignore_below = 5", `
		name        = "first"
		description = "Metrics"
		type        = "datadog"
		config      = { apikey = "first-secret\n", site = "datadoghq.eu\n" }`,
		"name = \"first\"\ndescription = \"Charts\"\n"+dashboardItemBlock("b", "span = 12", "format = \"bytes\"\ncalculation_method = \"sum\"")+dashboardItemBlock("a", "", ""))
	alertPath := func() string { return alertDefinitionsPath + "/" + w.IDOf("fastly_alert.x") }
	integrationPath := func() string { return notificationsPath + "/" + w.IDOf("fastly_integration.x") }
	dashboardPath := func() string { return customDashboardsPath + "/" + w.IDOf("fastly_custom_dashboard.x") }
	assertEachHolds := func(count int) {
		t.Helper()
		for _, path := range []string{alertDefinitionsPath, notificationsPath, customDashboardsPath} {
			assert.Len(t, w.Get(path).At("data").Items(), count, path)
		}
	}
	assertFull := func() {
		t.Helper()
		alert, dashboard := w.Get(alertPath()), w.Get(dashboardPath())
		assert.Equal(t, "Too many errors Managed by Terraform", alert.Text("description"))
		assert.Equal(t, service, alert.Text("service_id"))
		assert.Equal(t, "map[domains:[example.com] origins:[]]", alert.Text("dimensions"))
		assert.Equal(t, "map[ignore_below:5 period:5m threshold:0.1 type:percent_increase]", alert.Text("evaluation_strategy"))
		assert.Equal(t, []string{w.IDOf("fastly_integration.x")}, alert.At("integration_ids").Each())
		assert.Equal(t, "datadoghq.eu", w.Get(integrationPath()).Text("config", "site"))
		assert.Equal(t, "Charts", dashboard.Text("description"))
		assert.Equal(t, "b", dashboard.Text("items", "0", "id"))
		assert.Equal(t, []string{"12", "4"}, dashboard.At("items").Each("span"))
		assert.Equal(t, "[requests hits]", dashboard.Text("items", "0", "data_source", "config", "metrics"))
		assert.Equal(t, "map[calculation_method:sum format:bytes plot_type:line]", dashboard.Text("items", "0", "visualization", "config"))
	}

	// The reply to each create is lost.
	w.FailEachOnce(true)
	w.ApplyOnly(full)
	w.Emulator().Inject(nil)
	w.RequireEmptyPlan()
	assertEachHolds(1)
	assertFull()
	assert.Contains(t, fmt.Sprint(w.Emulator().Requests()), `"apikey":"first-secret"`)

	// An import lacks only the integration's secret.
	imports := ""
	for _, address := range []string{"fastly_alert.x", "fastly_integration.x", "fastly_custom_dashboard.x"} {
		imports += fmt.Sprintf("\nimport {\n to = %s\n id = %q\n}", address, w.IDOf(address))
	}
	imported := w.Sibling().Plan(full + imports).Output
	assert.Contains(t, imported, "3 to import, 0 to add, 1 to change, 0 to destroy")
	assert.Contains(t, imported, "fastly_integration.x will be updated in-place")

	// Values that are cleared elsewhere come back.
	w.DoJSON("PUT", alertPath(), object{"description": "", "dimensions": object{}, "integration_ids": []string{}})
	w.DoJSON("PATCH", integrationPath(), object{"config": object{"site": ""}})
	w.DoJSON("PATCH", dashboardPath(), object{"description": "", "items": []object{}})
	assert.Contains(t, w.ApplyOnly(full).Output, "0 added, 3 changed, 0 destroyed")
	assertFull()

	bare := observabilityConfig(watched+"name = \"second\"\nmetric = \"status_4xx\"", "period = \"2m\"\nthreshold = 0",
		"name = \"second\"\ntype = \"datadog\"\nconfig = { apikey = \"second-secret\" }", `name = "second"`)
	cleared := w.ApplyOnly(bare).Output
	assert.Contains(t, cleared, "0 added, 3 changed, 0 destroyed")
	assert.NotContains(t, cleared, "did not clear")
	alert, integration, dashboard := w.Get(alertPath()), w.Get(integrationPath()), w.Get(dashboardPath())
	assert.Equal(t, []string{"second", "second", "second"}, []string{alert.Text("name"), integration.Text("name"), dashboard.Text("name")})
	assert.Equal(t, []string{"Managed by Terraform", "", ""}, []string{alert.Text("description"), integration.Text("description"), dashboard.Text("description")})
	assert.Equal(t, []string{"status_4xx", "map[]", "[]"}, []string{alert.Text("metric"), alert.Text("dimensions"), alert.Text("integration_ids")})
	assert.Equal(t, "map[period:2m threshold:0 type:percent_increase]", alert.Text("evaluation_strategy"))
	assert.Empty(t, integration.Text("config"))
	assert.Equal(t, "[]", dashboard.Text("items"))

	// A key that Fastly adds to config is no change.
	w.DoJSON("PATCH", integrationPath(), object{"config": object{"site": "datadoghq.com"}})
	w.RequireEmptyPlan()

	for _, path := range []string{alertPath(), integrationPath(), dashboardPath()} {
		w.Do("DELETE", path)
	}
	assert.Contains(t, w.ApplyOnly(bare).Output, "3 added, 0 changed, 0 destroyed")
	assertEachHolds(1)

	w.Do("DELETE", alertPath())
	w.Must("destroy", "-auto-approve", "-refresh=false")
	assertEachHolds(0)
}

func TestObservabilityPlanChecks(t *testing.T) {
	w := acctest.New(t)
	const alert, integration = "name = \"x\"\nmetric = \"m\"\nsource = \"origins\"\n", "name = \"x\"\ntype = \"jsm\"\nconfig = { apikey = \"secret\" }"
	w.PlanFails(observabilityConfig(alert, "period = \"5m\"\nthreshold = 1", integration, `name = "x"`), `an alert whose source is "origins" needs a service`)

	// The integration's ID serves as a value that is not known until apply.
	items := dashboardItemBlock("a", "span = 260", "") + dashboardItemBlock("a", "", "") + dashboardItemBlock("${fastly_integration.x.id}", "", "")
	plan := w.Plan(observabilityConfig(alert+"service_id = fastly_integration.x.id", "period = \"7m\"\nthreshold = 1", integration, "name = \"x\"\n"+items)).Text()
	for _, warning := range []string{`period is "7m", which Fastly may refuse`, "span is 260, which Fastly may refuse", `More than one dashboard_item has the id "a"`} {
		assert.Contains(t, plan, warning)
	}
}

func TestObservabilityIntegrationUpdates(t *testing.T) {
	w := acctest.New(t)
	config := func(arguments string) string {
		return "resource \"fastly_integration\" \"x\" {\nname = \"x\"\n" + arguments + "\n}"
	}
	answerUpdates := func(fault emulator.Fault) {
		w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
			if r.Method == http.MethodPatch {
				return &fault
			}
			return nil
		})
	}
	const list = "type = \"mailinglist\"\nconfig = { address = \"ops@example.com\" }\n"
	assert.Contains(t, w.ApplyOnly(config(list+`description = "Operations"`)).Text(), "A mailing list is not confirmed")

	answerUpdates(emulator.Fault{Status: http.StatusNoContent})
	assert.Contains(t, w.ApplyOnly(config(list)).Text(), "Fastly did not clear description")

	webhook := config("type = \"webhook\"\nconfig = { webhook = \"https://example.com/hook-secret\" }")
	answerUpdates(emulator.Fault{Status: http.StatusBadRequest, Body: `{"title":"https://example.com/hook-secret is refused"}`})
	assert.NotContains(t, w.ApplyFails(webhook, "[secret] is refused").Output, "hook-secret")
	assert.Equal(t, "map[address:ops@example.com]", w.State("fastly_integration.x").Text("config"))

	w.Emulator().Inject(nil)
	assert.Contains(t, w.Apply(webhook).Output, "0 added, 1 changed, 0 destroyed")
	assert.Equal(t, []string{"webhook"}, w.Get(notificationsPath).At("data").Each("type"))
}
