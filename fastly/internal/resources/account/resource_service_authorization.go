package account

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/unique"
)

type serviceAuthorization struct {
	ID         string               `json:"id,omitempty"`
	Permission string               `json:"permission"`
	DeletedAt  string               `json:"deleted_at,omitempty"`
	Service    jsonapi.Relationship `json:"service,omitzero"`
	User       jsonapi.Relationship `json:"user,omitzero"`
}

func (a serviceAuthorization) ObjectID() string { return a.ID }

var serviceAuthorizations = api.Collection[serviceAuthorization]{
	Path:     "/service-authorizations",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("service_authorization"),
	LockKey:  "{service_id}",
	Matches: func(sent, listed serviceAuthorization) bool {
		return listed.Service.ID() == sent.Service.ID() && listed.User.ID() == sent.User.ID() && listed.DeletedAt == ""
	},
}

func serviceAuthorizationSchema() crud.Attributes {
	return crud.Attributes{
		"id":         crud.ComputedString("ID of the authorization."),
		"service_id": crud.RequiredForceNew("ID of the service."),
		"user_id":    crud.RequiredForceNew("ID of the user. Someone who was invited must have accepted the invitation first."),
		"permission": crud.OneOf(crud.RequiredString("What the user may do with the service."), "full", "read_only", "purge_select", "purge_all"),
	}
}

func expandServiceAuthorization(d *schema.ResourceData) serviceAuthorization {
	authorization := serviceAuthorization{Permission: crud.GetString(d, "permission")}
	if d.Id() == "" {
		authorization.Service = jsonapi.ToOne("service", crud.GetString(d, "service_id"))
		authorization.User = jsonapi.ToOne("user", crud.GetString(d, "user_id"))
	}
	return authorization
}

func authorizationFor(key unique.Key) serviceAuthorization {
	return serviceAuthorization{Service: jsonapi.ToOne("service", key["service_id"]), User: jsonapi.ToOne("user", key["user_id"])}
}

func flattenServiceAuthorization(_ *schema.ResourceData, a serviceAuthorization) crud.Values {
	return crud.Values{"service_id": a.Service.ID(), "user_id": a.User.ID(), "permission": a.Permission}
}

func resourceServiceAuthorization() crud.Resource {
	return crud.Lifecycle[serviceAuthorization]{
		Noun:        "the service authorization",
		Description: "Grants one user a level of access to one service. It applies to a user with the engineer role whose access is limited to certain services.",
		Schema:      serviceAuthorizationSchema(),
		Collection:  serviceAuthorizations,
		Expand:      expandServiceAuthorization,
		Flatten:     flattenServiceAuthorization,
		IsDeleted:   func(a serviceAuthorization) bool { return a.DeletedAt != "" },
		Create:      createServiceAuthorization,

		ServiceArgument: "service_id",
	}.Resource()
}

func createServiceAuthorization(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	err := crud.Create(ctx, client, d, serviceAuthorizations, expandServiceAuthorization(d))
	if err != nil {
		// This lookup only improves the message, so its own error is dropped.
		if open, _ := invitationIsOpen(ctx, client, crud.GetString(d, "user_id")); open {
			return fmt.Errorf("%w. user_id is the ID of an invitation that has not been accepted yet. Apply again after the person has accepted it", err)
		}
	}
	return err
}
