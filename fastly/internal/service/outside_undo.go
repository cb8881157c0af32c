package service

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Undoing is the part of a plan that undoes one change made outside the resource.
type Undoing struct {
	// Version is the one that has the change. It is 0 for the service's name and comment, and for products.
	Version int
	// Comment is the version's, and Time is when Fastly last updated it.
	Comment, Time string
	// Deactivated is true if the change is that Version stopped being active. Changes is then empty.
	Deactivated bool
	Changes     []model.Change
}

// outsideChanges is what someone changed outside the resource.
type outsideChanges struct {
	drifts []model.Drift
	// undoings are yet to be given their changes. The first is for what has no version, and the second for the version in state.
	undoings []Undoing
}

// readOutsideChanges compares the version in state with those that it replaced. It reads only the kinds that the plan changes.
func (e Engine) readOutsideChanges(ctx context.Context, prior model.State, p Proposal) (outside outsideChanges, err error) {
	record := prior.Private.Outside
	reactivates := record.Deactivated > 0 && p.Activates && !p.UnknownRelease
	if !reactivates && (len(p.Changes) == 0 || len(record.Versions)+len(record.Edited) == 0) {
		return outside, nil
	}
	details, err := version.ReadDetails(ctx, e.Client, prior)
	if err != nil {
		return outside, err
	}
	about := func(number int, deactivated bool) Undoing {
		version, _ := details.Version(number)
		return Undoing{Version: number, Comment: version.Comment, Time: version.UpdatedAt, Deactivated: deactivated}
	}
	changed := model.Scope{AllKinds: prior.Kinds(), OwnedKinds: map[string]bool{}}
	var kinds catalog.Kinds
	for _, change := range p.Changes {
		if !change.Kind.Versionless && !changed.OwnedKinds[change.Kind.Name] {
			kinds, changed.OwnedKinds[change.Kind.Name] = append(kinds, change.Kind), true
		}
	}
	// State lacks the objects that were ignored, so its cache is of no use here.
	uncached := prior
	uncached.ClearCached()
	outside.drifts = []model.Drift{{Edited: record.Edited}}
	var live model.Blocks
	for _, number := range record.Versions {
		if number == prior.Cloned {
			continue
		}
		if live == nil {
			if live, err = version.ReadVersion(ctx, e.Client, uncached, details, prior.Cloned, changed, nil); err != nil {
				return outside, err
			}
		}
		earlier, err := version.ReadVersion(ctx, e.Client, uncached, details, number, changed, nil)
		if err != nil {
			return outside, fmt.Errorf("reading the version that was replaced outside this resource: %w", err)
		}
		outside.drifts = append(outside.drifts, model.DriftOf(model.CompareVersions(kinds, earlier, live)))
	}
	outside.undoings = []Undoing{{}, about(prior.Cloned, false)}
	if reactivates {
		outside.undoings = append(outside.undoings, about(record.Deactivated, true))
	}
	return outside, nil
}

// Undoings returns what the plan does to undo changes that were made outside the resource. Review has to have run.
func (p Proposal) Undoings() []Undoing {
	_, undoings := p.separate(p.Changes)
	return undoings
}

// Separate divides the changes that a summary shows into the configuration's own edits and the undoings.
func (p Proposal) Separate(shown []model.Change) (edits []model.Change, undoings []Undoing) {
	if p.FromActive != nil {
		// These changes start from the active version, and not from the one that has the outside changes.
		return shown, p.Undoings()
	}
	return p.separate(shown)
}

// MayUndo returns true if a value that is not known until apply belongs to something that was changed outside the resource.
func (p Proposal) MayUndo() bool {
	return slices.ContainsFunc(p.MayRemove, p.undoesObject) || slices.ContainsFunc(p.Changes, func(change model.Change) bool {
		return slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool {
			return !change.After[field.Name].Known() && p.undoesField(change, field)
		})
	})
}

func (p Proposal) undoesObject(change model.Change) bool {
	return slices.ContainsFunc(p.outside.drifts, func(drift model.Drift) bool { return drift.UndoesObject(change) })
}

func (p Proposal) undoesField(change model.Change, field *catalog.Field) bool {
	return slices.ContainsFunc(p.outside.drifts, func(drift model.Drift) bool { return drift.UndoesField(change, field) })
}

// separate splits an update that both edits one field and undoes another. A value that is not known is checked during the apply.
func (p Proposal) separate(changes []model.Change) (edits []model.Change, undoings []Undoing) {
	undoings = slices.Clone(p.outside.undoings)
	for _, change := range changes {
		edit, undoing := change, change
		edit.Fields, undoing.Fields = nil, nil
		for _, field := range change.Fields {
			if change.After[field.Name].Known() && p.undoesField(change, field) {
				undoing.Fields = append(undoing.Fields, field)
			} else {
				edit.Fields = append(edit.Fields, field)
			}
		}
		undoes := undoing.Fields != nil || p.undoesObject(change)
		if i := countTrue(!change.Kind.Versionless); undoes {
			undoings[i].Changes = append(undoings[i].Changes, undoing)
		}
		if !undoes || edit.Fields != nil {
			edits = append(edits, edit)
		}
	}
	return edits, slices.DeleteFunc(undoings, func(undoing Undoing) bool { return undoing.Changes == nil && !undoing.Deactivated })
}
