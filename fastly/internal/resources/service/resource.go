// Package service has the resources that hold a whole service: fastly_service, fastly_service_vcl and fastly_service_compute.
//
// In these resources, d.Get on a block is always empty. Package shim strips the blocks before the SDK sees a value, and
// the functions here get them with r.states, and return them with r.store. The engine, in internal/service, does the work.
package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	serviceTypeName = "fastly_service"
	ignoreObjects   = "ignore_objects"
)

// serviceResource is one of the resource types that hold a whole service.
type serviceResource struct {
	name, doc string
	// serviceType is AnyType for fastly_service, which has the arguments type and manage_versions.
	serviceType   catalog.ServiceType
	schemaVersion int
}

const officialOwnership = " It has the official provider's interface. Like that provider, it ignores a kind of object, such as health checks, " +
	"while the configuration has no block of that kind, until the service is imported or a version is activated outside this resource."

var serviceResources = []serviceResource{
	{name: serviceTypeName, doc: "A delivery or Compute service, with a nested block for each object in its versions. One apply makes at most one version."},
	{name: "fastly_service_vcl", doc: "A delivery (VCL) service." + officialOwnership, serviceType: catalog.Delivery, schemaVersion: 1},
	{name: "fastly_service_compute", doc: "A Compute service." + officialOwnership, serviceType: catalog.Compute},
}

// Types returns the package's resources.
func Types() (types shim.Types) {
	types.Area, types.Parents = "services", map[string]string{"service_id": serviceTypeName}
	for _, r := range serviceResources {
		t := shim.Type{
			Name: r.name, Build: r.resource, Kinds: r.kinds(), LargeArguments: []string{model.DomainsArgument}, CleanedArguments: []string{model.DomainsArgument},
			PlanDestroy: r.planDestroy, UpgradeBlocks: r.upgradeBlocks, GenerateBlocks: r.generateBlocks, Redactor: domainRedactor,
		}
		if !r.isOfficialType() {
			t.MoveFrom = moveFromOfficialType
		}
		types.Resources = append(types.Resources, t)
	}
	return types
}

func (r serviceResource) kinds() catalog.Kinds { return catalog.For(r.serviceType) }

// isOfficialType returns true for the two types that the official provider has too.
func (r serviceResource) isOfficialType() bool { return r.serviceType != catalog.AnyType }

func (r serviceResource) resource() crud.Resource {
	resource := crud.Resource{Resource: &schema.Resource{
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
	}}
	return crud.WithListing(resource, r.listing())
}

func (r serviceResource) create(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
	_, planned, config, err := r.states(ctx)
	if err != nil {
		return err
	}
	result, err := configured.NewEngine(ctx).Create(ctx, planned, config)
	result.Private.Salt = string(outside.Salt("").OrNew(ctx))
	return errors.Join(err, r.store(ctx, d, result))
}

func (r serviceResource) read(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	if isFromOfficial(prior) {
		shim.Ledger(ctx).Record(ledger.Claim, officialStates, prior.ID)
	}
	current, err := refreshGuarded(ctx, prior)
	if errors.Is(err, version.ErrDeleted) {
		return crud.ErrGone
	} else if err != nil {
		return api.ExplainUnseenService(err)
	}
	configured.From(ctx).Account.NoteRefreshed(current)
	return errors.Join(r.store(ctx, d, current), storeUnreleased(ctx, d, prior, current))
}

// update stores its result even when it fails. Left to itself, the SDK would store the plan.
func (r serviceResource) update(ctx context.Context, _ *api.Client, d *schema.ResourceData) error {
	prior, planned, config, err := r.states(ctx)
	result := prior
	if err == nil {
		err = checkNameAndComment(ctx, prior, planned)
	}
	if err == nil {
		result, err = configured.NewEngine(ctx).Update(ctx, prior, planned, config)
	}
	if err == nil && shim.CallFrom(ctx).Planned.AnyUnknown(release.Attribute) {
		// The apply has succeeded, so a failure here only leaves the attribute for the next refresh.
		_ = storeUnreleased(ctx, d, model.State{}, result)
	}
	return errors.Join(err, r.store(ctx, d, result))
}

func (r serviceResource) destroy(ctx context.Context, _ *api.Client, _ *schema.ResourceData) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return api.ExplainUnseenService(configured.NewEngine(ctx).Destroy(ctx, prior))
}

// startImport stores only what the import ID says. The refresh that follows an import reads the service.
func (r serviceResource) startImport(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	text, listsDomains := strings.CutSuffix(strings.TrimSpace(d.Id()), model.ListsDomainsSuffix)
	id, version, err := model.ParseImportID(text)
	if err != nil {
		err = fmt.Errorf("%w. To store the domains as a list, end it with %s", err, model.ListsDomainsSuffix)
	} else if listsDomains {
		err = d.Set(model.DomainsArgument, []string{})
	}
	if err != nil {
		return nil, err
	}
	d.SetId(id)
	return []*schema.ResourceData{d}, d.Set("cloned_version", version)
}
