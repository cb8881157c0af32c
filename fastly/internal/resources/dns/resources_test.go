package dns

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestASecretIsSentOnlyWhenItsVersionChanges(t *testing.T) {
	const key = `name = "Key.", algorithm = "hmac-sha256", `
	a := resourcetest.New(t, Types())
	r := a.Resource("fastly_tsig_key")
	r.Plan(key + `secret = "s3cret!"`).Fails("base64").Hides("s3cret")
	for _, row := range []struct{ config, stored string }{
		{`secret = "b25l\n"`, "b25l"},
		{`secret_wo = "dHdv", secret_wo_version = 1`, "dHdv"},
		{`secret_wo = "bmV3", secret_wo_version = 1, description = "d"`, "dHdv"},
		{`secret_wo = "bmV3", secret_wo_version = 2`, "bmV3"},
	} {
		r.Converges(key + row.config)
		assert.Equal(t, row.stored, a.TSIGSecret(r.Get("id")))
	}
	assert.NotContains(t, r.Get(""), "bmV3")
	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad czNjcmV0"}`})
	r.Apply(key + `secret = "czNjcmV0"`).Fails("bad").Hides("czNjcmV0")
}

func TestAZoneIsCreatedOnceAndItsTransferCanBeCleared(t *testing.T) {
	a := resourcetest.New(t, Types())
	key := a.Create("fastly_tsig_key", `name = "key", algorithm = "hmac-sha256", secret = "b25l"`)
	a.Vars["key"] = key.Get("id")
	r := a.Resource("fastly_dns_zone")
	r.Plan(`name = "*.example.com"`).Fails("not the name of a zone")
	r.Plan(`name = "example.com", xfr_config_inbound = [{ primaries = [{ address = "::1" }] }]`).Fails("not an IPv4")
	r.Plan(`name = "example.com", xfr_config_inbound = [{ primaries = [{ description = "d" }] }]`).Fails("has no address")
	r.Converges(`name = "Example.com", description = "d", xfr_config_inbound = [{ inbound_tsig_key_id = key, primaries = [{ address = "192.0.2.1" }] }]`)
	a.Resource("fastly_dns_zone").Apply(`name = "example.com."`).Refused("already has this object")
	key.Apply(resourcetest.Removed).Fails("If a zone still uses the key")
	assert.False(t, r.Plan(`name = "example.com."`).OK().Replaces)
	r.Converges(`name = "example.com."`)
	assert.NotContains(t, a.Send("GET /dns/v1/zones/"+r.Get("id")), "192.0.2.1\"")
	key.Apply(resourcetest.Removed).OK()
}
