package resources

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func dashboardItemBlock(id, arguments string) string {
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
		    }
		  }
		}
	`, id, arguments)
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

func TestObservabilityChangesMadeElsewhere(t *testing.T) {
	w := acctest.New(t)
	config := func(settings string) string {
		return observabilityConfig(fmt.Sprintf(`
			name            = "x"
			source          = "domains"
			service_id      = %q
			metric          = "status_5xx"
			description     = "Errors"
			integration_ids = [fastly_integration.x.id]
			dimensions { domains = ["example.com"] }`, w.Get("/service").Text("www", "id")),
			"period = \"5m\"\nthreshold = 1", "name = \"x\"\ntype = \"datadog\"\nconfig = "+settings,
			"name = \"x\"\ndescription = \"Charts\"\n"+dashboardItemBlock("a", ""))
	}
	w.Do("POST", "/service", "name", "www")
	full := config(`{ apikey = "secret", site = "datadoghq.eu" }`)
	w.ApplyOnly(full)
	alert, integration := fixture.AlertDefinitionsPath+"/"+w.IDOf("fastly_alert.x"), fixture.NotificationsPath+"/"+w.IDOf("fastly_integration.x")
	dashboard := fixture.CustomDashboardsPath + "/" + w.IDOf("fastly_custom_dashboard.x")

	// The refresh sees each value that is cleared elsewhere, and the apply puts it back.
	w.DoJSON("PUT", alert, object{"description": "", "dimensions": object{}, "integration_ids": []string{}})
	w.DoJSON("PATCH", integration, object{"config": object{"site": ""}})
	w.DoJSON("PATCH", dashboard, object{"description": "", "items": []object{}})
	restored := w.ApplyOnly(full).Text()
	for _, change := range []string{`+ description = "Errors"`, "~ integration_ids = [", "~ domains = [", `+ description = "Charts"`, "+ dashboard_item {"} {
		assert.Contains(t, restored, change)
	}
	assert.Equal(t, "Errors Managed by Terraform", w.Get(alert).Text("description"))
	assert.Equal(t, []string{"example.com"}, w.Get(alert).At("dimensions", "domains").Each())
	assert.Equal(t, []string{w.IDOf("fastly_integration.x")}, w.Get(alert).At("integration_ids").Each())
	assert.Equal(t, "datadoghq.eu", w.Get(integration).Text("config", "site"))
	assert.Equal(t, "Charts", w.Get(dashboard).Text("description"))
	assert.Equal(t, []string{"a"}, w.Get(dashboard).At("items").Each("id"))

	// A key that Fastly adds to config is no change.
	w.ApplyOnly(config(`{ apikey = "secret" }`))
	w.DoJSON("PATCH", integration, object{"config": object{"site": "datadoghq.com"}})
	w.RequireEmptyPlan()
}

func TestObservabilityIntegrationWithWriteOnlySettings(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.11.0")
	integration := func(name, arguments string) string {
		return fmt.Sprintf("resource \"fastly_integration\" \"x\" {\nname = %q\ntype = \"jsm\"\nconfig_wo_version = 1\nconfig_wo = local.settings\n%s\n}\n", name, arguments)
	}
	settings := func(text string) string { return fmt.Sprintf("locals { settings = %q }\n", text) }
	first, second := settings(`{"apikey": "first-secret"}`+"\r\n"), settings(`{"apikey": "second-secret"}`)
	assert.NotContains(t, w.ApplyOnly(first+integration("x", "")).Output, "first-secret")
	assert.NotContains(t, w.Read("terraform.tfstate"), "first-secret")
	w.Config(second + integration("x", ""))
	w.RequireEmptyPlan()

	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"title":%q}`, r.Body)}
		}
		return nil
	})
	assert.NotContains(t, w.ApplyFails(second+integration("renamed", ""), `"apikey":"[secret]"`).Output, "second-secret")
}

func TestObservabilityPlanChecks(t *testing.T) {
	w := acctest.New(t)
	const alert, integration = "name = \"x\"\nmetric = \"m\"\nsource = \"origins\"\n", "name = \"x\"\ntype = \"jsm\"\nconfig = { apikey = \"secret\" }"
	w.PlanFails(observabilityConfig(alert, "period = \"5m\"\nthreshold = 1", integration, `name = "x"`), `an alert with this source needs a service`)

	// The integration's ID serves as a value that is not known until apply.
	items := dashboardItemBlock("a", "span = 260") + dashboardItemBlock("a", "") + dashboardItemBlock("${fastly_integration.x.id}", "")
	plan := w.Plan(observabilityConfig(alert+"service_id = fastly_integration.x.id", "period = \"7m\"\nthreshold = 1", integration, "name = \"x\"\n"+items)).Text()
	for _, warning := range []string{"period has a value that Fastly may refuse", "refuse dashboard_item.0.span", "dashboard_item.1 has the id of an earlier item"} {
		assert.Contains(t, plan, warning)
	}
}
