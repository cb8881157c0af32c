package pinned

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	backendType = "fastly_service_backend"
	removed     = resourcetest.Removed
	origin      = `name = "origin", address = "origin.example.com", `
	inDraft     = origin + "service_id = service, version = 1, "
)

func created(t *testing.T) (*resourcetest.Account, *resourcetest.Resource) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	return a, a.Create(backendType, inDraft)
}

func TestWhatAPlanKnows(t *testing.T) {
	a, r := created(t)
	a.MakeService("other")
	id := a.Vars["service"] + "/1/origin"
	for config, want := range map[string]struct {
		id, locked string
		replaces   bool
	}{
		inDraft:               {id, "false", false},
		inDraft + "port = 81": {id, "unknown", false},
		origin + "service_id = service, version = unknown": {"unknown", "unknown", false},
		origin + "service_id = other, version = 1":         {a.Vars["other"] + "/1/origin", "unknown", true},
	} {
		plan := r.Plan(config).OK()
		assert.Equal(t, []any{want.id, want.locked, want.replaces}, []any{plan.Planned.Get("id"), plan.Planned.Get("locked"), plan.Replaces}, config)
	}
	assert.False(t, r.Plan(origin+"service_id = unknown, version = 1").OK().Replaces)
	a.Resource("fastly_service_snippet").Plan(`service_id = service, version = 1, name = "a", type = "nowhere", content = "#"`).Fails("Invalid service configuration")
	a.VCLCheck = "error"
	a.Resource("fastly_service_snippet").Plan(`service_id = service, version = 1, name = "broken", type = "recv", content = "set = ;"`).Fails("broken")
}

func TestAnObjectThatExistsIsTakenOnlyWithPermission(t *testing.T) {
	a, _ := created(t)
	r := a.Resource(backendType)
	r.Apply(inDraft + "port = 81").Refused(allowOverwrite)
	r.Plan(inDraft + "port = 81, allow_overwrite = unknown").OK()
	r.Converges(inDraft + "port = 81, allow_overwrite = true")
	assert.Contains(t, a.Send("GET /service/${service}/version/1/backend/origin"), `"port":81`)
}

func TestALockedVersionIsNotWritten(t *testing.T) {
	a, r := created(t)
	a.MakeService("other")
	a.Send("PUT /service/${service}/version/1/activate")
	a.ResetRequests()
	r.Apply(inDraft + "port = 81").Fails("locked")
	assert.Equal(t, "true", r.Get("locked"))
	assert.NotEmpty(t, r.Plan(removed).Warnings)
	assert.Empty(t, a.Writes())
	a.Send("PUT /service/${service}/version/1/clone")
	r.Converges(origin + "service_id = service, version = 2, port = 81")
	assert.Equal(t, []string{a.Vars["service"] + "/2/origin", "false"}, []string{r.Get("id"), r.Get("locked")})
}

func TestAFailedUpdateKeepsThePriorState(t *testing.T) {
	a, r := created(t)
	before := r.Get("")
	a.Fail("PUT", "/origin", emulator.Fault{Status: 400})
	r.Apply(inDraft + "port = 81").Fails("400")
	assert.Equal(t, before, r.Get(""))
}

func TestAnObjectIsImportedDestroyedAndThenMissed(t *testing.T) {
	a, r := created(t)
	imported := a.Resource(backendType)
	imported.Import("${service}/origin").Fails("not of the form")
	imported.Import("${service}/1/origin").OK()
	assert.False(t, imported.Plan(inDraft).OK().Changes)
	imported.Apply(removed).OK()
	r.Refresh().OK()
	assert.False(t, r.Exists())
}

func TestAnObjectThatLeavesItsServiceCannotBeTakenInTheSamePlan(t *testing.T) {
	a, r := created(t)
	a.MakeService("other")
	for _, config := range []string{removed, origin + "service_id = other, version = 1"} {
		assert.NotEmpty(t, a.Plan(r.To(config), a.Resource(backendType).To(inDraft+"allow_overwrite = true")).Errors, config)
	}
}

func TestGeneratedConfigurationLacksSecrets(t *testing.T) {
	a, _ := created(t)
	generated := a.Create("fastly_service_logging_datadog", `service_id = service, version = 1, name = "logs", token = "s3cret"`).Generate()
	generated.OK().Warns("lacks its secrets").Hides("s3cret")
	assert.NotContains(t, generated.Planned.Get(""), "s3cret")
}

func TestARefusedCreateStaysOutOfState(t *testing.T) {
	a, _ := created(t)
	a.Fail("POST", "/backend", emulator.Fault{Status: 400})
	r := a.Resource(backendType)
	r.Apply(inDraft + `name = "other"`).Fails("400")
	assert.False(t, r.Exists())
}
