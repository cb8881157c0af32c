//go:build !race

package contents

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestOneOf25000ItemsIsOneWrite(t *testing.T) {
	c := newContainers(acctest.New(t))
	c.UseBinary() // The race detector would multiply the time that the SDK takes.
	items, operations := table{}, []object{}
	for n := range 25_000 {
		key := fmt.Sprintf("k%05d", n)
		items[key], operations = "v", append(operations, object{"op": "create", "item_key": key, "item_value": "v"})
	}
	for batch := range slices.Chunk(operations, 1000) {
		c.DoJSON(http.MethodPatch, c.itemsPath(), object{"items": batch})
	}
	items["k24999"] = "changed"
	encoded, err := json.Marshal(items)
	require.NoError(t, err)
	c.Write("items.json", string(encoded))

	// The import block saves a separate run of terraform import.
	c.ApplyOnly(c.itemsConfig("x", "manage_items = true\nitems = jsondecode(file(\"items.json\"))") +
		fmt.Sprintf("import {\n to = %s\n id = \"%s/%s\"\n}", entriesAddresses[0], c.Service, c.Dictionary))
	writes := slices.DeleteFunc(c.Emulator().Requests(), func(r emulator.Request) bool { return !r.IsWrite() })
	require.Len(t, writes, 1)
	assert.JSONEq(t, `{"items": [{"op": "upsert", "item_key": "k24999", "item_value": "changed"}]}`, writes[0].Body)
	assert.Equal(t, "25000", c.Get("/service/"+c.Service+"/version/1/dictionary/"+c.Dictionary+"/info").Text("item_count"))
	assert.Len(t, c.Get("/service/"+c.Service+"/version").Items(), 1)
}
