package account

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/unique"
	"terraform-provider-fastly/fastly/internal/shim"
)

type user struct {
	ID         string `json:"id,omitempty"`
	Login      string `json:"login,omitempty"`
	Name       string `json:"name"`
	Role       string `json:"role"`
	CustomerID string `json:"customer_id,omitempty"`
	DeletedAt  string `json:"deleted_at,omitempty"`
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
func resourceUser() *schema.Resource {
	return crud.Operations{
		Noun: "the user",
		Description: "A user of the Fastly account. Fastly lets an account create users directly only if it did so before 25 April 2025. " +
			"On other accounts this resource sends an invitation, and `id` is the invitation's ID until the first refresh after the person accepts.",
		Schema:        userSchema(),
		CustomizeDiff: planUser,
		Create:        createUser, Read: readUser, Update: updateUser, Delete: deleteUser,
	}.Resource()
}

// planUser replaces an invitation for another role, because Fastly cannot edit one.
func planUser(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if isInvitation(d) && crud.PlansChange(d, "role") {
		shim.RequireReplace(ctx, "role")
	}
	return nil
}

func findUser(ctx context.Context, client *api.Client, key unique.Key) (string, error) {
	customerID, err := currentCustomerID(ctx, client)
	if err != nil {
		return "", err
	}
	return usersOf(customerID).FindDuplicate(ctx, client, user{Login: key["login"]})
}

func normalizeLogin(login string) string { return strings.ToLower(strings.TrimSpace(login)) }

// currentCustomerID returns the ID of the account that the token belongs to.
func currentCustomerID(ctx context.Context, client *api.Client) (string, error) {
	var current user
	err := client.Do(ctx, api.Request{Path: "/current_user", Verify: func() error { return api.Expect(current.ID != "", "the user's ID") }}, &current)
	return current.CustomerID, err
}

func createUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	customerID, err := currentCustomerID(ctx, client)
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
