package dns

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// listing declares a data source that reads the whole of a collection into one attribute, and counts it.
func listing[T api.Object](noun, description, attribute string, collection api.Collection[T], columns crud.Attributes, flatten func(T) any) crud.Resource {
	return crud.DataSource(noun, description, crud.Attributes{
		"total":   crud.OptionalComputed(schema.TypeInt, "The number of "+attribute+"."),
		attribute: crud.ComputedSet("The "+attribute+".", columns),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := collection.List(ctx, client, nil)
		return crud.Values{"total": len(listed), attribute: crud.Map(listed, flatten)}, err
	})
}

func dataSourceZones() crud.Resource {
	return listing("the DNS zones", "Lists the account's DNS zones.", "zones", zones, crud.Attributes{
		"id":          crud.ComputedString("ID of the zone."),
		"name":        crud.ComputedString("The zone's domain name, with a final dot."),
		"description": crud.ComputedString("Description of the zone."),
	}, func(z zone) any { return crud.Values{"id": z.ID, "name": z.Name, "description": z.Description.Text()} })
}

func dataSourceTSIGKeys() crud.Resource {
	return listing("the TSIG keys", "Lists the account's TSIG keys, without their secrets.", "keys", tsigKeys, crud.Attributes{
		"id":          crud.ComputedString("ID of the key."),
		"name":        crud.ComputedString("Name of the key."),
		"algorithm":   crud.ComputedString("The algorithm that signs zone transfers."),
		"description": crud.ComputedString("Description of the key."),
	}, func(k tsigKey) any {
		return crud.Values{"id": k.ID, "name": k.Name, "algorithm": k.Algorithm, "description": k.Description.Text()}
	})
}
