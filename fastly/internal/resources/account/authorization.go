package account

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

const authorizationsPath = "/service-authorizations"

func authorizationResource() *schema.Resource {
	return crud.Lifecycle{
		Noun:        "the service authorization",
		Description: "What one user may do to one service. It matters for an engineer who is limited to certain services.",
		Attributes: crud.Attributes{
			"id":         crud.ComputedString("ID of the authorization."),
			"service_id": crud.RequiredForceNew("ID of the service."),
			"user_id":    crud.RequiredForceNew("ID of the user, who must have accepted any invitation."),
			"permission": crud.OneOf(crud.RequiredString("The level of access."), "full", "read_only", "purge_select", "purge_all"),
		},
		Create: createAuthorization,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			found, err := client.Object(ctx, authorizationsPath+api.Path(d.Id()), nil)
			if err != nil {
				return err
			}
			if found.Text("deleted_at") != "" {
				return crud.ErrGone
			}
			return crud.SetAll(d, crud.Values{"service_id": found.Related("service"), "user_id": found.Related("user"), "permission": found.Text("permission")})
		},
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Do(ctx, authorizationWrite(http.MethodPatch, authorizationsPath+api.Path(d.Id()), d, nil), nil)
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Delete(ctx, api.Request{Path: authorizationsPath + api.Path(d.Id()), Service: crud.GetString(d, "service_id")})
		},
	}.Resource()
}

func authorizationWrite(method, path string, d *schema.ResourceData, related map[string]api.Relationship) api.Request {
	request := api.ObjectWrite(method, path, api.Object{
		ID: d.Id(), Type: "service_authorization", Attributes: api.Record{"permission": crud.GetString(d, "permission")}, Relationships: related,
	})
	request.Service = crud.GetString(d, "service_id")
	return request
}

func createAuthorization(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	service, person := crud.GetString(d, "service_id"), crud.GetString(d, "user_id")
	request := authorizationWrite(http.MethodPost, authorizationsPath, d, map[string]api.Relationship{
		"service": api.ToOne("service", service), "user": api.ToOne("user", person),
	})
	id, err := client.CreateObject(ctx, request, nil, func(other api.Object) bool {
		return other.Related("service") == service && other.Related("user") == person
	})
	d.SetId(id)
	if err != nil {
		// Only a better explanation hangs on this lookup.
		if open, _ := invitationIsOpen(ctx, client, person); open {
			return fmt.Errorf("%w: user_id is an invitation that has not been accepted yet, so apply again once it has", err)
		}
	}
	return err
}
