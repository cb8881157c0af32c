package account

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceDatacenters() crud.Resource {
	pops := crud.ComputedSet("The points of presence (POPs).", crud.Attributes{
		"code":   crud.ComputedString("The POP's short code."),
		"name":   crud.ComputedString("Name of the POP."),
		"group":  crud.ComputedString("The region of the world that the POP is in."),
		"shield": crud.ComputedString("The value to use for a backend's `shield`. Empty if the POP cannot be a shield."),
	})
	pops.Type, pops.Set = schema.TypeList, nil
	return crud.DataSource("Fastly's points of presence", "Lists Fastly's points of presence.", crud.Attributes{"pops": pops},
		func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
			type pop struct{ Code, Name, Group, Shield string }
			var all []pop
			err := client.Get(ctx, "/datacenters", &all)
			return crud.Values{"pops": crud.Map(all, func(p pop) any {
				return crud.Values{"code": p.Code, "name": p.Name, "group": p.Group, "shield": p.Shield}
			})}, err
		})
}

func dataSourceIPRanges() crud.Resource {
	return crud.DataSource("Fastly's IP ranges", "Lists the IP ranges from which Fastly connects to origins. It needs no API token.", crud.Attributes{
		"cidr_blocks":      crud.Computed(schema.TypeList, "The IPv4 ranges in CIDR notation, sorted as text."),
		"ipv6_cidr_blocks": crud.Computed(schema.TypeList, "The IPv6 ranges in CIDR notation, sorted as text."),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		var ranges struct {
			V4 []string `json:"addresses"`
			V6 []string `json:"ipv6_addresses"`
		}
		// An empty list is refused, because it would empty the firewall rules that users build from it.
		err := client.Do(ctx, api.Request{Path: "/public-ip-list", Public: true, Verify: func() error { return api.Expect(len(ranges.V4) > 0, "addresses") }}, &ranges)
		slices.Sort(ranges.V4)
		slices.Sort(ranges.V6)
		return crud.Values{"cidr_blocks": ranges.V4, "ipv6_cidr_blocks": ranges.V6}, err
	})
}
