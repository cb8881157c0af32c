package resources

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func dnsResource(resourceType, name string, lines ...string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", resourceType, name, strings.Join(lines, "\n"))
}

func zoneTransfer(lines ...string) string {
	return "xfr_config_inbound {\n" + strings.Join(lines, "\n") + "\n}"
}

const (
	usesKey    = "inbound_tsig_key_id = fastly_tsig_key.k.id"
	onePrimary = "primaries {\naddress = \"192.0.2.1\"\ndescription = \"first\"\n}"
)

func TestDNSZoneAddressesAndSpelling(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(dnsResource("fastly_dns_zone", "z", `name = "Bücher.example"`))
	state, held := w.State("fastly_dns_zone.z"), w.Get(fixture.ZonesPath+"/"+w.IDOf("fastly_dns_zone.z"))
	assert.Equal(t, held.At("nameservers").Each(), state.At("nameservers").Each())
	assert.Len(t, state.At("notify_ip_addresses").Items(), 4)

	w.Config(dnsResource("fastly_dns_zone", "z", `name = "bücher.example."`))
	w.RequireEmptyPlan()
}

func TestDNSRefusals(t *testing.T) {
	w := acctest.New(t)
	refused := w.PlanFails(dnsResource("fastly_dns_zone", "z", `name = "https://z.example"`, zoneTransfer(`primaries { address = "2001:db8::1" }`))+
		dnsResource("fastly_tsig_key", "k", `name = "a b"`, `algorithm = "hmac-sha256"`, `secret = join("-", ["not", "base64"])`),
		"not the name of a zone", "not an IPv4 address", "with no white space", "must be a secret in base64")
	assert.NotContains(t, refused.Text(), "not-base64")

	key := dnsResource("fastly_tsig_key", "k", `name = "k"`, `algorithm = "hmac-sha256"`, `secret = "Zmlyc3Q="`)
	w.PlanFails(key+dnsResource("fastly_dns_zone", "z", `name = "z.example."`, zoneTransfer(usesKey, "primaries {}", `primaries { address = "1.2.3.999" }`)),
		"A primaries block has no address", "not an IPv4 address")
	signed := dnsResource("fastly_dns_zone", "z", `name = "z.example."`, zoneTransfer(usesKey, onePrimary))
	w.ApplyOnly(key + signed)
	bare := dnsResource("fastly_dns_zone", "z", `name = "z.example."`)
	w.ApplyFails(bare, "If a zone still uses the key")

	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method == http.MethodPatch {
			return &emulator.Fault{Status: http.StatusNoContent}
		}
		return nil
	})
	w.ApplyFails(key+bare, "another value for xfr_config_inbound")
	assert.Equal(t, "192.0.2.1", w.State("fastly_dns_zone.z").Text("xfr_config_inbound", "0", "primaries", "0", "address"))

	w.Emulator().Inject(nil)
	ordered := strings.Replace(key, "\n}", "\nlifecycle { create_before_destroy = true }\n}", 1)
	w.ApplyOnly(ordered + signed)
	assert.Contains(t, w.ApplyOnly(bare).Output, "0 added, 1 changed, 1 destroyed")
}

func TestDNSKeyWithAWriteOnlySecret(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.11.0")
	config := func(name, secret string, version int) string {
		return fmt.Sprintf("locals { secret = %q }\n", secret) + dnsResource("fastly_tsig_key", "k",
			fmt.Sprintf("name = %q", name), `algorithm = "hmac-sha256"`, "secret_wo = local.secret", fmt.Sprint("secret_wo_version = ", version))
	}
	stored := func() string { return w.Emulator().TSIGSecret(w.IDOf("fastly_tsig_key.k")) }
	w.ApplyOnly(config("one", "Zmlyc3Q=", 1))
	w.ApplyOnly(config("two", "c2Vjb25k", 1))
	assert.Equal(t, "Zmlyc3Q=", stored())

	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: `{"detail":"c2Vjb25k is too short"}`}
		}
		return nil
	})
	assert.NotContains(t, w.ApplyFails(config("two", "c2Vjb25k", 2), "is too short").Text(), "c2Vjb25k")
	w.Emulator().Inject(nil)
	w.Apply(config("two", "c2Vjb25k", 2))
	assert.Equal(t, "c2Vjb25k", stored())
	assert.NotContains(t, w.Read("terraform.tfstate"), "c2Vjb25k")
}

func TestDNSDataSourcesReadEveryPage(t *testing.T) {
	w := acctest.New(t)
	var names []string
	for i := range 25 {
		name := fmt.Sprintf("n%02d.example.", i)
		names = append(names, name)
		w.DoJSON("POST", fixture.ZonesPath, object{"name": name, "type": "secondary", "description": name})
		w.DoJSON("POST", fixture.TSIGKeysPath, object{"name": name, "algorithm": "hmac-sha384", "secret": "Zmlyc3Q=", "description": name})
	}
	w.ApplyOnly("data \"fastly_dns_zones\" \"all\" {}\ndata \"fastly_tsig_keys\" \"all\" {}")
	for address, list := range map[string]string{"data.fastly_dns_zones.all": "zones", "data.fastly_tsig_keys.all": "keys"} {
		assert.Equal(t, "25", w.State(address).Text("total"))
		assert.Equal(t, names, w.State(address).At(list).Each("name"))
		assert.Equal(t, names, w.State(address).At(list).Each("description"))
	}
	assert.Equal(t, "hmac-sha384", w.State("data.fastly_tsig_keys.all").Text("keys", "0", "algorithm"))
	for _, path := range []string{fixture.ZonesPath, fixture.TSIGKeysPath} {
		readsOn := func(r emulator.Request) bool { return r.Path == path && strings.Contains(r.Query, "cursor=") }
		assert.True(t, slices.ContainsFunc(w.Emulator().Requests(), readsOn), "%s fitted on one page", path)
	}
}
