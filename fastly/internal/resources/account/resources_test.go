package account

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	userType, authorizationType = "fastly_user", "fastly_service_authorization"
	alice, access               = `login = "Alice@example.com", name = "Alice", `, "service_id = service, user_id = user, "
	removed                     = resourcetest.Removed
)

func TestAUserAndTheirAccessAreCreatedOnce(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	r, authorization := a.Create(userType, alice), a.Resource(authorizationType)
	a.Vars["user"] = r.Get("id")
	assert.False(t, r.Apply(alice+`role = "engineer"`).OK().Replaces)
	a.Resource(userType).Apply(`login = "alice@EXAMPLE.com", name = "A"`).Refused("already has this object")
	authorization.Converges(access + `permission = "full"`)
	authorization.Converges(access + `permission = "read_only"`)
	a.Resource(authorizationType).Apply(access + `permission = "full"`).Refused("already has this object")

	a.Send("DELETE /service-authorizations/" + authorization.Get("id"))
	a.Send("DELETE /user/${user}")
	authorization.Refresh().OK()
	r.Refresh().OK()
	assert.Equal(t, []bool{false, false}, []bool{authorization.Exists(), r.Exists()})
}

func TestAnInvitationBecomesItsUser(t *testing.T) {
	a := resourcetest.NewWith(t, Types(), emulator.Options{InvitationsOnly: true})
	a.MakeService("service")
	r := a.Resource(userType)
	r.Apply(alice).OK().Warns("was invited")
	a.Vars["user"] = r.Get("invitation_id")
	assert.True(t, r.Plan(alice+`role = "engineer"`).OK().Replaces)
	a.Resource(authorizationType).Apply(access + `permission = "full"`).Fails("an invitation that has not been accepted yet")

	a.AcceptInvitation(a.Vars["user"], "Another Name")
	r.Converges(alice)
	assert.Empty(t, r.Get("invitation_id"))
	assert.Contains(t, a.Send("GET /user/"+r.Get("id")), `"Alice"`)
}

func TestAnInvitationIsSentOnceForEachRole(t *testing.T) {
	const engineer = alice + `role = "engineer"`
	a := resourcetest.NewWith(t, Types(), emulator.Options{InvitationsOnly: true})
	invitedAs := func() []string { return a.Live("/invitations").Each("data", "attributes.role") }
	r := a.Resource(userType)
	a.LoseFirstReplies()
	r.Apply(alice).OK().Warns("The user was invited")
	assert.False(t, r.Plan(alice).OK().Changes)
	assert.Equal(t, []string{"user"}, invitedAs())
	a.Inject(nil)

	r.Apply(engineer).OK()
	assert.Equal(t, []string{"engineer"}, invitedAs())
	a.Send("DELETE /invitations/" + r.Get("id"))
	r.Apply(engineer).OK()
	assert.Equal(t, []string{"engineer"}, invitedAs())

	r.Apply(`login = "sam@example.com", name = "Sam"`).OK()
	assert.Equal(t, []string{"sam@example.com"}, a.Live("/invitations").Each("data", "attributes.email"))
}

func TestADestroyRemovesSomeoneWhoAcceptedAfterThePlan(t *testing.T) {
	a := resourcetest.NewWith(t, Types(), emulator.Options{InvitationsOnly: true})
	r := a.Create(userType, alice)
	a.AcceptInvitation(r.Get("id"), "Alice")
	a.ResetRequests()
	a.ApplyUnplanned(r.To(removed)).OK()
	assert.Contains(t, a.Writes()[0], "DELETE /user/")
	assert.Equal(t, []string{"owner@example.com"}, a.Live("/customer/"+a.Live("/current_user").Get("customer_id")+"/users").Each("", "login"))
}

func TestOnlyARefusalLeadsToAnInvitation(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Fail("POST", "/user", emulator.Fault{Status: 409})
	a.Resource(userType).Apply(alice).Fails("409")
	assert.Len(t, a.Writes(), 1)
}

func TestNewUsersShareTheAccountsIDAndOneList(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.ApplyUnplanned(a.Resource(userType).To(alice), a.Resource(userType).To(`login = "sam@example.com", name = "Sam"`)).OK()
	assert.Len(t, a.Requests(), 2+2*2, "each user adds a write and its read-back")
}
