package stores

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// dataSource lists all the stores of one type under the given attribute.
func (t storeType) dataSource(attribute string) func() crud.Resource {
	return func() crud.Resource {
		return crud.DataSource("the "+t.noun+"s", "Lists the account's "+t.noun+"s.", crud.Attributes{
			attribute: crud.ComputedSet("The "+t.noun+"s.", crud.Attributes{
				"id":   crud.ComputedString("ID of the " + t.noun + "."),
				"name": crud.ComputedString("Name of the " + t.noun + "."),
			}),
		}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
			listed, err := t.collection().List(ctx, client, nil)
			return crud.Values{attribute: crud.Map(listed, func(s store) any { return crud.Values{"id": s.ID, "name": s.Name} })}, err
		})
	}
}
