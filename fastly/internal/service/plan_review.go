package service

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Review adds to a proposal what only Fastly can tell, and warns of what the apply may lose or be refused.
// It sends no request for a plan that starts from the active version and neither drops nor restores any contents.
func (e Engine) Review(ctx context.Context, prior State, proposal Proposal) (Proposal, error) {
	e.warnOfSharedLoggingNames(proposal)
	needsVersions := proposal.startsFromInactiveVersion(prior) || versionWithContents(prior, proposal.Changes) > 0
	var plan versionPlan
	if needsVersions && !proposal.unknownScope {
		details, err := e.details(ctx, prior)
		// If the active version has changed since the refresh, the apply says so.
		if err == nil && details.ActiveVersion() == prior.Active {
			plan, err = e.newVersionPlanner(prior, proposal.Planned, proposal.Release, details).plan(ctx)
		}
		if err != nil {
			return proposal, err
		}
	}
	proposal.FromActive = plan.fromActive
	if plan.restored != nil {
		e.Warn(fmt.Sprintf("The new version of service %s will be cloned from version %d", prior.ID, plan.base.number),
			fmt.Sprintf("Version %d lacks these objects. They get their contents back from version %d, rather than being created empty:\n\n%s",
				prior.Cloned, plan.base.number, e.ListChanges(plan.restored)))
	}
	var inProduction []Change
	if proposal.Activates && !proposal.UnknownRelease {
		inProduction = plan.changesInProduction(proposal.Changes)
		e.noteRemovedDomains(inProduction)
	}
	return proposal, e.warnOfEntriesAtRisk(ctx, prior, proposal.Planned, proposal.Changes, inProduction)
}

// changesInProduction returns what activating changes. Planned has the changes from the version in state.
func (plan versionPlan) changesInProduction(planned []Change) []Change {
	if plan.fromActive != nil {
		return plan.fromActive.Changes
	}
	return planned
}

// warnOfSharedLoggingNames only warns, because it is likely but not proven that Fastly refuses such a name.
func (e Engine) warnOfSharedLoggingNames(proposal Proposal) {
	for _, change := range proposal.Changes {
		if change.Action != Create || !isLogging(change.Kind) {
			continue
		}
		for _, kind := range proposal.Planned.kinds() {
			if kind == change.Kind || kind.Namespace() != change.Kind.Namespace() {
				continue
			}
			if namesake := byKey(kind, proposal.Planned.Blocks[kind.Name])[change.Kind.Key(change.After)]; namesake != nil {
				e.warnOfSharedName(change.Kind, kind, namesake)
			}
		}
	}
}

func (e Engine) warnOfSharedName(a, b *catalog.Kind, object catalog.Object) {
	labels := slices.Sorted(slices.Values([]string{a.Label(object), b.Label(object)}))
	e.Warn("Two logging endpoints share a name", fmt.Sprintf(
		"%s and %s have the same name. Fastly is likely to refuse that, even for different types of endpoint: rename one.", labels[0], labels[1]))
}
