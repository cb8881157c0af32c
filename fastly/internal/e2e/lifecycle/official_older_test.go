package lifecycle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/crud"
)

// The services are made through the API, with the defaults of release 5.7.1 and none of the fields that came later.
func TestTheGuidesEditsKeepAnOlderReleasesServicesAsTheyAre(t *testing.T) {
	const commonLogFormat = `%h %l %u %t "%r" %>s %b`
	w := acctest.New(t)
	newService := func(serviceType string, blocks map[string]object) (site.Remote, object) {
		r := site.ByID(w, w.Do("POST", "/service", "name", "www", "comment", "Managed by Terraform", "type", serviceType).Text("id"))
		state := object{"id": r.ID, "name": "www", "comment": "Managed by Terraform", "force_destroy": true, "cloned_version": 1}
		for kind, fields := range blocks {
			var form []string
			for name, value := range fields {
				form = append(form, name, fmt.Sprint(value))
			}
			w.Do("POST", r.Path("1")+"/"+strings.NewReplacer("logging_", "logging/", "request_setting", "request_settings").Replace(kind), form...)
			state[kind] = []object{fields}
		}
		return r, state
	}
	delivery, deliveryState := newService("vcl", map[string]object{
		"domain":  {"name": "www.example.com"},
		"backend": {"name": "origin", "address": "origin.example.net"},
		"healthcheck": {
			"name": "up", "host": "origin.example.net", "path": "/up", "timeout": 500,
			"check_interval": 5000, "method": "HEAD", "expected_response": 200, "initial": 3, "threshold": 3, "window": 5,
		},
		"request_setting": {"name": "forward", "xff": "append"},
		"logging_syslog":  {"name": "syslog", "address": "logs.example.net", "format": commonLogFormat, "message_type": "classic"},
		"logging_https":   {"name": "https", "url": "https://logs.example.net", "format": ""},
	})
	w.Do("PUT", delivery.Path("1")+"/activate")
	w.Do("PUT", "/enabled-products/v1/bot_management/services/"+delivery.ID)
	deliveryState["activate"], deliveryState["active_version"] = true, 1
	deliveryState["product_enablement"] = []object{{"name": "products", "bot_management": true}}
	_, computeState := newService("wasm", map[string]object{
		"domain":  {"name": "app.example.com"},
		"backend": {"name": "origin", "address": "origin.example.net", "prefer_ipv6": false},
	})
	computeState["activate"] = false
	// Fastly has the field, and the state of that release does not.
	delete(computeState["backend"].([]object)[0], "prefer_ipv6")
	w.Write("terraform.tfstate", officialState(t, officialResource("fastly_service_vcl", 0, deliveryState), officialResource("fastly_service_compute", 0, computeState)))
	replaceProvider(w, officialAddress, crud.ProviderAddress)

	// Each argument is read from the guide, or left out as the older release allowed.
	config := func(products, writtenOut string) string {
		line := func(comment string) string {
			for line := range strings.Lines(writtenOut) {
				if strings.Contains(line, comment) {
					return line
				}
			}
			return ""
		}
		return site.ConfigOf("fastly_service_vcl", products+site.Origin+
			site.Block("healthcheck", "up", `host = "origin.example.net"; path = "/up"; `+line("# healthcheck"))+
			site.Block("request_setting", "forward", line("# request_setting"))+
			site.Block("logging_syslog", "syslog", `address = "logs.example.net"; `+line("had this line"))+
			site.Block("logging_https", "https", `url = "https://logs.example.net"; `+line("had no default"))) +
			strings.Replace(site.ConfigOf("fastly_service_compute", "activate = false\n"+
				site.Block("backend", "origin", `address = "origin.example.net"; `+line("# backend"))), `"www.$`, `"app.$`, 1)
	}
	w.PlanFails(config("product_enablement { bot_management = true }\n", ""), `An argument named "bot_management" is not expected here`)

	products := acctest.GuideExample(t, "switching", "bot_management {")
	planned := w.Plan(config(products, "")).Text()
	for _, change := range []string{`healthcheck "up": timeout 500 -> 5000`, `request_setting "forward": xff`,
		`logging_syslog "syslog": format`, `logging_https "https": format`, `backend "origin": prefer_ipv6 false -> true`} {
		assert.Contains(t, planned, change)
	}

	w.Emulator().ResetRequests()
	w.Apply(config(products, acctest.GuideExample(t, "switching", "# healthcheck")))
	assert.Empty(t, w.Writes())
	assert.Equal(t, commonLogFormat, delivery.Live("logging/syslog").Text("syslog", "format"))
	enabled, _ := delivery.Product("bot_management")
	assert.True(t, enabled)
}
