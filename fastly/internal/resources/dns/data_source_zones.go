package dns

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceZones() *schema.Resource {
	return crud.DataSource("the DNS zones", "Lists the account's DNS zones.", crud.Attributes{
		"total": crud.OptionalComputed(schema.TypeInt, "The number of zones."),
		"zones": crud.ComputedSet("The zones.", crud.Attributes{
			"id":          crud.ComputedString("ID of the zone."),
			"name":        crud.ComputedString("The zone's domain name, with a final dot."),
			"description": crud.ComputedString("Description of the zone."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := zones.List(ctx, client, nil)
		flattened := crud.Map(listed, func(z zone) any { return crud.Values{"id": z.ID, "name": z.Name, "description": z.Description.Text()} })
		return crud.Values{"total": len(listed), "zones": flattened}, err
	})
}
