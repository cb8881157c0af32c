package review

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// describeContents follows the rules of package entries, as far as the plan's JSON shows them.
func (r *resource) describeContents(c container) {
	read := func(side planjson.Value) contents { return c.read(c.kind, side, r.marks) }
	before, after := read(r.before), read(r.after)
	// An address is no place for a secret.
	r.hasKeysFromFastly = !strings.HasSuffix(r.Type, "_acl_entries") && (managesAll(r.before) || isImported(r.before) || r.isOfficial)
	moves := !r.before.IsNull() && !r.after.IsNull() && r.changesKnownText(c.idArgument)
	if r.Action == update && !moves && r.onlyRecords() {
		r.changesOnlyState()
		r.note("It only records the configuration as its starting point.")
		return
	}
	if r.Type == snippetContentType && r.Action == destroy && r.deletesWhatItLeaves() {
		after = contentsOf(c.kind, catalog.Object{})
		r.warn(report.DataLoss, "The dynamic snippet is emptied.")
	}
	var drift []model.Change
	for change := range model.EachChange(c.kind, read(r.beforeRefresh).Listing, read(r.afterRefresh).Listing) {
		change.Before, change.After = maps.Clone(change.Before), maps.Clone(change.After)
		drift = append(drift, change)
	}
	// Growing a long list step by step would allocate five times its size.
	r.Changes = slices.Grow(r.Changes, max(before.count, after.count))
	lost := r.listContents(c, model.EachChange(c.kind, before.Listing, after.Listing), model.DriftOf(drift), r.stillCovers(after))
	changes := r.Changes
	if r.Outcome = r.fate(); len(changes) > 0 {
		r.Outcome += fmt.Sprintf(" It makes %s to the contents, with no new version.", words.Count(len(changes), "change"))
	}
	r.warnOfWrites(c, lost)
	if before.count > 0 && len(after.Unnamed) > 0 && !skipsDelete(r.after) {
		r.warn(report.DataLoss, "Some keys may be deleted, which is not known until apply.")
	}
	switch {
	case moves || before.count > 0 && r.after.Member(c.idArgument).IsUnknown():
		r.warnOfMove(c, before)
	case r.Action != update:
	case !r.terms(r.before).Mode.IsEnforced() && r.terms(r.after).Mode.IsEnforced() && !r.Imported:
		r.warn(report.UndoesOutside, "It starts to manage its contents, and overwrites any that were changed outside this resource. The plan's JSON does not show those.")
	case len(changes) == 0 && r.after.Member("id").IsUnknown():
		r.warn(report.DataLoss, "It finishes an apply that failed, with writes or deletions that the plan's JSON does not show.")
	case len(changes) == 0 && !r.before.HasPlaceholder():
		r.changesOnlyState()
	}
}

func (r *resource) warnOfWrites(c container, deleted []string) {
	var written []string
	for _, change := range r.Changes {
		if change.Action != report.Delete && r.Type == snippetContentType { // Writing an item is what its resource is for, but a snippet is code.
			written = append(written, change.Label)
		}
	}
	if deleted != nil {
		r.warn(report.DataLoss, "Deleted at once, and no rollback brings them back: %s.", enumerate(deleted))
		if managesAll(r.before) && !managesAll(r.after) && r.Type != snippetContentType {
			r.note("Any of those keys that no configuration declared will stay. The plan's JSON does not show which they are.")
		}
	}
	// The first content of a new snippet replaces nothing.
	if written != nil && (r.Action != create || !r.after.Member(c.idArgument).IsUnknown()) {
		r.warn(report.Immediate, "Written with no new version: %s.", enumerate(written))
	}
}

// warnOfMove is for a resource that gets another container, or may get one.
func (r *resource) warnOfMove(c container, before contents) {
	move := "Its " + c.idArgument + " changes, so the apply writes its contents to the new one."
	if r.after.Member(c.idArgument).IsUnknown() {
		move = "Its " + c.idArgument + " is not known until apply. If it changes, the apply writes its contents to the new one."
	}
	if before.count == 0 || !r.deletesWhatItLeaves() {
		r.warn(report.Immediate, "%s", move)
		return
	}
	var leaving []string
	for i := range before.count {
		leaving = append(leaving, r.label(model.Change{Kind: c.kind, Before: before.at(i)}))
	}
	r.warn(report.DataLoss, "%s Unless live traffic or a rollback needs the old one, the apply deletes from it: %s.", move, enumerate(leaving))
}

// listContents leaves out the deletions that only take a key out of this resource's state. There may be very many changes,
// so it does all that needs their objects, and keeps none. It returns the labels of what is lost.
func (r *resource) listContents(c container, changes iter.Seq[model.Change], drift model.Drift, isCovered func(catalog.Object) bool) (lost []string) {
	next := r.terms(r.after)
	deletes := r.deletesWhatItLeaves() || (managesAll(r.after) || next.Mode == ownership.ModeUnknown) && !next.SkipsDelete
	staying := 0
	r.Detailed = true
	for change := range changes {
		if change.Action == model.Delete && !deletes {
			staying++
			continue
		}
		r.listChange(change, drift)
		r.warnOfWiderACL(c, change)
		if change.Action == model.Delete && !isCovered(change.Before) {
			lost = append(lost, r.Changes[len(r.Changes)-1].Label)
		}
	}
	if staying > 0 {
		r.Notes = slices.Insert(r.Notes, 0, fmt.Sprintf("It stops managing %s, which will stay at Fastly.", words.Count(staying, "key")))
	}
	return lost
}

// deletesWhatItLeaves reports whether the keys in state are deleted once the configuration no longer has them.
func (r *resource) deletesWhatItLeaves() bool {
	if r.isOfficial {
		// Its plan has only the differences that it writes, and its destroy deletes every key in state, whoever wrote it.
		return r.Type != snippetContentType || managesAll(r.before)
	}
	prior, next := r.terms(r.before), r.terms(r.after)
	if next.Exists = r.Action != destroy; next.Mode == ownership.ModeUnknown {
		next.Mode = prior.Mode // Of the modes that it may turn out to have, this one deletes the most of what state has.
	}
	return ownership.OwnsState(prior, next) && !ownership.KeepsWhatItLeaves(prior, next, r.Type == snippetContentType)
}

// onlyRecords reports whether an update takes the configuration as its starting point, and writes nothing.
func (r *resource) onlyRecords() bool {
	hasModes := containers[r.Type].rule.ManageArgument != ""
	isCertain := !r.after.Member("id").IsUnknown()
	prior, next := r.terms(r.before), r.terms(r.after)
	// Only after an import does it matter whether false was written or is the default. With other state, neither writes.
	if prior.Origin == ownership.FromImport && next.Mode == ownership.WritesEdits && r.writesOnce {
		next.Mode = ownership.WritesOnce
	}
	return !r.isOfficial && hasModes && isCertain && ownership.OnlyRecords(prior, next)
}

// terms reads one side of the change, as the resource itself does.
func (r *resource) terms(side planjson.Value) ownership.Terms {
	return containers[r.Type].rule.Terms(side)
}

var manageArguments = []string{"manage_items", "manage_entries", "manage_snippets"}

func managesAll(side planjson.Value) bool {
	return slices.ContainsFunc(manageArguments, func(name string) bool { return side.GetBool(name, false) })
}

func skipsDelete(side planjson.Value) bool { return side.GetBool("skip_delete", false) }
func isImported(side planjson.Value) bool  { return side.GetBool("imported", false) }
