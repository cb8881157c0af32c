package contents

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

func TestIgnoringOneFormKeepsAnACLThatStateHoldsInEither(t *testing.T) {
	const asBlock, asMap = `entry { ip = "10.0.0.3" }`, `entries = { "10.0.0.3" = "" }`
	const warning = "The ACL's entries are left as they are"
	c := newContainers(acctest.New(t))
	c.editACL(object{"op": "create", "ip": fixture.IP1}, object{"op": "create", "ip": fixture.IP2, "negated": 1})
	config := func(mode, entries, ignored string) string {
		return c.aclConfig(mode + "\n" + entries + "\nlifecycle { ignore_changes = [" + ignored + "] }")
	}

	for _, planned := range []acctest.Result{
		c.Plan(config(manageAll, asMap, "entries") + c.aclImport("")),
		c.Plan(config(manageAll, asBlock, "entry") + c.aclImport("/entries")),
		c.Plan(config("", asMap, "entries, manage_entries") + c.aclImport("")),
	} {
		assert.Contains(t, planned.Text(), acctest.ImportsOnly)
		assert.Contains(t, planned.Text(), warning)
	}
	// Here the ignored form is the one in state, so Terraform shows the provider both.
	for _, planned := range []acctest.Result{
		c.Plan(config(manageAll, asMap, "entry") + c.aclImport("")),
		c.Plan(config(manageAll, asBlock, "entries") + c.aclImport("/entries")),
	} {
		assert.Contains(t, planned.Text(), acctest.ImportsOnly)
		assert.Contains(t, planned.Text(), warning)
	}

	// An update of another argument keeps the entries too.
	c.Apply(config("", asMap, "entries") + c.aclImport(""))
	c.ApplyOnly(config(manageAll, asMap, "entries"))
	assert.Empty(t, c.Writes())

	// The entries that were only ever imported outlive the resource.
	c.Destroy()
	assert.Len(t, c.StoredACL(), 2)
}
