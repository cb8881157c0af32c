// Package pinned declares a resource, such as fastly_service_backend, for each kind of object in a version. Package
// service/pinned does their work.
package pinned

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/blockschema"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/service/model"
	engine "terraform-provider-fastly/fastly/internal/service/pinned"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/shim"
)

// pinnedResource is a resource such as fastly_service_backend: one object in a version that the configuration names, or
// pins, by number. Its object comes from shim.CallFrom(ctx), as a service's blocks do.
type pinnedResource struct {
	name string
	// kinds has one kind, except that the settings resource also has HTTP/3.
	kinds catalog.Kinds
	// flat has the same kinds, with their fields as attributes of the resource itself.
	flat catalog.Kinds
}

var pinnedResources = sync.OnceValue(func() map[string]pinnedResource {
	resources := map[string]pinnedResource{}
	for _, kind := range catalog.For(catalog.AnyType) {
		if name := kind.PinnedType(); name != "" {
			flat := *kind
			flat.Shape = catalog.TopLevel
			resources[name] = pinnedResource{name, append(resources[name].kinds, kind), append(resources[name].flat, &flat)}
		}
	}
	return resources
})

const allowOverwrite = "allow_overwrite"

// Types returns the package's resources.
func Types() (types shim.Types) {
	types.Area = "services"
	for _, r := range pinnedResources() {
		types.Resources = append(types.Resources,
			shim.Type{Name: r.name, Build: r.resource, Kinds: r.flat, PlanDestroy: r.planDestroy, GenerateBlocks: r.generateBlocks})
	}
	return types
}

func (r pinnedResource) generateBlocks(ctx context.Context, state shim.Attributes, blocks shim.Blocks) shim.Blocks {
	blockschema.WithholdCredentials(r.flat, blocks)
	blockschema.WarnOfMissingSecrets(ctx, r.name, state, blockschema.RemoveIDsAndSecrets(r.flat, blocks, false))
	return blocks
}

func (r pinnedResource) resource() crud.Resource {
	attributes := map[string]*schema.Schema{
		"service_id": {Type: schema.TypeString, Required: true, ValidateFunc: validation.StringIsNotWhiteSpace, Description: "ID of the service. Changing it replaces the resource."},
		"version": {
			Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntAtLeast(1),
			Description: "Number of the version that holds the object. When the number changes, the provider writes the object to the new version and leaves the old version as it is.",
		},
		allowOverwrite: crud.OptionalFlag("Whether this resource may take over an object that the version already has, and write its own values to it. Without it, the plan fails. " +
			"Take any other resource that manages the object out of state first, because destroying that one deletes the object."),
		"locked": {Type: schema.TypeBool, Computed: true, Description: "Whether the version is active or locked. If it is, clone it and set `version` to the clone before you change the object."},
	}
	for _, kind := range r.kinds {
		maps.Copy(attributes, blockschema.OfFields(kind.Fields, false))
	}
	if r.kinds[0].Name == catalog.Domain {
		attributes[model.AllowDomainGap] = crud.OptionalFlag("Whether one apply may take the domain from another service. No service serves it until this version is activated. Without this argument, such a plan fails.")
	}
	what, importID := r.kinds[0].Name, model.PinnedIDForm(r.kinds[0].HasNames())
	return crud.Resource{Resource: &schema.Resource{
		Description:                    r.kinds[0].Doc + blockschema.OnlyOn(r.kinds[0].Only) + " This resource writes to the version whose number you give, and never clones or activates one. Its import ID is `" + importID + "`.",
		Schema:                         attributes,
		Timeouts:                       crud.Timeouts(),
		ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{r.validate},
		CustomizeDiff:                  r.customizeDiff,
		CreateContext:                  crud.Adapt("Creating the "+what, r.apply),
		ReadContext:                    crud.AdaptRead("Reading the "+what, r.read),
		UpdateContext:                  crud.Adapt("Updating the "+what, r.apply),
		DeleteContext:                  crud.Adapt("Destroying the "+what, r.destroy),
		Importer:                       &schema.ResourceImporter{StateContext: r.startImport},
	}, Listing: r.listing()}
}

func newPinned(ctx context.Context) engine.Engine {
	// A plan that does not know the argument leaves the refusal to the plan that Terraform makes during the apply.
	config := shim.CallFrom(ctx).Config
	allowed := config.GetBool(allowOverwrite, config.AnyUnknown(allowOverwrite))
	return engine.Engine{Engine: configured.NewEngine(ctx), Cache: &configured.From(ctx).Versions, AllowOverwrite: allowed}
}

func (r pinnedResource) states(ctx context.Context) (prior, planned, config model.State, err error) {
	call, private := shim.CallFrom(ctx), shim.PrivateState[model.PrivateState](ctx)
	state := func(value shim.Attributes) model.State {
		blocks, invalid := value.Blocks(r.flat)
		err = errors.Join(err, invalid)
		return model.State{
			ID: value.GetString("service_id", ""), Cloned: value.GetInt("version"), Blocks: blocks, ManagesVersions: true, Private: private,
			AllowsDomainGap: value.GetBool(model.AllowDomainGap, false),
		}
	}
	prior, planned, config = state(call.Prior), state(call.Planned), state(call.Config)
	return prior, planned, config, err
}

// id returns the ID of the resource, or "" while any part of it is unknown.
func (r pinnedResource) id(state model.State) string {
	var name catalog.Value
	if kind := r.kinds[0]; kind.HasNames() {
		name = state.Blocks.One(kind.Name)[catalog.NameField]
	}
	if state.ID == "" || state.Cloned == 0 || name.Unknown {
		return ""
	}
	return model.PinnedID(state.ID, state.Cloned, name.Text)
}

func (r pinnedResource) store(ctx context.Context, d *schema.ResourceData, state model.State, locked bool) error {
	shim.CallFrom(ctx).SetBlocks(state.Blocks)
	shim.SetPrivateState(ctx, state.Private)
	d.SetId(r.id(state))
	return crud.SetAll(d, map[string]any{"version": state.Cloned, "locked": locked})
}

func (r pinnedResource) apply(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
	prior, planned, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	result, locked, err := newPinned(ctx).Apply(ctx, prior, planned, config)
	if err != nil && (prior.ID != "" || result.ID == "") {
		// Without a result, the shim keeps the prior state.
		shim.SetPrivateState(ctx, result.Private)
		return err
	}
	return errors.Join(err, r.store(ctx, d, result, locked))
}

func (r pinnedResource) read(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	importing := shim.CallFrom(ctx).Prior.Get("locked").IsNull()
	current, locked, err := newPinned(ctx).Refresh(ctx, prior, importing)
	if errors.Is(err, version.ErrDeleted) || errors.Is(err, engine.ErrAbsent) {
		return crud.ErrGone
	} else if err != nil {
		return err
	}
	return r.store(ctx, d, current, locked)
}

func (r pinnedResource) destroy(ctx context.Context, _ *api.Client, _ *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return newPinned(ctx).Destroy(ctx, prior)
}

func (r pinnedResource) startImport(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	serviceID, version, name, err := model.ParsePinnedID(d.Id(), r.kinds[0].HasNames())
	if err != nil {
		return nil, err
	}
	attributes := map[string]any{"service_id": serviceID, "version": version}
	if name != "" {
		attributes[catalog.NameField] = name
	}
	return []*schema.ResourceData{d}, crud.SetAll(d, attributes)
}
