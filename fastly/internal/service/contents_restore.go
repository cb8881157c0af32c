package service

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// A dictionary, an ACL or a dynamic snippet that is created again has a new ID and no contents. The only way to get the
// old ID back is to clone a version that has it. This file does that when the configuration has a block that the version
// in state lacks: after a rollback outside Terraform, or after a draft of ours removed it.

// leftBehind returns PrivateState.LeftBehind for the state that a refresh has read.
func leftBehind(prior, current State) map[string]int {
	left := map[string]int{}
	maps.Copy(left, prior.Private.LeftBehind)
	kinds := where(current.kinds(), HasContents)
	if current.Cloned != prior.Cloned {
		for kind, object := range prior.Blocks.each(kinds) {
			left[objectKey(kind, object)] = prior.Cloned
		}
	}
	for kind, object := range current.Blocks.each(kinds) {
		delete(left, objectKey(kind, object))
	}
	return left
}

// versionWithContents returns the version that may have the contents of an object that the changes create, or 0.
// The active version comes first, because its contents are in use.
func versionWithContents(prior State, changes []Change) (number int) {
	for _, change := range changes {
		if change.Action != Create || !HasContents(change.Kind) {
			continue
		}
		number = max(number, prior.Private.LeftBehind[objectKey(change.Kind, change.After)])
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
	restored := where(plan.changes, func(change Change) bool { return restores(other, change) })
	if len(restored) == 0 {
		return plan, nil
	}
	if plan.base.whole == nil {
		if plan.base, err = p.read(ctx, p.details, plan.base.number, true); err != nil {
			return plan, err
		}
	}
	if !plan.leftovers && p.hasSameUnownedObjects(plan.base, other) && p.hasSameContents(plan.base, other) {
		return versionPlan{base: other, changes: diff(p.owned.allKinds, p.owned.filter(other.content), p.wanted), restored: restored}, nil
	}
	var found problems
	for _, change := range restored {
		if !p.release.Activates || allowsDestroy(change) {
			continue
		}
		old := byKey(change.Kind, other.content[change.Kind.Name])[change.Kind.Key(change.After)]
		reason, err := describeEntries(ctx, p.Client, p.prior.version(number), change.Kind, old.With(snippetContent, change.After[snippetContent]))
		if err != nil {
			return plan, err
		}
		if reason != "" {
			found.add(change.Kind.Label(change.After), "it would go live new and empty, although it is in version %d and %s there. The apply has to clone version %d, "+
				"which lacks it, to keep another object that only that version has. Apply with activate = false, copy the contents from the ID %s into the new object, "+
				"and then activate. Or set force_destroy = true in it to start empty", number, reason, plan.base.number, contentsID(change.Kind, old))
		}
	}
	return plan, found.err()
}

// restores returns true if a version has the object that a change creates, in a form that need not be recreated.
func restores(other baseVersion, change Change) bool {
	if change.Action != Create || !HasContents(change.Kind) {
		return false
	}
	existing := byKey(change.Kind, other.content[change.Kind.Name])[change.Kind.Key(change.After)]
	update, _ := compare(change.Kind, existing, change.After)
	return update.Action == Update
}

func (p versionPlanner) hasSameUnownedObjects(a, b baseVersion) bool {
	unowned := func(whole Blocks) Blocks {
		rest := Blocks{}
		for _, kind := range p.owned.allKinds {
			rest[kind.Name] = slices.DeleteFunc(slices.Clone(whole[kind.Name]), func(object catalog.Object) bool { return p.owned.has(kind, object) })
		}
		return rest
	}
	return compareVersions(p.owned.allKinds, unowned(a.whole), unowned(b.whole)) == nil
}

// hasSameContents returns true if each wanted object that has contents in base has the same ones in other.
func (p versionPlanner) hasSameContents(base, other baseVersion) bool {
	for _, kind := range where(p.owned.allKinds, HasContents) {
		wanted, inOther := byKey(kind, p.wanted[kind.Name]), byKey(kind, other.whole[kind.Name])
		for key, object := range byKey(kind, base.whole[kind.Name]) {
			mayBeWanted := wanted[key] != nil || hasUnknownNames(kind, p.wanted[kind.Name])
			if mayBeWanted && contentsID(kind, object) != contentsID(kind, inOther[key]) {
				return false
			}
		}
	}
	return true
}
