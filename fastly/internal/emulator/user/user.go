package user

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var (
	roleField  = rest.Text("role").WithDefault("user").OneOf("user", "tls_viewer", "tls_admin", "billing", "engineer", "superuser")
	userFields = rest.Schema{
		rest.Text("login").Required().Immutable().NormalizedBy(strings.ToLower), rest.Text("name").Required(), roleField,
		rest.Boolean("limit_services").WithDefault("0"), rest.Boolean("locked"), rest.Boolean("require_new_password"), rest.Boolean("two_factor_auth_enabled"),
		rest.Text("last_active_at").ReadOnly(),
	}
)

// AddRoutes registers the routes of users, invitations and service authorizations.
func AddRoutes(r *rest.Router) {
	r.AddRateLimited(http.MethodGet, "/current_user", func(c *rest.Call) (any, error) { return renderUser(c.Account, Owner(c.Account)), nil })
	r.AddRateLimited(http.MethodGet, "/customer/{customer}/users", func(c *rest.Call) (any, error) {
		if c.PathValues["customer"] != c.Account.CustomerID {
			return nil, rest.NotFound("Cannot find customer '%s'", c.PathValues["customer"])
		}
		return rest.MapSlice(rest.Shuffled(c.Account, usersIn(c.Account).InCreationOrder()), func(user *rest.Object) rest.JSON { return renderUser(c.Account, user) }), nil
	})
	r.AddRateLimited(http.MethodPost, "/user", func(c *rest.Call) (any, error) {
		if c.Options.InvitationsOnly {
			return nil, rest.BadRequest("This account cannot create users: send an invitation")
		}
		return saveUser(c.Account, &rest.Object{ID: rest.NewID(), Timestamps: rest.TimestampsAt(c.Now)}, c.Params, c.Now)
	})
	r.AddRateLimited(http.MethodGet, "/user/{id}", withUser(func(c *rest.Call, user *rest.Object) (any, error) { return renderUser(c.Account, user), nil }))
	r.AddRateLimited(http.MethodPut, "/user/{id}", withUser(func(c *rest.Call, user *rest.Object) (any, error) {
		return saveUser(c.Account, user, c.Params, c.Now)
	}))
	r.AddRateLimited(http.MethodDelete, "/user/{id}", deleteUser)
	r.AddRateLimited(http.MethodPost, "/user/{login}/password/request_reset", func(*rest.Call) (any, error) { return rest.StatusOK(), nil })
	invitations.AddRoutes(r)
	serviceAuthorizations.AddRoutes(r)
}

func usersIn(a *rest.Account) *rest.PagedSet[*rest.Object] {
	type users struct{ byID *rest.PagedSet[*rest.Object] }
	return rest.AreaData(a, func() *users { return &users{rest.NewPagedSet[*rest.Object]()} }).byID
}

// AddOwner adds the user that every token belongs to.
func AddOwner(a *rest.Account, now time.Time) {
	owner := &rest.Object{ID: rest.NewID(), Timestamps: rest.TimestampsAt(now.UTC()), Values: rest.Values{
		"login": "owner@example.com", "name": "Owner", "role": "superuser", "limit_services": "0", "locked": "0", "require_new_password": "0",
		"last_active_at": now.UTC().Format(time.RFC3339),
	}}
	usersIn(a).Put(owner.ID, owner)
}

// Owner returns the first user, who cannot be deleted.
func Owner(a *rest.Account) *rest.Object { return usersIn(a).InCreationOrder()[0] }

func withUser(h func(*rest.Call, *rest.Object) (any, error)) rest.Handler {
	return func(c *rest.Call) (any, error) {
		user := usersIn(c.Account).Get(c.PathValues["id"])
		if user == nil {
			return nil, rest.NotFound("Cannot find user '%s'", c.PathValues["id"])
		}
		return h(c, user)
	}
}

func hasLogin(a *rest.Account, login string) bool {
	return slices.ContainsFunc(usersIn(a).InCreationOrder(), func(user *rest.Object) bool { return user.Values["login"] == login })
}

func saveUser(a *rest.Account, prior *rest.Object, sent rest.Params, now time.Time) (any, error) {
	values, err := userFields.MergeAndValidate(prior.Values, sent)
	if err != nil {
		return nil, err
	}
	if prior.Values == nil && hasLogin(a, values["login"]) {
		return nil, rest.Duplicate("user", values["login"])
	}
	user := &rest.Object{ID: prior.ID, Values: values, Timestamps: rest.Timestamps{Created: prior.Created, Updated: now}}
	usersIn(a).Put(user.ID, user)
	return renderUser(a, user), nil
}

// deleteUser deletes a user and the user's service authorizations. Deleting the same user again gives the
// same reply as the first time.
func deleteUser(c *rest.Call) (any, error) {
	id := c.PathValues["id"]
	if id == Owner(c.Account).ID {
		return nil, rest.BadRequest("The account's owner cannot be deleted")
	}
	usersIn(c.Account).Remove(id)
	for _, grant := range c.Account.IDsReferringTo(serviceAuthorizations.TypeName, "user", id) {
		c.Account.Entities(serviceAuthorizations.TypeName).Remove(grant)
	}
	return rest.StatusOK(), nil
}

func renderUser(a *rest.Account, user *rest.Object) rest.JSON {
	out := user.AddTimestampsAndDeletedAt(userFields.Render(user.Values))
	out["id"], out["customer_id"] = user.ID, a.CustomerID
	return out
}
