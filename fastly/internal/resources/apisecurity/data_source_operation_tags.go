package apisecurity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceTags() *schema.Resource {
	return crud.DataSource("the operation tags", "Lists the tags that group the API operations of a service.", crud.Attributes{
		"service_id": crud.RequiredString("ID of the service."),
		"total":      crud.Computed(schema.TypeInt, "The number of tags."),
		"tags": crud.ComputedSet("The tags.", crud.Merged(readOnlyTagAttributes(), crud.Attributes{
			"id":          crud.ComputedString("ID of the tag, for the `tag_ids` of an operation."),
			"name":        crud.ComputedString("Name of the tag."),
			"description": crud.ComputedString("Description of the tag."),
		})),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		listed, err := crud.Bind(tags, d).List(ctx, client, nil)
		flattened := crud.Map(listed, func(t tag) any { return crud.Merged(t.flatten(), crud.Values{"id": t.ID}) })
		return crud.Values{"id": crud.GetString(d, "service_id"), "total": len(listed), "tags": flattened}, err
	})
}
