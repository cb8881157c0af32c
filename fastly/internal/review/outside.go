package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// A plan's JSON lacks private state, so it shows only those changes made outside the resource that its own refresh found.
// For any other, the provider plans changed_outside as unknown if the plan may undo them.

// markUndoing marks what a planned change undoes, by the same rules as the plan's warning.
func markUndoing(drift model.Drift, change model.Change, described *report.Change) {
	described.UndoesOutside = drift.UndoesObject(change)
	for i := range described.Fields {
		name, _, _ := strings.Cut(described.Fields[i].Name, ".")
		if drift.UndoesField(change, change.Kind.Fields.Get(name)) {
			described.Fields[i].UndoesOutside, described.UndoesOutside = true, true
		}
	}
}

func (r *resource) hasDrift() bool { return !r.beforeRefresh.IsNull() && !r.afterRefresh.IsNull() }

// wasActivatedByFailedApply reports whether the new version that the refresh found is Terraform's own.
func (r *resource) wasActivatedByFailedApply() bool {
	found, ok := release.Decode(r.afterRefresh.Member(release.Attribute).Text())
	return ok && found.ByFailedApply && found.To == r.afterRefresh.GetInt("cloned_version")
}

func (r *resource) wasRolledBack() bool {
	active := r.afterRefresh.GetInt("active_version")
	return active > 0 && active < r.beforeRefresh.GetInt("active_version")
}

func (r *resource) warnOfUndoing() {
	if r.Action == create && !r.beforeRefresh.IsNull() && r.afterRefresh.IsNull() {
		r.warn(report.UndoesOutside, "It was deleted outside this resource, and the apply creates it again.")
	}
	wasActive := r.beforeRefresh.GetInt("active_version")
	if r.Action == update && r.Version != nil && r.Version.Activated && wasActive > 0 && r.afterRefresh.GetInt("active_version") == 0 {
		r.warn(report.UndoesOutside, "Version %d was deactivated outside this resource, and the apply activates the service again.", wasActive)
	}
	var labels []string
	for _, change := range r.Changes {
		if change.UndoesOutside {
			labels = append(labels, change.Label)
		}
	}
	if labels == nil {
		isSaid := slices.ContainsFunc(r.dangers, func(danger report.Danger) bool { return danger.Type == report.UndoesOutside })
		if r.Action != create && r.after.Member("changed_outside").IsUnknown() && !isSaid {
			r.warn(report.UndoesOutside, "The provider found that this undoes, or may undo, a change made outside this resource, such as a hotfix or a rollback. "+
				"The plan's JSON does not show which: see the plan's own warning, or compare the configuration with Fastly.")
		}
		return
	}
	undone := "what was changed outside this resource"
	if number := r.afterRefresh.GetInt("cloned_version"); r.wasRolledBack() {
		undone = fmt.Sprintf("a rollback to version %d, made outside this resource", r.afterRefresh.GetInt("active_version"))
	} else if number != r.beforeRefresh.GetInt("cloned_version") && !r.wasActivatedByFailedApply() {
		undone += fmt.Sprintf(", in version %d", number)
	}
	r.warn(report.UndoesOutside, "This undoes %s: %s.", undone, enumerate(labels))
}
