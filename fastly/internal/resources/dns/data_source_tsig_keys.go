package dns

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceTSIGKeys() *schema.Resource {
	return crud.DataSource("the TSIG keys", "Lists the account's TSIG keys, without their secrets.", crud.Attributes{
		"total": crud.OptionalComputed(schema.TypeInt, "The number of keys."),
		"keys": crud.ComputedSet("The keys.", crud.Attributes{
			"id":          crud.ComputedString("ID of the key."),
			"name":        crud.ComputedString("Name of the key."),
			"algorithm":   crud.ComputedString("The algorithm that signs zone transfers."),
			"description": crud.ComputedString("Description of the key."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := tsigKeys.List(ctx, client, nil)
		flattened := crud.Map(listed, func(k tsigKey) any {
			return crud.Values{"id": k.ID, "name": k.Name, "algorithm": k.Algorithm, "description": k.Description.Text()}
		})
		return crud.Values{"total": len(listed), "keys": flattened}, err
	})
}
