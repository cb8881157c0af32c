package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// detailsIfActiveUnchanged reads the service with one version embedded. It fails if the active version is not the one that
// the plan saw.
func (u *update) detailsIfActiveUnchanged(ctx context.Context, number int) (api.Details, error) {
	details, err := version.ReadDetails(ctx, u.Client, model.State{ID: u.result.ID, Type: u.result.Type, Cloned: number})
	if err == nil && details.ActiveVersion() != u.prior.Active {
		err = api.ActiveVersionChanged{Expected: u.prior.Active, Found: details.ActiveVersion(), DraftOnly: !u.release.Activates}
	}
	return details, err
}

// planVersions reads the version that the apply starts from. It fails if the service is not as the plan saw it.
func (u *update) planVersions(ctx context.Context) (plan versionPlan, err error) {
	var details api.Details
	if u.prior.ID != "" {
		if details, err = u.detailsIfActiveUnchanged(ctx, u.prior.Cloned); err != nil {
			return plan, err
		}
	}
	if plan, err = u.newVersionPlanner(u.prior, u.planned, u.release, details).plan(ctx); err != nil || u.prior.ID == "" || plan.restored != nil {
		return plan, err
	}
	return plan, u.checkBaseUnchanged(plan.base)
}

// checkBaseUnchanged fails if someone edited the draft in state after the refresh. It also fails if state that another
// release wrote has not been refreshed, and lacks a value that the apply would overwrite.
func (u *update) checkBaseUnchanged(base baseVersion) error {
	if u.prior.Private.Unfinished.IsUnread() {
		return fmt.Errorf("state lacks what the last apply wrote to version %d before it stopped, so nothing was written: plan again without -refresh=false", base.number)
	}
	hasEveryField := u.prior.Private.Catalog == catalog.Hash()
	if hasEveryField && base.number == u.prior.Private.Version {
		return nil
	}
	changed := fmt.Errorf("someone changed version %d after the plan was made, so nothing was written: plan again", base.number)
	if !hasEveryField {
		changed = fmt.Errorf("version %d is not as another release of the provider recorded it, so nothing was written: plan again without -refresh=false", base.number)
	}
	kinds, seen := u.owned.AllKinds, u.prior.Scope()
	current := model.Expand(kinds, u.prior.ToStateBlocks(seen.Filter(base.content), nil), nil)
	if appeared := model.Diff(kinds, u.owned.Filter(seen.Filter(u.prior.Expanded())), u.owned.Filter(current)); appeared != nil {
		return fmt.Errorf("%w\n\n%s", changed, u.ListChanges(appeared))
	}
	// State does not hold what others own, but that goes live with the draft too.
	if digest := u.prior.Private.DraftDigest; digest != "" && base.whole != nil && base.number == u.prior.Cloned && digest != model.DigestOf(kinds, base.whole) {
		return changed
	}
	return nil
}

// checkBeforeWriting finds all that would make the apply stop later, while nothing has been written.
func (u *update) checkBeforeWriting(ctx context.Context, plan versionPlan) error {
	var found check.Problems
	for _, change := range model.ChangesOf(plan.changes, model.Delete, catalog.Backend) {
		for _, director := range plan.base.content[catalog.Director] {
			if u.owned.Ignored.Matches(u.owned.AllKinds.Get(catalog.Director), director.Name()) && slices.Contains(director[model.DirectorBackends].List, change.Before.Name()) {
				found.Add(change.Kind.Label(change.Before), "the director %q, which ignore_objects matches, still uses it: "+
					"have the owner of that director take the backend out first", director.Name())
			}
		}
	}
	return errors.Join(found.Err(), u.keys.RequireKeys(plan.changes), u.checkEntries(ctx, plan))
}

// checkAgainstConfiguration stops two things that a plan can come to under ignore_changes. Unlike the plan, the apply is given the
// configuration as it is written.
func (u *update) checkAgainstConfiguration() error {
	var found check.Problems
	declared := model.IndexOf(u.owned.AllKinds, model.Expand(u.owned.AllKinds, u.config.Blocks, nil))
	for _, change := range u.changes {
		// Domains and headers have two forms each. An object that has changed form is in neither, if only the new one is ignored.
		hasTwoForms := change.Kind.Name == catalog.Domain || change.Kind.Name == catalog.Header
		if hasTwoForms && change.Action == model.Delete && declared.ObjectOf(change) != nil {
			found.Add(change.Kind.Label(change.Before), "the plan deletes it, although the configuration has it, so nothing was written. "+
				"It has changed form, and ignore_changes names only one of the two: ignore both, or neither for one apply")
		}
	}
	if found.Err() != nil || !u.prior.Private.Unfinished.IsFirstVersion() {
		return found.Err()
	}
	planned, config, quiet := u.planned, u.config, u.Engine
	planned.Private, config.ManagesVersions, quiet.Warn = u.prior.Private, planned.ManagesVersions, func(string, string) {}
	rest, err := quiet.Plan(planned, planner.Config{State: config})
	if err == nil && (len(rest.Changes) > 0 || config.Activate != planned.Activate) {
		err = fmt.Errorf("the plan would leave the create of this service unfinished, so nothing was written. Terraform takes the rest of a create for an update: "+
			"remove ignore_changes until it has finished.\n\n%s", u.ListChanges(rest.Changes))
	}
	return err
}

// checkEntries refuses to drop an object that has contents. It goes by the real base where it can, because an
// object that the plan showed as new may exist already.
func (u *update) checkEntries(ctx context.Context, plan versionPlan) error {
	changes := plan.changes
	if plan.restored != nil {
		changes = u.changes
	}
	return u.refuseIfNotEmpty(ctx, risksOf(u.prior, u.planned, changes, plan.changesInProduction(u.release.Activates, u.changes)))
}
