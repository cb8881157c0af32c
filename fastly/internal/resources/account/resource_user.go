package account

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/unique"
	"terraform-provider-fastly/fastly/internal/shim"
)

type user struct {
	ID        string `json:"id,omitempty"`
	Login     string `json:"login,omitempty"`
	Name      string `json:"name"`
	Role      string `json:"role"`
	DeletedAt string `json:"deleted_at,omitempty"`
}

func (u user) ObjectID() string { return u.ID }

// users cannot be listed as it is, because the list's path holds the account's ID. usersOf adds that path.
var users = api.Collection[user]{
	Path:         "/user",
	Paging:       api.UnpagedArray,
	Encoding:     api.FormEncoding,
	UpdateMethod: http.MethodPut,
	Matches: func(sent, listed user) bool {
		return normalizeLogin(listed.Login) == normalizeLogin(sent.Login) && listed.DeletedAt == ""
	},
}

func usersOf(customerID string) api.Collection[user] {
	listable := users
	listable.ListPath = api.Path("customer", customerID, "users")
	return listable
}

func userSchema() crud.Attributes {
	role := crud.OneOf(crud.OptionalString("The user's role in the account."), "user", "billing", "engineer", "superuser")
	role.Default, role.Description = "user", role.Description+" Defaults to `user`."
	return crud.Attributes{
		"login":         crud.SuppressEquivalent(crud.RequiredForceNew("The email address that the user logs in with."), normalizeLogin),
		"name":          crud.RequiredString("The user's name. For someone who was invited, the first apply after they accept sets it."),
		"role":          role,
		"invitation_id": crud.ComputedString("ID of the invitation until it is accepted. Empty for a user who has joined the account."),
	}
}

func expandUser(d *schema.ResourceData) user {
	expanded := user{Name: crud.GetString(d, "name"), Role: crud.GetString(d, "role")}
	if d.Id() == "" {
		expanded.Login = normalizeLogin(crud.GetString(d, "login"))
	}
	return expanded
}

func flattenUser(d *schema.ResourceData, u user) crud.Values {
	return crud.Values{"login": crud.UnlessEquivalent(d, "login", u.Login, normalizeLogin), "name": u.Name, "role": u.Role, "invitation_id": ""}
}

// resourceUser has its own operations, because its ID is an invitation's until the person accepts, and a user's afterwards.
func resourceUser() crud.Resource {
	return crud.WithListing(crud.Operations{
		Noun: "the user",
		Description: "A user of the Fastly account. Fastly lets an account create users directly only if it did so before 25 April 2025. " +
			"On other accounts this resource sends an invitation, and `id` is the invitation's ID until the first refresh after the person accepts.",
		Schema:        userSchema(),
		CustomizeDiff: planUser,
		Create:        createUser, Read: readUser, Update: updateUser, Delete: deleteUser,
	}.Resource(), userListing)
}

// planUser replaces an invitation for another role, because Fastly cannot edit one.
func planUser(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if isInvitation(d) && crud.PlansChange(d, "role") {
		shim.RequireReplace(ctx, "role")
	}
	return nil
}

func findUser(ctx context.Context, client *api.Client, key unique.Key) (string, error) {
	customerID, err := client.CustomerID(ctx)
	if err != nil {
		return "", err
	}
	return usersOf(customerID).FindDuplicate(ctx, client, user{Login: key["login"]})
}

func normalizeLogin(login string) string { return strings.ToLower(strings.TrimSpace(login)) }

func createUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	customerID, err := client.CustomerID(ctx)
	if err != nil {
		return err
	}
	err = crud.Create(ctx, client, d, usersOf(customerID), expandUser(d))
	if !needsInvitation(err) {
		return err
	}
	if invitationErr := inviteUser(ctx, client, d, customerID, err); invitationErr != nil {
		return errors.Join(err, invitationErr)
	}
	return nil
}

// turnedAway has the statuses with which Fastly might turn an account away from POST /user, which is deprecated.
var turnedAway = []int{
	http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone, http.StatusUnprocessableEntity,
}

func needsInvitation(err error) bool {
	failure, failed := errors.AsType[*api.Error](err)
	return failed && failure.Method == http.MethodPost && slices.Contains(turnedAway, failure.Status)
}

func readUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	// Nobody has accepted an invitation that was sent a moment ago, and checking would list all users and invitations.
	if d.IsNewResource() && isInvitation(d) {
		return nil
	}
	if err := switchToUserIfAccepted(ctx, client, d); err != nil || isInvitation(d) {
		return err
	}
	found, err := users.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	if found.DeletedAt != "" {
		return crud.ErrGone
	}
	return crud.SetAll(d, flattenUser(d, found))
}

func updateUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if isInvitation(d) {
		return nil
	}
	return users.Update(ctx, client, d.Id(), expandUser(d))
}

func deleteUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := switchToUserIfAccepted(ctx, client, d); err != nil {
		return err
	}
	if isInvitation(d) {
		return invitations.Delete(ctx, client, d.Id())
	}
	return users.Delete(ctx, client, d.Id())
}

// invitation is what a fastly_user is until the person accepts, on an account that cannot create users directly.
type invitation struct {
	ID            string               `json:"id,omitempty"`
	Email         string               `json:"email"`
	Role          string               `json:"role"`
	LimitServices bool                 `json:"limit_services"`
	StatusCode    *api.Int             `json:"status_code,omitempty"` // It is 0 for an invitation that is no longer active.
	DeletedAt     string               `json:"deleted_at,omitempty"`
	Customer      jsonapi.Relationship `json:"customer,omitzero"`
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
	err := crud.Create(ctx, client, d, invitations, invitation{Email: invited.Login, Role: invited.Role, Customer: jsonapi.ToOne("customer", customerID)})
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
	customerID, err := client.CustomerID(ctx)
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
