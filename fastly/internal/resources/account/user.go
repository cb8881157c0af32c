package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const invitationsPath = "/invitations"

type user struct {
	ID, Login, Name, Role string
	Customer              string `json:"customer_id"`
	DeletedAt             string `json:"deleted_at"`
}

func userResource() *schema.Resource {
	role := crud.OneOf(crud.OptionalString("What the user may do."), "user", "billing", "engineer", "superuser")
	role.Default, role.Description = "user", role.Description+" Defaults to `user`."
	return crud.Lifecycle{
		Noun: "the user",
		Description: "A person in the account. Fastly creates users directly only for accounts that did so before 25 April 2025. On others " +
			"this sends an invitation, and `id` is the invitation's until the first refresh after it is accepted.",
		Attributes: crud.Attributes{
			"login":         crud.SuppressEquivalent(crud.RequiredForceNew("The user's email address."), tidyLogin),
			"name":          crud.RequiredString("The user's name. For someone invited, it is set by the first apply after they accept."),
			"role":          role,
			"invitation_id": crud.ComputedString("ID of the invitation while it is open, and otherwise empty."),
		},
		Plan: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			// An invitation cannot be edited.
			if invited(d) && crud.PlansChange(d, "role") {
				return d.ForceNew("role")
			}
			return nil
		},
		Create: createUser, Read: readUser, Delete: deleteUser,
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if invited(d) {
				return nil
			}
			form := api.Record{"name": crud.GetString(d, "name"), "role": crud.GetString(d, "role")}
			return client.Do(ctx, api.Request{Method: http.MethodPut, Path: api.Path("user", d.Id()), Form: form, Idempotent: true}, nil)
		},
	}.Resource()
}

func tidyLogin(login string) string { return strings.ToLower(strings.TrimSpace(login)) }

func invited(d interface{ Get(string) any }) bool { return crud.GetString(d, "invitation_id") != "" }

func getUser(ctx context.Context, client *api.Client, path string) (found user, err error) {
	err = client.Do(ctx, api.Request{Path: path, Verify: func() error { return api.Expect(found.ID != "", "the user's ID") }}, &found)
	return found, err
}

// usersWith returns the account, and the ID of its user with that login if there is one.
func usersWith(ctx context.Context, client *api.Client, login string) (customer string, ids []string, err error) {
	me, err := getUser(ctx, client, "/current_user")
	if err != nil {
		return "", nil, err
	}
	var all []user
	err = client.Get(ctx, api.Path("customer", me.Customer, "users"), &all)
	for _, other := range all {
		if tidyLogin(other.Login) == tidyLogin(login) && other.DeletedAt == "" {
			ids = append(ids, other.ID)
		}
	}
	return me.Customer, ids, err
}

// endpointClosed holds the statuses with which Fastly might turn an account away from a deprecated endpoint.
var endpointClosed = []int{http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}

func createUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	login := tidyLogin(crud.GetString(d, "login"))
	customer, namesakes, err := usersWith(ctx, client, login)
	if err != nil {
		return err
	}
	if len(namesakes) > 0 {
		return fmt.Errorf("the account already has a user with this login: import it as %s", namesakes[0])
	}
	request := api.Request{Path: "/user", Form: api.Record{"login": login, "name": crud.GetString(d, "name"), "role": crud.GetString(d, "role")}}
	id, err := client.CreateOnce(ctx, request, login, func(ctx context.Context) ([]string, error) {
		_, ids, err := usersWith(ctx, client, login)
		return ids, err
	})
	d.SetId(id)
	if failure, failed := errors.AsType[*api.Error](err); failed && slices.Contains(endpointClosed, failure.Status) {
		if invitationErr := invite(ctx, client, d, customer); invitationErr != nil {
			return errors.Join(err, invitationErr)
		}
		return nil
	}
	return err
}

func invite(ctx context.Context, client *api.Client, d *schema.ResourceData, customer string) error {
	login := tidyLogin(crud.GetString(d, "login"))
	id, err := client.CreateObject(ctx, api.ObjectWrite(http.MethodPost, invitationsPath, api.Object{
		Type:          "invitation",
		Attributes:    api.Record{"email": login, "role": crud.GetString(d, "role"), "limit_services": false},
		Relationships: map[string]api.Relationship{"customer": api.ToOne("customer", customer)},
	}), nil, func(other api.Object) bool { return tidyLogin(other.Text("email")) == login })
	if err != nil {
		return err
	}
	shim.Warn(ctx, "The user was invited", "This account cannot create users directly, so "+login+" has an invitation. "+
		"Their name and any fastly_service_authorization can be applied once they have accepted it.")
	d.SetId(id)
	return d.Set("invitation_id", id)
}

func invitationIsOpen(ctx context.Context, client *api.Client, id string) (bool, error) {
	all, err := client.Objects(ctx, invitationsPath, nil)
	return slices.ContainsFunc(all, func(invitation api.Object) bool {
		return invitation.ID == id && invitation.Text("deleted_at") == "" && fmt.Sprint(invitation.Attributes["status_code"]) != "0"
	}), err
}

// followInvitation has the resource stand for the user once the invitation is accepted.
func followInvitation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if !invited(d) {
		return nil
	}
	// In this order, so that someone who accepts in between is seen in one list or the other.
	open, err := invitationIsOpen(ctx, client, d.Id())
	_, ids, usersErr := usersWith(ctx, client, crud.GetString(d, "login"))
	switch {
	case err != nil || usersErr != nil:
		return crud.MaskNotFound(errors.Join(err, usersErr))
	case open && len(ids) == 0:
		return nil
	case len(ids) == 0:
		return crud.ErrGone
	}
	d.SetId(ids[0])
	return d.Set("invitation_id", "")
}

func readUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := followInvitation(ctx, client, d); err != nil || invited(d) {
		return err
	}
	found, err := getUser(ctx, client, api.Path("user", d.Id()))
	if err != nil {
		return err
	}
	if found.DeletedAt != "" {
		return crud.ErrGone
	}
	values := crud.Values{"name": found.Name, "role": found.Role, "invitation_id": ""}
	if tidyLogin(found.Login) != tidyLogin(crud.GetString(d, "login")) {
		values["login"] = found.Login
	}
	return crud.SetAll(d, values)
}

func deleteUser(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := followInvitation(ctx, client, d); err != nil {
		return err
	}
	if invited(d) {
		return client.Delete(ctx, api.Request{Path: invitationsPath + api.Path(d.Id())})
	}
	return client.Delete(ctx, api.Request{Path: api.Path("user", d.Id())})
}
