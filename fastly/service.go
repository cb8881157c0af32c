package fastly

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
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
		doc:  "A delivery service, with the official provider's interface. It leaves alone each kind of which it has no block, until an import or an activation from outside.",
		only: catalog.Delivery, schemaVersion: 1,
	},
	"fastly_service_compute": {
		doc:  "A Compute service, with the official provider's interface. It leaves alone each kind of which it has no block, until an import or an activation from outside.",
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

func (r serviceResource) official() bool { return r.only != catalog.AnyType }

func (r serviceResource) resource() *schema.Resource {
	resource := &schema.Resource{
		Description:                    r.doc,
		Schema:                         r.schema(),
		SchemaVersion:                  r.schemaVersion,
		Timeouts:                       crud.Timeouts(),
		ValidateRawResourceConfigFuncs: []schema.ValidateRawResourceConfigFunc{r.validate},
		CustomizeDiff:                  r.customizeDiff,
		CreateContext:                  crud.Adapt("Creating the service", r.create),
		ReadContext:                    crud.AdaptRead("Reading the service", r.read),
		UpdateContext:                  crud.Adapt("Updating the service", r.update),
		DeleteContext:                  crud.Adapt("Destroying the service", r.destroy),
		Importer:                       &schema.ResourceImporter{StateContext: r.startImport},
	}
	if !r.official() {
		resource.Identity = &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"service_id": {Type: schema.TypeString, RequiredForImport: true, Description: "ID of the service."}}
		}}
	}
	return resource
}

func accountOf(ctx context.Context, client *api.Client) service.Account {
	return service.Account{Client: client, Warn: func(title, detail string) { shim.Warn(ctx, title, detail) }}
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
