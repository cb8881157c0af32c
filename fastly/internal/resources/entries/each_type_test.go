package entries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

// The tests in this file run for several types. All of those can hold an IP address with the word ALLOW.
const ip1, ip2 = "10.0.0.1", "10.0.0.2"

// testedType is one type on an account that has a service. In its requests, NAME is the variable with the container's ID.
type testedType struct {
	*resourcetest.Account
	resourceType string
	// The request create makes a container in the version VERSION, and deleting owner deletes it.
	create, contents, owner string
	// The configuration is arguments, with entry written once for each address.
	arguments, entry, enforcing string
	// drift changes the value of ip1.
	drift string
}

func forEachType(t *testing.T, test func(*testing.T, testedType)) {
	const service, version, declared = "/service/${service}", "POST /service/${service}/version/VERSION", `ownership = "declared"`
	for _, c := range []testedType{{
		resourceType: itemsType, create: version + "/dictionary name=NAME", contents: service + "/dictionary/${NAME}/items", owner: service,
		arguments: "service_id = service, dictionary_id = NAME, items = { %s }", entry: `%q = "ALLOW",`, enforcing: declared,
		drift: `PATCH {"items":[{"op":"upsert","item_key":"10.0.0.1","item_value":"BLOCK"}]}`,
	}, {
		resourceType: aclType, create: version + "/acl name=NAME", contents: service + "/acl/${NAME}/entries", owner: service,
		arguments: "service_id = service, acl_id = NAME, entry = [%s]", entry: `{ ip = %q, comment = "ALLOW" },`, enforcing: declared,
		drift: `PATCH {"entries":[{"op":"update","id":"${entry}","comment":"BLOCK"}]}`,
	}, {
		resourceType: "fastly_configstore_entries", create: "POST /resources/stores/config name=NAME", contents: "/resources/stores/config/${NAME}/items", owner: "/resources/stores/config/${NAME}",
		arguments: "store_id = NAME, entries = { %s }", entry: `%q = "ALLOW",`, enforcing: declared,
		drift: `PATCH {"items":[{"op":"upsert","item_key":"10.0.0.1","item_value":"BLOCK"}]}`,
	}, {
		resourceType: "fastly_compute_acl_entries", create: "POST /resources/acls name=NAME", contents: "/resources/acls/${NAME}/entries", owner: "/resources/acls/${NAME}",
		arguments: "compute_acl_id = NAME, entries = { %s }", entry: `"%s/32" = "ALLOW",`, enforcing: declared,
		drift: `PATCH {"entries":[{"op":"update","prefix":"10.0.0.1/32","action":"BLOCK"}]}`,
	}, {
		resourceType: snippetType, create: version + "/snippet name=NAME&type=recv&dynamic=1", contents: service + "/snippet/${NAME}", owner: service,
		arguments: `service_id = service, snippet_id = NAME, content = "#%s"`, entry: " %s ALLOW", enforcing: "manage_snippets = true",
		drift: "PUT content=# theirs",
	}} {
		t.Run(c.resourceType, func(t *testing.T) {
			c.Account = resourcetest.New(t, Types())
			c.MakeService("service")
			c.add("old", "1")
			test(t, c)
		})
	}
}

const snippetType = "fastly_service_dynamic_snippet_content"

func named(text, name string) string { return strings.ReplaceAll(text, "NAME", name) }

// add makes a container that a version of the service has, or links to.
func (c testedType) add(name, version string) {
	c.Make(name, strings.Replace(named(c.create, name), "VERSION", version, 1))
	if !strings.Contains(c.create, "VERSION") {
		c.Send("POST /service/${service}/version/" + version + "/resource resource_id=${" + name + "}")
	}
}

// deleteOld deletes the service, and then the container if that has outlived it.
func (c testedType) deleteOld() {
	for _, path := range slices.Compact([]string{"/service/${service}", named(c.owner, "old")}) {
		c.Send("DELETE " + path)
	}
}

func (c testedType) config(name string, addresses ...string) string {
	var entries string
	for _, address := range addresses {
		entries += fmt.Sprintf(c.entry, address)
	}
	return fmt.Sprintf(named(c.arguments, name), entries)
}

func (c testedType) enforced(name string, addresses ...string) string {
	return c.config(name, addresses...) + ", " + c.enforcing
}

var keyOrValue = regexp.MustCompile(`10\.0\.0\.\d|ALLOW|BLOCK`)

// holds returns the addresses in a container, and then their values.
func (c testedType) holds(name string) string {
	return strings.Join(slices.Sorted(slices.Values(keyOrValue.FindAllString(c.Send("GET "+named(c.contents, name)), -1))), " ")
}

func TestOneStaleReadLeavesNothingLive(t *testing.T) {
	for name, staleRead := range map[string]int32{"the refresh": 1, "the read before the write": 2} {
		t.Run(name, func(t *testing.T) {
			forEachType(t, func(t *testing.T, c testedType) {
				// A snippet has no keys, so its content as a whole comes and goes.
				r, before, want := c.Resource(c.resourceType), removed, ""
				if c.resourceType != snippetType {
					before, want = c.enforced("old", ip1), ip1+" ALLOW"
					r.Apply(before).OK()
				}
				stale := c.Send("GET " + named(c.contents, "old"))
				r.Apply(c.enforced("old", ip1, ip2)).OK()
				path := strings.NewReplacer("${service}", c.Vars["service"], "${NAME}", c.Vars["old"]).Replace(c.contents)
				var reads atomic.Int32
				c.Inject(func(request emulator.Request) *emulator.Fault {
					if !request.IsWrite() && request.Path == path && reads.Add(1) == staleRead {
						return &emulator.Fault{Body: stale}
					}
					return nil
				})
				r.Apply(before).OK()
				assert.GreaterOrEqual(t, reads.Load(), staleRead)
				assert.Equal(t, want, c.holds("old"))
			})
		})
	}
}

func TestContentsOfADeletedContainerLeaveState(t *testing.T) {
	for name, refreshes := range map[string]bool{"in a refresh": true, "in a destroy with no refresh": false} {
		t.Run(name, func(t *testing.T) {
			forEachType(t, func(t *testing.T, c testedType) {
				config := c.enforced("old", ip1)
				r := c.Create(c.resourceType, config)
				c.Fail("GET", "", emulator.Fault{Status: 403})
				r.Refresh().Fails("403")
				assert.True(t, r.Exists(), "an error is not an absence")
				c.Inject(nil)

				c.deleteOld()
				if refreshes {
					assert.True(t, r.Plan(config).OK().Changes)
					r.Refresh().OK()
				} else {
					c.ApplyUnplanned(r.To(removed)).OK()
				}
				assert.False(t, r.Exists())
			})
		})
	}
}

func TestThePlanSaysWhatAChangeOfModeDoes(t *testing.T) {
	forEachType(t, func(_ *testing.T, c testedType) {
		r, warning := c.Create(c.resourceType, c.config("old", ip1, ip2)), "The apply restores 1 key"
		switch c.resourceType {
		case aclType:
			c.Vars["entry"] = c.Live(named(c.contents, "old")).Get("0.id")
		case snippetType:
			warning = "The apply restores content"
		}
		c.Send(strings.Replace(c.drift, " ", " "+named(c.contents, "old")+" ", 1))
		r.Plan(c.enforced("old", ip1, ip2)).OK().Warns(warning)
	})
}

func TestOldContentsStayIfTheNewContainerIsNotLive(t *testing.T) {
	forEachType(t, func(t *testing.T, c testedType) {
		c.Send("PUT /service/${service}/version/1/activate")
		c.Send("PUT /service/${service}/version/1/clone")
		c.add("next", "2")
		r, moved := c.Create(c.resourceType, c.enforced("old", ip1, ip2)), c.enforced("next", ip1, ip2)
		r.Apply(moved).OK().Warns("Live traffic or a rollback still needs")
		assert.False(t, r.Plan(moved).OK().Changes)
		const both = "10.0.0.1 10.0.0.2 ALLOW ALLOW"
		assert.Equal(t, []string{both, both}, []string{c.holds("old"), c.holds("next")})
	})
}

func TestAMoveFromAContainerThatHasGone(t *testing.T) {
	forEachType(t, func(t *testing.T, c testedType) {
		r := c.Create(c.resourceType, c.enforced("old", ip1))
		c.deleteOld()
		c.MakeService("service")
		c.add("next", "1")
		c.ApplyUnplanned(r.To(c.enforced("next", ip1))).OK()
		assert.Equal(t, ip1+" ALLOW", c.holds("next"))
	})
}
