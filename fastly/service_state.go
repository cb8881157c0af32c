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
)

// state reads a configuration, a plan or a stored state.
func (r serviceResource) state(value cty.Value, memo service.Memo) (service.State, error) {
	a := arguments{value}
	blocks, err := blocksOf(r.kinds(), value)
	return service.State{
		ID: a.text("id", ""), Type: catalog.ServiceType(a.text("type", string(r.only))), Blocks: blocks,
		OwnsAll: !r.official(), Managed: a.flag("manage_versions", true), Ignore: patternsOf(value),
		Activate: a.flag("activate", true), Stage: a.flag("stage", false), ForceDestroy: a.flag("force_destroy", false), Reuse: a.flag("reuse", false),
		Active: a.number("active_version"), Cloned: a.number("cloned_version"), Staged: a.number("staged_version"), Memo: memo,
	}, err
}

func patternsOf(resource cty.Value) service.Patterns {
	patterns, _ := textsOf(arguments{resource}.get(ignoreObjects))
	slices.Sort(patterns)
	return patterns
}

// spellPatterns takes ignore_objects from the first resource that has these patterns. It is a set, so the SDK cannot be left with it.
func spellPatterns(patterns service.Patterns, resources ...cty.Value) map[string]cty.Value {
	spelled := cty.NullVal(cty.List(cty.String))
	if i := slices.IndexFunc(resources, func(resource cty.Value) bool {
		return present(resource) && slices.Equal(patternsOf(resource), patterns)
	}); i >= 0 {
		spelled = resources[i].GetAttr(ignoreObjects)
	}
	return map[string]cty.Value{ignoreObjects: spelled}
}

// states reads all that a call brought.
func (r serviceResource) states(ctx context.Context) (prior, planned, config service.State, err error) {
	call := exchangeIn(ctx)
	prior, priorErr := r.state(call.prior, call.memo)
	planned, plannedErr := r.state(call.planned, service.Memo{})
	config, configErr := r.state(call.config, service.Memo{})
	if config.Type == catalog.AnyType {
		config.Type = planned.Type
	}
	return prior, planned, config, errors.Join(priorErr, plannedErr, configErr)
}

// store hands the resource's own attributes to the SDK, and the blocks to the wrapper.
func (r serviceResource) store(ctx context.Context, d *schema.ResourceData, state service.State) error {
	call := exchangeIn(ctx)
	call.answer(state.Blocks, state.Memo)
	call.attributes = spellPatterns(state.Ignore, call.planned, call.prior)
	if d.SetId(state.ID); state.ID == "" {
		return nil
	}
	attributes := map[string]any{
		"activate": state.Activate, "stage": state.Stage, "force_destroy": state.ForceDestroy, "reuse": state.Reuse,
		"active_version": state.Active, "cloned_version": state.Cloned, "staged_version": state.Staged,
	}
	if r.official() {
		attributes["imported"], attributes["force_refresh"] = false, false
		return crud.SetAll(d, attributes)
	}
	attributes["type"], attributes["manage_versions"] = string(state.Type), state.Managed
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return errors.Join(identity.Set("service_id", state.ID), crud.SetAll(d, attributes))
}
