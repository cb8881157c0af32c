package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/affected"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/vcl"
)

const (
	serviceType        = "fastly_service"
	officialVCLType    = serviceType + "_vcl"
	officialWasmType   = serviceType + "_compute"
	snippetContentType = serviceType + "_dynamic_snippet_content"
	pinnedVCLType      = serviceType + "_custom_vcl"
)

// addPlanOrState checks the output of terraform show -json. Its errors never quote the content, which holds secrets.
func (r *Result) addPlanOrState(name string, content []byte) error {
	var shape struct {
		PlannedValues json.RawMessage `json:"planned_values"`
	}
	if json.Unmarshal(content, &shape) == nil && shape.PlannedValues != nil {
		plan, err := affected.DecodePlan(name, content)
		if err != nil {
			return err
		}
		for _, resource := range affected.ManagedChanges(plan) {
			before, after := value{known: resource.Change.Before}, value{resource.Change.After, resource.Change.AfterUnknown}
			r.add(resource.Address, resourceFindings(resource.Type, before, after))
		}
		return nil
	}
	var state tfjson.State
	if json.Unmarshal(content, &state) != nil {
		return fmt.Errorf("%q is not the output of terraform show -json: %s", name, affected.HowToSaveAPlan)
	}
	if state.Values != nil {
		r.addModule(state.Values.RootModule)
	}
	return nil
}

func (r *Result) addModule(module *tfjson.StateModule) {
	if module == nil {
		return
	}
	for _, resource := range module.Resources {
		if resource != nil && resource.Mode == tfjson.ManagedResourceMode {
			r.add(resource.Address, resourceFindings(resource.Type, value{}, value{known: resource.AttributeValues}))
		}
	}
	for _, child := range module.ChildModules {
		r.addModule(child)
	}
}

// resourceFindings returns the findings that a resource has after a change, and did not have before it.
func resourceFindings(resourceType string, before, after value) []vcl.Finding {
	switch resourceType {
	case serviceType, officialVCLType, officialWasmType:
		if slices.ContainsFunc([]string{"type", "manage_versions", "ignore_objects"}, func(name string) bool { return after.member(name).hasUnknown() }) {
			return nil // It is not known yet which objects the resource manages.
		}
		return changeOf(serviceState(resourceType, before), serviceState(resourceType, after)).NewFindings(vcl.Check)
	case snippetContentType:
		if ignoresContentEdits(before, after) {
			return nil
		}
		return service.VCLChange{Before: snippetContent(before), After: snippetContent(after)}.NewFindings(vcl.CheckSyntax)
	}
	kindName, isPinned := strings.CutPrefix(resourceType, serviceType+"_")
	if resourceType == pinnedVCLType {
		kindName = catalog.VCL
	}
	if kind := catalog.For(catalog.Delivery).Get(kindName); isPinned && kind != nil {
		return changeOf(pinnedState(kind, before), pinnedState(kind, after)).NewFindings(vcl.CheckSyntax)
	}
	return nil
}

// changeOf takes the content of a dynamic snippet to be configured only if the plan changes it. Content that stays the same may
// be what state kept for a block that has none, and Fastly may hold other content by now.
func changeOf(prior, planned service.State) service.VCLChange {
	edited := slices.DeleteFunc(slices.Clone(planned.Blocks[catalog.DynamicSnippet]), func(snippet catalog.Object) bool {
		return slices.ContainsFunc(prior.Blocks[catalog.DynamicSnippet], func(old catalog.Object) bool {
			return old.Name() == snippet.Name() && old["content"].Text == snippet["content"].Text
		})
	})
	return service.VCLChangeOf(prior, planned, service.State{Blocks: service.Blocks{catalog.DynamicSnippet: edited}})
}

func serviceState(resourceType string, resource value) service.State {
	if resource.isNull() {
		return service.State{}
	}
	state := service.State{
		Type: catalog.Delivery, Blocks: service.Blocks{}, OwnsAllKinds: resourceType == serviceType,
		ManagesVersions: resource.member("manage_versions").known != false, Ignore: resource.member("ignore_objects").texts(),
	}
	if resourceType == officialWasmType || resource.member("type").text() == string(catalog.Compute) {
		state.Type = catalog.Compute
	}
	for _, kind := range catalog.For(state.Type) {
		if kind.Shape != catalog.TopLevel {
			state.Blocks[kind.Name] = resource.member(kind.Name).objects(kind.Fields)
		}
	}
	return state
}

func pinnedState(kind *catalog.Kind, resource value) service.State {
	if resource.isNull() {
		return service.State{}
	}
	return service.State{Type: catalog.Delivery, ManagesVersions: true, Blocks: service.Blocks{kind.Name: {resource.object(kind.Fields)}}}
}

// ignoresContentEdits reports whether the resource has written its content to this snippet, and will not write it again.
func ignoresContentEdits(before, after value) bool {
	manages, snippet := after.member("manage_snippets"), after.member("snippet_id").text()
	return manages.known != true && !manages.isUnknown() && snippet != "" && snippet == before.member("snippet_id").text()
}

// snippetContent gives the snippet the type none, which may hold declarations or statements, because the resource does not know the type.
func snippetContent(resource value) vcl.Service {
	content := resource.member("content")
	source := vcl.Source{Argument: "content", Text: content.text(), Unknown: content.isUnknown()}
	return vcl.Service{Snippets: []vcl.Snippet{{Type: "none", Dynamic: true, Source: source}}}
}
