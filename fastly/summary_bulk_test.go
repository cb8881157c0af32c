//go:build !race

package fastly

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/review/harm"
)

type members = map[string]*schema.Schema

func eachResourceType(t *testing.T, visit func(name string, arguments members, schemas review.Schemas)) {
	schemas, err := ResourceSchemas()
	require.NoError(t, err)
	for _, area := range allTypes() {
		for _, resource := range area.Resources {
			visit(resource.Name, schemas(resource.Name), schemas)
		}
	}
}

func blockOf(argument *schema.Schema) members {
	if block, isBlock := argument.Elem.(*schema.Resource); isBlock {
		return block.SchemaMap()
	}
	return nil
}

// eachArgument visits the arguments and blocks that a plan can hold, at every depth.
func eachArgument(arguments members, path []string, visit func(path []string, argument *schema.Schema)) {
	for name, argument := range arguments {
		if (argument.Optional || argument.Required) && !argument.WriteOnly && (name != "id" || path != nil) {
			visit(append(slices.Clip(path), name), argument)
			eachArgument(blockOf(argument), append(slices.Clip(path), name), visit)
		}
	}
}

func TestEveryTypeIsClassifiedByArgumentsThatExist(t *testing.T) {
	unused, exists := maps.Clone(harm.Types), map[string]bool{}
	eachResourceType(t, func(name string, arguments members, _ review.Schemas) {
		assert.True(t, review.IsClassified(name), "declare what is dangerous about %s in internal/review/harm/types.go", name)
		delete(unused, name)
		eachArgument(arguments, nil, func(path []string, _ *schema.Schema) {
			// Account and workspace types share their rules, and each lacks some of the other's arguments.
			exists[strings.Replace(name, "_account_", "_workspace_", 1)+" "+strings.Join(path, ".")] = true
		})
	})
	assert.Empty(t, unused)
	for name, declared := range harm.Types {
		for _, rule := range declared.Rules {
			for _, argument := range slices.Concat([]string{rule.Argument}, slices.Collect(maps.Keys(rule.Was)), slices.Collect(maps.Keys(rule.Is))) {
				assert.True(t, argument == "" || argument == harm.ListUse || argument == harm.Routes || exists[strings.Replace(name, "_account_", "_workspace_", 1)+" "+argument], "%s has no %s", name, argument)
			}
		}
	}
}

// side is a resource's value with the marks that Terraform gives it, and its configuration as constants.
type side struct {
	value, marks map[string]any
	config       map[string]*tfjson.Expression
}

// sideWith has one value at a path, and in each block on the way what identifies that block.
func sideWith(arguments members, path []string, value any) side {
	s := side{map[string]any{}, map[string]any{}, map[string]*tfjson.Expression{}}
	for name, identity := range map[string]any{"id": "i", "name": "n", "key": "k", "ip": "192.0.2.0", "enabled": true} {
		if arguments[name] != nil || name == "id" {
			s.value[name] = identity
		}
	}
	if len(path) == 1 {
		s.value[path[0]] = value
		if condition, isPriority := strings.CutSuffix(path[0], "_priority"); isPriority {
			s.value[condition] = "req.url" // The priority of no condition means nothing.
		}
	}
	for name, constant := range s.value {
		s.config[name] = &tfjson.Expression{ExpressionData: &tfjson.ExpressionData{ConstantValue: constant}}
	}
	for name, argument := range arguments {
		if argument.Sensitive {
			s.marks[name] = true
		}
	}
	if block := arguments[path[0]]; len(path) > 1 {
		nested := sideWith(blockOf(block), path[1:], value)
		s.value[path[0]], s.marks[path[0]] = []any{nested.value}, []any{nested.marks}
		if block.Type == schema.TypeSet && slices.Contains(slices.Collect(maps.Values(nested.marks)), any(true)) {
			s.marks[path[0]] = true
		}
		s.config[path[0]] = &tfjson.Expression{ExpressionData: &tfjson.ExpressionData{NestedBlocks: []map[string]*tfjson.Expression{nested.config}}}
	}
	return s
}

// samples returns two values for an argument, and the text by which each is found in a summary.
func samples(resourceType, name string, argument *schema.Schema) (values [2]any, texts [2]string) {
	texts = [2]string{"zzold", "zznew"}
	switch {
	case name == "ip" || name == "entries" && resourceType == "fastly_service_acl_entries":
		texts = [2]string{"192.0.2.71", "192.0.2.72"}
	case name == "subnet":
		texts = [2]string{"27", "28"}
	}
	for i, text := range texts {
		switch argument.Type {
		case schema.TypeBool:
			values[i], texts[i] = i == 1, name
		case schema.TypeInt, schema.TypeFloat:
			values[i], texts[i] = float64(4711+i), []string{"4711", "4712"}[i]
		case schema.TypeList, schema.TypeSet:
			values[i] = []any{text}
		case schema.TypeMap:
			values[i] = map[string]any{text: "v"}
		default:
			values[i] = text
		}
	}
	return values, texts
}

// isCredential also knows the credentials of a service that its schema does not mark.
func isCredential(resourceType string, path []string, argument *schema.Schema) bool {
	kinds := planjson.PinnedKinds(resourceType)
	if kind := catalog.For(catalog.AnyType).Get(path[0]); planjson.IsService(resourceType) && kind != nil {
		kinds = catalog.Kinds{kind}
	}
	return argument.Sensitive || slices.ContainsFunc(kinds, func(kind *catalog.Kind) bool {
		field := kind.Fields.Get(path[len(path)-1])
		return field != nil && field.IsSecret()
	})
}

func TestTheSummaryHasEachArgumentOfEachType(t *testing.T) {
	count := 0
	eachResourceType(t, func(resourceType string, arguments members, schemas review.Schemas) {
		eachArgument(arguments, nil, func(path []string, argument *schema.Schema) {
			name := path[len(path)-1]
			if blockOf(argument) != nil {
				return
			}
			count++
			values, texts := samples(resourceType, name, argument)
			if name == "enabled" && len(path) == 3 {
				texts = [2]string{path[1], path[1]} // A product is written as on or off.
			}
			old, next := sideWith(arguments, path, values[0]), sideWith(arguments, path, values[1])
			// Fastly is never sent these, so nothing is done to tell them from the credential beside them.
			isIgnoredInMarkedSet := false
			if resourceType == "fastly_service_compute" && len(path) == 2 && next.marks[path[0]] == true {
				field := catalog.For(catalog.Compute).Get(path[0]).Fields.Get(name)
				isIgnoredInMarkedSet = field == nil || field.Role == catalog.StateOnly
			}
			old.value["imported"], next.value["imported"] = false, false
			isMarked := false
			check := func(actions tfjson.Actions, before, after any, showText bool, wanted ...string) {
				content, err := json.Marshal(tfjson.Plan{
					FormatVersion: "1.2", PlannedValues: &tfjson.StateValues{},
					Config: &tfjson.Config{RootModule: &tfjson.ConfigModule{Resources: []*tfjson.ConfigResource{{Address: resourceType + ".a", Expressions: next.config}}}},
					ResourceChanges: []*tfjson.ResourceChange{{Address: "a.a", Mode: tfjson.ManagedResourceMode, Type: resourceType, Name: "a", Change: &tfjson.Change{
						Actions: actions, Before: before, After: after, BeforeSensitive: old.marks, AfterSensitive: next.marks,
					}}},
				})
				require.NoError(t, err)
				plan, err := planjson.Decode("plan", content)
				require.NoError(t, err)
				result := review.Plan(plan, schemas, showText)
				var asJSON strings.Builder
				require.NoError(t, result.WriteJSON(&asJSON))
				for _, output := range []string{result.Text(false), strings.ReplaceAll(result.Markdown(), `\`, ""), asJSON.String()} {
					has := func(text string) bool { return strings.Contains(output, text) }
					isRight := !slices.ContainsFunc(wanted, func(text string) bool { return !has(text) })
					if isCredential(resourceType, path, argument) || isIgnoredInMarkedSet {
						isRight = !has("zz") && (has(name) || !actions.Update())
					}
					if isMarked {
						isRight = !has("zz") && !has("471") && !has("192.0.2.7")
					}
					if !isRight {
						t.Errorf("%s %s of %s should show %q, unless it is a credential or marked:\n%s", actions, strings.Join(path, "."), resourceType, wanted, output)
						return
					}
				}
			}
			update := tfjson.Actions{tfjson.ActionUpdate}
			check(update, old.value, next.value, true, texts[:]...)
			// In a set that is marked for a credential, nothing proves that the old value had no mark of its own.
			isInMarkedSet := len(path) > 1 && next.marks[path[0]] == true && planjson.IsService(resourceType)
			if !isInMarkedSet && (argument.Type == schema.TypeInt || argument.Type == schema.TypeFloat || catalog.IsIdentifier(name)) {
				check(update, old.value, next.value, false, texts[:]...)
			} else {
				check(update, old.value, next.value, false, texts[1])
			}
			if _, isFromSchema := harm.Types[resourceType]; isFromSchema && resourceType != "fastly_purge" {
				check(tfjson.Actions{tfjson.ActionCreate}, nil, next.value, false, texts[1])
				check(tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}, old.value, next.value, true, texts[:]...)
				check(tfjson.Actions{tfjson.ActionDelete}, next.value, nil, true, texts[1])
			}
			// A user's mark hides the value, on request too. Beside a credential in a set, no mark can be told from the schema's.
			if next.marks[path[0]] != true {
				isMarked, next.marks[path[0]], next.config = true, true, nil
				check(update, old.value, next.value, true)
			}
		})
	})
	assert.Greater(t, count, 2000)
}
