package user

import (
	"cmp"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

var serviceAuthorizations = &rest.EntityKind{
	Path: "/service-authorizations", TypeName: "service_authorization", Noun: "serviceauthorization",
	WriteMethods: rest.AllWriteMethods, RateLimited: true, HasUpdatedAt: true, CreateStatus: http.StatusOK,
	Relationships: []rest.Relationship{rest.ToOne("service"), rest.ToOne("user")},
	Save: func(c *rest.Call, sent rest.RequestData, prior, next *rest.Entity) error {
		permission := cmp.Or(sent.Attributes["permission"].Text, "full")
		if !slices.Contains([]string{"full", "read_only", "purge_select", "purge_all"}, permission) {
			return rest.BadRequest("Invalid permission '%s'", permission)
		}
		next.Attributes["permission"], next.Attributes["deleted_at"] = permission, nil
		if prior != nil {
			return nil
		}
		next.Related["service"], _ = sent.RelatedIDs("service")
		next.Related["user"], _ = sent.RelatedIDs("user")
		if !service.Exists(c.Account, next.RelatedID("service")) {
			return rest.NotFound("Cannot find service '%s'", next.RelatedID("service"))
		}
		if usersIn(c.Account).Get(next.RelatedID("user")) == nil {
			return rest.NotFound("Cannot find user '%s'", next.RelatedID("user"))
		}
		return nil
	},
}
