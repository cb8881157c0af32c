package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

var (
	roleField  = text("role").withDefault("user").oneOf("user", "tls_viewer", "tls_admin", "billing", "engineer", "superuser")
	userFields = schema{
		text("login").required().immutable().normalizedBy(strings.ToLower), text("name").required(), roleField,
		boolean("limit_services").withDefault("0"), boolean("locked"), boolean("require_new_password"), boolean("two_factor_auth_enabled"),
		text("last_active_at").readOnly(),
	}
)

func userRoutes(r *router) {
	r.addRateLimited(http.MethodGet, "/current_user", func(c *call) (any, error) { return c.account.renderUser(c.account.owner()), nil })
	r.addRateLimited(http.MethodGet, "/customer/{customer}/users", func(c *call) (any, error) {
		if c.pathValues["customer"] != c.account.customerID {
			return nil, notFound("Cannot find customer '%s'", c.pathValues["customer"])
		}
		return mapSlice(shuffled(c.account, c.account.users.inCreationOrder()), c.account.renderUser), nil
	})
	r.addRateLimited(http.MethodPost, "/user", func(c *call) (any, error) {
		if c.options.InvitationsOnly {
			return nil, badRequest("This account cannot create users: send an invitation")
		}
		return c.account.saveUser(&object{id: newID(), timestamps: timestampsAt(c.now)}, c.params, c.now)
	})
	r.addRateLimited(http.MethodGet, "/user/{id}", withUser(func(c *call, user *object) (any, error) { return c.account.renderUser(user), nil }))
	r.addRateLimited(http.MethodPut, "/user/{id}", withUser(func(c *call, user *object) (any, error) {
		return c.account.saveUser(user, c.params, c.now)
	}))
	r.addRateLimited(http.MethodDelete, "/user/{id}", deleteUser)
	r.addRateLimited(http.MethodPost, "/user/{login}/password/request_reset", func(*call) (any, error) { return statusOK(), nil })
	invitations.routes(r)
	serviceAuthorizations.routes(r)
}

// addOwner adds the user that every token belongs to.
func (a *account) addOwner(now time.Time) {
	owner := &object{id: newID(), timestamps: timestampsAt(now.UTC()), values: fieldValues{
		"login": "owner@example.com", "name": "Owner", "role": "superuser", "limit_services": "0", "locked": "0", "require_new_password": "0",
		"last_active_at": now.UTC().Format(time.RFC3339),
	}}
	a.users.put(owner.id, owner)
}

// owner returns the first user, who cannot be deleted.
func (a *account) owner() *object { return a.users.inCreationOrder()[0] }

func withUser(h func(*call, *object) (any, error)) handler {
	return func(c *call) (any, error) {
		user := c.account.users.get(c.pathValues["id"])
		if user == nil {
			return nil, notFound("Cannot find user '%s'", c.pathValues["id"])
		}
		return h(c, user)
	}
}

func (a *account) hasLogin(login string) bool {
	return slices.ContainsFunc(a.users.inCreationOrder(), func(user *object) bool { return user.values["login"] == login })
}

func (a *account) saveUser(prior *object, sent params, now time.Time) (any, error) {
	values, err := userFields.mergeAndValidate(prior.values, sent)
	if err != nil {
		return nil, err
	}
	if prior.values == nil && a.hasLogin(values["login"]) {
		return nil, duplicate("user", values["login"])
	}
	user := &object{id: prior.id, values: values, timestamps: timestamps{prior.created, now}}
	a.users.put(user.id, user)
	return a.renderUser(user), nil
}

// deleteUser deletes a user and the user's service authorizations. Deleting the same user again gives the
// same reply as the first time.
func deleteUser(c *call) (any, error) {
	id := c.pathValues["id"]
	if id == c.account.owner().id {
		return nil, badRequest("The account's owner cannot be deleted")
	}
	c.account.users.remove(id)
	for _, grant := range c.account.idsReferringTo(serviceAuthorizations.typeName, "user", id) {
		c.account.entities(serviceAuthorizations.typeName).remove(grant)
	}
	return statusOK(), nil
}

func (a *account) renderUser(user *object) jsonObject {
	out := user.addTimestampsAndDeletedAt(userFields.render(user.values))
	out["id"], out["customer_id"] = user.id, a.customerID
	return out
}

const invitationType = "invitation"

var invitations = &entityKind{
	path: "/invitations", typeName: invitationType, noun: "invitation",
	writeMethods: []string{http.MethodPost, http.MethodDelete}, rateLimited: true, hasUpdatedAt: true,
	relationships: []relationship{toOne("customer")},
	save: func(c *call, sent requestData, _, next *entity) error {
		fields := schema{text("email").required().normalizedBy(strings.ToLower), roleField, boolean("limit_services").withDefault("0")}
		values, err := fields.mergeAndValidate(nil, sent.Attributes)
		if err != nil {
			return err
		}
		if c.account.hasLogin(values["email"]) {
			return duplicate("user", values["email"])
		}
		maps.Copy(next.attributes, fields.render(values))
		next.attributes["status_code"], next.attributes["deleted_at"] = 1, nil
		next.related["customer"] = []string{c.account.customerID}
		return nil
	},
}

// AcceptInvitation accepts an invitation as the invited person would, and reports whether that created a
// user.
func (s *Server) AcceptInvitation(id, name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	invitation := s.account.entities(invitationType).get(id)
	if invitation == nil {
		return false
	}
	s.account.entities(invitationType).remove(id)
	now := s.options.Now().UTC()
	_, err := s.account.saveUser(&object{id: newID(), timestamps: timestampsAt(now)}, params{
		"login": {text: invitation.attributes["email"].(string)}, "role": {text: invitation.attributes["role"].(string)}, "name": {text: name},
	}, now)
	return err == nil
}

var serviceAuthorizations = &entityKind{
	path: "/service-authorizations", typeName: "service_authorization", noun: "serviceauthorization",
	writeMethods: allWriteMethods, rateLimited: true, hasUpdatedAt: true, createStatus: http.StatusOK,
	relationships: []relationship{toOne("service"), toOne("user")},
	save: func(c *call, sent requestData, prior, next *entity) error {
		permission := cmp.Or(sent.Attributes["permission"].text, "full")
		if !slices.Contains([]string{"full", "read_only", "purge_select", "purge_all"}, permission) {
			return badRequest("Invalid permission '%s'", permission)
		}
		next.attributes["permission"], next.attributes["deleted_at"] = permission, nil
		if prior != nil {
			return nil
		}
		next.related["service"], _ = sent.relatedIDs("service")
		next.related["user"], _ = sent.relatedIDs("user")
		if c.account.undeletedServices.get(next.relatedID("service")) == nil {
			return notFound("Cannot find service '%s'", next.relatedID("service"))
		}
		if c.account.users.get(next.relatedID("user")) == nil {
			return notFound("Cannot find user '%s'", next.relatedID("user"))
		}
		return nil
	},
}
