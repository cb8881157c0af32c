package resources

import (
	"fmt"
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

func TestDNSZoneAddressesAndSpelling(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(dnsResource("fastly_dns_zone", "z", `name = "Bücher.example"`))
	state, held := w.State("fastly_dns_zone.z"), w.Get(fixture.ZonesPath+"/"+w.IDOf("fastly_dns_zone.z"))
	assert.Equal(t, held.At("nameservers").Each(), state.At("nameservers").Each())
	assert.Len(t, state.At("notify_ip_addresses").Items(), 4)

	w.Config(dnsResource("fastly_dns_zone", "z", `name = "bücher.example."`))
	w.RequireEmptyPlan()
}

func TestAKeyLeavesWithItsUseInOneApplyWithCreateBeforeDestroy(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(dnsResource("fastly_tsig_key", "k", `name = "k"`, `algorithm = "hmac-sha256"`, `secret = "Zmlyc3Q="`, "lifecycle { create_before_destroy = true }") +
		dnsResource("fastly_dns_zone", "z", `name = "z.example."`,
			fixture.OnLines(`xfr_config_inbound { inbound_tsig_key_id = fastly_tsig_key.k.id; primaries { address = "192.0.2.1" } }`)))
	assert.Contains(t, w.ApplyOnly(dnsResource("fastly_dns_zone", "z", `name = "z.example."`)).Output, "0 added, 1 changed, 1 destroyed")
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
