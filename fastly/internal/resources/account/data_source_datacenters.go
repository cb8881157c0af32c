package account

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceDatacenters() *schema.Resource {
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
