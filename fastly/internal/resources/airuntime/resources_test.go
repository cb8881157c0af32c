package airuntime

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	connectionType, keyType = "fastly_ai_runtime_control_provider_connection", "fastly_ai_runtime_control_virtual_key"

	aConnection = `name = "c", base_url = "https://ai.example.com/", models = ["m"], `
	aKey        = `name = "k", model = "m", provider_name = "Example", `
)

func TestAnAPIKeyIsSentOnlyWhenItOrItsVersionChanges(t *testing.T) {
	a := resourcetest.New(t, Types())
	r := a.Resource(connectionType)
	for _, row := range []struct{ config, sent string }{
		{`api_key = "\ufefffirst\r\n"`, `"api_key":"first"`},
		{`api_key_wo = "second", api_key_wo_version = 1`, `"api_key":"second"`},
		{`api_key_wo = "third", api_key_wo_version = 1, models = ["n"]`, ""},
		{`api_key_wo = "third", api_key_wo_version = 2`, `"api_key":"third"`},
	} {
		r.Converges(aConnection + row.config)
		assert.Equal(t, row.sent, regexp.MustCompile(`"api_key":"[^"]*"`).FindString(a.Writes()[0]))
	}
	assert.NotContains(t, r.Get(""), "third")
	assert.Equal(t, "https://ai.example.com/", r.Get("base_url"))
	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad fourth"}`})
	r.Apply(aConnection + `api_key_wo = "fourth", api_key_wo_version = 3`).Fails("bad").Hides("fourth")
}

func TestThePlanRefusesABadConnection(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Create(connectionType, aConnection+`api_key = "key"`)
	for config, refusal := range map[string]string{
		`api_key = "key"`: "already has this object",
		`api_key = "\n"`:  "is empty",
		`api_key = "key", base_url = "ai.example.com"`:             "absolute URL",
		`api_key = "key", base_url = "https://ai.example.com/v1/"`: "ends in /v1",
		`api_key = "key", base_url = "https://u:p@ai.example.com"`: "user name or a password",
	} {
		a.Resource(connectionType).Apply(aConnection + config).Refused(refusal)
	}
}

func TestAnExpiryCanChangeButNotGo(t *testing.T) {
	a := resourcetest.New(t, Types())
	r := a.Resource(keyType)
	r.Apply(aKey + `expires_at = "tomorrow"`).Refused("RFC 3339")
	r.Converges(aKey + `expires_at = "2090-01-01T02:00:00.5+02:00"`)
	token := r.Get("access_token")
	assert.False(t, r.Plan(aKey+`expires_at = "2090-01-01T00:00:00Z"`).OK().Changes)
	r.Converges(aKey + `expires_at = "2091-01-01T00:00:00Z"`)
	r.Plan(aKey + `expires_at = unknown`).OK()
	for _, removal := range []string{``, `expires_at = ""`, `expires_at = "2091-01-01T00:00:00Z", model = ""`} {
		r.Apply(aKey + removal).Refused("can be changed but not removed")
	}
	assert.Equal(t, "token-of-"+r.Get("id"), r.Get("access_token"))

	a.Apply(r.Tainted(aKey)).OK()
	assert.NotEqual(t, token, r.Get("access_token"))
	assert.False(t, r.Plan(aKey).OK().Changes)
}

func TestAKeyWhoseTokenWasLostStaysOutOfState(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Fail("POST", "", emulator.Fault{Status: 503, AfterEffect: true})
	r := a.Resource(keyType)
	result := r.Apply(aKey).Fails("did not arrive")
	result.Fails(a.Read(keyType+"s", ``).OK().Planned.Get("virtual_keys.0.id"))
	assert.False(t, r.Exists())
	assert.Len(t, a.Writes(), 1)
}

func TestStateOfTheOfficialProviderPlansNothing(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("c", `POST /ai-runtime-control/v1/provider-connections {"name":"c","base_url":"https://ai.example.com","models":["m"],"api_key":"key"}`)
	a.Make("k", `POST /ai-runtime-control/v1/keys {"name":"k","model":"m","provider":"Example"}`)
	stored := a.Stored(connectionType, aConnection+`id = c, api_key = "key", base_url = "https://ai.example.com"`)
	assert.False(t, stored.Plan(aConnection+`api_key = "key"`).OK().Changes)

	// Releases 9.7 and 9.8 required user_id, which Fastly ignores.
	for _, user := range []string{``, `user_id = "someone"`} {
		r := a.Stored(keyType, aKey+`id = k, access_token = "token", expires_at = "", user_id = "someone"`)
		assert.False(t, r.Plan(aKey+user).OK().Changes)
		r.Refresh().OK()
		assert.Equal(t, "token", r.Get("access_token"))
	}
	r := a.Resource(keyType)
	r.Apply(aKey + `user_id = "someone"`).OK().Warns("ignores this argument")
	assert.Equal(t, "someone", r.Get("user_id"))
	assert.False(t, r.Plan(aKey+`user_id = "another"`).OK().Changes)
	r.Refresh().OK()
	assert.NotEqual(t, "someone", r.Get("user_id"))
}

func TestTheDataSourcesReadEveryPageAndFilter(t *testing.T) {
	a := resourcetest.New(t, Types())
	for i := range 12 {
		a.Send(fmt.Sprintf(`POST /ai-runtime-control/v1/provider-connections {"name":"c%d","base_url":"https://ai.example.com","models":["m"],"api_key":"key"}`, i))
		a.Make("k", fmt.Sprintf(`POST /ai-runtime-control/v1/keys {"name":"k%d","model":"m%d","provider":"p%d"}`, i, i%2, i%3))
	}
	a.Send("DELETE /ai-runtime-control/v1/keys/${k}")
	for filter, total := range map[string]string{``: "11", `include_deleted = true`: "12", `model = "m0"`: "6", `provider_name = "p0"`: "4", `search = "k1"`: "2"} {
		assert.Equal(t, total, a.Read(keyType+"s", filter).OK().Planned.Get("total"), filter)
	}
	assert.Equal(t, `["m"]`, a.Read(connectionType+"s", ``).OK().Planned.Get("provider_connections.11.models"))
	assert.Equal(t, "example-large", a.Read("fastly_ai_runtime_control_providers", ``).OK().Planned.Get("providers.0.models.0.id"))
}

func TestAnExpiryThatHasPassedIsRefusedOnlyIfItWouldBeSent(t *testing.T) {
	const expired = aKey + `expires_at = "2020-01-01T00:00:00Z", `
	a := resourcetest.New(t, Types())
	a.Resource(keyType).Apply(expired).Refused("has passed")
	r := a.Create(keyType, aKey)
	r.Apply(expired).Refused("has passed")
	a.Apply(r.Tainted(expired)).Refused("has passed")

	a.Fail("GET", r.Get("id"), emulator.Fault{Body: `{"id":"` + r.Get("id") + `","name":"k","model":"m","provider":"Example","expires_at":"2020-01-01T00:00:00Z"}`})
	assert.True(t, r.Plan(expired+`name = "renamed"`).OK().Changes)
}

func TestThePlanWarnsOfAnAPIKeyThatWouldTravelInTheClear(t *testing.T) {
	r := resourcetest.New(t, Types()).Resource(connectionType)
	r.Apply(aConnection + `api_key = "key"`).OK().Warns("")
	r.Apply(aConnection + `api_key = "key", base_url = "HTTP://ai.example.com"`).OK().Warns("not encrypted")
	r.Plan(aConnection + `api_key = "key", base_url = "HTTP://ai.example.com"`).OK().Warns("")
}
