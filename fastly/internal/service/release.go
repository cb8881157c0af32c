package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// base is the version that an apply starts from, as Fastly holds it.
type base struct {
	number  int
	content Blocks
	comment string
	locked  bool
}

// releaseVersion writes the planned content to a version, and activates or stages it.
func (u *update) releaseVersion(ctx context.Context) error {
	in := u.planned.scope(u.prior.Blocks)
	from, err := u.readBase(ctx, in)
	if err != nil {
		return err
	}
	ctx = u.keys.gather(ctx, in.of, from.content)
	wanted := in.filter(u.planned.content())
	changes, leftovers := u.changesTo(in, from.content, wanted)
	if err := u.checkAgainst(ctx, in, from, changes); err != nil {
		return err
	}
	u.snippets = slices.Clone(changes)
	if changes = slices.DeleteFunc(changes, func(change Change) bool { return !change.versioned() }); len(changes) == 0 {
		changes = nil
	}

	d := newDraft(version{Account: u.Account, VersionRef: u.result.version(from.number), keys: u.keys}, in.of, from.content)
	if changes != nil && u.prior.ID != "" {
		if d.VersionRef, err = u.Client.Clone(ctx, d.VersionRef); err != nil {
			return fmt.Errorf("cloning version %d: %w", from.number, err)
		}
		d.fresh, from.locked = true, false
		if err := d.renewIDs(ctx); err != nil {
			return err
		}
	}
	if comment := u.planned.Blocks.One(catalog.Service)[versionComment].Text; comment != from.comment && (changes != nil || u.prior.ID == "") {
		if err := d.comment(ctx, comment); err != nil {
			return err
		}
		from.comment = comment
	}
	if err := u.fill(ctx, d, changes); err != nil {
		return err
	}
	if err := u.validate(ctx, d); err != nil {
		return err
	}
	faithful, err := u.readBack(ctx, d, in, wanted, changes)
	if err != nil {
		return err
	}
	return u.publish(ctx, d, func(locked bool) { u.commit(d, from.comment, (locked || from.locked) && faithful && !leftovers) })
}

// detailsUnlessOvertaken expands a version, and fails if the active one is not the one that the plan saw.
func (u *update) detailsUnlessOvertaken(ctx context.Context, number int) (api.Details, error) {
	details, err := u.details(ctx, State{ID: u.result.ID, Type: u.result.Type, Cloned: number})
	if err == nil && details.ActiveVersion() != u.prior.Active {
		err = api.ActiveVersionChanged{Expected: u.prior.Active, Found: details.ActiveVersion()}
	}
	return details, err
}

// readBase stops the apply if the service is not as the plan saw it.
func (u *update) readBase(ctx context.Context, in scope) (base, error) {
	if u.prior.ID == "" {
		return base{number: 1, content: u.prior.content()}, nil
	}
	details, err := u.detailsUnlessOvertaken(ctx, u.prior.Cloned)
	if err != nil {
		return base{}, err
	}
	summary, _ := details.Version(u.prior.base(details.Service))
	from := base{number: int(summary.Number), comment: summary.Comment, locked: !summary.Editable()}
	if from.content, err = u.observe(ctx, u.prior, details, from.number, in, u.planned.Ignore); err != nil {
		return base{}, err
	}
	if from.number == u.prior.Memo.Version {
		return from, nil
	}
	seen := u.prior.scope()
	current := expand(in.of, u.prior.absorb(seen.filter(from.content), nil), nil)
	if appeared := diff(in.of, in.filter(seen.filter(u.prior.content())), in.filter(current)); appeared != nil {
		return base{}, fmt.Errorf("someone changed version %d after the plan was made, so nothing was written: plan again\n\n%s", from.number, describe(appeared, false))
	}
	return from, nil
}

// changesTo deletes only what the plan saw. Anything else of a kind that has just come into scope is left over for the next plan to show.
func (u *update) changesTo(in scope, base, wanted Blocks) (changes []Change, leftovers bool) {
	remembered, ours := u.prior.content(), in.filter(base)
	inUse := references(in.of, wanted)
	for _, kind := range in.of {
		seen, kept := byKey(kind, remembered[kind.Name]), byKey(kind, wanted[kind.Name])
		ours[kind.Name] = slices.DeleteFunc(ours[kind.Name], func(object catalog.Object) bool {
			if seen[kind.Key(object)] != nil || kept[kind.Key(object)] != nil || !kind.HasNames() {
				return false
			}
			if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
				// State never shows such a condition. It goes with the next version, unless it is still needed.
				named := func(candidate catalog.Object) bool { return candidate.Name() == name }
				leftover := slices.ContainsFunc(base[owner], named) && !slices.ContainsFunc(remembered[owner], named)
				return inUse[object.Name()] || leftover || !u.release.NewVersion
			}
			leftovers = true
			return true
		})
	}
	return diff(in.of, ours, wanted), leftovers
}

// checkAgainst makes the checks for which the plan lacked the base: what it showed as new may be there already.
func (u *update) checkAgainst(ctx context.Context, in scope, from base, changes []Change) error {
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
			if in.ignored.matches(in.of.Get(catalog.Director), director.Name()) && slices.Contains(director[members].List, change.Before.Name()) {
				found.add(change.Kind.Label(change.Before), "the ignored director %q has it: have its owner take it out first", director.Name())
			}
		}
	}
	return errors.Join(found.err(), u.keys.cover(changes), u.Guard(ctx, u.prior.version(from.number), takenOver))
}

// references are the names of the conditions that content uses.
func references(kinds catalog.Kinds, content Blocks) map[string]bool {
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

// fill switches products on as late as it can, because that cannot be left behind in a draft.
func (u *update) fill(ctx context.Context, d *draft, changes []Change) error {
	needsProduct := func(change Change) bool { return change.Kind.Name == catalog.ImageOptimizer }
	if err := d.write(ctx, slices.DeleteFunc(slices.Clone(changes), needsProduct)); err != nil {
		return err
	}
	if err := u.switchProducts(ctx, &u.result, u.changes, true); err != nil {
		return err
	}
	if i := slices.IndexFunc(changes, needsProduct); i >= 0 {
		return d.write(ctx, changes[i:i+1])
	}
	return nil
}

func (u *update) validate(ctx context.Context, d *draft) error {
	// A Compute draft may wait for another tool to give it its code.
	if kind := d.kinds.Get(catalog.Package); kind != nil && !u.release.Activates && !u.release.Stages && len(d.holds[kind.Name]) == 0 {
		if deployed, err := d.list(ctx, kind); err != nil || deployed == nil {
			return err
		}
	}
	return u.Validate(ctx, d.VersionRef)
}

// Validate passes Fastly's warnings on.
func (a Account) Validate(ctx context.Context, version api.VersionRef) error {
	warnings, err := a.Client.Validate(ctx, version)
	if err != nil {
		return fmt.Errorf("version %d did not validate: %w", version.Number, err)
	}
	if warnings != nil {
		a.Warn(fmt.Sprintf("Fastly has warnings about version %d of service %s", version.Number, version.Service), strings.Join(warnings, "\n"))
	}
	return nil
}

// readBack fails if a write was lost or someone activated another version, and says whether the draft is exactly what was sent.
func (u *update) readBack(ctx context.Context, d *draft, in scope, wanted Blocks, written []Change) (faithful bool, err error) {
	details, err := u.detailsUnlessOvertaken(ctx, d.Number)
	if err != nil {
		return false, err
	}
	expansion := details.VersionDetails(d.Number)
	for _, kind := range in.of {
		if objects, whole := embedded(kind, expansion); whole && kind.Shape != catalog.Ordered {
			d.holds[kind.Name] = byKey(kind, objects)
		}
	}
	deleted := map[reference]bool{}
	for _, change := range written {
		deleted[reference{change.Kind.Name, change.Kind.Key(change.object())}] = change.Action == Delete
	}
	var lost, altered []Change
	for _, change := range diff(in.of, in.filter(carry(in.of, d.content(), wanted)), wanted) {
		if change.Action == Create || change.touches(members) || change.Action == Delete && deleted[reference{change.Kind.Name, change.Kind.Key(change.Before)}] {
			lost = append(lost, change)
		} else if change.Fields != nil {
			altered = append(altered, change)
		}
	}
	if lost != nil {
		return false, fmt.Errorf("version %d lacks changes that Fastly accepted, so it was not released: apply again\n\n%s", d.Number, describe(lost, false))
	}
	if altered != nil {
		u.Warn(fmt.Sprintf("Version %d of service %s differs from what was sent", d.Number, d.Service),
			"Fastly holds other values for these fields, so the next plan may show them again:\n\n"+describe(altered, false))
	}
	return altered == nil, nil
}

// publish calls commit as soon as state has to describe the version.
func (u *update) publish(ctx context.Context, d *draft, commit func(locked bool)) error {
	if d.Number == u.prior.Active {
		commit(true)
		return nil
	}
	stage := func() error {
		if !u.release.Stages {
			return nil
		}
		if err := u.Client.Stage(ctx, d.VersionRef); err != nil {
			return fmt.Errorf("staging version %d: %w", d.Number, err)
		}
		u.result.Staged = d.Number
		return nil
	}
	// Fastly stages nothing until a version has been in production, and that is no reason to have a new service replaced.
	stageLast := u.prior.Active == 0 && (u.release.Activates || u.prior.ID == "")
	if !stageLast {
		if err := stage(); err != nil {
			return err
		}
	}
	if u.release.Activates {
		if err := u.Client.Activate(ctx, d.VersionRef, u.prior.Active); err != nil {
			return activationFailed(d.Number, err)
		}
		u.result.Active = d.Number
	}
	commit(u.release.Activates)
	if stageLast {
		if err := stage(); err != nil {
			u.Warn(fmt.Sprintf("Version %d was not staged", d.Number), err.Error())
		}
	}
	return nil
}

func activationFailed(number int, err error) error {
	if api.MayHaveTakenEffect(err) && !errors.As(err, new(api.ActiveVersionChanged)) {
		return fmt.Errorf("activating version %d: %w\n\nIf Fastly did activate it, the next plan will see that", number, err)
	}
	return fmt.Errorf("activating version %d: %w", number, err)
}
