package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// entriesAtRisk is a dictionary, an ACL or a dynamic snippet that a change drops without force_destroy.
type entriesAtRisk struct {
	model.Change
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

// CheckPinnedEntriesSurvive refuses a pinned resource's changes if they would lose the entries of a dictionary or an ACL.
func (e Engine) CheckPinnedEntriesSurvive(ctx context.Context, base api.VersionRef, changes []model.Change) error {
	risks := droppedFrom(base, changes)
	for i := range risks {
		risks[i].pinned = true
	}
	return e.refuseIfNotEmpty(ctx, risks)
}

func droppedFrom(base api.VersionRef, changes []model.Change) (risks []entriesAtRisk) {
	for _, change := range changes {
		if model.DropsEntries(change) && !model.AllowsDestroy(change) {
			risks = append(risks, entriesAtRisk{Change: change, version: base})
		}
	}
	return risks
}

// risksOf returns what the changes drop from the version in state, and what else activating drops from production.
// The first are checked even in a draft, because anyone may activate that draft at Fastly.
func risksOf(prior, planned model.State, changes, inProduction []model.Change) []entriesAtRisk {
	risks := droppedFrom(prior.Version(prior.Cloned), prior.WithDeclaredContent(changes))
	covered := slices.Concat(prior.Private.Discarded, model.DroppedIDs(changes))
	for _, change := range inProduction {
		if !model.DropsEntries(change) || slices.Contains(covered, model.ContentsID(change.Kind, change.Before)) {
			continue
		}
		if block := model.ByKey(change.Kind, planned.Blocks[change.Kind.Name])[change.Kind.Key(change.Before)]; block[model.ForceDestroy].Empty() {
			risks = append(risks, entriesAtRisk{Change: change, version: prior.Version(prior.Active), onlyInActive: true})
		}
	}
	return risks
}

// ReviewContents is the plan's check. Terraform destroys the resource that manages an object's contents before it updates the
// service, so live VCL would find the object empty. Only for one that is not in use is the refusal left to the apply.
func (e Engine) ReviewContents(ctx context.Context, prior, planned model.State, changes, inProduction []model.Change) error {
	inUse, err := e.containersInUse(ctx, prior, slices.Concat(changes, inProduction))
	if err != nil {
		return err
	}
	risks := risksOf(prior, planned, changes, inProduction)
	certain := false
	for i, risk := range risks {
		risks[i].inUse, risks[i].serviceType = inUse[model.ContentsID(risk.Kind, risk.Before)], prior.Type
		certain = certain || model.IsWriteOnly(risk.Before)
	}
	used, err := e.findEntries(ctx, slices.DeleteFunc(slices.Clone(risks), func(risk entriesAtRisk) bool { return !certain && !risk.inUse }))
	if err != nil || used.Err() != nil {
		return cmp.Or(err, used.Err())
	}
	if err := e.claimLiveContents(prior, changes, inUse); err != nil {
		return err
	}
	unused, err := e.findEntries(ctx, slices.DeleteFunc(risks, func(risk entriesAtRisk) bool { return risk.inUse }))
	if refusal := unused.Err(); refusal != nil {
		e.Warn("The apply will fail if these entries remain", refusal.Error()+
			"\n\nIf this apply destroys the resource that manages all of the entries, it will succeed. Otherwise it fails, and they stay. "+
			"To rename a block, add the new one and move the entries in one apply, and remove the old one in the next.")
	}
	return err
}

// claimLiveContents refuses the changes that would empty an object while it is in use.
func (e Engine) claimLiveContents(prior model.State, changes []model.Change, inUse map[string]bool) error {
	var found check.Problems
	for _, change := range changes {
		switch label := change.Kind.Label(change.Before); {
		case model.ChangesContent(change) && change.After[model.SnippetContent].Empty() && !model.AllowsDestroy(change) && prior.Private.IsImported(model.ContentKey(change.Kind, change.Before)):
			found.Add(label, `content = "" would empty it, and this block has never declared its content: leave content out to keep it, or set force_destroy = true`)
		case model.DropsEntries(change) && inUse[model.ContentsID(change.Kind, change.Before)]:
			if e.Ledger.Record(ledger.Claim, ledger.LiveContainers, model.ContentsID(change.Kind, change.Before)).Released != nil {
				found.Add(label, "the active version uses it, and another resource in this plan would empty it before that version is replaced. %s", stopUsingFirst(change.Kind, prior.Type))
			}
		}
	}
	return found.Err()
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
	return found.Err()
}

// findEntries returns a problem for each object that has contents to lose.
func (e Engine) findEntries(ctx context.Context, risks []entriesAtRisk) (found check.Problems, err error) {
	reasons, err := parallel.Map(ctx, risks, func(ctx context.Context, risk entriesAtRisk) (string, error) {
		reason, err := version.DescribeEntries(ctx, e.Client, risk.version, risk.Kind, risk.Before)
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
			found.Add(label, "the active version %d has it and the version that replaces it would not, and %s. To keep them, add its block. "+
				"To drop them, add the block with force_destroy = true, apply, and then remove it", risk.version.Number, reasons[i])
		case risk.inUse:
			found.Add(label, "it would be removed or recreated, the active version uses it, and %s. %s. "+
				"If no resource manages its contents, you can instead set force_destroy = true in it and apply that first", reasons[i], stopUsingFirst(risk.Kind, risk.serviceType))
		case risk.Action == model.Recreate:
			found.Add(label, "it would be recreated, and %s: undo the change that recreates it, or set force_destroy = true to drop them", reasons[i])
		case risk.pinned:
			found.Add(label, "it would be removed, and %s. To drop them, set force_destroy = true and apply that first. "+
				"If the resource has only moved, as when a list under count shifts, use a moved block", reasons[i])
		default:
			found.Add(label, "it would be removed, and %s: keep the block under its name, or set force_destroy = true in it and apply that first", reasons[i])
		}
	}
	return found, nil
}
