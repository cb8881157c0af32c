package emulator

import (
	"cmp"
	"net/http"
	"slices"
)

var serviceAuthorizations = &entityKind{
	path: "/service-authorizations", wireType: "service_authorization", noun: "serviceauthorization",
	methods: allWrites, metered: true, hasUpdatedAt: true, createStatus: http.StatusOK,
	relationships: []relationship{toOne("service"), toOne("user")},
	save: func(c *call, sent submission, prior, next *entity) error {
		permission := cmp.Or(sent.Attributes["permission"].text, "full")
		if !slices.Contains([]string{"full", "read_only", "purge_select", "purge_all"}, permission) {
			return badRequest("Invalid permission '%s'", permission)
		}
		next.attributes["permission"], next.attributes["deleted_at"] = permission, nil
		if prior != nil {
			return nil
		}
		next.related["service"], _ = sent.ids("service")
		next.related["user"], _ = sent.ids("user")
		if _, found := c.account.listed.get(next.one("service")); !found {
			return notFound("Cannot find service '%s'", next.one("service"))
		}
		if _, found := c.account.users.get(next.one("user")); !found {
			return notFound("Cannot find user '%s'", next.one("user"))
		}
		return nil
	},
}
