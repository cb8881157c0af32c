package domain

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceDomains() crud.Resource {
	return crud.DataSource("the domains", "Lists the account's versionless domains.", crud.Attributes{
		"total": crud.OptionalComputed(schema.TypeInt, "The number of domains."),
		"domains": crud.ComputedSet("The domains.", crud.Attributes{
			"id":         crud.ComputedString("ID of the domain."),
			"fqdn":       crud.ComputedString("The fully qualified domain name."),
			"service_id": crud.ComputedString("ID of the service that the domain is linked to, if there is one."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := domains.List(ctx, client, nil)
		flattened := crud.Map(listed, func(o domain) any { return crud.Values{"id": o.ID, "fqdn": o.FQDN, "service_id": o.linkedService()} })
		return crud.Values{"total": len(listed), "domains": flattened}, err
	})
}
