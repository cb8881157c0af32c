package review

import (
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func (r *resource) describePinned(kinds catalog.Kinds) {
	for _, kind := range kinds {
		r.marks.addAttributes(kind)
	}
	if r.leavesLockedVersion() {
		r.Detailed, r.Outcome = true, fmt.Sprintf("It is pinned to %s, which is locked, so it only leaves state, and Fastly keeps the object. "+
			"The apply fails if a later draft has the object.", r.pinnedVersion(r.before))
		return
	}
	between := func(before, after planjson.Value) []model.Change {
		return model.ChangesBetween(r.state(before), r.state(after))
	}
	changes := between(r.before, r.after)
	if r.Action == replace || r.Action == update && r.changesKnownText("service_id") {
		r.carriesOldText = true
		changes = slices.Concat(between(r.before, planjson.Value{}), between(planjson.Value{}, r.after))
	}
	var drift []model.Change
	if r.hasDrift() {
		drift = between(r.beforeRefresh, r.afterRefresh)
	}
	r.list(changes, drift)
	r.warnOfLostContents(changes, r.state(r.before).Blocks, r.state(r.after).Blocks)
	r.warnOfWeakerBlocks(changes, r.state(r.before), r.state(r.after))
	r.warnOfImmediateFields()

	switch moves := r.Action == update && (r.changesKnownText("service_id") || r.before.GetInt("version") != r.after.GetInt("version")); {
	case r.Action == destroy:
		r.Outcome = fmt.Sprintf("It will be destroyed. It is pinned to %s.", r.pinnedVersion(r.before))
	case moves:
		r.Outcome = fmt.Sprintf("It moves from %s to %s, which it does not activate.", r.pinnedVersion(r.before), r.pinnedVersion(r.after))
		r.warnOfNewVersion()
	case r.Action == update && len(changes) == 0 && !r.after.Member("service_id").IsUnknown():
		r.changesOnlyState()
	default:
		r.Outcome = fmt.Sprintf("%s It is pinned to %s, which it does not activate.", r.fate(), r.pinnedVersion(r.after))
	}
	if r.after.GetBool("locked", false) && slices.ContainsFunc(changes, model.Change.NeedsVersion) {
		r.note("That version is locked, so the apply fails if it has to write to it. To list the versions that need a clone, run terraform-provider-fastly affected on this plan.")
	}
}

// leavesLockedVersion reports whether a pinned resource is destroyed in a version from which nothing can be deleted.
func (r *resource) leavesLockedVersion() bool {
	return r.Action == destroy && planjson.PinnedKinds(r.Type) != nil && r.before.GetBool("locked", false)
}

// warnOfNewVersion is for a resource that moves, whose changes are from the version that it leaves.
func (r *resource) warnOfNewVersion() {
	if r.after.GetBool("locked", false) {
		r.note("The plan's JSON does not show what the new version holds.")
	} else {
		r.note("The plan's JSON does not show what the new version holds. The apply overwrites whatever differs there from the configuration, even a hotfix.")
	}
	if r.changesKnownText("service_id") || r.marks.hasAttribute("service_id") || r.marks.hasAttribute("version") {
		return
	}
	id, pinned := r.before.Member("service_id").Text(), r.before.GetInt("version")
	r.suggestDiff(id, pinned, r.after.GetInt("version"))
	owner := r.plan.service(id)
	if owner == nil || owner.pinsWereChecked || r.after.GetBool("locked", false) {
		return
	}
	// A draft or a staged version that is later than the active version is only unreleased.
	wasReleased := r.before.GetBool("locked", false) && owner.before.GetInt("staged_version") != pinned
	if active := owner.before.GetInt("active_version"); active > pinned || active > 0 && active < pinned && wasReleased {
		owner.pinsWereChecked = true
		r.warn(report.UndoesOutside, "Version %[1]d of %[2]s is active, but its resources were pinned to version %[3]d. "+
			"If version %[1]d is a hotfix or a rollback, the apply may undo it in the new version.", active, r.serviceLabel(r.before), pinned)
	}
}

// changesKnownText is false for an unknown value, which may turn out to be the same.
func (r *resource) changesKnownText(attribute string) bool {
	after := r.after.Member(attribute)
	return !after.IsUnknown() && after.Text() != r.before.Member(attribute).Text()
}

func (r *resource) pinnedVersion(side planjson.Value) string {
	number := strconv.Itoa(side.GetInt("version"))
	if side.Member("version").IsUnknown() || r.marks.hasAttribute("version") {
		number = r.quoted(side, "version")
	}
	return fmt.Sprintf("version %s of %s", number, r.serviceLabel(side))
}
