package account

import (
	"context"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// userListing leaves out invitations, which cannot be imported.
var userListing = crud.Listing{IDFormat: "{id}", List: func(ctx context.Context, client *api.Client, within crud.Within) ([]crud.Found, error) {
	customerID, err := client.CustomerID(ctx)
	if err != nil {
		return nil, err
	}
	return crud.ListingFor(usersOf(customerID), "id", func(listed user) bool { return listed.DeletedAt == "" }).List(ctx, client, within)
}}

func (u user) DisplayName() string { return u.Login }

func (a serviceAuthorization) DisplayName() string {
	return a.Permission + " for " + a.User.ID() + " on " + a.Service.ID()
}
