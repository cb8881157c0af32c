package account

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceServices() crud.Resource {
	return crud.DataSource("the services", "Lists the account's services.", crud.Attributes{
		"ids": crud.Computed(schema.TypeSet, "IDs of the services."),
		"details": crud.ComputedSet("The services.", crud.Attributes{
			"id":          crud.ComputedString("ID of the service."),
			"name":        crud.ComputedString("Name of the service."),
			"comment":     crud.ComputedString("The service's comment."),
			"type":        crud.ComputedString("Type of the service: `vcl`, or `wasm` for Compute."),
			"customer_id": crud.ComputedString("ID of the account."),
			"version":     crud.Computed(schema.TypeInt, "Number of the active version. Fastly gives a number even if no version is active."),
			"created_at":  crud.ComputedString("When the service was created, in RFC 3339 format."),
			"updated_at":  crud.ComputedString("When the service was last changed, in RFC 3339 format."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		type listed struct {
			api.Service
			Number api.Int `json:"version"`
		}
		all, err := api.List[listed](ctx, client, api.Request{Path: "/service"}, api.LinkHeaderPaging)
		return crud.Values{
			"ids": crud.Map(all, func(s listed) string { return s.ID }),
			"details": crud.Map(all, func(s listed) any {
				return crud.Values{
					"id": s.ID, "name": s.Name, "comment": s.Comment, "type": s.Type, "customer_id": s.CustomerID, "version": int(s.Number),
					"created_at": s.CreatedAt.Format(time.RFC3339), "updated_at": s.UpdatedAt.Format(time.RFC3339),
				}
			}),
		}, err
	})
}
