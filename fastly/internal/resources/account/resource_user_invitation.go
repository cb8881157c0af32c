package account

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// invitation is what a fastly_user is until the person accepts, on an account that cannot create users directly.
type invitation struct {
	ID            string           `json:"id,omitempty"`
	Email         string           `json:"email"`
	Role          string           `json:"role"`
	LimitServices bool             `json:"limit_services"`
	StatusCode    *api.Int         `json:"status_code,omitempty"` // It is 0 for an invitation that is no longer active.
	DeletedAt     string           `json:"deleted_at,omitempty"`
	Customer      api.Relationship `json:"customer,omitzero"`
}

func (i invitation) ObjectID() string { return i.ID }

func (i invitation) isOpen() bool {
	return i.DeletedAt == "" && (i.StatusCode == nil || *i.StatusCode != 0)
}

var invitations = api.Collection[invitation]{
	Path:     "/invitations",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("invitation"),
	Matches:  func(sent, listed invitation) bool { return normalizeLogin(listed.Email) == sent.Email },
}

func isInvitation(d interface{ Get(string) any }) bool {
	return crud.GetString(d, "invitation_id") != ""
}

// inviteUser repeats the refusal of POST /user in its warning, because that refusal may have had another cause.
func inviteUser(ctx context.Context, client *api.Client, d *schema.ResourceData, customerID string, refusal error) error {
	invited := expandUser(d)
	err := crud.Create(ctx, client, d, invitations, invitation{Email: invited.Login, Role: invited.Role, Customer: api.ToOne("customer", customerID)})
	if err != nil {
		return err
	}
	shim.Warn(ctx, "The user was invited", "Fastly did not create the user directly, so the provider sent an invitation. "+
		"After they accept it, apply again to set their name and to create any fastly_service_authorization for them.\n\n"+refusal.Error())
	return d.Set("invitation_id", d.Id())
}

func invitationIsOpen(ctx context.Context, client *api.Client, id string) (bool, error) {
	listed, err := invitations.List(ctx, client, nil)
	return slices.ContainsFunc(listed, func(i invitation) bool { return i.ID == id && i.isOpen() }), err
}

// switchToUserIfAccepted gives the resource the user's ID once the invitation has been accepted.
// It returns crud.ErrGone if the invitation has gone and there is no such user.
func switchToUserIfAccepted(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if !isInvitation(d) {
		return nil
	}
	// Invitations are read before users, so that someone who accepts in between is in at least one of the lists.
	open, err := invitationIsOpen(ctx, client, d.Id())
	if err != nil {
		return crud.MaskNotFound(err)
	}
	customerID, err := currentCustomerID(ctx, client)
	if err != nil {
		return crud.MaskNotFound(err)
	}
	joined, err := usersOf(customerID).Find(ctx, client, user{Login: crud.GetString(d, "login")})
	switch {
	case err != nil:
		return crud.MaskNotFound(err)
	case len(joined) > 0:
		d.SetId(joined[0].ID)
		return d.Set("invitation_id", "")
	case open:
		return nil
	}
	return crud.ErrGone
}
