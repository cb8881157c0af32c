package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

var entriesAndSnippetAddresses = append([]string{"fastly_service_dynamic_snippet_content.x"}, entriesAddresses...)

func entriesReplaceAll() []string {
	arguments := []string{"apply", "-auto-approve"}
	for _, address := range entriesAndSnippetAddresses {
		arguments = append(arguments, "-replace="+address)
	}
	return arguments
}

func (c containers) createBeforeDestroyConfig(entries table) string {
	const lifecycle = "\nlifecycle { create_before_destroy = true }\n"
	return c.configForEach(manageAll+lifecycle, entries) + strings.Replace(c.snippetConfig(true, "# vcl"), "\n", lifecycle, 1)
}

func TestADeposedObjectLeavesItsSuccessorsContents(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.ApplyOnly(c.createBeforeDestroyConfig(table{one: allow, two: allow}))
	config := c.createBeforeDestroyConfig(table{one: allow, three: allow})
	requireIntact := func() {
		t.Helper()
		require.Equal(t, sameInEach(table{one: allow, three: allow}), c.storedInEach())
		require.Equal(t, "# vcl", c.storedVCL())
		require.NotContains(t, c.Read("terraform.tfstate"), `"deposed"`)
	}
	c.Config(config)
	c.Must(entriesReplaceAll()...)
	requireIntact()

	// A dependent that fails keeps Terraform from destroying the deposed objects in that run.
	c.Config(config + fmt.Sprintf("resource \"fastly_purge\" \"x\" {\n service_id = %q\n all = true\n depends_on = [%s]\n}", c.service, strings.Join(entriesAndSnippetAddresses, ", ")))
	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		return map[bool]*emulator.Fault{true: {Status: http.StatusBadRequest}}[strings.HasSuffix(r.Path, "purge_all")]
	})
	c.Run(entriesReplaceAll()...)
	state := c.Read("terraform.tfstate")
	require.Equal(t, 5, strings.Count(state, `"deposed"`))

	// Terraform refreshes the two objects of a resource in no fixed order, so each is made the slower one in turn.
	c.Config(config)
	for _, slow := range []int{1, 2} {
		c.Write("terraform.tfstate", state)
		c.onNthRead(slow, func(string) *emulator.Fault {
			time.Sleep(50 * time.Millisecond)
			return nil
		})
		c.Must("apply", "-auto-approve")
		requireIntact()
	}
	c.RequireEmptyPlan()

	// Without a refresh, the plan either gives each successor an update, which protects its contents, or warns.
	c.Write("terraform.tfstate", state)
	if planned := c.Must("plan", "-refresh=false").Text(); !strings.Contains(planned, "5 to change") {
		assert.Contains(t, planned, "do not apply a plan that was made with -refresh=false")
	}
}

func TestAFailedDeleteOfADeposedObjectIsSafeToRerun(t *testing.T) {
	c := newContainers(acctest.New(t))
	const mode = ownDeclared + "\nlifecycle { create_before_destroy = true }\n"
	c.ApplyOnly(c.itemsConfig("x", mode+"items = { stays = 1, goes = 2 }"))
	c.Config(c.itemsConfig("x", mode+"items = { stays = 1 }"))
	c.refuseNthWrite(1)
	require.Equal(t, 1, c.Run("apply", "-auto-approve", "-replace="+entriesAddresses[0]).Status)
	c.Must("apply", "-auto-approve")
	assert.Equal(t, table{"stays": "1"}, c.storedItems())
}

func (c containers) contentPaths() []string {
	return []string{c.itemsPath(), c.aclPath(), c.storePath(), c.computeACLPath(), c.snippetPath()}
}

// onNthRead calls fault for the nth read of each container's contents.
func (c containers) onNthRead(n int, fault func(path string) *emulator.Fault) {
	var mutex sync.Mutex
	reads := map[string]int{}
	for _, path := range c.contentPaths() {
		reads[path] = 0
	}
	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		mutex.Lock()
		count, counted := reads[r.Path]
		if counted = counted && !r.IsWrite(); counted {
			reads[r.Path]++
		}
		mutex.Unlock()
		if counted && count+1 == n {
			return fault(r.Path)
		}
		return nil
	})
}

// snapshot returns a fault that answers with the contents as they are now.
func (c containers) snapshot() func(path string) *emulator.Fault {
	replies := map[string]*emulator.Fault{}
	for _, path := range c.contentPaths() {
		_, body := c.Emulator().Do("GET", path, nil)
		replies[path] = &emulator.Fault{Body: string(body)}
	}
	return func(path string) *emulator.Fault { return replies[path] }
}

func TestOneStaleReadLeavesNothingLive(t *testing.T) {
	for name, staleRead := range map[string]int{"the refresh": 1, "the read before the write": 2} {
		t.Run(name, func(t *testing.T) {
			c := newContainers(acctest.New(t))
			c.putInEach(one, allow)
			stale := c.snapshot()
			c.ApplyOnly(c.configForEach(ownDeclared, table{one: allow, two: allow}) + c.snippetConfig(true, "# vcl"))
			c.onNthRead(staleRead, stale)
			c.ApplyOnly(c.configForEach(ownDeclared, table{one: allow}))
			assert.Equal(t, sameInEach(table{one: allow}), c.storedInEach())
			assert.Empty(t, c.storedVCL())
		})
	}
}

func TestAReplacementDoubtsAListThatStillHasWhatItDeleted(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.ApplyOnly(c.configForEach("", table{one: allow}) + c.snippetConfig(true, "# vcl"))
	// The reads are the refresh, the two around the delete, and the one before the create.
	c.onNthRead(4, c.snapshot())
	c.Must(entriesReplaceAll()...)
	assert.Equal(t, sameInEach(table{one: allow}), c.storedInEach())
	assert.Equal(t, "# vcl", c.storedVCL())
}

func TestAServiceThatTheTokenCannotSeeIsNotGone(t *testing.T) {
	c := newContainers(acctest.New(t))
	user := c.Get("/current_user").Text("id")
	c.ApplyOnly(c.itemsConfig("x", ownDeclared+"\nitems = { a = 1 }") + c.aclConfig("entry { ip = \""+one+"\" }") + c.snippetConfig(true, "# vcl") +
		fmt.Sprintf("resource \"fastly_service_authorization\" \"x\" {\n service_id = %q\n user_id = %q\n permission = \"full\"\n}", c.service, user))
	c.Emulator().Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Status: http.StatusNotFound, Body: `{"msg": "Record not found", "detail": "Cannot find 'nil_class'"}`}
	})
	for _, command := range [][]string{{"apply", "-auto-approve", "-refresh-only"}, {"destroy", "-auto-approve", "-refresh=false"}} {
		assert.Equal(t, 4, strings.Count(c.Run(command...).Text(), "the API token may not see this service"), command)
	}
	c.Emulator().Inject(nil)
	assert.Contains(t, c.Destroy().Output, "4 destroyed")
	assert.Empty(t, c.storedItems())
	assert.Empty(t, c.Get("/service-authorizations").At("data").Items())
}

func TestMessagesCountKeysUnlessTheSummaryIsFull(t *testing.T) {
	c := newContainers(acctest.New(t))
	config := func(mode, address string) string {
		return fmt.Sprintf("variable \"hidden\" {\n default = { \"%s/32\" = \"ALLOW\" }\n sensitive = true\n}\n", address) +
			c.itemsConfig("x", strings.Replace(mode, "_entries", "_items", 1)+"\nitems = var.hidden") + c.computeACLConfig(mode+"\nentries = var.hidden")
	}
	requireCounted := func(result acctest.Result, phrase string) {
		t.Helper()
		assert.Contains(t, result.Text(), phrase)
		assert.NotRegexp(t, `\b10\.\d\.\d\.\d`, result.Text())
	}
	c.putInEach(otherWritersIP, deny)
	requireCounted(c.ApplyOnly(config(manageAll, one)), "It will delete 1 key.")
	requireCounted(c.Plan(config(ownDeclared, one)), "That affects 1 key.")
	requireCounted(c.Plan(config("", two)), "changed in 3 keys, and the change will not be sent")

	c.Provider(`plan_summary = "off"`)
	c.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		switch {
		case r.IsWrite() && r.Path == c.itemsPath():
			return &emulator.Fault{Body: `{"status": "ok"}`}
		case r.IsWrite():
			return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"detail": %q}`, "refused "+r.Path+r.Body)}
		}
		return nil
	})
	purge := "resource \"fastly_purge\" %[1]q {\n service_id = %[2]q\n %[1]s = [for key in keys(var.hidden) : \"example.com/${key}\"]\n}\n"
	failed := c.ApplyFails(config(manageAll, two) + fmt.Sprintf(purge, "keys", c.service) + fmt.Sprintf(purge, "urls", c.service))
	requireCounted(failed, "did not show when it was read back.")
	assert.Equal(t, 3, strings.Count(failed.Text(), "status 400: refused"))
}
