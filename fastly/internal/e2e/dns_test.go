package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const (
	zonesPath    = "/dns/v1/zones"
	tsigKeysPath = "/dns/v1/tsig-keys"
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

func TestDNSZonesAndKeys(t *testing.T) {
	w := acctest.New(t)
	zone := func(name string) acctest.JSON { return w.Get(zonesPath + "/" + w.IDOf("fastly_dns_zone."+name)) }
	key := func() acctest.JSON { return w.Get(tsigKeysPath + "/" + w.IDOf("fastly_tsig_key.k")) }

	w.FailEachOnce(true)
	zones := dnsResource("fastly_dns_zone", "a", `name = "Bücher.example"`, `description = "a & b"`, zoneTransfer(usesKey, onePrimary)) +
		dnsResource("fastly_dns_zone", "b", `name = "b.example."`, zoneTransfer(onePrimary)) +
		dnsResource("fastly_dns_zone", "c", `name = "c.example."`, zoneTransfer()) +
		dnsResource("fastly_dns_zone", "d", `name = "d.example."`, zoneTransfer(onePrimary))
	w.Apply(zones + dnsResource("fastly_tsig_key", "k", `name = "One"`, `algorithm = "hmac-sha256"`, `secret = "Zmlyc3Q=\r\n"`, `description = "old"`))
	w.Emulator().Inject(nil)
	assert.Equal(t, []string{"b.example.", "c.example.", "d.example.", "xn--bcher-kva.example."}, w.Get(zonesPath).At("data").Each("name"))
	assert.Equal(t, []string{"old"}, w.Get(tsigKeysPath).At("data").Each("description"))
	assert.Equal(t, "Zmlyc3Q=", w.Emulator().TSIGSecret(key().Text("id")))
	assert.Equal(t, "a & b", zone("a").Text("description"))
	assert.Equal(t, key().Text("id"), zone("a").Text("xfr_config_inbound", "inbound_tsig_key_id"))
	assert.Equal(t, []string{"first"}, zone("a").At("xfr_config_inbound", "primaries").Each("description"))
	assert.Equal(t, zone("a").At("nameservers").Each(), w.State("fastly_dns_zone.a").At("nameservers").Each())
	assert.Len(t, w.State("fastly_dns_zone.a").At("notify_ip_addresses").Items(), 4)

	// Zone a loses its block, b loses its last primary, c is renamed, and the primary of d changes.
	changed := dnsResource("fastly_dns_zone", "a", `name = "bücher.example."`) +
		dnsResource("fastly_dns_zone", "b", `name = "b.example."`, `description = "new"`, zoneTransfer(usesKey)) +
		dnsResource("fastly_dns_zone", "c", `name = "renamed.example."`) +
		dnsResource("fastly_dns_zone", "d", `name = "d.example."`, zoneTransfer(`primaries { address = "192.0.2.2" }`)) +
		dnsResource("fastly_tsig_key", "k", `name = "two"`, `algorithm = "hmac-sha512"`, `secret = "c2Vjb25k"`)
	assert.Contains(t, w.Apply(changed).Output, "1 added, 4 changed, 1 destroyed")
	assert.Equal(t, []string{"", "", "", "new"}, w.Get(zonesPath).At("data").Each("description"))
	assert.Empty(t, zone("a").Text("xfr_config_inbound", "inbound_tsig_key_id"))
	assert.Empty(t, zone("a").At("xfr_config_inbound", "primaries").Items())
	assert.Empty(t, zone("b").At("xfr_config_inbound", "primaries").Items())
	assert.Equal(t, "renamed.example.", zone("c").Text("name"))
	assert.Equal(t, []any{map[string]any{"address": "192.0.2.2"}}, zone("d").At("xfr_config_inbound", "primaries").Value)
	assert.Equal(t, []string{"two", "hmac-sha512", ""}, []string{key().Text("name"), key().Text("algorithm"), key().Text("description")})
	assert.Equal(t, "c2Vjb25k", w.Emulator().TSIGSecret(key().Text("id")))

	w.ImportsCleanly(strings.Replace(changed, `secret = "c2Vjb25k"`, "secret = \"c2Vjb25k\"\nlifecycle { ignore_changes = [secret] }", 1),
		"fastly_dns_zone.a", "fastly_dns_zone.b", "fastly_dns_zone.c", "fastly_dns_zone.d", "fastly_tsig_key.k")

	w.Do("DELETE", zonesPath+"/"+zone("b").Text("id"))
	w.Do("DELETE", tsigKeysPath+"/"+key().Text("id"))
	assert.Contains(t, w.ApplyOnly(changed).Output, "2 added, 0 changed, 0 destroyed")
	w.Destroy()
	assert.Empty(t, w.Get(zonesPath).At("data").Items())
	assert.Empty(t, w.Get(tsigKeysPath).At("data").Items())
}

func TestDNSRefusals(t *testing.T) {
	w := acctest.New(t)
	refused := w.PlanFails(dnsResource("fastly_dns_zone", "z", `name = "https://z.example"`, zoneTransfer(`primaries { address = "2001:db8::1" }`))+
		dnsResource("fastly_tsig_key", "k", `name = "a b"`, `algorithm = "hmac-sha256"`, `secret = join("-", ["not", "base64"])`),
		"not the name of a zone", "not an IPv4 address", "with no white space", "must be a secret in base64")
	assert.NotContains(t, refused.Text(), "not-base64")

	key := dnsResource("fastly_tsig_key", "k", `name = "k"`, `algorithm = "hmac-sha256"`, `secret = "Zmlyc3Q="`)
	signed := dnsResource("fastly_dns_zone", "z", `name = "z.example."`, zoneTransfer(usesKey, onePrimary))
	w.ApplyOnly(key + signed)
	bare := dnsResource("fastly_dns_zone", "z", `name = "z.example."`)
	w.ApplyFails(bare, "If a zone still uses the key")

	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method == http.MethodPatch {
			return &emulator.Fault{Body: "{}"}
		}
		return nil
	})
	w.ApplyFails(key+bare, "the zone still has its primaries")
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
		w.DoJSON("POST", zonesPath, object{"name": name, "type": "secondary", "description": name})
		w.DoJSON("POST", tsigKeysPath, object{"name": name, "algorithm": "hmac-sha384", "secret": "Zmlyc3Q=", "description": name})
	}
	w.ApplyOnly("data \"fastly_dns_zones\" \"all\" {}\ndata \"fastly_tsig_keys\" \"all\" {}")
	for address, list := range map[string]string{"data.fastly_dns_zones.all": "zones", "data.fastly_tsig_keys.all": "keys"} {
		assert.Equal(t, "25", w.State(address).Text("total"))
		assert.Equal(t, names, w.State(address).At(list).Each("name"))
		assert.Equal(t, names, w.State(address).At(list).Each("description"))
	}
	assert.Equal(t, "hmac-sha384", w.State("data.fastly_tsig_keys.all").Text("keys", "0", "algorithm"))
}
