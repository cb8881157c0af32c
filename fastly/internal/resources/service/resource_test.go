package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/resources/pinned"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	removed = resourcetest.Removed
	site    = `name = "site", domains = ["www.example.com"], `
	port80  = `backend = [{ name = "origin", address = "origin.example.com", port = 80 }], `
	port81  = `backend = [{ name = "origin", address = "origin.example.com", port = 81 }], `
)

func created(t *testing.T, resourceType, config string) (*resourcetest.Account, *resourcetest.Resource) {
	a := resourcetest.New(t, Types())
	r := a.Create(resourceType, config)
	a.Vars["service"] = r.Get("id")
	a.ResetRequests()
	return a, r
}

func versions(v resourcetest.Value) string {
	return strings.Join([]string{v.Get("cloned_version"), v.Get("active_version"), v.Get("staged_version")}, " ")
}

func TestOnlyTheVersionNumbersThatMayChangeArePlannedAsUnknown(t *testing.T) {
	for _, resourceType := range []string{"fastly_service", "fastly_service_vcl"} {
		_, r := created(t, resourceType, site+port80)
		for config, want := range map[string]string{
			port80:                          "1 1 0",
			port80 + "force_destroy = true": "1 1 0",
			port81:                          "unknown unknown 0",
			port81 + "activate = false":     "unknown 1 0",
			port81 + "activate = false, stage = true": "unknown 1 unknown",
			port80 + "activate = unknown":             "unknown unknown unknown",
			port80 + "ignore_objects = unknown":       "unknown unknown unknown",
		} {
			assert.Equal(t, want, versions(r.Plan(site+config).OK().Planned), config)
		}
		r.Converges(site + port81 + "activate = false")
		assert.Equal(t, "2 1 0", versions(r.Value))
	}
}

func TestAFailedUpdateKeepsThePriorState(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.Fail("PUT", "/backend/origin", emulator.Fault{Status: 400})
	r.Apply(site + port81 + `ignore_objects = ["snippet/*"]`).Fails("400")
	assert.Equal(t, []string{"80", "1 1 0", "null"}, []string{r.Get("backend.0.port"), versions(r.Value), r.Get("ignore_objects")})
}

func TestAFailedCreateIsInStateOnlyIfTheServiceExists(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Fail("POST", "/backend", emulator.Fault{Status: 400})
	r := a.Resource("fastly_service")
	r.Apply(site + port80).Fails("400")
	assert.True(t, r.Exists())

	a.Fail("POST", "/service", emulator.Fault{Status: 400})
	refused := a.Resource("fastly_service")
	refused.Apply(`name = "other"`).Fails("400")
	assert.False(t, refused.Exists())
}

func TestAnActiveServiceIsDestroyedOnlyWithPermission(t *testing.T) {
	a, r := created(t, "fastly_service", site)
	r.Apply(removed).Refused("force_destroy")
	r.Apply(site + "force_destroy = true").OK().Warns("force_destroy")
	assert.Empty(t, a.Writes())
	r.Apply(removed).OK()
	assert.NotContains(t, a.Send("GET /service"), a.Vars["service"])
}

func TestOnlyADeletedServiceLeavesState(t *testing.T) {
	a, r := created(t, "fastly_service", site+"activate = false")
	a.Fail("GET", "", emulator.Fault{Status: 404})
	r.Plan(site).Fails("404")
	a.Inject(nil)
	a.Send("DELETE /service/${service}")
	r.Refresh().OK()
	assert.False(t, r.Exists())
}

func TestAnOutsideChangeIsRefusedOnlyOnRequest(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80+`outside_changes = "refuse"`)
	assert.Equal(t, "refuse", r.Get(outside.Argument))
	a.Send("PUT /service/${service}/version/1/clone")
	a.Send("PUT /service/${service}/version/2/backend/origin port=81")
	a.Send("PUT /service/${service}/version/2/activate")
	r.Apply(site + port80 + `outside_changes = "refuse"`).Refused("origin")
	r.Apply(site + port80).OK()
	assert.Equal(t, "80", r.Get("backend.0.port"))
}

func TestTheSummaryShowsTextOnlyWhenItIsFull(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	r.Plan(site + port80 + `ignore_objects = ["snippet/*"]`).OK().Warns("ignore_objects")
	config := site + strings.Replace(port80, "origin.example", "moved.example", 1)
	r.Plan(site + port80).OK().Warns("")
	r.Plan(config).OK().Warns("address").Hides("moved.example")
	a.PlanSummary = "full"
	r.Plan(config).OK().Warns("moved.example")
	a.PlanSummary = "off"
	r.Plan(config).OK().Warns("")
}

func TestWhatAPlanRefuses(t *testing.T) {
	a, r := created(t, "fastly_service", site+port80)
	a.VCLCheck = "error"
	for config, problem := range map[string]string{
		site + `type = "compute"`: "cannot turn a delivery service",
		`name = "site"`:           "no blocks left",
		`name = "site", domains = ["https://example.com/"]`:                                "cannot be domain names",
		site + `ignore_objects = ["nothing"]`:                                              "an element of ignore_objects",
		site + `snippet = [{ name = "a", type = "nowhere", content = "" }]`:                "Invalid service configuration",
		site + `backend = [{ name = "a", address = "a.example.com", healthcheck = "hc" }]`: "hc",
		site + `snippet = [{ name = "broken", type = "recv", content = "set = ;" }]`:       "broken",
	} {
		r.Plan(config).Fails(problem)
	}
	r.Plan(`name = "site", manage_versions = false`).OK()
	r.Plan(`name = "site", domains = ["www.example.com."]`).OK().Warns("may not match any request")
}

func TestANewServiceManagesVersionsIfItHasAnythingForThem(t *testing.T) {
	r := resourcetest.New(t, Types()).Resource("fastly_service")
	for config, want := range map[string]string{`name = "a"`: "false", site: "true", `name = "a", backend = unknown`: "unknown"} {
		planned := r.Plan(config).OK().Planned
		assert.Equal(t, []string{want, "delivery"}, []string{planned.Get("manage_versions"), planned.Get("type")}, config)
	}
}

func TestTheImportIDChoosesTheVersionAndTheFormOfDomains(t *testing.T) {
	a, _ := created(t, "fastly_service", site)
	a.Send("PUT /service/${service}/version/1/clone")
	for suffix, want := range map[string]string{"": "1 null", "@2": "2 null", "/domains": `1 ["www.example.com"]`} {
		r := a.Resource("fastly_service")
		r.Import("${service}" + suffix).OK()
		assert.Equal(t, want, r.Get("cloned_version")+" "+r.Get("domains"))
	}
	a.Resource("fastly_service").Import("${service}@x").Fails("end it with /domains")
}

func TestOnlyAnOfficialTypeCanBeMoved(t *testing.T) {
	added, err := moveFromOfficialType("fastly_service_compute", 0)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"type": "compute", "manage_versions": true}, added)
	_, err = moveFromOfficialType("fastly_service_vcl", 1)
	require.NoError(t, err)
	_, err = moveFromOfficialType("fastly_service_vcl", 2)
	require.ErrorContains(t, err, "later provider")
	_, err = moveFromOfficialType("fastly_service", 0)
	require.ErrorContains(t, err, "cannot be moved")
}

func TestOlderStateGetsTheDefaultOfOutsideChanges(t *testing.T) {
	for stored, want := range map[any]string{nil: "undo", "refuse": "refuse"} {
		state := map[string]any{outside.Argument: stored}
		Types().Resources[1].UpgradeBlocks(state, nil)
		assert.Equal(t, want, state[outside.Argument])
	}
}

func TestGeneratedConfigurationLacksSecrets(t *testing.T) {
	for _, resourceType := range []string{"fastly_service", "fastly_service_vcl"} {
		_, r := created(t, resourceType, site+`logging_datadog = [{ name = "logs", token = "s3cret" }]`)
		generated := r.Generate().OK().Warns("lacks its secrets").Hides("s3cret").Planned
		assert.NotContains(t, generated.Get(""), "s3cret")
		assert.JSONEq(t, `["www.example.com"]`, generated.Get("domains"))
	}
}

func TestGeneratedConfigurationHasAPlaceholderForACredential(t *testing.T) {
	const check = `name = "up", host = "example.com", path = "/up?key=s3cret"`
	types := Types()
	types.Resources = append(types.Resources, pinned.Types().Resources...)
	a := resourcetest.New(t, types)
	a.MakeService("service")
	for resourceType, config := range map[string]string{
		"fastly_service":             site + "healthcheck = [{ " + check + " }]",
		"fastly_service_healthcheck": "service_id = service, version = 1, " + check,
	} {
		generated := a.Create(resourceType, config).Generate().OK().Planned.Get("")
		assert.Contains(t, generated, shim.PlaceholderPrefix, resourceType)
		assert.NotContains(t, generated, "s3cret", resourceType)
	}
}

func TestMessagesGivePositionsForListedDomains(t *testing.T) {
	listing := func(names ...any) shim.Attributes {
		return shim.Attributes{Value: shim.FromJSON(map[string]any{"domains": names})}
	}
	redact := domainRedactor(&shim.Call{Prior: listing("old.com"), Planned: listing("a.COM ", "*.b.com", nil), Config: listing()})
	assert.Equal(t, `(domains[0]), /domain/(domains[1]), "taken: (domains[0] in state)" and other.com`,
		redact(`"A.com", /domain/%2A.b.com, "taken: old.com" and other.com`))
	resourcetest.New(t, Types()).Resource("fastly_service").Plan(`name = "site", domains = ["https://a.com"]`).Fails("(domains[0])").Hides("a.com")
}

func TestAnEmptyListStaysApartFromNone(t *testing.T) {
	for _, list := range []string{"[]", "null"} {
		r := resourcetest.New(t, Types()).Resource("fastly_service")
		r.Converges(`name = "site", domain = [{ name = "www.example.com" }], domains = ` + list + ", ignore_objects = " + list)
		assert.Equal(t, []string{list, list}, []string{r.Get("domains"), r.Get("ignore_objects")})
		assert.Equal(t, "unknown", r.Plan(`name = "site", domains = unknown`).OK().Planned.Get("domains"))
	}
}

func TestAServiceThatStaysDoesNotLoseTrackOfAPinnedObject(t *testing.T) {
	types := Types()
	types.Resources = append(types.Resources, pinned.Types().Resources...)
	a := resourcetest.New(t, types)
	r := a.Create("fastly_service", `name = "site"`)
	a.Vars["service"] = r.Get("id")
	domain := a.Create("fastly_service_domain", `service_id = service, version = 1, name = "www.example.com"`)
	a.Send("PUT /service/${service}/version/1/activate")
	a.Plan(domain.To(removed), r.To(`name = "site"`)).Fails("its object would stay")
}
