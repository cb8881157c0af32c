package crud

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASetKeepsElementsThatShareTheSDKsHash(t *testing.T) {
	twins := []string{"plumless", "buckeroo"}
	require.Equal(t, schema.HashString(twins[0]), schema.HashString(twins[1]))

	d := schema.TestResourceDataRaw(t, Attributes{"ids": Computed(schema.TypeSet, ""), "rows": ComputedSet("", Attributes{"id": ComputedString("")})}, nil)
	require.NoError(t, SetAll(d, Values{"ids": twins, "rows": Map(twins, func(id string) any { return Values{"id": id} })}))
	assert.ElementsMatch(t, twins, d.Get("ids").(*schema.Set).List())
	assert.Equal(t, 2, d.Get("rows.#"))
}
