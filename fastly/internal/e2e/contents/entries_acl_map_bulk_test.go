//go:build !race

package contents

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestALargeACLImportsAsAMapAndOneChangeIsOneOperation(t *testing.T) {
	c := newContainers(acctest.New(t))
	var operations []object
	var entries strings.Builder
	for n := range 1001 {
		ip := fmt.Sprintf("10.0.%d.%d", n/256, n%256)
		operations = append(operations, object{"op": "create", "ip": ip, "comment": fmt.Sprint(n)})
		fmt.Fprintf(&entries, "%q = \"%d\"\n", ip, n)
	}
	for batch := range slices.Chunk(operations, 1000) {
		c.editACL(batch...)
	}
	config := c.aclConfig(manageAll + "\nentries = {\n" + entries.String() + "}")
	ignoring := func(arguments string) string {
		return c.aclConfig(manageAll+"\nentry { ip = \"10.0.0.1\" }\nlifecycle { ignore_changes = ["+arguments+"] }") + c.aclImport("")
	}
	assert.Contains(t, c.Plan(ignoring("entry")).Text(), acctest.ImportsOnly)

	// With no blocks, nothing shows the provider that they are ignored. The entries stay even once there are fewer.
	noBlocks := c.aclConfig(manageAll + "\nlifecycle { ignore_changes = [entry] }")
	require.Contains(t, c.ApplyOnly(noBlocks+c.aclImport("")).Text(), acctest.ImportsOnly)
	c.editACL(object{"op": "delete", "id": c.aclEntryID(fixture.IP1)})
	c.Config(noBlocks)
	assert.Contains(t, c.RequireEmptyPlan().Text(), "set entries = {}")
	c.editACL(object{"op": "create", "ip": fixture.IP1, "comment": "1"})

	c.ApplyOnly(strings.Replace(config, `"1000"`, `"changed"`, 1))
	writes := slices.DeleteFunc(c.Emulator().Requests(), func(r emulator.Request) bool { return !r.IsWrite() })
	require.Len(t, writes, 1)
	assert.Equal(t, []string{"changed"}, c.Parse([]byte(writes[0].Body)).At("entries").Each("comment"))

	c.ApplyOnly(c.aclConfig(manageAll + "\nentries = {}"))
	assert.Empty(t, c.StoredACL())
}

func TestHundredsOfEntryBlocksGetOneSuggestion(t *testing.T) {
	c := newContainers(acctest.New(t))
	const suggestion = "Large ACLs are faster with the entries argument"
	config := func(blocks int) string {
		return c.aclConfig(fmt.Sprintf("count = 2\ndynamic \"entry\" {\n for_each = range(%d + count.index)\n content { ip = \"10.0.${count.index}.${entry.value}\" }\n}", blocks))
	}
	assert.NotContains(t, c.Plan(config(3)).Text(), suggestion)

	// The JSON output has every warning, whereas the usual one merges those that have the same title.
	// The resources differ in size, because Terraform also drops a warning whose whole text is a repeat.
	c.Config(config(200))
	planned := c.Must("plan", "-json").Output
	assert.Equal(t, 1, strings.Count(planned, `"summary":"`+suggestion))
}
