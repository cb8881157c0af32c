package planjson

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/shim"
)

const header = `{"format_version":"1.2","planned_values":{}`

func TestOnlyAWholePlanIsRead(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(header+"}", ""), "\x00") + "\x00"
	for content, problem := range map[string]string{
		header + "}": "", "\ufeff" + header + "}": "", utf16: "",
		header + `,"errored":true}`:            "a plan that failed",
		header + `,"s3cret`:                    "not the whole output",
		`{"format_version":"1.0","values":{}}`: "not the whole output",
	} {
		_, err := Read("-", strings.NewReader(content))
		if problem == "" {
			require.NoError(t, err)
			continue
		}
		require.ErrorContains(t, err, problem)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestMarksAndUnknownsFollowAValueDown(t *testing.T) {
	type object = map[string]any
	v := NewValue(object{"list": []any{"a", "b"}, "whole": []any{object{"x": "c"}}, "plain": "d"}, object{"later": true}, object{"list": []any{false, true}, "whole": true})
	list := v.Member("list")
	assert.Equal(t, []bool{false, true, false, true}, []bool{list.IsSensitive(), list.HasSensitive(), list.Elements()[0].IsSensitive(), list.Elements()[1].IsSensitive()})
	assert.True(t, v.Member("whole").Elements()[0].Member("x").IsSensitive())
	assert.False(t, v.Member("plain").HasSensitive())
	assert.True(t, v.Member("later").IsUnknown())
	assert.Equal(t, []string{"later", "list", "plain", "whole"}, v.Keys())
	assert.False(t, v.HasPlaceholder())
	assert.True(t, NewValue([]any{object{"(hidden by the provider: old text 1)": ""}}, nil, nil).HasPlaceholder())
}

func TestAConstantIsFoundThroughModules(t *testing.T) {
	plan, err := Decode("plan", []byte(header+`,"resource_changes":[{"module_address":"module.m[\"a.module.b\"]","type":"t","name":"n"}],
		"configuration":{"root_module":{"module_calls":{"m":{"module":{"resources":[{"address":"t.n","expressions":{"flag":{"constant_value":false}}}]}}}}}}`))
	require.NoError(t, err)
	arguments := ConfigurationOf(plan).Arguments(&Resource{Module: plan.ResourceChanges[0].ModuleAddress, Type: "t", Name: "n"}, false)
	assert.Equal(t, []any{false, nil}, []any{arguments.Constant("flag"), arguments.Constant("other")})
}

func TestAVersionNeedsACloneOnlyIfItIsLockedAndWritten(t *testing.T) {
	const locked = `{"service_id":"s","version":1,"locked":true,"port":80}`
	change := func(resourceType, actions, before, after string) string {
		return `{"address":"a","mode":"managed","type":"` + resourceType + `","change":{"actions":` + actions + `,"before":` + before + `,"after":` + after + `}}`
	}
	backend := func(actions, after string) string { return change("fastly_service_backend", actions, locked, after) }
	edited := func(old, next string) string { return backend(`["update"]`, strings.Replace(locked, old, next, 1)) }
	for changes, want := range map[string][]any{
		edited("80", "81"):                        {1, true},
		edited(":1", ":2"):                        {2, false},
		edited("80", `80,"allow_overwrite":true`): nil,
		backend(`["delete"]`, "null"):             {1, true},
		backend(`["delete","create"]`, `{"service_id":"s","version":2}`):                                   {1, true, 2, false},
		backend(`["delete"]`, "null") + "," + change("fastly_service", `["delete"]`, `{"id":"s"}`, "null"): nil,
	} {
		plan, err := Decode("plan", []byte(header+`,"resource_changes":[`+changes+"]}"))
		require.NoError(t, err)
		var got []any
		for _, version := range AffectedVersions(plan) {
			got = append(got, *version.Version, version.NeedsClone)
		}
		assert.Equal(t, want, got, changes)
	}
}

func TestValuesAndExpressionsReadAsWithTheStandardDecoder(t *testing.T) {
	for _, value := range []string{`null`, `-1.5e3`, `"a\n\u00e9\ud800` + "\xff" + `"`, `[ ]`, `{ }`, `{"a":1, "a":[true,false,null,{"":"}"}], "b" : {"c":[[]]}}`} {
		content := []byte(header + `,"resource_changes":[{"change":{"before": ` + value + ` }}],"configuration":{"root_module":{"resources":[{"expressions":
			{"a":{"references":["var.a"]},"b":[{"c":{"constant_value":[1,{"d":"e"}]},"f":[{"g":{}}]}],"h":null}}]}}}`)
		var want tfjson.Plan
		require.NoError(t, json.Unmarshal(content, &want))
		got, err := Decode("plan", content)
		require.NoError(t, err)
		before, _ := Sides(got.ResourceChanges[0].Change)
		assert.True(t, before.Equal(NewValue(want.ResourceChanges[0].Change.Before, nil, nil)), value)
		configured := got.Config.RootModule.Resources[0]
		configured.Expressions = got.argumentsOf(configured)
		assert.Equal(t, want.Config.RootModule, got.Config.RootModule)
	}
}

// randomJSON has few names and texts, so that members repeat, and marks meet the values that they are for.
func randomJSON(random *rand.Rand, depth int, leaves ...string) string {
	var parts []string
	form := random.IntN(3)
	if depth == 0 || form == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	for range random.IntN(5) {
		name := []string{`"a":`, `"\u0061" : `, `"b":`, `"c":`, `"":`}[random.IntN(5)]
		parts = append(parts, map[int]string{2: name}[form]+randomJSON(random, depth-1, leaves...))
	}
	return fmt.Sprintf(map[int]string{1: "[%s]", 2: "{ %s }"}[form], strings.Join(parts, ", "))
}

// withUnknowns takes the tree in which a plan has true in the place of what is unknown.
func withUnknowns(known cty.Value, unknown any) cty.Value {
	ofElements, _ := unknown.([]any)
	ofMembers, _ := unknown.(map[string]any)
	switch {
	case unknown == true:
		return cty.DynamicVal
	case known.Type().IsTupleType():
		elements := known.AsValueSlice()
		for i := range min(len(elements), len(ofElements)) {
			elements[i] = withUnknowns(elements[i], ofElements[i])
		}
		return cty.TupleVal(elements)
	case known.Type().IsObjectType():
		members := map[string]cty.Value{}
		maps.Copy(members, known.AsValueMap())
		for name, marks := range ofMembers {
			if member, has := members[name]; has || marks == true {
				members[name] = withUnknowns(member, marks)
			}
		}
		return cty.ObjectVal(members)
	}
	return known
}

func TestAValueReadsAsTheProviderWouldReadIt(t *testing.T) {
	var requireSame func(want cty.Value, got Value, content string)
	requireSame = func(want cty.Value, got Value, content string) {
		require.Equal(t, [3]bool{want.IsNull(), !want.IsKnown(), !want.IsWhollyKnown()}, [3]bool{got.IsNull(), got.IsUnknown(), got.HasUnknown()}, content)
		switch {
		case want.Type().IsObjectType():
			require.Equal(t, slices.Sorted(maps.Keys(want.AsValueMap())), got.Keys(), content)
			for name, member := range want.AsValueMap() {
				requireSame(member, got.Member(name), content)
			}
		case want.Type().IsTupleType():
			require.Len(t, got.Elements(), want.LengthInt(), content)
			for i, element := range want.AsValueSlice() {
				requireSame(element, got.Elements()[i], content)
			}
		default:
			require.Equal(t, shim.Attributes{Value: want}.Primitive(), got.Primitive(), content)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		after := randomJSON(random, 3, `null`, `true`, `false`, `-1.5e3`, `""`, `"a\"\n"`, `"e\u0301"`, "\"e\u0301\xff\"")
		unknown := randomJSON(random, 3, `false`, `false`, `true`)
		var trees [2]any
		require.NoError(t, json.Unmarshal([]byte("["+after+","+unknown+"]"), &trees))
		_, got := Sides(&Change{After: encoded(after), AfterUnknown: encoded(unknown)})
		requireSame(withUnknowns(shim.FromJSON(trees[0]), trees[1]), got, after+" with "+unknown)
		require.True(t, got.Equal(NewValue(trees[0], trees[1], nil)), after)
	}
}

func TestValuesAreEqualOnlyIfAllTheirPartsAre(t *testing.T) {
	values := []string{`null`, `true`, `false`, `1`, `2`, `"1"`, `""`, `[]`, `{}`, `[1]`, `[2]`, `[1,1]`, `{"a":1}`, `{"b":1}`, `{"a":2}`}
	for _, a := range values {
		for _, b := range values {
			before, after := Sides(&Change{Before: encoded(a), After: encoded(strings.ReplaceAll(b, "2", "2.0"))})
			assert.Equal(t, a == b, before.Equal(after), "%s and %s", a, b)
		}
	}
}

func TestASecretIsFoundAnywhereInAText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += string(rune('a' + random.IntN(3)))
		}
		return text
	}
	for range 2000 {
		secrets, text := []string{word(2) + "a", word(4), word(4), word(5)}, word(6)
		want := slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) })
		require.Equal(t, want, newTextSet(secrets).occursIn(text), "%q in %q", secrets, text)
	}
}

func TestAValueThatAChangeKeepsIsReadAgainIfItsMarksDiffer(t *testing.T) {
	plan, err := Decode("plan", []byte(header+`,"prior_state":{"values":{"root_module":{"resources":[
		{"address":"a","values":{"x":"kept"},"sensitive_values":true},{"address":"b","values":{"x":"old"},"sensitive_values":true},{"address":"c","values":{"x":"newly marked"}}]}}},
		"resource_changes":[{"address":"a","change":{"after":{"x":"kept"},"after_sensitive":true}},{"address":"b","change":{"after":{"x":"new"},"after_sensitive":true}},
		{"address":"c","change":{"after":{"x":"newly marked"},"after_sensitive":true}}]}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"kept", "old", "new", "newly marked"}, ConfigurationOf(plan).markedTexts())
}

func TestSecretsAreTheMarkedTextsOfStateAndOfChanges(t *testing.T) {
	plan, err := Decode("plan", []byte(header+`,"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[
		{"values":{"a":"plain","b":[{"c":"old","d":"plain"}]},"sensitive_values":{"b":[{"c":true}]}}]}]}}},
		"resource_changes":[{"change":{"after":{"a":"whole"},"after_sensitive":true}},{"change":{"after":{"a":"plain"},"after_sensitive":{}}}]}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"old", "whole"}, ConfigurationOf(plan).markedTexts())
}
