package fastly

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// state converts a configuration, a plan or a stored state for the engine.
func (r serviceResource) state(value shim.Attributes, private service.PrivateState, domainComments map[string]string) (service.State, error) {
	blocks, err := value.Blocks(r.kinds())
	state := service.State{
		ID: value.GetString("id", ""), Type: r.typeOf(value), Blocks: blocks,
		OwnsAllKinds: !r.isOfficialType(), ManagesVersions: value.GetBool("manage_versions", true), Ignore: patternsOf(value),
		Activate: value.GetBool("activate", true), Stage: value.GetBool("stage", false), ForceDestroy: value.GetBool("force_destroy", false), Reuse: value.GetBool("reuse", false),
		AllowsDomainGap:       value.GetBool(service.AllowDomainGap, false),
		RefusesOutsideChanges: value.GetString(outsideChanges, outsideUndo) == outsideRefuse,
		Active:                value.GetInt("active_version"), Cloned: value.GetInt("cloned_version"), Staged: value.GetInt("staged_version"), Private: private,
	}
	if err == nil {
		state.AddDomainList(domainListOf(value), domainComments)
	}
	return state, err
}

func (r serviceResource) typeOf(value shim.Attributes) catalog.ServiceType {
	return catalog.ServiceType(value.GetString("type", string(r.serviceType)))
}

func patternsOf(value shim.Attributes) service.Patterns {
	patterns := value.GetStrings(ignoreObjects)
	slices.Sort(patterns)
	return patterns
}

// setIgnoreObjects copies ignore_objects into the result from the first of the values that has these patterns. The SDK
// cannot be left to do it, because it does not keep an empty set apart from a null one, or the prior set after a failure.
func setIgnoreObjects(call *shim.Call, patterns service.Patterns, values ...shim.Attributes) {
	for _, value := range values {
		if value.Exists() && slices.Equal(patternsOf(value), patterns) {
			call.SetAttribute(ignoreObjects, value.Get(ignoreObjects))
			return
		}
	}
	call.SetAttribute(ignoreObjects, cty.NullVal(cty.List(cty.String)))
}

// states returns the prior state, the plan and the configuration of Terraform's current call, with their blocks.
func (r serviceResource) states(ctx context.Context) (prior, planned, config service.State, err error) {
	call := shim.CallFrom(ctx)
	prior, priorErr := r.state(call.Prior, call.Private, call.Private.DomainComments)
	comments := prior.Blocks.DomainComments()
	planned, plannedErr := r.state(call.Planned, service.PrivateState{}, comments)
	config, configErr := r.state(call.Config, service.PrivateState{}, comments)
	if config.Type == catalog.AnyType {
		config.Type = planned.Type
	}
	return prior, planned, config, errors.Join(priorErr, plannedErr, configErr)
}

// store gives the resource's own attributes to the SDK, and its blocks to the shim.
func (r serviceResource) store(ctx context.Context, d *schema.ResourceData, state service.State) error {
	call := shim.CallFrom(ctx)
	state.Private.ProtectedID, state.Private.DomainComments = "", state.Blocks.ListedComments()
	setBlocksAndDomains(call, state, state.Private)
	setIgnoreObjects(call, state.Ignore, call.Planned, call.Prior)
	if d.SetId(state.ID); state.ID == "" {
		return nil
	}
	attributes := map[string]any{
		"activate": state.Activate, "stage": state.Stage, "force_destroy": state.ForceDestroy, "reuse": state.Reuse,
		"active_version": state.Active, "cloned_version": state.Cloned, "staged_version": state.Staged, outsideChanges: outsideUndo,
	}
	if state.RefusesOutsideChanges {
		attributes[outsideChanges] = outsideRefuse
	}
	if r.isOfficialType() {
		attributes["imported"], attributes["force_refresh"] = false, false
		return crud.SetAll(d, attributes)
	}
	attributes["type"], attributes["manage_versions"] = string(state.Type), state.ManagesVersions
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return errors.Join(identity.Set("service_id", state.ID), crud.SetAll(d, attributes))
}
