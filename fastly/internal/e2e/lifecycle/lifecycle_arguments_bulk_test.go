//go:build !race

package lifecycle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// configuredArgument is an attribute or a block in the configuration of a stage.
type configuredArgument struct {
	path     string // It is like "action.type".
	position string // It is like "action[1].type".
	source   string // It is the expression of an attribute, or the whole of a block.
	at       hcl.Range
	block    *hclsyntax.Block
}

func argumentsOf(t *testing.T, stage lifecycleStage) (arguments []configuredArgument) {
	source := []byte(stage.body())
	file, diagnostics := hclsyntax.ParseConfig(source, "stage", hcl.InitialPos)
	require.Empty(t, diagnostics, "%s", source)
	var walk func(body *hclsyntax.Body, path, position string)
	walk = func(body *hclsyntax.Body, path, position string) {
		for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
			at := body.Attributes[name].Expr.Range()
			arguments = append(arguments, configuredArgument{path + name, position + name, string(at.SliceBytes(source)), at, nil})
		}
		count := map[string]int{}
		for _, block := range body.Blocks {
			indexed := fmt.Sprintf("%s%s[%d]", position, block.Type, count[block.Type])
			count[block.Type]++
			arguments = append(arguments, configuredArgument{path + block.Type, indexed, string(block.Range().SliceBytes(source)), block.Range(), block})
			walk(block.Body, path+block.Type+".", indexed+".")
		}
	}
	walk(file.Body.(*hclsyntax.Body), "", "")
	return arguments
}

func constantHCL(t *testing.T, source string) cty.Value {
	expression, diagnostics := hclsyntax.ParseExpression([]byte(source), "constant", hcl.InitialPos)
	require.Empty(t, diagnostics)
	value, diagnostics := expression.Value(nil)
	require.Empty(t, diagnostics)
	return value
}

// secretsOf returns the literal strings that a stage gives to sensitive arguments.
func secretsOf(t *testing.T, row lifecycleRow, stage lifecycleStage) (secrets []string) {
	attributes := acctest.ResourceSchemas(t)[row.Type].Block.Attributes
	for _, argument := range argumentsOf(t, stage) {
		sensitive := slices.ContainsFunc(attributes, func(a *tfprotov5.SchemaAttribute) bool { return a.Name == argument.path && a.Sensitive })
		if sensitive && strings.HasPrefix(argument.source, `"`) {
			secrets = append(secrets, strings.TrimSpace(constantHCL(t, argument.source).AsString()))
		}
	}
	return secrets
}

// assertRowsCoverSchemas asserts that the rows of each type set, change and clear all of its arguments.
func assertRowsCoverSchemas(t *testing.T, rows []lifecycleRow) {
	done := map[string]map[string]bool{}
	for _, row := range rows {
		require.Greater(t, len(row.Stages), 1, "the stages of %s", row.address())
		if done[row.Type] == nil {
			done[row.Type] = map[string]bool{}
		}
		recordCoverage(t, row, done[row.Type])
	}
	for resourceType, covered := range done {
		schema := acctest.ResourceSchemas(t)[resourceType]
		require.NotNil(t, schema, "the provider has no %s", resourceType)
		missing := slices.DeleteFunc(coverageNeeded(schema.Block, ""), func(needed string) bool { return covered[needed] })
		assert.Empty(t, missing, "no stage of %s does these", resourceType)
	}
}

// recordCoverage adds entries such as "changes action.type" to covered.
func recordCoverage(t *testing.T, row lifecycleRow, covered map[string]bool) {
	for _, path := range row.OneValue {
		covered["changes "+path] = true
	}
	for _, path := range row.NeverCleared {
		covered["clears "+path] = true
	}
	for step, stage := range row.Stages {
		next := row.stage(step + 1)
		following := argumentsOf(t, next)
		for _, argument := range argumentsOf(t, stage) {
			covered["sets "+argument.path] = true
			if topLevel, _, _ := strings.Cut(argument.path, "."); len(next.Replaces) > 0 && !slices.Contains(next.Replaces, topLevel) {
				continue
			}
			i := slices.IndexFunc(following, func(other configuredArgument) bool { return other.position == argument.position })
			if i < 0 {
				covered["clears "+argument.path] = true
			}
			// A boolean has only one value other than its default, so clearing it is its change.
			if i >= 0 && following[i].source != argument.source || i < 0 && (argument.source == "true" || argument.source == "false") {
				covered["changes "+argument.path] = true
			}
		}
	}
}

func coverageNeeded(block *tfprotov5.SchemaBlock, prefix string) (needed []string) {
	for _, attribute := range block.Attributes {
		// The SDK serves every resource's id as optional.
		if path := prefix + attribute.Name; path != "id" && (attribute.Required || attribute.Optional) {
			needed = append(needed, "sets "+path, "changes "+path)
			if attribute.Optional {
				needed = append(needed, "clears "+path)
			}
		}
	}
	for _, nested := range block.BlockTypes {
		if path := prefix + nested.TypeName; path != "timeouts" {
			needed = append(needed, coverageNeeded(nested.Block, path+".")...)
			if nested.MinItems == 0 {
				needed = append(needed, "clears "+path)
			}
		}
	}
	return needed
}

// unknownCases are copies of the rows in which one argument is not known until apply. Each is planned as a new and as an existing resource.
type unknownCases struct {
	done  map[string]bool
	cases []unknownCase
}

type unknownCase struct {
	config   string
	existing object
}

func newUnknownCases() *unknownCases {
	return &unknownCases{done: map[string]bool{}}
}

// add makes a case of each argument that no earlier step had.
func (u *unknownCases) add(run lifecycleRun, step int) {
	state := readLifecycleState(run.w)
	for _, row := range run.rows {
		body := row.stage(step).body()
		for _, argument := range argumentsOf(run.t, row.stage(step)) {
			if u.done[row.Type+"."+argument.path] {
				continue
			}
			u.done[row.Type+"."+argument.path] = true
			unknown := "[" + argument.source + "][local.unknown]"
			if block := argument.block; block != nil {
				unknown = fmt.Sprintf("dynamic %q {\nfor_each = [[1]][local.unknown]\ncontent %s\n}", block.Type, strings.TrimPrefix(argument.source, block.Type))
			}
			name, changed := strings.ReplaceAll(argument.path, ".", "-"), body[:argument.at.Start.Byte]+unknown+body[argument.at.End.Byte:]
			u.cases = append(u.cases, unknownCase{
				row.resource("new-"+name, changed) + row.resource("existing-"+name, changed), state.copyOf(row, "existing-"+name, state.of(row).Value),
			})
		}
	}
}

func (u *unknownCases) assertPlan(t *testing.T, run lifecycleRun) {
	w := acctest.On(t, run.w.Emulator())
	w.Config(run.needs + "locals { unknown = parseint(timestamp(), 10) }")
	var existing []object
	for i, c := range u.cases {
		// Each case has a file, because Terraform goes through a whole file for each line that it quotes in an error.
		w.Write(fmt.Sprintf("case%d.tf", i), c.config)
		existing = append(existing, c.existing)
	}
	readLifecycleState(run.w).writeWith(t, w, run.rows, existing)
	result := w.Run("plan", "-refresh=false")
	// The copies of an object that its arguments identify are refused, after their other checks have run.
	for _, failure := range regexp.MustCompile(`(?m)^Error: (.*)`).FindAllStringSubmatch(result.Output, -1) {
		require.Contains(t, []string{"Two resources are for one object", "Fastly already has this object"}, failure[1], errorsOf(result))
	}
	planned := regexp.MustCompile(`resource "\w+" "new-[^"]+"`).FindAllString(result.Output, -1)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(planned))), len(u.cases), "the new resources in the plan")
}
