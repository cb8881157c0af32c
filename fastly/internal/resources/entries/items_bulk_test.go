//go:build !race

package entries

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneOf25000ItemsIsOneWrite(t *testing.T) {
	a := withDictionaries(t)
	var operations []string
	var declared strings.Builder
	for n := range 25_000 {
		operations = append(operations, fmt.Sprintf(`{"op":"create","item_key":"k%05d","item_value":"v"}`, n))
		fmt.Fprintf(&declared, "k%05d = \"v\"\n", n)
	}
	for batch := range slices.Chunk(operations, 1000) {
		a.Send("PATCH " + itemsPath + `s {"items":[` + strings.Join(batch, ",") + "]}")
	}
	r := a.Resource(itemsType)
	r.Import("${service}/${first}").OK()
	r.Apply(items("manage_items = true, items = {\n" + declared.String() + `k24999 = "changed" }`)).OK()

	writes := a.Writes()
	require.Len(t, writes, 1)
	assert.JSONEq(t, `{"items": [{"op": "upsert", "item_key": "k24999", "item_value": "changed"}]}`, strings.SplitN(writes[0], " ", 3)[2])
	assert.Equal(t, "25000", a.Live("/service/${service}/version/1/dictionary/${first}/info").Get("item_count"))
	assert.Equal(t, []string{"1"}, a.Live("/service/${service}/version").Each("", "number"))
}
