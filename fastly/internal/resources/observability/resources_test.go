package observability

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestAnIntegrationsSecretsStayOutOfStateAndErrors(t *testing.T) {
	const datadog = `name = "n", type = "datadog", `
	a := resourcetest.New(t, Types())
	r := a.Resource("fastly_integration")
	r.Plan(datadog + `config_wo = "s3cret", config_wo_version = 1`).Fails("JSON object").Hides("s3cret")
	const writeOnly = datadog + `config_wo = "{\"apikey\":\"s3cret\"}", config_wo_version = 1, `
	r.Plan(writeOnly + `config = { apikey = "a" }`).Fails("a key in common")
	r.Converges(writeOnly + `config = { site = "datadoghq.eu" }`)
	assert.NotContains(t, r.Get(""), "s3cret")

	a.ResetRequests()
	r.Converges(writeOnly + `config = {}`)
	assert.Contains(t, a.Writes()[0], `{"apikey":"s3cret","site":""}`)
	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad s3cret"}`})
	r.Apply(writeOnly + `description = "d"`).Fails("bad").Hides("s3cret")
	a.Resource("fastly_integration").Apply(`name = "n", type = "mailinglist", config = { address = "a@example.com" }`).OK().Warns("not confirmed")
}

func TestAnAlertKeepsItsMarkerOutOfState(t *testing.T) {
	const config = `name = "n", metric = "status_5xx", description = "d", evaluation_strategy = [{ type = "above_threshold", period = "5m", threshold = 1, ignore_below = -1 }], `
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	r := a.Resource("fastly_alert")
	r.Plan(config + `source = "domains"`).Fails("needs a service")
	r.Plan(config + `source = "domains", service_id = unknown`).OK()
	r.Converges(config + `source = "domains", service_id = service, dimensions = [{ domains = ["a.example.com"] }]`)
	r.Converges(config + `source = "domains", service_id = service`)
	assert.Contains(t, a.Send("GET /alerts/definitions/"+r.Get("id")), alertMarker)
	assert.Equal(t, "d", r.Get("description"))
}

func TestADashboardCanLoseItsLastItem(t *testing.T) {
	const item = `{ id = "a", title = "t", subtitle = "", data_source = [{ type = "stats.edge", config = [{ metrics = ["requests"] }] }],
		visualization = [{ type = "chart", config = [{ plot_type = "line", format = "bytes" }] }] }`
	r := resourcetest.New(t, Types()).Resource("fastly_custom_dashboard")
	r.Plan(`name = "n", dashboard_item = [` + item + "," + item + "]").OK().Warns("share an ID")
	r.Converges(`name = "n", dashboard_item = [` + item + "]")
	r.Converges(`name = "n"`)
	assert.Equal(t, "[]", r.Get("dashboard_item"))
}
