package dns

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestASecretIsSentOnlyWhenItsVersionChanges(t *testing.T) {
	const key = `name = "Key.", algorithm = "hmac-sha256", `
	a := resourcetest.New(t, Types())
	r := a.Resource("fastly_tsig_key")
	r.Plan(key + `secret = "s3cret!"`).Fails("must be a secret in base64").Hides("s3cret")
	r.Plan(key + `secret = "b25l", name = "a b"`).Fails("with no white space")
	for _, row := range []struct{ config, stored string }{
		{`secret = "b25l\n"`, "b25l"},
		{`secret_wo = "dHdv", secret_wo_version = 1`, "dHdv"},
		{`secret_wo = "bmV3", secret_wo_version = 1, description = "d"`, "dHdv"},
		{`secret_wo = "bmV3", secret_wo_version = 1, name = "renamed"`, "dHdv"},
		{`secret_wo = "bmV3", secret_wo_version = 2`, "bmV3"},
	} {
		r.Converges(key + row.config)
		assert.Equal(t, row.stored, a.TSIGSecret(r.Get("id")))
	}
	assert.NotContains(t, r.Get(""), "bmV3")
	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad czNjcmV0"}`})
	r.Apply(key + `secret = "czNjcmV0"`).Fails("bad").Hides("czNjcmV0")
	const rotated = key + `secret_wo = "czNjcmV0", secret_wo_version = 3`
	r.Apply(rotated).Fails("bad").Hides("czNjcmV0")
	a.Inject(nil)
	r.Converges(rotated)
	assert.Equal(t, "czNjcmV0", a.TSIGSecret(r.Get("id")))
}

func TestAZoneIsCreatedOnceAndItsTransferCanBeCleared(t *testing.T) {
	a := resourcetest.New(t, Types())
	key := a.Create("fastly_tsig_key", `name = "key", algorithm = "hmac-sha256", secret = "b25l"`)
	a.Vars["key"] = key.Get("id")
	r := a.Resource("fastly_dns_zone")
	for _, name := range []string{"*.example.com", "https://example.com"} {
		r.Plan(fmt.Sprintf("name = %q", name)).Fails("not the name of a zone")
	}
	for _, address := range []string{"::1", "1.2.3.999"} {
		r.Plan(fmt.Sprintf(`name = "example.com", xfr_config_inbound = [{ inbound_tsig_key_id = unknown, primaries = [{ address = %q }] }]`, address)).Fails("not an IPv4 address")
	}
	r.Plan(`name = "example.com", xfr_config_inbound = [{ inbound_tsig_key_id = unknown, primaries = [{}] }]`).Fails("A primaries block has no address")
	r.Plan(`name = "example.com", xfr_config_inbound = [{ primaries = [{ description = "d" }] }]`).Fails("has no address")
	r.Converges(`name = "Example.com", description = "d", xfr_config_inbound = [{ inbound_tsig_key_id = key, primaries = [{ address = "192.0.2.1" }] }]`)
	a.Resource("fastly_dns_zone").Apply(`name = "example.com."`).Refused("already has this object")
	key.Apply(resourcetest.Removed).Fails("If a zone still uses the key")
	a.Fail("PATCH", "", emulator.Fault{Status: 204})
	r.Apply(`name = "example.com.", description = "d"`).Fails("another value for xfr_config_inbound")
	assert.Equal(t, "192.0.2.1", r.Get("xfr_config_inbound.0.primaries.0.address"))
	a.Inject(nil)
	assert.False(t, r.Plan(`name = "example.com."`).OK().Replaces)
	r.Converges(`name = "example.com."`)
	assert.NotContains(t, a.Send("GET /dns/v1/zones/"+r.Get("id")), "192.0.2.1\"")
	key.Apply(resourcetest.Removed).OK()
}
