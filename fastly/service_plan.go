package fastly

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-multierror"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// validate judges each block by itself, which needs no state.
func (r serviceResource) validate(ctx context.Context, _ schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	_, _, config, err := r.states(ctx)
	found := multierror.Append(err, service.CheckValues(r.kinds(), config.Blocks))
	for _, pattern := range config.Ignore {
		if err := service.CheckPattern(pattern); err != nil {
			found = multierror.Append(found, fmt.Errorf("ignore_objects: %q %w", pattern, err))
		}
	}
	response.Diagnostics = invalid(found)
}

func invalid(found *multierror.Error) (each diag.Diagnostics) {
	for _, problem := range found.WrappedErrors() {
		each = append(each, diag.Diagnostic{Severity: diag.Error, Summary: "Invalid service configuration", Detail: problem.Error()})
	}
	return each
}

// customizeDiff checks the blocks together, plans them, and says what the apply will do.
func (r serviceResource) customizeDiff(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	prior, _, state, err := r.states(ctx)
	if err != nil {
		return err
	}
	call, provider := exchangeIn(ctx), meta.(*configured)
	given := arguments{call.config}
	config := service.Config{State: state, UnknownScope: given.unknown("manage_versions", ignoreObjects), UnknownRelease: given.unknown("activate", "stage")}
	if !r.official() {
		if err := errors.Join(planType(d, given, prior, &config), planManageVersions(d, given, prior, &config)); err != nil {
			return err
		}
	}
	if prior.ID == "" {
		prior = service.Blank(config.State)
	}

	account := accountOf(ctx, provider.client)
	proposal, err := account.Plan(prior, config)
	if err == nil {
		err = account.Guard(ctx, api.VersionRef{Service: prior.ID, Number: prior.Cloned}, proposal.Changes)
	}
	if err != nil {
		return err
	}
	call.answer(proposal.Planned.Blocks, prior.Memo)
	if !given.unknown(ignoreObjects) {
		call.attributes = spellPatterns(config.Ignore, call.prior, call.config)
	}
	if provider.summary != summaryOff {
		if title, detail := proposal.Summary(provider.summary == summaryFull); title != "" {
			shim.Warn(ctx, title, detail)
		}
	}

	vague := config.UnknownScope || config.UnknownRelease
	for name, changes := range map[string]bool{"cloned_version": proposal.NewVersion, "active_version": proposal.Activates, "staged_version": proposal.Stages} {
		if changes || vague {
			err = errors.Join(err, d.SetNewComputed(name))
		}
	}
	return err
}

func planType(d *schema.ResourceDiff, given arguments, prior service.State, config *service.Config) error {
	switch {
	case prior.ID != "" && given.text("type", string(prior.Type)) != string(prior.Type):
		return fmt.Errorf("type: Fastly cannot turn a %s service into a %s one: set type = %q, or declare a new resource", prior.Type, config.Type, prior.Type)
	case prior.ID != "":
		config.Type = prior.Type
		return nil
	case given.unknown("type"):
		config.Type, config.UnknownScope = catalog.AnyType, true
		return nil
	}
	config.Type = catalog.ServiceType(given.text("type", string(catalog.Delivery)))
	return d.SetNew("type", string(config.Type))
}

func planManageVersions(d *schema.ResourceDiff, given arguments, prior service.State, config *service.Config) error {
	if !given.get("manage_versions").IsNull() {
		return nil
	}
	surely, maybe := config.Blocks.Versioned()
	if prior.ID != "" {
		if config.Managed = prior.Managed; prior.Managed && prior.Blocks.HasNamed() && !config.Blocks.HasNamed() {
			return errors.New("the configuration has no blocks left: set manage_versions = true to delete them all from the service, " +
				"or manage_versions = false to leave them at Fastly and manage the service alone")
		}
		return nil
	}
	// Apply plans again, and may not contradict this plan if the unknown sets turn out empty.
	if config.Managed = maybe; maybe && !surely {
		return d.SetNewComputed("manage_versions")
	}
	return d.SetNew("manage_versions", surely)
}
