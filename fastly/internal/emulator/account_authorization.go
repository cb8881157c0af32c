package emulator

import (
	"cmp"
	"net/http"
	"slices"
)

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
