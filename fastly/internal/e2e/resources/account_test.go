package resources

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const (
	userAddress          = "fastly_user.x"
	authorizationAddress = "fastly_service_authorization.x"
)

func authorizationConfig(service, permission string) string {
	return fmt.Sprintf("resource \"fastly_service_authorization\" \"x\" {\n service_id = %q\n user_id = fastly_user.x.id\n permission = %q\n}\n", service, permission)
}

func accountUsers(w *acctest.Workspace) acctest.JSON {
	return w.Get("/customer/" + w.Get("/current_user").Text("customer_id") + "/users")
}

func grantedPermissions(w *acctest.Workspace) []string {
	return w.Get("/service-authorizations").At("data").Each("attributes", "permission")
}

func TestUserAndAuthorization(t *testing.T) {
	w := acctest.New(t)
	service := w.Do("POST", "/service", "name", "www").Text("id")
	w.FailEachOnce(true)
	w.Apply(fixture.User("Kim", "user") + authorizationConfig(service, "read_only"))
	assert.Equal(t, []string{"kim+cdn@example.com", "owner@example.com"}, accountUsers(w).Each("login"))
	assert.Equal(t, []string{"read_only"}, grantedPermissions(w))

	config := fixture.User("Zoë & Kim", "engineer") + authorizationConfig(service, "purge_all")
	w.Apply(config)
	assert.Equal(t, "engineer", accountUsers(w).Text("Zoë & Kim", "role"))
	assert.Equal(t, []string{"purge_all"}, grantedPermissions(w))
	w.ImportsCleanly(config, userAddress, authorizationAddress)
	w.Sibling().ApplyFails(config, "import it as a fastly_user with the ID "+w.IDOf(userAddress))

	w.Do("DELETE", "/user/"+w.IDOf(userAddress))
	assert.Contains(t, w.ApplyOnly(config).Output, "2 added, 0 changed, 0 destroyed")
	w.Destroy()
	assert.Len(t, accountUsers(w).Items(), 1)
	assert.Empty(t, grantedPermissions(w))
}

func TestUserIsInvitedWhereItCannotBeCreated(t *testing.T) {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{InvitationsOnly: true}))
	service := w.Do("POST", "/service", "name", "www").Text("id")
	config := fixture.User("Kim", "engineer") + authorizationConfig(service, "full")
	assert.Contains(t, w.ApplyOnly(fixture.User("Kim", "engineer")).Text(), "The user was invited")
	require.True(t, w.Emulator().AcceptInvitation(w.State(userAddress).Text("invitation_id"), "kim"))
	assert.Contains(t, w.Apply(config).Output, "1 added, 1 changed, 0 destroyed")
	assert.Equal(t, accountUsers(w).Text("Kim", "id"), w.IDOf(userAddress))
	assert.Equal(t, []string{"full"}, grantedPermissions(w))
}

func TestCreatingManyUsersListsTheAccountOnceInEachRun(t *testing.T) {
	t.Parallel()
	for name, invitationsOnly := range map[string]bool{"/user": false, "/invitations": true} {
		w := acctest.On(t, emulator.New(emulator.Options{InvitationsOnly: invitationsOnly}))
		w.ApplyOnly(`
			resource "fastly_user" "x" {
			  count = 12
			  login = "user${count.index}@example.com"
			  name  = "User"
			}`)
		sent := map[string]int{}
		for _, request := range w.Emulator().Requests() {
			sent[request.Method+" /"+path.Base(request.Path)]++
		}
		assert.Equal(t, 12, sent["POST "+name])
		assert.Equal(t, 2, sent["GET /users"], name)
		assert.LessOrEqual(t, sent["GET /invitations"], 1)
	}
}

// After a lost reply, only the second page of each list shows that the create took effect.
func TestInvitationsAndAuthorizationsAreFoundOnAnyPage(t *testing.T) {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{InvitationsOnly: true}))
	me := w.Get("/current_user")
	seed := func(path string, attributes object, related map[string]string) {
		relationships := object{}
		for name, id := range related {
			relationships[name] = object{"data": object{"type": name, "id": id}}
		}
		w.DoJSON("POST", path, object{"data": object{"attributes": attributes, "relationships": relationships}})
	}
	for i := range 100 {
		seed("/invitations", object{"email": fmt.Sprintf("a%d@example.com", i), "role": "user"}, map[string]string{"customer": me.Text("customer_id")})
		service := w.Do("POST", "/service", "name", "other").Text("id")
		seed("/service-authorizations", object{"permission": "full"}, map[string]string{"service": service, "user": me.Text("id")})
	}
	granted := authorizationConfig(w.Do("POST", "/service", "name", "www").Text("id"), "read_only")
	w.FailEachOnce(true)
	w.Apply(fixture.User("Kim", "user") + strings.Replace(granted, "fastly_user.x.id", fmt.Sprintf("%q", me.Text("id")), 1))
	for address, path := range map[string]string{userAddress: "/invitations", authorizationAddress: "/service-authorizations"} {
		assert.Equal(t, []string{w.IDOf(address)}, w.Get(path+"?page[size]=100&page[number]=2").At("data").Each("id"))
	}
}

func versionDataSources(service string, version int, names ...string) (config string) {
	for _, name := range names {
		config += fmt.Sprintf("data \"fastly_%s\" \"x\" {\n service_id = %q\n service_version = %d\n}\n", name, service, version)
	}
	return config
}

const accountDataSources = `
	data "fastly_ip_ranges" "x" {}
	data "fastly_datacenters" "x" {}
	data "fastly_services" "x" {}
`

func TestAccountDataSources(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	var service string
	for i := range 101 {
		service = w.Do("POST", "/service", "name", strconv.Itoa(i)).Text("id")
	}
	draft := "/service/" + service + "/version/1"
	dictionary := w.Do("POST", draft+"/dictionary", "name", "d", "write_only", "1").Text("id")
	snippet := w.Do("POST", draft+"/snippet", "name", "s", "type", "recv", "priority", "7", "content", "# x").Text("id")
	w.Do("POST", draft+"/domain", "name", "example.com")

	w.Apply(accountDataSources + versionDataSources(service, 1, "dictionaries", "vcl_snippets", "staging_ips"))
	row := func(name, attribute string) string {
		return fmt.Sprint(w.State("data.fastly_"+name+".x").At(attribute, "0").Value)
	}
	assert.Equal(t, "map[id:"+dictionary+" name:d write_only:true]", row("dictionaries", "dictionaries"))
	assert.Equal(t, "map[content:# x id:"+snippet+" name:s priority:7 type:recv]", row("vcl_snippets", "vcl_snippets"))
	assert.Equal(t, "map[name:example.com staging_ip:192.0.2.1]", row("staging_ips", "domains"))
	assert.Contains(t, fmt.Sprint(w.State("data.fastly_datacenters.x").At("pops").Value), "map[code:AMS group:Europe name:Amsterdam shield:amsterdam-nl]")
	assert.Equal(t, "198.51.100.0/24", row("ip_ranges", "cidr_blocks"))
	assert.Len(t, w.State("data.fastly_services.x").At("ids").Items(), 101)
	assert.Equal(t, service, w.State("data.fastly_services.x").Text("details", "100", "id"))

	w.PlanFails(versionDataSources(service, 2, "dictionaries"), "Cannot find version")
}

func TestIPRangesNeedNoToken(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.Provider("no_auth = true")
	w.Write("provider.tf", strings.Replace(w.Read("provider.tf"), acctest.Token, "", 1))
	w.ApplyOnly(`data "fastly_ip_ranges" "x" {}`)
	assert.Len(t, w.State("data.fastly_ip_ranges.x").At("ipv6_cidr_blocks").Items(), 2)
}

func TestRecordedAccountRepliesAreUnderstood(t *testing.T) {
	w := acctest.New(t)
	w.AnswerAsRecorded("ips/list", "datacenters/list", "users/get", "service_authorizations/get")
	w.ApplyOnly(accountDataSources)
	assert.Len(t, w.State("data.fastly_ip_ranges.x").At("cidr_blocks").Items(), 19)
	assert.Len(t, w.State("data.fastly_datacenters.x").At("pops").Items(), 89)

	w.Config(fixture.User("Kim", "user") + authorizationConfig("any", "full"))
	assert.Equal(t, "engineer", w.Import(userAddress, "1Iyp7cXku3sEDtOBxnhLaL").Text("role"))
	assert.Equal(t, "1pnpEMCscfjqgvH7Qofda6", w.Import(authorizationAddress, "6lxMq0qXIaSCLqrch0azvx").Text("user_id"))
}
