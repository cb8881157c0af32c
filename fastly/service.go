package fastly

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
)

const (
	serviceTypeName = "fastly_service"
	ignoreObjects   = "ignore_objects"
)

// serviceResource is one of the resource types that hold a whole service.
type serviceResource struct {
	doc string
	// only is Either for fastly_service, which has the arguments type and manage_versions.
	only          catalog.ServiceType
	schemaVersion int
}

var serviceResources = map[string]serviceResource{
	serviceTypeName: {
		doc: "A Fastly service of either type, with all that its versions hold. One apply makes at most one version.",
	},
	"fastly_service_vcl": {
		doc:  "A delivery service, with the official provider's interface. It leaves alone each kind of which it has no block.",
		only: catalog.Delivery, schemaVersion: 1,
	},
	"fastly_service_compute": {
		doc:  "A Compute service, with the official provider's interface. It leaves alone each kind of which it has no block.",
		only: catalog.Compute,
	},
}

func serviceGroup() crud.Group {
	group := crud.Group{Resources: map[string]*schema.Resource{}, DataSources: map[string]*schema.Resource{"fastly_package_hash": packageHashDataSource()}}
	for name, r := range serviceResources {
		group.Resources[name] = r.resource()
	}
	return group
}

func (r serviceResource) kinds() catalog.Kinds { return catalog.For(r.only) }

func (r serviceResource) official() bool { return r.only != catalog.Either }

func (r serviceResource) resource() *schema.Resource {
	resource := &schema.Resource{
		Description:                    r.doc,
		Schema:                         r.schema(),
		SchemaVersion:                  r.schemaVersion,
		Timeouts:                       crud.Timeouts(),
		ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{r.validate},
		CustomizeDiff:                  r.customizeDiff,
		CreateContext:                  crud.Do("Creating the service", r.create),
		ReadContext:                    crud.Refresh("Reading the service", r.read),
		UpdateContext:                  crud.Do("Updating the service", r.update),
		DeleteContext:                  crud.Do("Destroying the service", r.destroy),
		Importer:                       &schema.ResourceImporter{StateContext: r.startImport},
	}
	if !r.official() {
		resource.Identity = &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"service_id": {Type: schema.TypeString, RequiredForImport: true, Description: "ID of the service."}}
		}}
	}
	return resource
}

func (r serviceResource) schema() map[string]*schema.Schema {
	flag := func(fallback bool, doc string) *schema.Schema {
		return &schema.Schema{Type: schema.TypeBool, Optional: true, Default: fallback, Description: doc + map[bool]string{true: " Defaults to `true`.", false: " Defaults to `false`."}[fallback]}
	}
	computed := func(valueType schema.ValueType, doc string) *schema.Schema {
		return &schema.Schema{Type: valueType, Computed: true, Description: doc}
	}
	attributes := map[string]*schema.Schema{
		"activate":       flag(true, "Put each new version in production. With `false` it stays a draft."),
		"stage":          flag(false, "Put each new version in the staging environment."),
		"force_destroy":  flag(false, "Allow destroying the service while a version is active."),
		"reuse":          flag(false, "On destroy, deactivate the service and keep it."),
		"active_version": computed(schema.TypeInt, "Version in production; 0 for none."),
		"cloned_version": computed(schema.TypeInt, "Version that the blocks describe, and that the next one is cloned from."),
		"staged_version": computed(schema.TypeInt, "Version in the staging environment; 0 for none."),
		ignoreObjects: {
			Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Objects that someone else owns, each as `kind/name` with `*` for any text. They are never changed or deleted, and blocks may refer to them.",
		},
	}
	if r.official() {
		attributes["imported"] = computed(schema.TypeBool, "Always `false`; kept for the official provider's state.")
		attributes["force_refresh"] = attributes["imported"]
	} else {
		attributes["type"] = &schema.Schema{
			Type: schema.TypeString, Optional: true, Computed: true,
			ValidateFunc: validation.StringInSlice([]string{string(catalog.Delivery), string(catalog.Compute)}, false),
			Description:  "`delivery` or `compute`; it can never change. Defaults to `delivery` for a new service.",
		}
		attributes["manage_versions"] = &schema.Schema{
			Type: schema.TypeBool, Optional: true, Computed: true,
			Description: "With `false` the resource has no blocks, and never clones or activates. A new service starts with `true` if it has " +
				"any versioned block or setting, and an imported one always; after that only setting this changes it.",
		}
	}
	for _, kind := range r.kinds() {
		if kind.Shape == catalog.TopLevel {
			maps.Copy(attributes, fieldSchemas(kind.Fields, r.official()))
		} else {
			attributes[kind.Name] = blockSchema(kind, r.official())
		}
	}
	return attributes
}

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
	planned, plannedErr := r.state(call.planned, call.memo)
	config, configErr := r.state(call.config, call.memo)
	if config.Type == catalog.Either {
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
		return crud.Set(d, attributes)
	}
	attributes["type"], attributes["manage_versions"] = string(state.Type), state.Managed
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return errors.Join(identity.Set("service_id", state.ID), crud.Set(d, attributes))
}

func accountOf(ctx context.Context, client *api.Client) service.Account {
	return service.Account{Client: client, Warn: func(title, detail string) { crud.Warn(ctx, title, detail) }}
}

func (r serviceResource) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	_, planned, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	result, err := accountOf(ctx, client).Create(ctx, planned, config)
	return errors.Join(err, r.store(ctx, d, result))
}

func (r serviceResource) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	current, err := accountOf(ctx, client).Refresh(ctx, prior)
	if errors.Is(err, service.ErrDeleted) {
		return crud.ErrGone
	} else if err != nil {
		return err
	}
	return r.store(ctx, d, current)
}

// update stores its result even on failure: left to itself, the SDK would store the plan.
func (r serviceResource) update(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	prior, planned, config, err := r.states(ctx)
	result := prior
	if err == nil {
		result, err = accountOf(ctx, client).Update(ctx, prior, planned, config)
	}
	return errors.Join(err, r.store(ctx, d, result))
}

func (r serviceResource) destroy(ctx context.Context, client *api.Client, _ *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return accountOf(ctx, client).Destroy(ctx, prior)
}

// startImport leaves the reading to the refresh that follows.
func (r serviceResource) startImport(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	text := d.Id()
	if identity, err := d.Identity(); text == "" && err == nil {
		text, _ = identity.Get("service_id").(string)
	}
	id, version, err := service.ParseImportID(text)
	if err != nil {
		return nil, err
	}
	d.SetId(id)
	return []*schema.ResourceData{d}, d.Set("cloned_version", version)
}
