package service

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// checkOtherResources compares a plan with those of the other pinned resources. Whichever of two is planned second finds their
// conflict, so the result does not depend on their order.
func (p Pinned) checkOtherResources(ctx context.Context, plan intent) (err error) {
	duplicates, handovers := p.Cache.owners.recordPlan(plan)
	if len(duplicates) > 0 {
		err = p.checkDuplicate(plan, duplicates[0])
	}
	for _, h := range handovers {
		err = errors.Join(err, p.checkHandover(ctx, h))
	}
	return err
}

// checkDuplicate refuses two resources for one object. It only warns if neither can undo what the other writes.
func (p Pinned) checkDuplicate(plan, other intent) error {
	kind, object := pinnedObject(plan.config.Blocks)
	problem := fmt.Sprintf("%s in version %d of service %s is declared by two resources", kind.Label(object), plan.config.Cloned, plan.config.ID)
	const advice = "give each its own name, or keep only one of them"
	if field := firstDifference(plan.config.Blocks, other.config.Blocks); field != "" {
		return fmt.Errorf("%s, which would overwrite each other's %s: %s", problem, field, advice)
	}
	if hasContents(kind) && (!plan.keepsObject() || !other.keepsObject()) {
		return fmt.Errorf("%s, and removing either could delete its contents: %s", problem, advice)
	}
	p.Warn("Two resources manage one object", fmt.Sprintf("The %s: %s.", problem, advice))
	return nil
}

// keepsObject is true if the resource already has in state the object that it claims.
func (i intent) keepsObject() bool {
	_, releases := i.release()
	return i.prior.ID != "" && !releases
}

// firstDifference names a field to which two configurations are known to give different values.
func firstDifference(a, b Blocks) string {
	for _, kind := range catalog.For(catalog.AnyType) {
		first, second := a.One(kind.Name), b.One(kind.Name)
		if first == nil || second == nil {
			continue
		}
		one, other := withDefaults(kind.Fields, first), withDefaults(kind.Fields, second)
		for i := range kind.Fields {
			field := &kind.Fields[i]
			written := field.Role == catalog.Versioned || field.Role == catalog.Immediate || field.Role == catalog.InlineCondition
			leftToOther := (field.KeptWhenOmitted || field.KeptWhenEmpty) && (!first.Has(field.Name) || !second.Has(field.Name))
			x, y := one[field.Name], other[field.Name]
			if written && !leftToOther && x.Known() && y.Known() && !field.Equal(x, y) {
				return field.Name
			}
		}
	}
	return ""
}

// checkHandover refuses to pass an object from one resource to another if that could lose its contents. The resource that gives
// the object up may be both planned and applied first. It then cannot tell the handover from a plain removal, and deletes it.
func (p Pinned) checkHandover(ctx context.Context, h handover) error {
	kind, object := pinnedObject(h.from.prior.Blocks)
	// Terraform destroys a deposed object only after it has applied the resource that replaced it.
	deposed := h.from.destroys() && h.to.keepsObject() && h.to.prior.Private.Pinned.TookOver
	if !hasContents(kind) || deposed {
		return nil
	}
	atRisk, loss, err := p.lossInHandover(ctx, h)
	if err != nil || !atRisk {
		return err
	}
	problem := kind.Label(object) + " passes from one resource to another, as when a list shifts under count. " +
		"Terraform may apply the one that gives it up first, which would delete it"
	const advice = "Use for_each in place of count, and a moved block for each new address, so that each object stays with its resource. " +
		"Or take the resource that gives it up out of state, with terraform state rm"
	if loss != "" {
		return fmt.Errorf("%s, and %s. %s", problem, loss, advice)
	}
	p.Warn("An object may be created again, with a new ID", fmt.Sprintf("The %s. %s.", problem, advice))
	return nil
}

// lossInHandover says whether the object may be deleted, and what would be lost with it.
func (p Pinned) lossInHandover(ctx context.Context, h handover) (atRisk bool, loss string, err error) {
	prior := h.from.prior
	service, unlock := p.Cache.lock(prior.ID)
	defer unlock()
	v, err := service.open(ctx, p.Engine, prior.version(prior.Cloned))
	if err != nil {
		return false, "", err
	}
	deletesFrom, exists := service.details.Version(h.from.releasedIn())
	if exists && !deletesFrom.Editable() || service.claimed[h.from.releasedIn()][identity(prior.Blocks)] {
		return false, "", nil
	}
	found, err := v.find(ctx, prior.Blocks)
	kind, inState := pinnedObject(prior.Blocks)
	held := found.One(kind.Name)
	switch {
	case err != nil || held == nil:
		return false, "", err
	case kind.Name == catalog.DynamicSnippet:
		snippets := []catalog.Object{held.With(snippetContent, catalog.Value{})}
		err = p.readSnippets(ctx, prior.ID, snippets)
		live, declared := snippets[0][snippetContent], h.to.config.Blocks.One(kind.Name)[snippetContent]
		if !live.Empty() && !kind.Fields.Get(snippetContent).Equal(live, declared) {
			loss = "it has content that the configuration does not"
		}
	case inState[forceDestroy].Bool:
		// Without force_destroy, the deletion of a dictionary or an ACL that has entries is itself refused.
		loss, err = p.describeEntries(ctx, v.VersionRef, kind, held)
	}
	return true, loss, err
}

// warnOfUnknownTarget warns where an unknown value keeps the plan from telling whether contents will be deleted.
func (p Pinned) warnOfUnknownTarget(plan intent) {
	kind, object := pinnedObject(plan.prior.Blocks)
	if _, named := plan.claim(); object == nil || !hasContents(kind) || named && plan.config.ID != "" {
		return
	}
	p.Warn("The plan cannot tell whether an object keeps its contents", fmt.Sprintf(
		"The service_id or the name of %s is not known until apply. If both turn out the same, it keeps its ID and its contents. "+
			"If either changes, its contents do not follow it.", kind.Label(object)))
}
