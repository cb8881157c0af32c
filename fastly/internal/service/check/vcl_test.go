package check

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
	"terraform-provider-fastly/fastly/internal/vcl"
)

// textObject makes an object from pairs of a field and its text.
func textObject(name string, pairs ...string) catalog.Object {
	object := catalog.Object{catalog.NameField: {Text: name}}
	for pair := range slices.Chunk(pairs, 2) {
		object[pair[0]] = catalog.Value{Text: pair[1]}
	}
	return object
}

func deliveryState(blocks model.Blocks) model.State {
	return model.State{Type: catalog.Delivery, OwnsAllKinds: true, ManagesVersions: true, Blocks: blocks}
}

func TestAConditionIsCheckedWhereItsUserRuns(t *testing.T) {
	for _, row := range []struct {
		kind  string
		user  []string
		where []string
	}{
		{"backend", []string{"request_condition", "c"}, []string{"recv"}},
		{"request_setting", []string{"request_condition", "c"}, []string{"recv"}},
		{"response_object", []string{"request_condition", "c"}, []string{"recv"}},
		{"response_object", []string{"cache_condition", "c"}, []string{"fetch"}},
		{"cache_setting", []string{"cache_condition", "c"}, []string{"fetch"}},
		{"gzip", []string{"cache_condition", "c"}, []string{"fetch"}},
		{"header", []string{"type", "request", "request_condition", "c"}, []string{"recv"}},
		{"header", []string{"type", "cache", "cache_condition", "c"}, []string{"fetch"}},
		{"ordered_header", []string{"type", "response", "response_condition", "c"}, []string{"deliver"}},
		{"header", []string{"type", "request", "response_condition", "c"}, nil},
		{"header", []string{"type", "fetch", "cache_condition", "c"}, nil},
		{"logging_s3", []string{"response_condition", "c"}, []string{"log"}},
		{"logging_s3", []string{"response_condition", "c", "placement", "none"}, nil},
	} {
		program := VCLOf(deliveryState(model.Blocks{catalog.Condition: {textObject("c")}, row.kind: {textObject("user", row.user...)}}))
		assert.Equal(t, row.where, program.Conditions[0].UsedIn, "%s %v", row.kind, row.user)
	}
}

func TestOnlyFormatsThatFastlyCompilesAreChecked(t *testing.T) {
	program := VCLOf(deliveryState(model.Blocks{"logging_s3": {
		textObject("compiled", "format", "%h"),
		textObject("unplaced", "placement", "none"),
		textObject("old").With("format_version", catalog.Value{Number: 1}),
	}}))
	assert.Equal(t, []vcl.Source{{Block: `logging_s3 "compiled"`, Argument: "format", Text: "%h"}}, program.LogFormats)
}

func TestNothingIsParsedWhenVCLDoesNotChange(t *testing.T) {
	a, b := textObject("a", "type", "recv", "content", "x"), textObject("b", "type", "recv", "content", "y")
	prior := deliveryState(model.Blocks{"snippet": {a, b}, catalog.DynamicSnippet: {a}, catalog.Backend: {textObject("origin", "address", "old")}})
	planned := deliveryState(model.Blocks{"snippet": {b, a}, catalog.DynamicSnippet: {a}, catalog.Backend: {textObject("origin", "address", "new")}})
	VCLChangeOf(prior, planned, model.State{}).NewFindings(func(vcl.Service) []vcl.Finding {
		t.Error("the VCL was parsed")
		return nil
	})
}

func TestANameCountsAsRemovedOnlyWhenAllIsKnown(t *testing.T) {
	prior := deliveryState(model.Blocks{catalog.ACL: {textObject("office")}})
	planned := deliveryState(model.Blocks{catalog.DynamicSnippet: {textObject("theirs", "type", "init")}})
	assert.Equal(t, []string{"office"}, VCLChangeOf(prior, planned, planned).After.ACLs.Removed)
	planned.Blocks["snippet"] = []catalog.Object{textObject("later", "type", "init").With("content", catalog.Unknown)}
	assert.Empty(t, VCLChangeOf(prior, planned, planned).After.ACLs.Removed)
}

func TestContentThatOnlyStateHasIsNotChecked(t *testing.T) {
	planned := deliveryState(model.Blocks{catalog.DynamicSnippet: {textObject("theirs", "type", "recv", "content", "stale")}})
	config := deliveryState(model.Blocks{catalog.DynamicSnippet: {textObject("theirs", "type", "recv")}})
	assert.True(t, VCLChangeOf(model.State{}, planned, config).After.Snippets[0].Unknown)
	assert.False(t, VCLChangeOf(model.State{}, planned, planned).After.Snippets[0].Unknown)
}

func TestWhetherTheStateHasAllOfTheVCL(t *testing.T) {
	for name, c := range map[string]struct {
		blocks model.Blocks
		ignore model.Patterns
		want   vcl.Completeness
	}{
		"a snippet":             {one("snippet", "s", "type", "recv"), nil, vcl.Complete},
		"an ignored file":       {nil, model.Patterns{"vcl/a"}, vcl.Open},
		"an ignored snippet":    {nil, model.Patterns{"dynamicsnippet/a"}, vcl.Open},
		"an ignored ACL":        {nil, model.Patterns{"acl/a"}, vcl.Complete},
		"an unknown name":       {one("snippet", "", "name", catalog.Unknown), nil, vcl.Open},
		"an unknown priority":   {one("snippet", "s", "priority", catalog.Unknown), nil, vcl.Open},
		"an unknown main file":  {one("vcl", "a", "main", catalog.Unknown), nil, vcl.Open},
		"a product with VCL":    {one(catalog.Products, "p", "ngwaf", catalog.Object{"enabled": {Bool: true}}), nil, vcl.Open},
		"a product without VCL": {one(catalog.Products, "p", "websockets", true), nil, vcl.Complete},
	} {
		state := servicetest.State(c.blocks)
		state.Ignore = c.ignore
		assert.Equal(t, c.want, VCLOf(state).Code, name)
	}

	state := servicetest.State(one("acl", "a"))
	state.OwnsAllKinds, state.Ignore = false, model.Patterns{"acl/b*"}
	assert.Equal(t, vcl.Names{Declared: []string{"a"}, Ignored: []string{"b*"}, Completeness: vcl.Complete}, VCLOf(state).ACLs)
	assert.Equal(t, vcl.ProbablyComplete, VCLOf(state).Backends.Completeness)
	state.ManagesVersions = false
	assert.Zero(t, VCLOf(state))
}

func TestOnlyNewFindingsAreReported(t *testing.T) {
	old, added := one("snippet", "old", "type", "recv", "content", "set req.http.A = ;"), one("snippet", "new", "type", "log", "content", "unset;")
	planned := servicetest.State(old, added)
	findings := VCLChangeOf(servicetest.State(old), planned, planned).NewFindings(vcl.Check)
	require.Len(t, findings, 1)
	assert.Equal(t, `snippet "new"`, findings[0].Block)
}

func TestAnErrorThatQuotesVCLSaysWhereItIs(t *testing.T) {
	planned := servicetest.State(one("snippet", "s", "type", "recv", "content", "set req.http.A = 1;"))
	refusal := errors.New("Syntax error at: (input Line 90 Pos 3)\n  set req.http.A = 1;")
	err := WithVCLPlaces(refusal, planned)
	require.ErrorIs(t, err, refusal)
	require.ErrorContains(t, err, `snippet "s"`)
	assert.Same(t, refusal, WithVCLPlaces(refusal, servicetest.State()))
}

func TestWhatIsNotKnownOfTheVCLIsLeftOut(t *testing.T) {
	program := VCLOf(servicetest.State(
		model.Blocks{"vcl": {catalog.UnknownObject()}, "condition": {catalog.UnknownObject()}}, one("backend", "b", "condition", "true"),
		one("snippet", "a", "type", catalog.Unknown), one("snippet", "b", "type", "recv", "content", catalog.Unknown), one("snippet", "c", "type", "recv"),
		one("header", "h", "action", catalog.Unknown), one("ordered_header", ""), one("logging_s3", "l", "format_version", catalog.Unknown)))
	assert.Equal(t, []int{0, 0, 0, 1, 2}, []int{len(program.Files), len(program.Headers), len(program.LogFormats), len(program.Conditions), len(program.Snippets)})
	assert.Equal(t, []bool{true, true, false}, []bool{program.MainUnknown, program.Snippets[0].Unknown, program.Snippets[1].Unknown})
	assert.Equal(t, "condition", program.Conditions[0].Argument)
	assert.False(t, VCLOf(servicetest.State()).MainUnknown)
	assert.Zero(t, VCLOf(model.State{Type: catalog.Compute, ManagesVersions: true, Blocks: one("acl", "a")}))
}
