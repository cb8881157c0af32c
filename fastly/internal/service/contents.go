package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// entriesAtRisk is a dictionary, an ACL or a dynamic snippet that a change drops without force_destroy.
type entriesAtRisk struct {
	Change
	// version has the object.
	version api.VersionRef
	// onlyInActive is true if the version in state no longer has it, so that there is no block in which to set force_destroy.
	onlyInActive bool
	// pinned is true if it belongs to a pinned resource, which has no block either.
	pinned bool
	// inUse is true if a plan has found that the active version uses it.
	inUse       bool
	serviceType catalog.ServiceType
}

// checkPinnedEntriesSurvive refuses a pinned resource's changes if they would lose the entries of a dictionary or an ACL.
func (e Engine) checkPinnedEntriesSurvive(ctx context.Context, base api.VersionRef, changes []Change) error {
	risks := droppedFrom(base, changes)
	for i := range risks {
		risks[i].pinned = true
	}
	return e.refuseIfNotEmpty(ctx, risks)
}

func droppedFrom(base api.VersionRef, changes []Change) (risks []entriesAtRisk) {
	for _, change := range changes {
		if dropsEntries(change) && !allowsDestroy(change) {
			risks = append(risks, entriesAtRisk{Change: change, version: base})
		}
	}
	return risks
}

// risksOf returns what the changes drop from the version in state, and what else activating drops from production.
// The first are checked even in a draft, because anyone may activate that draft at Fastly.
func risksOf(prior, planned State, changes, inProduction []Change) []entriesAtRisk {
	risks := droppedFrom(prior.version(prior.Cloned), prior.withDeclaredContent(changes))
	covered := slices.Concat(prior.Private.Discarded, droppedIDs(changes))
	for _, change := range inProduction {
		if !dropsEntries(change) || slices.Contains(covered, contentsID(change.Kind, change.Before)) {
			continue
		}
		if block := byKey(change.Kind, planned.Blocks[change.Kind.Name])[change.Kind.Key(change.Before)]; block[forceDestroy].Empty() {
			risks = append(risks, entriesAtRisk{Change: change, version: prior.version(prior.Active), onlyInActive: true})
		}
	}
	return risks
}

// reviewContents is the plan's check. Terraform destroys the resource that manages an object's contents before it updates the
// service, so live VCL would find the object empty. Only for one that is not in use is the refusal left to the apply.
func (e Engine) reviewContents(ctx context.Context, prior, planned State, changes, inProduction []Change) error {
	inUse, err := e.containersInUse(ctx, prior, slices.Concat(changes, inProduction))
	if err != nil {
		return err
	}
	risks := risksOf(prior, planned, changes, inProduction)
	certain := false
	for i, risk := range risks {
		risks[i].inUse, risks[i].serviceType = inUse[contentsID(risk.Kind, risk.Before)], prior.Type
		certain = certain || isWriteOnly(risk.Before)
	}
	used, err := e.findEntries(ctx, slices.DeleteFunc(slices.Clone(risks), func(risk entriesAtRisk) bool { return !certain && !risk.inUse }))
	if err != nil || used.err() != nil {
		return cmp.Or(err, used.err())
	}
	if err := e.claimLiveContents(prior, changes, inUse); err != nil {
		return err
	}
	unused, err := e.findEntries(ctx, slices.DeleteFunc(risks, func(risk entriesAtRisk) bool { return risk.inUse }))
	if refusal := unused.err(); refusal != nil {
		e.Warn("The apply will fail if these entries remain", refusal.Error()+
			"\n\nIf this apply destroys the resource that manages all of the entries, it will succeed. Otherwise it fails, and they stay. "+
			"To rename a block, add the new one and move the entries in one apply, and remove the old one in the next.")
	}
	return err
}

// claimLiveContents refuses the changes that would empty an object while it is in use.
func (e Engine) claimLiveContents(prior State, changes []Change, inUse map[string]bool) error {
	var found problems
	for _, change := range changes {
		switch label := change.Kind.Label(change.Before); {
		case changesContent(change) && change.After[snippetContent].Empty() && !allowsDestroy(change) && prior.Private.isImported(contentKey(change.Kind, change.Before)):
			found.add(label, `content = "" would empty it, and this block has never declared its content: leave content out to keep it, or set force_destroy = true`)
		case dropsEntries(change) && inUse[contentsID(change.Kind, change.Before)]:
			if e.Ledger.Record(ledger.Claim, ledger.LiveContainers, contentsID(change.Kind, change.Before)).Released != nil {
				found.add(label, "the active version uses it, and another resource in this plan would empty it before that version is replaced. %s", stopUsingFirst(change.Kind, prior.Type))
			}
		}
	}
	return found.err()
}

func stopUsingFirst(kind *catalog.Kind, serviceType catalog.ServiceType) string {
	switch {
	case kind.Name == catalog.DynamicSnippet:
		return `Use two applies: first stop using it, with type = "none" and no include, and then remove it`
	case serviceType == catalog.Compute:
		return "The provider cannot see what Compute code uses, so use three applies: stop using it, remove its items, and remove the block"
	}
	return "Use two applies: first stop using it, and then remove it"
}

func (e Engine) refuseIfNotEmpty(ctx context.Context, risks []entriesAtRisk) error {
	found, err := e.findEntries(ctx, risks)
	if err != nil {
		return err
	}
	return found.err()
}

// findEntries returns a problem for each object that has contents to lose.
func (e Engine) findEntries(ctx context.Context, risks []entriesAtRisk) (found problems, err error) {
	reasons, err := inParallel(ctx, risks, func(ctx context.Context, risk entriesAtRisk) (string, error) {
		reason, err := describeEntries(ctx, e.Client, risk.version, risk.Kind, risk.Before)
		if err != nil {
			return "", fmt.Errorf("looking for entries in %s: %w", risk.Kind.Label(risk.Before), err)
		}
		return reason, nil
	})
	if err != nil {
		return found, err
	}
	for i, risk := range risks {
		switch label := risk.Kind.Label(risk.Before); {
		case reasons[i] == "":
		case risk.onlyInActive:
			found.add(label, "the active version %d has it and the version that replaces it would not, and %s. To keep them, add its block. "+
				"To drop them, add the block with force_destroy = true, apply, and then remove it", risk.version.Number, reasons[i])
		case risk.inUse:
			found.add(label, "it would be removed or recreated, the active version uses it, and %s. %s. "+
				"If no resource manages its contents, you can instead set force_destroy = true in it and apply that first", reasons[i], stopUsingFirst(risk.Kind, risk.serviceType))
		case risk.Action == Recreate:
			found.add(label, "it would be recreated, and %s: undo the change that recreates it, or set force_destroy = true to drop them", reasons[i])
		case risk.pinned:
			found.add(label, "it would be removed, and %s. To drop them, set force_destroy = true and apply that first. "+
				"If the resource has only moved, as when a list under count shifts, use a moved block", reasons[i])
		default:
			found.add(label, "it would be removed, and %s: keep the block under its name, or set force_destroy = true in it and apply that first", reasons[i])
		}
	}
	return found, nil
}
