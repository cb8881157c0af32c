// Package review makes the reports of the summary and diff subcommands. Package report renders them.
//
// Read review.go first. Each family of resource types is read in one file: services.go, pinned.go, containers.go, domains.go and actions.go.
// Every other type is described from its schema, in arguments.go, and judged in dangers.go by what package harm declares.
// marks.go decides what is hidden, outside.go what a plan undoes, and versions.go compares two versions for diff.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// Plan describes what a saved plan does at Fastly. With showText, it shows old text that has no mark.
func Plan(plan *planjson.Document, schemas Schemas, showText bool) report.Report {
	whole := newWholePlan(plan)
	var result report.Report
	for r := range whole.decodeChanged(schemas) {
		r.showsText = showText
		r.describe()
		if !r.StateOnly {
			r.warnOfRemovedDomains()
			r.warnOfVCLErrors()
		}
		r.allowForPlaceholders()
		result.Resources, result.Dangers = append(result.Resources, r.Resource), append(result.Dangers, r.dangers...)
	}
	actions := 0
	var releases []report.Resource
	for _, action := range plan.ActionInvocations {
		if action != nil && strings.HasPrefix(action.Type, typePrefix) {
			actions++
			r := describeAction(plan, action, whole)
			if result.Dangers = append(result.Dangers, r.dangers...); r.Outcome != "" {
				releases = append(releases, r.Resource)
			}
		}
	}
	slices.SortStableFunc(result.Dangers, func(a, b report.Danger) int {
		return cmp.Compare(slices.Index(report.DangerOrder, a.Type), slices.Index(report.DangerOrder, b.Type))
	})

	imports := len(model.Where(result.Resources, func(r report.Resource) bool { return r.Imported && r.StateOnly }))
	result.Title = "The plan changes " + words.Count(len(result.Resources)-imports, "Fastly resource")
	if imports > 0 {
		result.Title += fmt.Sprintf(", and imports %d more", imports)
	}
	if actions > 0 {
		result.Title += ", and invokes " + words.Count(actions, "action")
	} else if !slices.ContainsFunc(result.Resources, func(r report.Resource) bool { return !r.StateOnly }) {
		result.Title = nothingChanges
	}
	result.Resources = append(result.Resources, releases...)
	noteHiddenText(&result)
	if whole.others > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("The plan also changes %s of other providers.", words.Count(whole.others, "resource")))
	}
	if plan.Complete != nil && !*plan.Complete {
		result.Notes = append(result.Notes, incomplete)
	}
	return result
}

const incomplete = "The plan is not complete, as with -target, so a later plan may have more changes."

const typePrefix = "fastly_"

// describe fills in the outcome, the changes and the dangers.
func (r *resource) describe() {
	container, hasContents := containers[r.Type]
	switch kinds := planjson.PinnedKinds(r.Type); {
	case r.Action == noOp || r.Action == forget || r.Type == purgeType && r.Action == destroy || r.keepsPurge:
		r.changesOnlyState()
	case planjson.IsService(r.Type):
		r.describeService()
	case kinds != nil:
		r.describePinned(kinds)
	case hasContents:
		r.describeContents(container)
	default:
		r.describeFromSchema()
		if r.Type == purgeType {
			r.warnOfPurge()
		}
	}
	if r.after.GetBool("allow_overwrite", false) && (r.Action == create || slices.ContainsFunc(r.Changes, isAddition)) {
		r.warn(report.Immediate, "With allow_overwrite = true, what is shown as added may overwrite what Fastly already has.")
	}
	if r.changedOutside == nil && r.Action == update {
		r.listOtherArguments()
	}
	r.warnOfDestruction()
	r.warnOfUndoing()
	r.noteBookkeeping()
}

func isAddition(change report.Change) bool { return change.Action == report.Create }

const (
	forceDestroy = "force_destroy"
	mustBeEmpty  = "It has no force_destroy, so the apply fails unless it is empty."
)

func (r *resource) warnOfDestruction() {
	name, store := r.quoted(r.before, "name"), harm.Types[r.Type].Store
	switch {
	case !r.destroys || r.StateOnly || r.leavesLockedVersion():
	case planjson.IsService(r.Type) && r.before.GetBool("reuse", false):
		r.warn(report.Destroys, "Service %s is deactivated, and stops serving. Fastly keeps it, because reuse is true.", name)
	case planjson.IsService(r.Type):
		r.warn(report.DataLoss, "Service %s is deleted, with all its versions, items, entries and dynamic snippets.", name)
	case store != "" && (!r.isOfficial || slices.Contains(r.before.Keys(), forceDestroy)) && !r.before.GetBool(forceDestroy, false):
		r.warn(report.DataLoss, "%s %s is deleted. %s", store, name, mustBeEmpty)
	case store != "":
		r.warn(report.DataLoss, "%s %s is deleted, with all that it holds.", store, name)
	case harm.Types[r.Type].Serves && !slices.ContainsFunc(r.dangers, func(danger report.Danger) bool { return danger.Type == report.DataLoss }):
		r.warn(report.Destroys, "%s", r.fate())
	}
}
