package crud

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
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

func TestValidatorsDoNotRepeatTheValue(t *testing.T) {
	for name, c := range map[string]struct {
		attribute        *schema.Schema
		good, bad        any
		warnings, errors int
	}{
		"OneOf":           {OneOf(OptionalString(""), "a", "b"), "b", "hunter2", 0, 1},
		"WarnUnlessOneOf": {WarnUnlessOneOf(OptionalString(""), "a"), "a", "hunter2", 1, 0},
		"Validated":       {Validated(OptionalString(""), CheckDomain), " *.Bücher.example. ", "https://hunter2.example", 0, 1},
		"WithoutValue":    {&schema.Schema{ValidateFunc: WithoutValue(validation.IntAtMost(5))}, 5, 4711, 0, 1},
		"RequiredString":  {RequiredString(""), "a", "\t", 0, 1},
	} {
		warnings, failures := c.attribute.ValidateFunc(c.good, "key")
		assert.Zero(t, len(warnings)+len(failures), name)
		warnings, failures = c.attribute.ValidateFunc(c.bad, "key")
		assert.Equal(t, []int{c.warnings, c.errors}, []int{len(warnings), len(failures)}, name)
		assert.NotContains(t, fmt.Sprint(warnings, failures), fmt.Sprint(c.bad), name)
	}
}

func TestBlocksBesideAnUnknownValueAreValidated(t *testing.T) {
	validate := ValidatePartlyKnownBlocks(Attributes{"rule": {Type: schema.TypeList, Elem: &schema.Resource{Schema: Attributes{
		"type": OneOf(OptionalString(""), "allow"), "target": RequiredString(""), "count": {Type: schema.TypeInt, ValidateFunc: validation.IntAtMost(1)},
	}}}})
	// The SDK validates the blocks itself once they are known.
	for target, want := range map[cty.Value]int{cty.UnknownVal(cty.String): 2, cty.StringVal("known"): 0} {
		rule := cty.ObjectVal(map[string]cty.Value{"type": cty.StringVal("wrong"), "count": cty.NumberIntVal(2), "target": target})
		var response schema.ValidateResourceConfigFuncResponse
		validate(t.Context(), schema.ValidateResourceConfigFuncRequest{RawConfig: cty.ObjectVal(map[string]cty.Value{"rule": cty.ListVal([]cty.Value{rule})})}, &response)
		assert.Len(t, response.Diagnostics, want)
		assert.Equal(t, want > 0, response.Diagnostics.HasError())
	}
}

func TestStateKeepsTheSpellingOfTheConfiguration(t *testing.T) {
	d := schema.TestResourceDataRaw(t, Attributes{"one": OptionalString(""), "many": OptionalStrings(schema.TypeList, "")}, Values{"one": "A.com.", "many": []any{"Bücher.com"}})
	assert.Equal(t, Values{"one": "A.com.", "many": []string{"b.com", "Bücher.com"}},
		KeepDomainSpelling(d, Values{"one": "a.com", "many": []string{"b.com", "xn--bcher-kva.com"}}, "one", "many"))
	for _, c := range [][2]string{{"a.com", "A.com."}, {"b.com", "b.com"}} {
		require.NoError(t, SetAll(d, Values{"one": UnlessEquivalent(d, "one", c[0], NormalizeDomain)}))
		assert.Equal(t, c[1], d.Get("one"))
	}
	assert.Equal(t, []string{"a.com", "b.com"}, NormalizeDomains([]string{"b.com", "A.com", "a.com."}))
}

func TestValuesThatMayBeNullOrUnknown(t *testing.T) {
	assert.Equal(t, []string{"a"}, KnownStrings(cty.ListVal([]cty.Value{cty.UnknownVal(cty.String), cty.StringVal("a"), cty.NullVal(cty.String)})))
	for _, value := range []cty.Value{cty.DynamicVal, cty.NullVal(cty.List(cty.String)), cty.UnknownVal(cty.List(cty.String)), cty.UnknownVal(cty.Object(map[string]cty.Type{"name": cty.String}))} {
		assert.Empty(t, KnownStrings(value))
		assert.Empty(t, KnownString(value))
		assert.True(t, RawAttribute(value, "name").IsNull())
	}
	assert.Equal(t, []string{"a", ""}, AsStrings([]any{"a", nil}))
	assert.Equal(t, `"`+strings.Repeat("é", 60)+`…"`, Quote(strings.Repeat("é", 61)))
}
