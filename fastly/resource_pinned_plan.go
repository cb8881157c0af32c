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

func (r pinnedResource) customizeDiff(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	prior, _, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	if prior.ID == "" {
		// The second plan of a replacement has no prior state, and is still the same resource.
		prior = service.State{Private: service.PrivateState{Pinned: prior.Private.Pinned}}
	}
	pinned := newPinned(ctx, meta)
	// An unknown service_id is planned as an update, because it may turn out the same. When Terraform plans again during the
	// apply, that update may not become a replacement.
	if prior.ID != "" && config.ID != "" && prior.ID != config.ID && pinned.WasRefreshed(prior) {
		if err := d.ForceNew("service_id"); err != nil {
			return err
		}
	}
	planned, locked, err := pinned.Plan(ctx, prior, config)
	if err != nil {
		return err
	}
	subject := r.kinds[0].Label(planned.Blocks.One(r.kinds[0].Name))
	if err := meta.(*providerData).CheckVCL(ctx, subject, service.VCLChangeOf(prior, planned, config), vcl.CheckSyntax); err != nil {
		return err
	}
	call := shim.CallFrom(ctx)
	call.SetResult(planned.Blocks, planned.Private)
	call.SetAttribute("id", cty.UnknownVal(cty.String))
	if id := r.id(planned); id != "" {
		call.SetAttribute("id", cty.StringVal(id))
	}
	switch unchanged := r.id(planned) == r.id(prior) && prior.ID != "" && r.same(prior.Blocks, planned.Blocks); {
	case unchanged && !planned.Private.Pinned.Reclaim:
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

func (r pinnedResource) planDestroy(ctx context.Context, stored shim.Attributes, meta any) error {
	if stored.GetBool("locked", false) {
		shim.Warn(ctx, "An object cannot be removed from a locked version",
			"The object will only leave Terraform's state. To take it out of the service, clone the version, set version to the number of the clone, apply, then remove the resource.")
	}
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return newPinned(ctx, meta).PlanDestroy(ctx, prior)
}
