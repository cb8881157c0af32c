package report

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// Refusal is the error for a plan that outside_changes = "refuse" stops. Full has the same meaning as for Summary.
func Refusal(p service.Proposal, undoings []service.Undoing, waysOut string, full bool) (title, detail string) {
	detail = listUndoings(undoings, full) + "\n\n" + waysOut
	if advice := p.FirewallAdvice(); advice != "" {
		detail += "\n\n" + advice
	}
	return "Service " + ServiceName(p.Planned) + ": the plan would undo changes made outside this resource", detail
}

// listEditsAndUndoings has no headings in the usual case, in which nothing was changed outside the resource.
func listEditsAndUndoings(p service.Proposal, edits []model.Change, undoings []service.Undoing, full bool) string {
	var sections []string
	switch {
	case len(undoings) > 0 && len(edits) > 0 && p.FromActive != nil:
		// Every difference from the active version is listed, whether or not the configuration edits it.
		sections = []string{listUndoings(undoings, full), "The version differs from what is in production in these:\n\n" + listChanges(edits, full)}
	case len(undoings) > 0 && len(edits) > 0:
		sections = []string{listUndoings(undoings, full), "Edits to the configuration:\n\n" + listChanges(edits, full)}
	case len(undoings) > 0:
		sections = []string{listUndoings(undoings, full)}
	default:
		sections = []string{listChanges(edits, full)}
	}
	if p.MayUndo() {
		sections = append(sections, "Values that are not known until apply may undo changes made outside this resource. "+
			`With outside_changes = "refuse", the apply stops if they do.`)
	}
	return strings.Join(sections, "\n\n")
}

func listUndoings(undoings []service.Undoing, full bool) string {
	sections := make([]string, len(undoings))
	for i, undoing := range undoings {
		switch changes := listChanges(undoing.Changes, full); {
		case undoing.Deactivated:
			sections[i] = "Someone deactivated " + describeOutsideVersion(undoing, full) + " outside this resource. " +
				"This plan would activate the service again. With activate = false, it stays inactive."
			if changes != "" {
				sections[i] += "\n\n" + changes
			}
		case undoing.Version == 0:
			sections[i] = "Changes made outside this resource took effect with no new version. This plan would undo them:\n\n" + changes
		default:
			sections[i] = "Changes made outside this resource came with " + describeOutsideVersion(undoing, full) + ". This plan would undo them:\n\n" + changes
		}
	}
	return strings.Join(sections, "\n\n")
}

// describeOutsideVersion quotes the comment, so that it cannot pass for a line of the plan or control the terminal.
// It shows the comment only with full, because anyone may have pasted a secret there.
func describeOutsideVersion(undoing service.Undoing, full bool) string {
	about := fmt.Sprintf("%.120q", catalog.HideURLPasswords(undoing.Comment))
	if undoing.Comment == "" {
		about = "no comment"
	} else if !full {
		about = `comment shown with plan_summary = "full"`
	}
	if updated := words.Time(undoing.Time); updated != "" {
		about += ", updated " + updated
	}
	return fmt.Sprintf("version %d (%s)", undoing.Version, about)
}
