package fastly

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-multierror"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// pinnedResource is one object in a version that the configuration names by number.
type pinnedResource struct {
	kinds catalog.Kinds // one, except that the settings include HTTP/3
	flat  catalog.Kinds // the same, as attributes of the resource itself
}

var pinnedResources = sync.OnceValue(func() map[string]pinnedResource {
	// fastly_service_vcl is a whole service.
	otherNames := map[string]string{catalog.VCL: "custom_vcl", catalog.HTTP3: catalog.Settings}
	resources := map[string]pinnedResource{}
	for _, kind := range catalog.For(catalog.AnyType) {
		if kind.Versionless || kind.Shape == catalog.Ordered {
			continue
		}
		name, renamed := otherNames[kind.Name]
		if !renamed {
			name = kind.Name
		}
		flat := *kind
		flat.Shape = catalog.TopLevel
		r := resources[serviceTypeName+"_"+name]
		resources[serviceTypeName+"_"+name] = pinnedResource{append(r.kinds, kind), append(r.flat, &flat)}
	}
	return resources
})

func pinnedGroup() crud.Group {
	group := crud.Group{Resources: map[string]*schema.Resource{}}
	for name, r := range pinnedResources() {
		group.Resources[name] = r.resource()
	}
	return group
}

func (r pinnedResource) resource() *schema.Resource {
	attributes := map[string]*schema.Schema{
		"service_id": {Type: schema.TypeString, Required: true, ForceNew: true, ValidateFunc: validation.StringIsNotWhiteSpace, Description: "ID of the service."},
		"version": {
			Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntAtLeast(1),
			Description: "Version that holds the object. A new number brings the object in that version to this configuration, and leaves the old version alone.",
		},
		"locked": {Type: schema.TypeBool, Computed: true, Description: "Whether `version` is active or locked, so that a change needs a clone."},
	}
	for _, kind := range r.kinds {
		maps.Copy(attributes, fieldSchemas(kind.Fields, false))
	}
	what, importID := r.kinds[0].Name, service.PinnedIDForm(r.kinds[0].HasNames())
	return &schema.Resource{
		Description:                    r.kinds[0].Doc + onlyOn(r.kinds[0].Only) + " This resource writes to one version, and never clones or activates. Import it by `" + importID + "`.",
		Schema:                         attributes,
		Timeouts:                       crud.Timeouts(),
		ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{r.validate},
		CustomizeDiff:                  r.customizeDiff,
		CreateContext:                  onShelf(crud.Adapt, "Creating the "+what, r.apply),
		ReadContext:                    onShelf(crud.AdaptRead, "Reading the "+what, r.read),
		UpdateContext:                  onShelf(crud.Adapt, "Updating the "+what, r.apply),
		DeleteContext:                  onShelf(crud.Adapt, "Destroying the "+what, r.destroy),
		Importer:                       &schema.ResourceImporter{StateContext: r.startImport},
	}
}

func pinnedOf(ctx context.Context, meta any) service.Pinned {
	provider := meta.(*configured)
	return service.Pinned{Account: accountOf(ctx, provider.client), Shelf: &provider.shelf}
}

// onShelf gives an operation the reads that all the resources of one run share.
func onShelf[Adapted ~func(context.Context, *schema.ResourceData, any) diag.Diagnostics](
	adapt func(string, crud.Operation) Adapted, action string, operation func(context.Context, service.Pinned, *schema.ResourceData) error,
) Adapted {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		return adapt(action, func(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
			return operation(ctx, pinnedOf(ctx, meta), d)
		})(ctx, d, meta)
	}
}

func (r pinnedResource) states(ctx context.Context) (prior, planned, config service.State, err error) {
	call := exchangeIn(ctx)
	state := func(value cty.Value) service.State {
		blocks, invalid := blocksOf(r.flat, value)
		err = errors.Join(err, invalid)
		a := arguments{value}
		return service.State{ID: a.text("service_id", ""), Cloned: a.number("version"), Blocks: blocks, Managed: true, Memo: call.memo}
	}
	prior, planned, config = state(call.prior), state(call.planned), state(call.config)
	return prior, planned, config, err
}

func (r pinnedResource) validate(ctx context.Context, _ schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	_, _, config, err := r.states(ctx)
	response.Diagnostics = invalid(multierror.Append(err, service.CheckValues(r.kinds, config.Blocks)))
}

// id is empty while any part of it is unknown.
func (r pinnedResource) id(state service.State) string {
	var name catalog.Value
	if kind := r.kinds[0]; kind.HasNames() {
		name = state.Blocks.One(kind.Name)[catalog.NameField]
	}
	if state.ID == "" || state.Cloned == 0 || name.Unknown {
		return ""
	}
	return service.PinnedID(state.ID, state.Cloned, name.Text)
}

func (r pinnedResource) customizeDiff(ctx context.Context, _ *schema.ResourceDiff, meta any) error {
	prior, _, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	if prior.ID != config.ID {
		prior = service.State{}
	}
	planned := config
	var locked bool
	if planned.Blocks, locked, err = pinnedOf(ctx, meta).Plan(ctx, prior, config); err != nil {
		return err
	}
	call := exchangeIn(ctx)
	call.answer(planned.Blocks, prior.Memo)
	call.attributes = map[string]cty.Value{"id": cty.UnknownVal(cty.String), "locked": cty.UnknownVal(cty.Bool)}
	if id := r.id(planned); id != "" {
		call.attributes["id"] = cty.StringVal(id)
	}
	// A draft can be activated between plan and apply; a lock is for ever.
	if r.id(planned) == r.id(prior) && prior.ID != "" && r.same(prior.Blocks, planned.Blocks) {
		delete(call.attributes, "locked")
	} else if locked {
		call.attributes["locked"] = cty.True
	}
	return nil
}

func (r pinnedResource) same(before, after service.Blocks) bool {
	return !slices.ContainsFunc(r.kinds, func(kind *catalog.Kind) bool {
		whole := catalog.Field{Type: catalog.Block, Fields: kind.Fields}
		return !whole.Equal(catalog.Value{Block: before.One(kind.Name)}, catalog.Value{Block: after.One(kind.Name)})
	})
}

// warnOfLockedRemoval is for a plan that destroys, where the SDK runs no CustomizeDiff.
func warnOfLockedRemoval(ctx context.Context, prior arguments) {
	if prior.flag("locked", false) {
		shim.Warn(ctx, "An object cannot be removed from a locked version",
			"It will only leave Terraform's state. To take it out of the service, clone the version, pin the new number, apply, then remove the resource.")
	}
}

func (r pinnedResource) store(ctx context.Context, d *schema.ResourceData, state service.State, locked bool) error {
	exchangeIn(ctx).answer(state.Blocks, state.Memo)
	d.SetId(r.id(state))
	return crud.SetAll(d, map[string]any{"version": state.Cloned, "locked": locked})
}

func (r pinnedResource) apply(ctx context.Context, pinned service.Pinned, d *schema.ResourceData) error {
	prior, planned, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	result, locked, err := pinned.Apply(ctx, prior, planned, config)
	if err != nil {
		// With no answer, the wrapper keeps the prior state.
		return err
	}
	return r.store(ctx, d, result, locked)
}

func (r pinnedResource) read(ctx context.Context, pinned service.Pinned, d *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	importing := arguments{exchangeIn(ctx).prior}.get("locked").IsNull()
	current, locked, err := pinned.Refresh(ctx, prior, importing)
	if errors.Is(err, service.ErrDeleted) || errors.Is(err, service.ErrAbsent) {
		return crud.ErrGone
	} else if err != nil {
		return err
	}
	return r.store(ctx, d, current, locked)
}

func (r pinnedResource) destroy(ctx context.Context, pinned service.Pinned, _ *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return pinned.Destroy(ctx, prior)
}

func (r pinnedResource) startImport(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	serviceID, version, name, err := service.ParsePinnedID(d.Id(), r.kinds[0].HasNames())
	if err != nil {
		return nil, err
	}
	attributes := map[string]any{"service_id": serviceID, "version": version}
	if name != "" {
		attributes[catalog.NameField] = name
	}
	return []*schema.ResourceData{d}, crud.SetAll(d, attributes)
}
