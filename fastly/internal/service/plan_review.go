package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Review adds to a proposal what only Fastly can tell, and warns of what the apply may lose or be refused.
// It sends no request for a plan that starts from the active version and neither adds a domain, changes a shield nor drops or restores
// any contents, unless an apply has left a draft unfinished, ignore_objects loses a pattern or someone has made a change outside the resource.
func (e Engine) Review(ctx context.Context, prior model.State, proposal Proposal) (_ Proposal, err error) {
	if proposal.outside, err = e.readOutsideChanges(ctx, prior, proposal); err != nil {
		return proposal, err
	}
	// With ignore_changes = all, Terraform would report no changes for a service that has never gone live.
	if prior.Private.Unfinished.Activates && !proposal.Activates && !proposal.UnknownRelease && len(proposal.Changes) == 0 {
		return proposal, errors.New("the create of this service stopped before it was activated, and this plan would neither write nor activate anything: " +
			"remove ignore_changes and keep activate = true until the create has finished")
	}
	e.warnOfDeletedFirewall(prior, proposal)
	e.warnOfUnignored(ctx, prior, proposal)
	// With an unknown scope, these wait until Terraform plans again during the apply, when it is known which objects are new.
	if !proposal.unknownScope {
		e.warnOfUnshieldedImageOptimizer(prior, proposal.Planned)
		if err := e.ReviewNewValues(ctx, proposal.Changes); err != nil {
			return proposal, err
		}
	}
	e.warnOfSharedLoggingNames(proposal)
	needsVersions := proposal.startsFromInactiveVersion(prior) || versionWithContents(prior, proposal.Changes) > 0 ||
		proposal.NewVersion && prior.Private.Unfinished.Version > 0
	var plan versionPlan
	if needsVersions && !proposal.unknownScope {
		details, err := version.ReadDetails(ctx, e.Client, prior)
		switch {
		case err != nil:
		case details.ActiveVersion() == prior.Active:
			plan, err = e.newVersionPlanner(prior, proposal.Planned, proposal.Release, details).plan(ctx)
		default:
			e.Warn("The active version has changed since the last refresh", fmt.Sprintf(
				"This plan does not show what would change in production for service %s, and its apply will fail. Plan again, with a refresh.", prior.ID))
		}
		if err != nil {
			return proposal, err
		}
	}
	proposal.FromActive, proposal.whyNotContinued = plan.fromActive, plan.whyNotContinued
	proposal.Writes, proposal.usesUnfinished = proposal.countWrites(prior, plan.continuation), plan.continuation != nil
	if proposal.usesUnfinished && !plan.continuation.clones {
		proposal.Continues = plan.continuation.draft.number
	}
	if plan.restored != nil {
		e.Warn(fmt.Sprintf("The new version of service %s will be cloned from version %d", prior.ID, plan.base.number),
			fmt.Sprintf("Version %d lacks these objects. They get their contents back from version %d, rather than being created empty:\n\n%s",
				prior.Cloned, plan.base.number, e.ListChanges(plan.restored)))
	}
	inProduction := plan.changesInProduction(proposal.Activates && !proposal.UnknownRelease, proposal.Changes)
	if err := e.ReviewDomains(ctx, prior, proposal, inProduction); err != nil {
		return proposal, err
	}
	return proposal, e.ReviewContents(ctx, prior, proposal.Planned, proposal.Changes, inProduction)
}

// changesInProduction returns what activating changes, if the apply activates. Planned has the changes from the version in state.
func (plan versionPlan) changesInProduction(activates bool, planned []model.Change) []model.Change {
	switch {
	case !activates:
		return nil
	case plan.fromActive != nil:
		return plan.fromActive.Changes
	}
	return planned
}

// warnOfSharedLoggingNames only warns, because it is likely but not proven that Fastly refuses such a name.
func (e Engine) warnOfSharedLoggingNames(proposal Proposal) {
	for _, change := range proposal.Changes {
		if change.Action != model.Create || !model.IsLogging(change.Kind) {
			continue
		}
		for _, kind := range proposal.Planned.Kinds() {
			if kind == change.Kind || kind.Namespace() != change.Kind.Namespace() {
				continue
			}
			if namesake := model.ByKey(kind, proposal.Planned.Blocks[kind.Name])[change.Kind.Key(change.After)]; namesake != nil {
				labels := model.SortedSet([]string{change.Kind.Label(namesake), kind.Label(namesake)})
				e.Warn("Two logging endpoints share a name", strings.Join(labels, " and ")+
					" have the same name. Fastly is likely to refuse that, even for different types of endpoint: rename one.")
			}
		}
	}
}
