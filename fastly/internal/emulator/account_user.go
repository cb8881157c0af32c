package emulator

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

var (
	roleField  = text("role").or("user").oneOf("user", "tls_viewer", "tls_admin", "billing", "engineer", "superuser")
	userFields = schema{
		text("login").required().immutable().normalized(strings.ToLower), text("name").required(), roleField,
		boolean("limit_services").or("0"), boolean("locked"), boolean("require_new_password"), boolean("two_factor_auth_enabled"),
		text("last_active_at").readOnly(),
	}
)

func userRoutes(r *router) {
	r.classic(http.MethodGet, "/current_user", func(c *call) (any, error) { return c.account.renderUser(c.account.users.inOrder()[0]), nil })
	r.classic(http.MethodGet, "/customer/{customer}/users", func(c *call) (any, error) {
		if c.path["customer"] != c.account.customerID {
			return nil, notFound("Cannot find customer '%s'", c.path["customer"])
		}
		return renderEach(shuffled(c.account, c.account.users.inOrder()), c.account.renderUser), nil
	})
	r.classic(http.MethodPost, "/user", func(c *call) (any, error) {
		if c.invitationsOnly {
			return nil, classicError(http.StatusForbidden, "You are not authorized to perform this action", "")
		}
		return c.account.saveUser(&object{id: newID(), stamps: stampsAt(c.now)}, c.params, c.now)
	})
	r.classic(http.MethodGet, "/user/{id}", withUser(func(c *call, user *object) (any, error) { return c.account.renderUser(user), nil }))
	r.classic(http.MethodPut, "/user/{id}", withUser(func(c *call, user *object) (any, error) { return c.account.saveUser(user, c.params, c.now) }))
	r.classic(http.MethodDelete, "/user/{id}", deleteUser)
	r.classic(http.MethodPost, "/user/{login}/password/request_reset", func(*call) (any, error) { return statusOK(), nil })
	invitations.routes(r)
	serviceAuthorizations.routes(r)
}

// addOwner adds the user that every token belongs to.
func (a *account) addOwner(now time.Time) {
	owner := &object{id: newID(), stamps: stampsAt(now.UTC()), values: record{
		"login": "owner@example.com", "name": "Owner", "role": "superuser", "limit_services": "0", "locked": "0", "require_new_password": "0",
		"last_active_at": now.UTC().Format(time.RFC3339),
	}}
	a.users.put(owner.id, owner)
}

func withUser(h func(*call, *object) (any, error)) handler {
	return func(c *call) (any, error) {
		user, found := c.account.users.get(c.path["id"])
		if !found {
			return nil, notFound("Cannot find user '%s'", c.path["id"])
		}
		return h(c, user)
	}
}

func (a *account) hasLogin(login string) bool {
	return slices.ContainsFunc(a.users.inOrder(), func(user *object) bool { return user.values["login"] == login })
}

func (a *account) saveUser(prior *object, sent params, now time.Time) (any, error) {
	values, err := userFields.apply(prior.values, sent)
	if err != nil {
		return nil, err
	}
	if prior.values == nil && a.hasLogin(values["login"]) {
		return nil, duplicate("user", values["login"])
	}
	user := &object{id: prior.id, values: values, stamps: stamps{prior.created, now}}
	a.users.put(user.id, user)
	return a.renderUser(user), nil
}

// deleteUser answers a repeat as it did the first.
func deleteUser(c *call) (any, error) {
	id := c.path["id"]
	if id == c.account.users.inOrder()[0].id {
		return nil, badRequest("The account's owner cannot be deleted")
	}
	c.account.users.remove(id)
	for _, grant := range c.account.referrers(serviceAuthorizations.wireType, "user", id) {
		c.account.entities(serviceAuthorizations.wireType).remove(grant)
	}
	return statusOK(), nil
}

func (a *account) renderUser(user *object) wire {
	out := user.addWithDeletion(userFields.render(user.values))
	out["id"], out["customer_id"] = user.id, a.customerID
	return out
}
