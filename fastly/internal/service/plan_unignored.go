package service

import (
	"context"
	"fmt"
	"slices"
)

// warnOfUnignored lists the objects that ignore_objects stops matching and that have no block. State lacks them until the refresh
// after this apply, so it is the next plan that deletes them.
func (e Engine) warnOfUnignored(ctx context.Context, prior State, proposal Proposal) {
	planned := proposal.Planned
	dropsPattern := slices.ContainsFunc(prior.Ignore, func(pattern string) bool { return !slices.Contains(planned.Ignore, pattern) })
	if !dropsPattern || proposal.unknownScope || !planned.ManagesVersions {
		return
	}
	// The reads only decide whether to warn, so their failure is no reason to refuse the plan.
	if later, err := e.unignoredDeletions(ctx, prior, proposal); err != nil {
		e.Warn("The next plan may delete objects from service "+quotedName(prior, planned),
			"ignore_objects loses a pattern, and the provider could not read which objects it matched. The error was: "+err.Error())
	} else if len(later) > 0 {
		e.Warn("The next plan will delete objects from service "+quotedName(prior, planned), fmt.Sprintf(
			"ignore_objects no longer matches these objects, and the configuration has no blocks for them. This apply leaves them, and the next plan deletes them:\n\n%s\n\n"+
				"To keep them, declare them or keep the pattern.", e.ListChanges(later)))
	}
}

func (e Engine) unignoredDeletions(ctx context.Context, prior State, proposal Proposal) ([]Change, error) {
	details, err := e.details(ctx, prior)
	if err != nil {
		return nil, err
	}
	planned := proposal.Planned
	owned, ignored := planned.scope(), prior.Ignore.compile()
	content, err := e.readVersion(ctx, prior, details, prior.Cloned, owned, planned.Ignore)
	if err != nil {
		return nil, err
	}
	shown := DriftOf(proposal.Changes).changes
	return slices.DeleteFunc(diff(owned.allKinds, owned.filter(content), owned.filter(planned.expanded())), func(change Change) bool {
		return change.Action != Delete || !ignored.matches(change.Kind, change.Before.Name()) || shown[objectKey(change.Kind, change.Before)].Kind != nil
	}), nil
}
