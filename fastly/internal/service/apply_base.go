package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// baseVersion is the version that an apply starts from, as Fastly holds it.
type baseVersion struct {
	number  int
	content Blocks
	comment string
	locked  bool
}

// detailsIfActiveUnchanged reads the service with one version embedded. It fails if the active version is not the one that
// the plan saw.
func (u *update) detailsIfActiveUnchanged(ctx context.Context, number int) (api.Details, error) {
	details, err := u.details(ctx, State{ID: u.result.ID, Type: u.result.Type, Cloned: number})
	if err == nil && details.ActiveVersion() != u.prior.Active {
		err = api.ActiveVersionChanged{Expected: u.prior.Active, Found: details.ActiveVersion()}
	}
	return details, err
}

// readBase reads the version that the apply starts from. It fails if the service is not as the plan saw it.
func (u *update) readBase(ctx context.Context, owned scope) (baseVersion, error) {
	if u.prior.ID == "" {
		return baseVersion{number: 1, content: u.prior.expanded()}, nil
	}
	details, err := u.detailsIfActiveUnchanged(ctx, u.prior.Cloned)
	if err != nil {
		return baseVersion{}, err
	}
	summary, _ := details.Version(u.prior.baseVersion(details.Service))
	from := baseVersion{number: int(summary.Number), comment: summary.Comment, locked: !summary.Editable()}
	if from.content, err = u.readVersion(ctx, u.prior, details, from.number, owned, u.planned.Ignore); err != nil {
		return baseVersion{}, err
	}
	if from.number == u.prior.Private.Version {
		return from, nil
	}
	seen := u.prior.scope()
	current := expand(owned.allKinds, u.prior.toStateBlocks(seen.filter(from.content), nil), nil)
	if appeared := diff(owned.allKinds, owned.filter(seen.filter(u.prior.expanded())), owned.filter(current)); appeared != nil {
		return baseVersion{}, fmt.Errorf("someone changed version %d after the plan was made, so nothing was written: plan again\n\n%s", from.number, u.ListChanges(appeared))
	}
	return from, nil
}

// changesTo returns the changes that turn base into wanted, but deletes only objects that the plan saw. Any other object, of
// a kind that has just become owned, is left over for the next plan to show.
func (u *update) changesTo(owned scope, base, wanted Blocks) (changes []Change, leftovers bool) {
	inState, ours := u.prior.expanded(), owned.filter(base)
	inUse := usedConditions(owned.allKinds, wanted)
	for _, kind := range owned.allKinds {
		seen, kept := byKey(kind, inState[kind.Name]), byKey(kind, wanted[kind.Name])
		ours[kind.Name] = slices.DeleteFunc(ours[kind.Name], func(object catalog.Object) bool {
			if seen[kind.Key(object)] != nil || kept[kind.Key(object)] != nil || !kind.HasNames() {
				return false
			}
			if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
				// State never shows an inline condition, so no plan could. It is deleted with the next version, unless it is still needed.
				named := func(candidate catalog.Object) bool { return candidate.Name() == name }
				leftover := slices.ContainsFunc(base[owner], named) && !slices.ContainsFunc(inState[owner], named)
				return inUse[object.Name()] || leftover || !u.release.NewVersion
			}
			leftovers = true
			return true
		})
	}
	return diff(owned.allKinds, ours, wanted), leftovers
}

// checkAgainstBase makes the checks that the plan could not make without the base: an object that the plan showed as new may
// exist already.
func (u *update) checkAgainstBase(ctx context.Context, owned scope, from baseVersion, changes []Change) error {
	var found problems
	var takenOver []Change
	for _, change := range changes {
		if change.Action == Recreate && !slices.ContainsFunc(u.prior.Blocks[change.Kind.Name], func(seen catalog.Object) bool { return seen.Name() == change.After.Name() }) {
			takenOver = append(takenOver, change)
		}
		if change.Action != Delete || change.Kind.Name != catalog.Backend {
			continue
		}
		for _, director := range from.content[catalog.Director] {
			if owned.ignored.matches(owned.allKinds.Get(catalog.Director), director.Name()) && slices.Contains(director[directorBackends].List, change.Before.Name()) {
				found.add(change.Kind.Label(change.Before), "the director %q, which ignore_objects matches, still uses it: have the owner of that director take the backend out first", director.Name())
			}
		}
	}
	return errors.Join(found.err(), u.keys.requireKeys(changes), u.CheckEntriesSurvive(ctx, u.prior.version(from.number), takenOver))
}

// usedConditions returns the names of the conditions that any object refers to.
func usedConditions(kinds catalog.Kinds, content Blocks) map[string]bool {
	names := map[string]bool{}
	for _, kind := range kinds {
		for i := range kind.Fields {
			if field := &kind.Fields[i]; field.RefersTo == catalog.Condition {
				for _, object := range content[kind.Name] {
					names[object[field.Name].Text] = true
				}
			}
		}
	}
	return names
}
