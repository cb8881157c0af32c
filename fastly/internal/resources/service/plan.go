package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-multierror"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/resources/blockschema"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/shim"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
)

// validate checks each block by itself, which needs no state.
func (r serviceResource) validate(ctx context.Context, _ schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	_, _, config, err := r.states(ctx)
	found := multierror.Append(err, check.Values(r.kinds(), config.Blocks))
	for _, pattern := range config.Ignore {
		if err := model.CheckPattern(pattern); err != nil {
			found = multierror.Append(found, fmt.Errorf("an element of ignore_objects %w", err))
		}
	}
	response.Diagnostics = append(blockschema.ProblemDiagnostics(found), checkDomainList(config)...)
}

// customizeDiff checks the blocks together, plans them, and says what the apply will do.
func (r serviceResource) customizeDiff(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	prior, _, state, err := r.states(ctx)
	if err != nil {
		return err
	}
	call, provider := shim.CallFrom(ctx), configured.From(ctx)
	given := call.Config
	config := planner.Config{State: state, UnknownScope: given.AnyUnknown("manage_versions", ignoreObjects), UnknownRelease: given.AnyUnknown("activate", "stage")}
	if !r.isOfficialType() {
		if err := errors.Join(planType(d, given, prior, &config), planManageVersions(d, given, prior, &config)); err != nil {
			return err
		}
	}
	e := configured.NewEngine(ctx)
	e.Replaces = call.Replaces()
	if prior, err = e.StartPlan(ctx, prior, config.State); err != nil {
		return err
	}
	if prior.ID != "" {
		if err := e.KeepService(prior.ID); err != nil {
			return err
		}
	}
	proposal, err := e.Plan(prior, config)
	if err != nil {
		return err
	}
	proposal, err = e.Review(ctx, prior, proposal)
	// Terraform plans again during apply, which repeats this check with the values that were unknown.
	if refusesUndoing(ctx, prior, proposal) {
		return nil
	}
	if !config.UnknownScope {
		subject := "service " + report.ServiceName(proposal.Planned)
		err = cmp.Or(provider.CheckVCL(ctx, subject, check.VCLChangeOf(prior, proposal.Planned, config.State), checker.Service), err)
	}
	if err != nil {
		return err
	}
	suggestDomainList(ctx, config.State)
	setBlocksAndDomains(call, proposal.Planned)
	shim.SetPrivateState(ctx, prior.Private)
	outside.SetChanged(ctx, false)
	if mayUndo(prior, proposal, config, given) {
		outside.PlanUndoing(ctx)
	}
	if !given.AnyUnknown(ignoreObjects) {
		setIgnoreObjects(call, config.Ignore, call.Prior, call.Config)
	}
	if provider.PlanSummary != configured.SummaryOff {
		summarize(ctx, d, prior, proposal, provider.ShowsText())
	}

	e.WarnOfWrites(prior, proposal)

	mayChangeAny := config.UnknownScope || config.UnknownRelease
	hasUnreleased := prior.Active > 0 && (prior.Cloned != prior.Active || !proposal.Activates)
	if hasUnreleased && (proposal.NewVersion || proposal.Activates) || prior.Active > 0 && mayChangeAny {
		err = d.SetNewComputed(release.Attribute)
	}
	for name, changes := range map[string]bool{"cloned_version": proposal.NewVersion, "active_version": proposal.Activates, "staged_version": proposal.Stages} {
		if changes || mayChangeAny {
			err = errors.Join(err, d.SetNewComputed(name))
		}
	}
	return err
}

func (r serviceResource) planDestroy(ctx context.Context, _ shim.Attributes, _ any) error {
	prior, _, _, err := r.states(ctx)
	if err != nil {
		return err
	}
	return api.ExplainUnseenService(configured.NewEngine(ctx).PlanDestroy(ctx, prior))
}

// planType plans the type argument, which a new service may leave out and an existing one cannot change.
func planType(d *schema.ResourceDiff, given shim.Attributes, prior model.State, config *planner.Config) error {
	switch {
	case prior.ID != "" && given.GetString("type", string(prior.Type)) != string(prior.Type):
		return fmt.Errorf("type: Fastly cannot turn a %s service into a %s one: set type = %q, or declare a new resource", prior.Type, config.Type, prior.Type)
	case prior.ID != "":
		config.Type = prior.Type
		return nil
	case given.AnyUnknown("type"):
		config.Type, config.UnknownScope = catalog.AnyType, true
		return nil
	}
	config.Type = catalog.ServiceType(given.GetString("type", string(catalog.Delivery)))
	return d.SetNew("type", string(config.Type))
}

// planManageVersions plans manage_versions when the configuration leaves it out. A new service manages its versions if it
// has anything to put in them, and an existing one goes on as it was.
func planManageVersions(d *schema.ResourceDiff, given shim.Attributes, prior model.State, config *planner.Config) error {
	if !given.Get("manage_versions").IsNull() {
		return nil
	}
	hasVersioned, mayHaveVersioned := config.Blocks.Versioned()
	if prior.ID != "" {
		if config.ManagesVersions = prior.ManagesVersions; prior.ManagesVersions && prior.Blocks.HasNamed() && !config.Blocks.HasNamed() {
			return errors.New("the configuration has no blocks left: set manage_versions = true to delete them all from the service, " +
				"or manage_versions = false to leave them at Fastly and manage the service alone")
		}
		return nil
	}
	// Terraform plans again during apply, and that plan may not contradict this one if the unknown sets turn out to be empty.
	if config.ManagesVersions = mayHaveVersioned; mayHaveVersioned && !hasVersioned {
		return d.SetNewComputed("manage_versions")
	}
	return d.SetNew("manage_versions", hasVersioned)
}
