package check

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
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
