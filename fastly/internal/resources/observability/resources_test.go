package observability

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestAnIntegrationsSecretsStayOutOfStateAndErrors(t *testing.T) {
	const datadog = `name = "n", type = "datadog", `
	a := resourcetest.New(t, Types())
	r := a.Resource("fastly_integration")
	r.Plan(datadog + `config_wo = "s3cret", config_wo_version = 1`).Fails("config_wo must be a JSON object").Hides("s3cret")
	const writeOnly = datadog + `config_wo = "{\"apikey\":\"s3cret\"}", config_wo_version = 1, `
	r.Plan(writeOnly + `config = { apikey = "a" }`).Fails("have a key in common")
	r.Converges(writeOnly + `config = { site = "datadoghq.eu" }`)
	assert.NotContains(t, r.Get(""), "s3cret")

	a.ResetRequests()
	r.Converges(writeOnly + `config = {}`)
	assert.Contains(t, a.Writes()[0], `{"apikey":"s3cret","site":""}`)
	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad s3cret"}`})
	r.Apply(writeOnly + `description = "d"`).Fails("bad").Hides("s3cret")
}

func TestASettingThatLeavesTheWriteOnlyOnesIsCleared(t *testing.T) {
	const config = `name = "n", type = "datadog", config_wo = %q, config_wo_version = %d`
	a := resourcetest.New(t, Types())
	r := a.Create("fastly_integration", fmt.Sprintf(config, `{"apikey":"s3cret","site":"datadoghq.eu"}`, 1))
	path := "GET /notifications/integrations/" + r.Get("id")
	assert.Contains(t, a.Send(path), `"site":"datadoghq.eu"`)
	r.Apply(fmt.Sprintf(config, `{"apikey":"s3cret"}`, 2)).OK()
	assert.NotRegexp(t, `"site":"[^"]`, a.Send(path))
}

func TestAnIntegrationChangesInPlaceOrSaysThatItDidNot(t *testing.T) {
	const list = `name = "n", type = "mailinglist", config = { address = "ops@example.com" }, `
	const webhook = `name = "n", type = "webhook", config = { webhook = "https://example.com/s3cret" }`
	a := resourcetest.New(t, Types())
	r := a.Resource("fastly_integration")
	r.Apply(list + `description = "Operations"`).OK().Warns("A mailing list is not confirmed")
	id := r.Get("id")
	a.Fail("PATCH", "", emulator.Fault{Status: 204})
	r.Apply(list).Fails("another value for description")

	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"https://example.com/s3cret is refused"}`})
	r.Apply(webhook).Fails("[secret] is refused").Hides("s3cret")
	assert.JSONEq(t, `{"address":"ops@example.com"}`, r.Get("config"))

	a.Inject(nil)
	r.Converges(webhook)
	assert.Equal(t, id, r.Get("id"))
	assert.Equal(t, []string{"webhook"}, a.Live("/notifications/integrations").Each("data", "type"))
}

func TestANegativeIgnoreBelowClearsTheValue(t *testing.T) {
	const config = `name = "n", source = "stats", metric = "status_5xx", evaluation_strategy = [{ type = "percent_increase", period = "5m", threshold = 1, ignore_below = %d }]`
	a := resourcetest.New(t, Types())
	r := a.Create("fastly_alert", fmt.Sprintf(config, 5))
	r.Converges(fmt.Sprintf(config, -1))
	assert.NotContains(t, a.Send("GET /alerts/definitions/"+r.Get("id")), "ignore_below")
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
