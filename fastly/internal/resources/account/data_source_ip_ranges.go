package account

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceIPRanges() *schema.Resource {
	return crud.DataSource("Fastly's IP ranges", "Lists the IP ranges from which Fastly connects to origins. It needs no API token.", crud.Attributes{
		"cidr_blocks":      crud.Computed(schema.TypeList, "The IPv4 ranges in CIDR notation, sorted as text."),
		"ipv6_cidr_blocks": crud.Computed(schema.TypeList, "The IPv6 ranges in CIDR notation, sorted as text."),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		var ranges struct {
			V4 []string `json:"addresses"`
			V6 []string `json:"ipv6_addresses"`
		}
		// An empty list is refused, because it would empty the firewall rules that users build from it.
		err := client.Do(ctx, api.Request{Path: "/public-ip-list", Verify: func() error { return api.Expect(len(ranges.V4) > 0, "addresses") }}, &ranges)
		slices.Sort(ranges.V4)
		slices.Sort(ranges.V6)
		return crud.Values{"cidr_blocks": ranges.V4, "ipv6_cidr_blocks": ranges.V6}, err
	})
}
