package entries

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	aclType = "fastly_service_acl_entries"
	inACL   = "service_id = service, acl_id = acl, "
	aclPath = "/service/${service}/acl/${acl}/entries"
)

func withACL(t *testing.T) *resourcetest.Account {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	a.Make("acl", "POST /service/${service}/version/1/acl name=a")
	return a
}

// liveACL returns an ACL's entries, as in "!10.0.0.0/8=comment".
func liveACL(t *testing.T, a *resourcetest.Account, acl string) (all []string) {
	var listed []api.ACLEntry
	require.NoError(t, json.Unmarshal([]byte(a.Send("GET /service/${service}/acl/${"+acl+"}/entries")), &listed))
	for _, e := range listed {
		all = append(all, keyInMap(entryOfACL(e))+"="+e.Comment)
	}
	return all
}

// numbered repeats a format for each of count addresses.
func numbered(count int, format string) string {
	var all strings.Builder
	for n := range count {
		fmt.Fprintf(&all, format+",", fmt.Sprintf("10.0.%d.%d", n/256, n%256))
	}
	return all.String()
}

func TestAnACLsRangeIsOneKeyInAnySpellingOrNegation(t *testing.T) {
	const ours = inACL + `entries = { "10.0.0.1" = "ours", "11.0.0.1/8" = "", "10.0.0.2" = "" }`
	a := withACL(t)
	a.Send("PATCH " + aclPath + ` {"entries":[{"op":"create","ip":"10.9.9.9"},{"op":"create","ip":"10.0.0.1","subnet":32,"negated":1},{"op":"create","ip":"11.0.0.0","subnet":8}]}`)
	r := a.Resource(aclType)
	r.Plan(ours).Fails("Fastly already has 2 keys")
	a.Plan(r.To(inACL+`entry = [{ ip = "10.0.0.2" }]`), a.Resource(aclType).To(inACL+`entries = { "!10.0.0.2/32" = "" }`)).Fails("both declare 1 key")
	r.Converges(ours + ", allow_overwrite = true")
	assert.ElementsMatch(t, []string{"10.9.9.9=", "10.0.0.1/32=ours", "10.0.0.2=", "11.0.0.0/8="}, liveACL(t, a, "acl"))

	a.Fail("PATCH", "/entries", noRoom)
	r.Apply(inACL + `entries = { "10.0.0.3" = "" }`).Fails("no room")
	assert.Len(t, r.Each("entries", ""), 3)
	a.Inject(nil)
	r.Apply(removed).OK()
	assert.Equal(t, []string{"10.9.9.9="}, liveACL(t, a, "acl"))
}

func TestAnACLMovesAndChangesFormAtOnce(t *testing.T) {
	a := withACL(t)
	a.Make("next", "POST /service/${service}/version/1/acl name=next")
	a.Create(aclType, inACL+`entry = [{ ip = "10.0.0.1" }]`).Converges(`service_id = service, acl_id = next, entries = { "!10.0.0.2" = "" }`)
	assert.Empty(t, liveACL(t, a, "acl"))
	assert.Equal(t, []string{"!10.0.0.2="}, liveACL(t, a, "next"))
}

func TestEveryPageOfAnACLIsRead(t *testing.T) {
	a := withACL(t)
	a.Make("ranges", "POST /resources/acls name=ranges")
	a.Resource(aclType).Converges(inACL + "manage_entries = true, entry = [" + numbered(101, `{ ip = %q, subnet = "32", negated = false, comment = "" }`) + "]")
	a.Resource("fastly_compute_acl_entries").Converges("compute_acl_id = ranges, manage_entries = true, entries = {" + numbered(250, `"%s/32" = "BLOCK"`) + "}")
	assert.Len(t, a.Writes(), 2)
	assert.Len(t, a.Live(aclPath+"?per_page=100&page=2").Each("", "ip"), 1)
	assert.Equal(t, "BLOCK", a.Live("/resources/acls/${ranges}/entry/10.0.0.249").Get("action"))
}

func TestAFailedCreateAdoptsNothingAndAFailedRemovalForgetsNothing(t *testing.T) {
	const declared = inACL + `ownership = "declared", `
	const both = declared + `allow_overwrite = true, entry = [{ ip = "10.0.0.1" }, { ip = "10.0.0.2" }]`
	a := withACL(t)
	a.Send("PATCH " + aclPath + ` {"entries":[{"op":"create","ip":"10.0.0.1","comment":"theirs"}]}`)
	r := a.Resource(aclType)
	a.Fail("PATCH", "/entries", noRoom)
	r.Apply(both).Fails("no room")
	assert.False(t, r.Exists())
	a.Inject(nil)
	r.Apply(both).OK()

	a.Fail("PATCH", "/entries", noRoom)
	r.Apply(declared + `entry = [{ ip = "10.0.0.1" }]`).Fails("no room")
	assert.Equal(t, []string{ip1, ip2}, r.Each("entry", "ip"))
}

func TestAHalfWrittenCreateIsFinishedOnceItIsUntainted(t *testing.T) {
	a := withACL(t)
	var writes atomic.Int32
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() && writes.Add(1) == 2 {
			return new(noRoom)
		}
		return nil
	})
	r, config := a.Resource(aclType), inACL+"manage_entries = false, entries = {"+numbered(1002, `%q = ""`)+"}"
	r.Apply(config).Fails("no room")
	a.ResetRequests()
	r.Converges(config)
	assert.Len(t, a.Live(aclPath+"?per_page=100&page=11").Each("", "ip"), 2)
	assert.Len(t, a.Writes(), 1, "what the first apply wrote is never deleted")
}

var noRoom = emulator.Fault{Status: 400, Body: `{"msg": "no room"}`}
