package emulator

import (
	"maps"
	"net/http"
	"strings"
)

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
