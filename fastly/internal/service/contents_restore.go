package service

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// A dictionary, an ACL or a dynamic snippet that is created again has a new ID and no contents. The only way to get the
// old ID back is to clone a version that has it. This file does that when the configuration has a block that the version
// in state lacks: after a rollback outside Terraform, or after a draft of ours removed it.

// leftBehind returns PrivateState.LeftBehind for the state that a refresh has read.
func leftBehind(prior, current model.State) map[string]int {
	left := map[string]int{}
	maps.Copy(left, prior.Private.LeftBehind)
	kinds := model.Where(current.Kinds(), model.HasContents)
	if current.Cloned != prior.Cloned {
		for kind, object := range prior.Blocks.Each(kinds) {
			left[model.ObjectKey(kind, object)] = prior.Cloned
		}
	}
	for kind, object := range current.Blocks.Each(kinds) {
		delete(left, model.ObjectKey(kind, object))
	}
	return left
}

// versionWithContents returns the version that may have the contents of an object that the changes create, or 0.
// The active version comes first, because its contents are in use.
func versionWithContents(prior model.State, changes []model.Change) (number int) {
	for _, change := range changes {
		if change.Action != model.Create || !model.HasContents(change.Kind) {
			continue
		}
		number = max(number, prior.Private.LeftBehind[model.ObjectKey(change.Kind, change.After)])
		if number == 0 && prior.Active > 0 && prior.Cloned != prior.Active {
			return prior.Active
		}
	}
	return number
}

// restoreContents returns a plan that clones the version with the contents, if that changes nothing else. Otherwise it
// fails if production would get an empty object in place of one that has contents.
func (p versionPlanner) restoreContents(ctx context.Context, plan versionPlan) (versionPlan, error) {
	number := versionWithContents(p.prior, plan.changes)
	if _, exists := p.details.Version(number); !exists {
		return plan, nil
	}
	other, err := p.read(ctx, p.details, number, true)
	if err != nil {
		return plan, err
	}
	restored := model.Where(plan.changes, func(change model.Change) bool { return restores(other, change) })
	if len(restored) == 0 {
		return plan, nil
	}
	if plan.base.whole == nil {
		if plan.base, err = p.read(ctx, p.details, plan.base.number, true); err != nil {
			return plan, err
		}
	}
	if !plan.leftovers && p.hasSameUnownedObjects(plan.base, other) && p.hasSameContents(plan.base, other) {
		return versionPlan{base: other, changes: model.Diff(p.owned.AllKinds, p.owned.Filter(other.content), p.wanted), restored: restored}, nil
	}
	var found check.Problems
	for _, change := range restored {
		if !p.release.Activates || model.AllowsDestroy(change) {
			continue
		}
		old := model.ByKey(change.Kind, other.content[change.Kind.Name])[change.Kind.Key(change.After)]
		reason, err := version.DescribeEntries(ctx, p.Client, p.prior.Version(number), change.Kind, old.With(model.SnippetContent, change.After[model.SnippetContent]))
		if err != nil {
			return plan, err
		}
		if reason != "" {
			found.Add(change.Kind.Label(change.After), "it would go live new and empty, although it is in version %d and %s there. The apply has to clone version %d, "+
				"which lacks it, to keep another object that only that version has. Apply with activate = false, copy the contents from the ID %s into the new object, "+
				"and then activate. Or set force_destroy = true in it to start empty", number, reason, plan.base.number, model.ContentsID(change.Kind, old))
		}
	}
	return plan, found.Err()
}

// restores returns true if a version has the object that a change creates, in a form that need not be recreated.
func restores(other baseVersion, change model.Change) bool {
	if change.Action != model.Create || !model.HasContents(change.Kind) {
		return false
	}
	existing := model.ByKey(change.Kind, other.content[change.Kind.Name])[change.Kind.Key(change.After)]
	update, _ := model.Compare(change.Kind, existing, change.After)
	return update.Action == model.Update
}

func (p versionPlanner) hasSameUnownedObjects(a, b baseVersion) bool {
	unowned := func(whole model.Blocks) model.Blocks {
		rest := model.Blocks{}
		for _, kind := range p.owned.AllKinds {
			rest[kind.Name] = slices.DeleteFunc(slices.Clone(whole[kind.Name]), func(object catalog.Object) bool { return p.owned.Has(kind, object) })
		}
		return rest
	}
	return model.CompareVersions(p.owned.AllKinds, unowned(a.whole), unowned(b.whole)) == nil
}

// hasSameContents returns true if each wanted object that has contents in base has the same ones in other.
func (p versionPlanner) hasSameContents(base, other baseVersion) bool {
	for _, kind := range model.Where(p.owned.AllKinds, model.HasContents) {
		wanted, inOther := model.ByKey(kind, p.wanted[kind.Name]), model.ByKey(kind, other.whole[kind.Name])
		for key, object := range model.ByKey(kind, base.whole[kind.Name]) {
			mayBeWanted := wanted[key] != nil || model.HasUnknownNames(kind, p.wanted[kind.Name])
			if mayBeWanted && model.ContentsID(kind, object) != model.ContentsID(kind, inOther[key]) {
				return false
			}
		}
	}
	return true
}
