//go:build !race

package lifecycle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/testenv"
)

// lifecycleState is a whole state file at one moment.
type lifecycleState struct{ acctest.JSON }

func readLifecycleState(w *acctest.Workspace) lifecycleState {
	return lifecycleState{w.Parse([]byte(w.Read("terraform.tfstate")))}
}

func (r lifecycleRow) is(resource acctest.JSON) bool {
	return resource.Text("mode") == "managed" && resource.Text("type") == r.Type && resource.Text("name") == r.name()
}

func (s lifecycleState) resourceOf(row lifecycleRow) acctest.JSON {
	resources := s.At("resources").Items()
	if i := slices.IndexFunc(resources, row.is); i >= 0 {
		return resources[i]
	}
	return acctest.JSON{}
}

// of returns the row's attributes.
func (s lifecycleState) of(row lifecycleRow) acctest.JSON {
	return s.resourceOf(row).At("instances", "0", "attributes")
}

// fill replaces each name in braces with that attribute of the row.
func (s lifecycleState) fill(row lifecycleRow, format string) string {
	return regexp.MustCompile(`\{\w+\}`).ReplaceAllStringFunc(format, func(name string) string { return s.of(row).Text(strings.Trim(name, "{}")) })
}

// copyOf returns the row's entry under a name, with the given attributes and no private state.
func (s lifecycleState) copyOf(row lifecycleRow, name string, attributes any) object {
	resource := maps.Clone(s.resourceOf(row).Value.(object))
	resource["name"], resource["instances"] = name, []object{{"schema_version": 0, "attributes": attributes, "private": "bnVsbA=="}}
	return resource
}

// writeWith gives a workspace this state, with other resources in place of the rows.
func (s lifecycleState) writeWith(t *testing.T, w *acctest.Workspace, rows []lifecycleRow, resources []object) {
	for _, resource := range s.At("resources").Items() {
		if !slices.ContainsFunc(rows, func(row lifecycleRow) bool { return row.is(resource) }) {
			resources = append(resources, resource.Value.(object))
		}
	}
	state, err := json.Marshal(object{"version": 4, "serial": 1, "lineage": "copy", "resources": resources})
	require.NoError(t, err)
	w.Write("terraform.tfstate", string(state))
}

func (s lifecycleState) output(t *testing.T, name string) cty.Value {
	encoded, err := json.Marshal(s.At("outputs", name).Value)
	require.NoError(t, err)
	var output struct {
		Type  cty.Type
		Value json.RawMessage
	}
	require.NoError(t, json.Unmarshal(encoded, &output))
	value, err := ctyjson.Unmarshal(output.Value, output.Type)
	require.NoError(t, err, name)
	return value
}

// assertHolds compares an object from the API with a stage's Holds.
func assertHolds(t *testing.T, label string, wanted cty.Value, held acctest.JSON) {
	t.Helper()
	require.Positive(t, wanted.LengthInt(), "%s: Holds names no member", label)
	assert.Empty(t, differencesFrom(label, wanted, held))
}

func differencesFrom(path string, wanted cty.Value, held acctest.JSON) (differences []string) {
	wantedJSON, _ := ctyjson.SimpleJSONValue{Value: wanted}.MarshalJSON()
	heldJSON, _ := json.Marshal(held.Value)
	different := []string{fmt.Sprintf("%s is %s, and should be %s", path, heldJSON, wantedJSON)}
	switch wantedType, items := wanted.Type(), held.Items(); {
	case wanted.IsNull():
		if withoutEmptyValues(held) != nil {
			return different
		}
	case wantedType.IsPrimitiveType() || wanted.LengthInt() == 0:
		if string(wantedJSON) != string(heldJSON) {
			return different
		}
	case wantedType.IsObjectType() || wantedType.IsMapType():
		for name, member := range wanted.AsValueMap() {
			differences = append(differences, differencesFrom(path+"."+name, member, held.At(name))...)
		}
	case wanted.LengthInt() != len(items):
		return different
	default:
		for i, element := range wanted.AsValueSlice() {
			matches := func(item acctest.JSON) bool { return differencesFrom(path, element, item) == nil }
			if !wantedType.IsSetType() || !slices.ContainsFunc(items, matches) {
				differences = append(differences, differencesFrom(fmt.Sprintf("%s[%d]", path, i), element, items[i])...)
			}
		}
	}
	return differences
}

// withoutEmptyValues gives one form to null, "", [] and {}, between which a refresh may move an attribute.
func withoutEmptyValues(value acctest.JSON) any {
	kept := object{}
	for i, item := range value.Items() {
		kept[fmt.Sprint(i)] = withoutEmptyValues(item)
	}
	for _, name := range value.Keys() {
		if member := withoutEmptyValues(value.At(name)); member != nil {
			kept[name] = member
		}
	}
	switch {
	case len(kept) > 0:
		return kept
	case value.Keys() != nil || slices.Contains([]string{"", "[]", "map[]"}, value.Text()):
		return nil
	}
	return value.Value
}

// assertOfficialStateOpens plans from state as the official provider writes it. A stage with an argument that only we have keeps our state.
func (r lifecycleRun) assertOfficialStateOpens(t *testing.T, step int) {
	folder := filepath.Join(testenv.ReferenceDir(t), "compat", "schema", "resources")
	w, state, config := acctest.On(t, r.w.Emulator()), readLifecycleState(r.w), r.needs
	var resources []object
	for _, row := range r.rows {
		text, err := os.ReadFile(filepath.Join(folder, row.Type+".json"))
		if errors.Is(err, fs.ErrNotExist) {
			text, err = []byte("{}"), nil // The official provider lacks this type, and so every argument of it.
		}
		require.NoError(t, err)
		official, stage := w.Parse(text), row.stage(step)
		attributes := asOfficial(official, state.of(row))
		attributes["id"] = state.of(row).Text("id")
		if slices.ContainsFunc(argumentsOf(t, stage), func(a configuredArgument) bool { return !isOfficial(official, a.path) }) {
			attributes = state.of(row).Value.(object)
		}
		resources = append(resources, state.copyOf(row, row.name(), attributes))
		config += row.resource(row.name(), stage.body())
	}
	state.writeWith(t, w, r.rows, resources)
	w.Config(config)
	w.RequireEmptyPlan()
}

func isOfficial(block acctest.JSON, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		return isOfficial(block.At("blocks", name), rest)
	}
	return block.At("attributes", name).Value != nil || block.At("blocks", name).Value != nil
}

// asOfficial keeps only the attributes of an official schema, and gives a zero value to those that are null.
func asOfficial(block, ours acctest.JSON) object {
	attributes := object{}
	for _, name := range block.At("attributes").Keys() {
		declared := block.At("attributes", name)
		zero := object{"string": "", "number": 0, "bool": false, "list": []any{}, "set": []any{}, "map": object{}}
		for _, value := range []any{zero[declared.Text("type")], zero[declared.Text("type", "0")], declared.At("default").Value, ours.At(name).Value} {
			if value != nil {
				attributes[name] = value
			}
		}
	}
	for _, name := range block.At("blocks").Keys() {
		blocks := []object{}
		for _, nested := range ours.At(name).Items() {
			blocks = append(blocks, asOfficial(block.At("blocks", name), nested))
		}
		attributes[name] = blocks
	}
	return attributes
}
