package contents

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func (c containers) contentPaths() []string {
	return []string{c.itemsPath(), c.ACLPath(), c.StorePath(), c.ComputeACLPath(), c.SnippetPath()}
}

func TestAServiceThatTheTokenCannotSeeIsNotGone(t *testing.T) {
	c := newContainers(acctest.New(t))
	user := c.Get("/current_user").Text("id")
	c.ApplyOnly(c.itemsConfig("x", fixture.OwnDeclared+"\nitems = { a = 1 }") + c.aclConfig("entry { ip = \""+fixture.IP1+"\" }") + c.snippetConfig(true, "# vcl") +
		fmt.Sprintf("resource \"fastly_service_authorization\" \"x\" {\n service_id = %q\n user_id = %q\n permission = \"full\"\n}", c.Service, user))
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
	c.putInEach(fixture.OtherWritersIP, fixture.Deny)
	requireCounted(c.ApplyOnly(config(manageAll, fixture.IP1)), "will show 1 key as removed")
	requireCounted(c.Plan(config(fixture.OwnDeclared, fixture.IP1)), "does not delete 1 key from")
	requireCounted(c.PlanFails(renamed(config("", fixture.IP1), "y")), "1 key")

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
	failed := c.ApplyFails(config(manageAll, fixture.IP2) + fmt.Sprintf(purge, "keys", c.Service) + fmt.Sprintf(purge, "urls", c.Service))
	requireCounted(failed, "still lacks the change to 3 keys")
	assert.Equal(t, 3, strings.Count(failed.Text(), "status 400: refused"))
}
