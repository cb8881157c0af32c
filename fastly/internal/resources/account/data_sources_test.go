package account

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestADataSourceListsTheVersionThatItNames(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	a.Send("PUT /service/${service}/version/1/clone")
	a.Send("POST /service/${service}/version/2/dictionary name=d&write_only=true")
	a.Send("POST /service/${service}/version/2/snippet name=s&type=recv&dynamic=0&priority=7&content=%23")
	for _, row := range []struct{ dataSource, path, want string }{
		{"fastly_dictionaries", "dictionaries.0.write_only", "true"},
		{"fastly_vcl_snippets", "vcl_snippets.0.priority", "7"},
		{"fastly_staging_ips", "domains.0.name", "service.example.net"},
	} {
		assert.Equal(t, row.want, a.Read(row.dataSource, "service_id = service, service_version = 2").OK().Planned.Get(row.path))
	}
	assert.Equal(t, a.Vars["service"], a.Read("fastly_services", "").OK().Planned.Get("ids.0"))
}

// An empty list of ranges would close an origin's firewall to Fastly.
func TestTheIPRangesAreSortedAndNeverEmpty(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Fail("GET", "", emulator.Fault{Body: `{"addresses":["b","a"],"ipv6_addresses":["d","c"]}`})
	read := a.Read("fastly_ip_ranges", "").OK().Planned
	assert.Equal(t, []string{`["a","b"]`, `["c","d"]`}, []string{read.Get("cidr_blocks"), read.Get("ipv6_cidr_blocks")})
	a.Fail("GET", "", emulator.Fault{Body: `{"addresses":[]}`})
	a.Read("fastly_ip_ranges", "").Fails("addresses")
}
