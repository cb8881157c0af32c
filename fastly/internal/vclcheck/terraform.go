package vclcheck

import (
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

const snippetContentType = planjson.ServiceType + "_dynamic_snippet_content"

// addPlanOrState checks the output of terraform show -json. Its errors never quote the content, which holds secrets.
func (r *Result) addPlanOrState(name string, content []byte) error {
	document, ok := planjson.DecodeDocument(content)
	if !ok || !document.HasKnownFormat() {
		return fmt.Errorf("%q is not the output of terraform show -json: %s", name, planjson.HowToSave)
	}
	switch err := document.CheckBlocks(name); {
	case err != nil:
		return err
	case !document.IsPlan():
		return r.addState(document)
	case document.Errored:
		return planjson.FailedError(name)
	}
	for _, resource := range planjson.Managed(document.ResourceChanges) {
		before, after := planjson.Sides(resource.Change)
		r.add(resource.Address, resource.Type, NewFindings(resource.Type, before, after, planjson.EngineState), before, after)
	}
	return nil
}

func (r *Result) addState(state *planjson.Document) error {
	for _, resource := range state.State() {
		if resource.Mode != tfjson.ManagedResourceMode {
			continue
		}
		values := resource.Value()
		if values.HasPlaceholder() {
			return fmt.Errorf("a failed apply left placeholders in the state of %s, so check a plan instead: %s", resource.Address, planjson.HowToSave)
		}
		r.add(resource.Address, resource.Type, NewFindings(resource.Type, planjson.Value{}, values, planjson.EngineState), values)
	}
	return nil
}

// NewFindings returns the findings that a resource has after a change, and did not have before it.
// With stateOf, which does what planjson.EngineState does, a caller can give the states that it already has.
func NewFindings(resourceType string, before, after planjson.Value, stateOf func(string, planjson.Value) model.State) []checker.Finding {
	kinds := planjson.PinnedKinds(resourceType)
	if kinds == nil && !planjson.IsService(resourceType) && resourceType != snippetContentType {
		return nil
	}
	if before.HasPlaceholder() {
		before = planjson.Value{} // The old VCL is not all there, so every finding counts as new.
	}
	switch {
	case planjson.IsService(resourceType):
		if planjson.HasUnknownScope(after) {
			return nil // It is not known yet which objects the resource manages.
		}
		return changeOf(stateOf(resourceType, before), stateOf(resourceType, after)).NewFindings(checker.Service)
	case resourceType == snippetContentType:
		return check.VCLChange{Before: snippetContent(before), After: snippetContent(after)}.NewFindings(checker.Syntax)
	}
	prior, planned := stateOf(resourceType, before), stateOf(resourceType, after)
	prior.Type, planned.Type = catalog.Delivery, catalog.Delivery
	return changeOf(prior, planned).NewFindings(checker.Syntax)
}

// changeOf takes the content of a dynamic snippet to be configured only if the plan changes it. Content that stays the same may
// be what state kept for a block that has none, and Fastly may hold other content by now.
func changeOf(prior, planned model.State) check.VCLChange {
	edited := slices.DeleteFunc(slices.Clone(planned.Blocks[catalog.DynamicSnippet]), func(snippet catalog.Object) bool {
		return slices.ContainsFunc(prior.Blocks[catalog.DynamicSnippet], func(old catalog.Object) bool {
			return old.Name() == snippet.Name() && old["content"].Text == snippet["content"].Text
		})
	})
	return check.VCLChangeOf(prior, planned, model.State{Blocks: model.Blocks{catalog.DynamicSnippet: edited}})
}

// snippetContent gives the snippet the type none, which may hold declarations or statements, because the resource does not know the type.
func snippetContent(resource planjson.Value) program.Service {
	content := resource.Member("content")
	source := program.Source{Argument: "content", Text: content.Text(), Unknown: content.IsUnknown()}
	return program.Service{Snippets: []program.Snippet{{Type: "none", Dynamic: true, Source: source}}}
}
