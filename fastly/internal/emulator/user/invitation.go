package user

import (
	"maps"
	"net/http"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const invitationType = "invitation"

var invitations = &rest.EntityKind{
	Path: "/invitations", TypeName: invitationType, Noun: "invitation",
	WriteMethods: []string{http.MethodPost, http.MethodDelete}, RateLimited: true, HasUpdatedAt: true,
	Relationships: []rest.Relationship{rest.ToOne("customer")},
	Save: func(c *rest.Call, sent rest.RequestData, _, next *rest.Entity) error {
		fields := rest.Schema{rest.Text("email").Required().NormalizedBy(strings.ToLower), roleField, rest.Boolean("limit_services").WithDefault("0")}
		values, err := fields.MergeAndValidate(nil, sent.Attributes)
		if err != nil {
			return err
		}
		if hasLogin(c.Account, values["email"]) {
			return rest.Duplicate("user", values["email"])
		}
		maps.Copy(next.Attributes, fields.Render(values))
		next.Attributes["status_code"], next.Attributes["deleted_at"] = 1, nil
		next.Related["customer"] = []string{c.Account.CustomerID}
		return nil
	},
}

// AcceptInvitation turns an invitation into a user, and reports whether it could.
func AcceptInvitation(a *rest.Account, id, name string, now time.Time) bool {
	invitation := a.Entities(invitationType).Get(id)
	if invitation == nil {
		return false
	}
	a.Entities(invitationType).Remove(id)
	_, err := saveUser(a, &rest.Object{ID: rest.NewID(), Timestamps: rest.TimestampsAt(now)}, rest.Params{
		"login": {Text: invitation.Attributes["email"].(string)}, "role": {Text: invitation.Attributes["role"].(string)}, "name": {Text: name},
	}, now)
	return err == nil
}
