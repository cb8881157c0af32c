package contents

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const (
	manageAll = "manage_entries = true"
	writeOnce = "manage_entries = false"
)

func TestManagedContentsAreOwnedInFull(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.FailEachOnce(true)
	c.Apply(c.configForEach(manageAll, table{fixture.IP1: fixture.Allow, fixture.IP2: fixture.Allow}) + c.snippetConfig(true, "# one\r\n"))
	assert.Equal(t, sameInEach(table{fixture.IP1: fixture.Allow, fixture.IP2: fixture.Allow}), c.storedInEach())
	assert.Len(t, c.Get(c.ACLPath()).Items(), 2)
	assert.Equal(t, c.Get(c.ACLPath()).Each("id"), c.State(entriesAddresses[1]).At("entry").Each("id"))

	c.putInEach(fixture.OtherWritersIP, fixture.Deny)
	c.putInEach(fixture.IP1, "")
	c.Do("PUT", c.SnippetPath(), "content", "# theirs")
	c.FailEachOnce(false)
	config := c.configForEach(manageAll, table{fixture.IP1: fixture.Allow, fixture.IP2: fixture.Deny, fixture.IP3: fixture.Deny}) + c.snippetConfig(true, "# one\r\n")
	c.ApplyOnly(config)
	c.Config(strings.Replace(config, `\r\n`, `\n`, 1))
	c.RequireEmptyPlan()
	assert.Equal(t, sameInEach(table{fixture.IP1: fixture.Allow, fixture.IP2: fixture.Deny, fixture.IP3: fixture.Deny}), c.storedInEach())
	assert.Equal(t, "# one\n", c.Get(c.SnippetPath()).Text("content"))

	// An import sets manage_items or manage_entries to true only for a service's dictionary or ACL.
	ofServices, _, _ := strings.Cut(config, `resource "fastly_configstore_entries"`)
	c.ImportsCleanly(ofServices, entriesAddresses[:2]...)

	c.FailEachOnce(true)
	c.Destroy()
	assert.Equal(t, sameInEach(table{}), c.storedInEach())
	assert.Empty(t, c.Get(c.SnippetPath()).Text("content"))
	assert.Len(t, c.Get("/service/"+c.Service+"/version").Items(), 1)
}

func TestUnusualKeysAndSpellingsOfEntries(t *testing.T) {
	c := newContainers(acctest.New(t))
	odd := table{"/a/b": "slash", "a b": "space", "100%": "percent", "%2F": "", "a.%": "dot", "a.#": "x", "a+b&c=d": "x\r\n", "..": "up", "café": "é"}
	var items strings.Builder
	for key, value := range odd {
		fmt.Fprintf(&items, "%q = %q\n", key, value)
	}
	c.Do("POST", strings.TrimSuffix(c.itemsPath(), "s"), "item_key", "re\u0301sume\u0301", "item_value", "decomposed")
	config := c.itemsConfig("x", "manage_items = true\nitems = {\nabsent = null\n"+items.String()+"}") +
		c.configStoreConfig(fixture.OwnDeclared+"\nentries = {\nlate = terraform_data.late.output\n"+items.String()+"}") +
		c.computeACLConfig(manageAll+"\n"+`entries = { "2001:DB8:0::/32\r" = "block\n", "192.0.2.7/24" = lower(terraform_data.late.output) }`) +
		c.aclConfig(manageAll+`
			entry {
			  ip     = "2001:DB8:0::"
			  subnet = "32\r"
			}
			entry {
			  ip      = "0.0.0.0"
			  subnet  = 0
			  negated = true
			  comment = terraform_data.late.output
			}`) + `resource "terraform_data" "late" { input = "ALLOW" }`
	c.ApplyOnly(config)
	c.Apply(config)

	assert.Equal(t, odd, c.storedItems())
	odd["late"] = fixture.Allow
	assert.Equal(t, odd, fixture.TableOf(c.Get(c.StorePath()), "item_key", "item_value"))
	assert.Equal(t, table{"2001:db8::/32": fixture.Deny, "192.0.2.0/24": fixture.Allow}, fixture.TableOf(c.Get(c.ComputeACLPath()).At("entries"), "prefix", "action"))
	assert.Equal(t, table{"2001:db8::": "32", "0.0.0.0": "0"}, fixture.TableOf(c.Get(c.ACLPath()), "ip", "subnet"))
	assert.Equal(t, table{"2001:db8::": "0", "0.0.0.0": "1"}, fixture.TableOf(c.Get(c.ACLPath()), "ip", "negated"))
}

func TestBadEntriesAreRefusedInThePlan(t *testing.T) {
	c := newContainers(acctest.New(t))
	long := strings.Repeat("k", 257)
	c.PlanFails(
		c.itemsConfig("x", fmt.Sprintf("items = { %s = 1, big = %q, %q = 1, fits = %q }", long, strings.Repeat("v", 8001), "%", strings.Repeat("é", 8000)))+
			c.configStoreConfig(manageAll+"\n"+fixture.OwnDeclared+"\nentries = {}")+
			c.computeACLConfig(`entries = { "10.0.0.0/33" = terraform_data.late.output, "10.1.0.0/16" = "DENY", "10.2.0.0/16" = "ALLOW", "10.2.0.1/16" = "BLOCK" }`)+
			c.aclConfig("entry { ip = \"10.0.0.0/8\" }\nentry {\n ip = \"10.0.0.0\"\n subnet = 33\n}")+
			`resource "terraform_data" "late" { input = "ALLOW" }`,
		`keys(items)[3]: its key has 257 characters`, `keys(items)[1]: its value has 8001 characters`, `keys(items)[0]: Terraform's plugin SDK cannot hold`,
		"remove one of the two", `keys(entries)[0]: its key is not in CIDR notation`, `keys(entries)[1]: its value must be ALLOW or BLOCK`,
		`keys(entries)[3]: it is the same range as keys(entries)[2]`, `entry block 2 of 2, in order of ip: ip is not an IP address`, `entry block 1 of 2, in order of ip: subnet is not`,
	)
	assert.Empty(t, c.Emulator().Requests())

	c.Config(c.itemsConfig("x", ""))
	assert.Contains(t, c.Run("import", entriesAddresses[0], c.Service).Text(), "not of the form {service_id}/{dictionary_id}")
}

// numberedItems is an HCL map of count items, whose keys sort as their numbers do.
func numberedItems(count int, value string) string {
	return fmt.Sprintf(`{ for n in flatten([for a in range(%d) : range(a * 100, a * 100 + 100)]) : format("k%%05d", n) => %s }`, count/100, value)
}

func (c containers) refuseSecondWrite() {
	var writes atomic.Int32
	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() && writes.Add(1) == 2 {
			return &emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg": "no room for hunter2"}`}
		}
		return nil
	})
}

func TestStateRecordsWhatAFailedBatchWrote(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.refuseSecondWrite()
	failed := c.ApplyFails(c.itemsConfig("x", fixture.OwnDeclared+"\nitems = "+numberedItems(1100, `"hunter2"`)), "no room for [secret]")
	assert.NotContains(t, failed.Text(), "for hunter2")
	assert.Len(t, c.State(entriesAddresses[0]).At("items").Keys(), 1000)
	assert.Len(t, c.Writes(), 2)
	c.ApplyOnly(c.Read("main.tf"))

	c.refuseSecondWrite()
	c.ApplyFails(c.itemsConfig("x", fixture.OwnDeclared+"\nitems = "+numberedItems(1100, `"new"`)), "no room")
	items := c.State(entriesAddresses[0]).At("items")
	assert.Equal(t, []string{"new", "(hidden by the provider: old text 1)"}, []string{items.Text("k00999"), items.Text("k01000")})
}

func TestAHalfAppliedBatchIsFinishedAndAnIgnoredOneIsReported(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.Provider(`plan_summary = "full"`)
	var interrupted atomic.Bool
	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		switch {
		case r.IsWrite() && r.Path == c.itemsPath():
			return &emulator.Fault{Body: `{"status": "ok"}`}
		case r.IsWrite() && !interrupted.Swap(true):
			c.Emulator().DoJSON(http.MethodPatch, c.ACLPath(), object{"entries": []object{{"op": "create", "ip": fixture.IP1}}})
			return &emulator.Fault{Drop: true}
		}
		return nil
	})
	c.ApplyFails(c.aclConfig("entry { ip = \""+fixture.IP1+"\" }\nentry { ip = \""+fixture.IP2+"\" }")+c.itemsConfig("x", "items = { lost = 1 }"), `still lacks the change to 1 key ("lost")`)
	assert.Equal(t, []string{fixture.IP1, fixture.IP2}, c.Get(c.ACLPath()).Each("ip"))
}

func TestParallelWritesToOneServiceLoseNothing(t *testing.T) {
	w := acctest.New(t)
	service := func(ttl int) string {
		return fmt.Sprintf(`
			resource "fastly_service" "x" {
			  name          = "www"
			  force_destroy = true
			  default_ttl   = %d
			  dictionary { name = "a" }
			  dictionary { name = "b" }
			}
		`, ttl)
	}
	w.ApplyOnly(service(1))
	// The IDs are literal, so that Terraform applies the items and the service in parallel.
	a := containers{fixture.Containers{Workspace: w, Service: w.IDOf("fastly_service.x"), Dictionary: w.State("fastly_service.x").Text("dictionary", "a", "dictionary_id")}}
	b := containers{fixture.Containers{Workspace: w, Service: a.Service, Dictionary: w.State("fastly_service.x").Text("dictionary", "b", "dictionary_id")}}
	overlapped := w.WatchForOverlaps()
	w.Apply(service(2) + a.itemsConfig("one", fixture.OwnDeclared+"\nitems = { one = 1 }") + a.itemsConfig("two", fixture.OwnDeclared+"\nitems = { two = 2 }") +
		b.itemsConfig("three", "manage_items = true\nitems = { three = 3 }"))
	assert.False(t, overlapped())
	assert.Zero(t, w.Emulator().Overlaps())
	assert.Equal(t, []table{{"one": "1", "two": "2"}, {"three": "3"}}, []table{a.storedItems(), b.storedItems()})
	assert.Equal(t, "2", w.Get("/service/"+a.Service+"/details").Text("active_version", "settings", "general.default_ttl"))
}

func TestValuesNotKnownUntilApply(t *testing.T) {
	c := newContainers(acctest.New(t))
	config := func(address string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"late\" { input = { %q = \"ALLOW\" } }\n", address) +
			c.itemsConfig("x", "items = terraform_data.late.output") +
			c.configStoreConfig(fixture.OwnDeclared+"\nentries = merge(terraform_data.late.output, { kept = \""+address+"\" })") +
			c.computeACLConfig(manageAll+"\nentries = { \""+address+"/32\" = \"ALLOW\" }\nlifecycle { ignore_changes = [entries] }") +
			c.aclConfig(manageAll+"\ndynamic \"entry\" {\n for_each = terraform_data.late.output\n content {\n ip = entry.key\n comment = entry.value\n}\n}")
	}
	c.ApplyOnly(config(fixture.IP1))
	c.Apply(config(fixture.IP2))
	assert.Equal(t, []table{{fixture.IP2: fixture.Allow}, {fixture.IP2: fixture.Allow}, {fixture.IP2: fixture.Allow, "kept": fixture.IP2}, {fixture.IP1: fixture.Allow}}, c.storedInEach())
}

func TestAHalfWrittenCreateIsFinishedAlthoughItIsTainted(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.refuseSecondWrite()
	config := c.aclConfig(writeOnce + `
		entries = merge([for i in range(2) : { for j in range(501) : cidrhost("10.${i}.0.0/16", j) => "" }]...)`)
	c.ApplyFails(config, "no room")
	c.Emulator().ResetRequests()
	c.Apply(config)
	assert.Len(t, c.Get(c.ACLPath()+"?per_page=100&page=11").Items(), 2)
	assert.Len(t, c.Writes(), 1, "what the first apply wrote is never deleted")
}
