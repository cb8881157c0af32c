package fastly

import (
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-multierror"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
	"terraform-provider-fastly/fastly/internal/vcl"
)

func (r pinnedResource) validate(ctx context.Context, _ schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	_, _, config, err := r.states(ctx)
	response.Diagnostics = problemDiagnostics(multierror.Append(err, service.CheckValues(r.kinds, config.Blocks)))
}

func (r pinnedResource) customizeDiff(ctx context.Context, _ *schema.ResourceDiff, _ any) error {
	prior, _, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	call, pinned := shim.CallFrom(ctx), newPinned(ctx)
	switch {
	case prior.ID == "":
		prior = service.State{}
	case prior.ID == config.ID:
	case !shim.RequireReplace(ctx, "service_id"):
		config.ID = prior.ID
	case config.ID == "":
		// The service itself is replaced, and the object goes with it.
		prior = service.State{}
	default:
		if err := pinned.PlanDestroy(ctx, prior); err != nil {
			return err
		}
		prior = service.State{}
	}
	planned, locked, err := pinned.Plan(ctx, prior, config, call.Replaces())
	if err != nil {
		return err
	}
	subject := r.kinds[0].Label(planned.Blocks.One(r.kinds[0].Name))
	if err := providerOf(ctx).CheckVCL(ctx, subject, service.VCLChangeOf(prior, planned, config), vcl.CheckSyntax); err != nil {
		return err
	}
	call.SetBlocks(planned.Blocks)
	shim.SetPrivateState(ctx, planned.Private)
	call.SetAttribute("id", cty.UnknownVal(cty.String))
	if id := r.id(planned); id != "" {
		call.SetAttribute("id", cty.StringVal(id))
	}
	switch unchanged := r.id(planned) == r.id(prior) && prior.ID != "" && r.same(prior.Blocks, planned.Blocks); {
	case unchanged:
	case locked:
		call.SetAttribute("locked", cty.True)
	default:
		// A draft may be activated between plan and apply, whereas a locked version stays locked.
		call.SetAttribute("locked", cty.UnknownVal(cty.Bool))
	}
	return nil
}

func (r pinnedResource) same(before, after service.Blocks) bool {
	return !slices.ContainsFunc(r.kinds, func(kind *catalog.Kind) bool {
		whole := catalog.Field{Type: catalog.Block, Fields: kind.Fields}
		return !whole.Equal(catalog.Value{Block: before.One(kind.Name)}, catalog.Value{Block: after.One(kind.Name)})
	})
}

func (r pinnedResource) planDestroy(ctx context.Context, _ shim.Attributes, _ any) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return newPinned(ctx).PlanDestroy(ctx, prior)
}
