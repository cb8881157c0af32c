// Package report describes changes in words, for the plan's warning, for errors, and for the summary and diff subcommands.
//
// Read summary.go first, which has the plan's warning. describe.go decides what may be shown of a change, model.go holds the
// result, repeats.go merges what repeats, lines.go lays it out, and the render files write a subcommand's three formats.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

const (
	maxSummaryChanges = 40
	maxDiffLines      = 60
	maxTextLength     = 120
	unknownValue      = "(known after apply)"
)

// Summary says what an apply would do. The title is empty if it would do nothing. Unless full is set, the summary shows no
// text values other than the names of blocks, and only counts domains,
// because Terraform does not tell a provider which values are sensitive.
func Summary(p service.Proposal, full bool) (title, detail string) {
	changes := changesToShow(p)
	count := words.Count(len(model.AsWritten(changes)), "change")
	edits, undoings := p.Separate(changes)
	detail = listEditsAndUndoings(p, edits, undoings, full)
	if len(p.MayRemove) > 0 {
		detail += "\n\nThese are removed, unless a name that is known after apply turns out to be theirs:\n\n" + ListChanges(p.MayRemove)
	}
	outcome := Version{Activated: p.Activates, Staged: p.Stages, Unknown: p.UnknownRelease}.Outcome()
	switch {
	case p.Planned.ID == "" && !p.Planned.ManagesVersions:
		title = "will be created, and its versions left to other resources"
	case p.Planned.ID == "":
		title = fmt.Sprintf("will be created with %s, in a version that will be %s", words.Count(len(model.AsWritten(p.Changes)), "object"), outcome)
	case p.Continues > 0 && p.FromActive != nil:
		title = fmt.Sprintf("%s %s, in the unfinished version %d, which will be %s", count, startingPoint(p.FromActive), p.Continues, outcome)
	case p.Continues > 0:
		title = fmt.Sprintf("%s, in the unfinished version %d, which will be %s", count, p.Continues, outcome)
	case p.FromActive != nil && p.NewVersion:
		title = fmt.Sprintf("%s %s, in a clone of version %d that will be %s", count, startingPoint(p.FromActive), p.FromActive.Base, outcome)
	case p.FromActive != nil:
		title = fmt.Sprintf("version %d will be %s, with %s %s", p.FromActive.Base, outcome, count, startingPoint(p.FromActive))
	case p.NewVersion:
		title = fmt.Sprintf("%s, in a new version that will be %s", count, outcome)
	case p.Activates || p.Stages:
		title = fmt.Sprintf("%s, and the existing version will be %s", count, outcome)
	case p.StopsManaging && p.ChangesNothingAtFastly():
		return StateOnly(p.Planned, nil, []string{"The service stays as it is, and its versions are no longer managed: Terraform forgets the blocks, and Fastly keeps their objects."})
	case p.StopsManaging:
		title = count + ", and its versions are no longer managed: Terraform forgets the blocks, and Fastly keeps their objects"
	case p.Changes != nil:
		title = count + ", with no new version"
	default:
		return "", ""
	}
	if slices.ContainsFunc(p.Changes, renamesService) {
		// A replacement with create_before_destroy needs a new name. Terraform does not tell a provider of -replace, and shows
		// the warnings of the update that it first asks for.
		title += ", unless you replace the service"
		detail += "\n\nWith -replace, the apply creates a new service from the whole configuration and destroys this one."
	}
	if len(undoings) > 0 {
		title += ". This undoes changes made outside this resource"
	}
	return "Service " + ServiceName(p.Planned) + ": " + title, detail
}

func renamesService(change model.Change) bool {
	return change.Kind.Name == catalog.Service && change.Before.Name() != change.After.Name()
}

// StateOnly is the summary of a plan that changes state alone. Changed names arguments and blocks, and each reason is a
// sentence. The title is empty if there are neither.
func StateOnly(planned model.State, changed, reasons []string) (title, detail string) {
	if len(changed) > 0 {
		reasons = append(slices.Clone(reasons), "Only state records these changes:\n\n  "+strings.Join(words.FirstFew(changed, maxSummaryChanges), "\n  "))
	}
	if len(reasons) == 0 {
		return "", ""
	}
	// Terraform does not tell a provider of -replace, and shows the warnings of the update that it first asks for.
	return "Nothing changes at Fastly for service " + ServiceName(planned),
		"Unless you replace this service, the apply updates only Terraform's state. " + strings.Join(reasons, " ")
}

// ServiceName returns the name of a service in quotes, or says that it is not known yet.
func ServiceName(state model.State) string {
	if state.Blocks.One(catalog.Service)[catalog.NameField].Unknown {
		return unknownValue
	}
	return strconv.Quote(state.Name())
}

// changesToShow returns the changes to live traffic. Those are the differences from the active version, if the apply
// releases a version that does not start from it.
func changesToShow(p service.Proposal) []model.Change {
	if p.FromActive == nil {
		return p.Changes
	}
	versionless := slices.DeleteFunc(slices.Clone(p.Changes), func(change model.Change) bool { return !change.Kind.Versionless })
	return slices.Concat(p.FromActive.Changes, versionless)
}

func startingPoint(comparison *service.Comparison) string {
	if comparison.Active == 0 {
		return "(no version is active now)"
	}
	return fmt.Sprintf("from the active version %d", comparison.Active)
}

// Outcome says what becomes of the version, after the words "will be".
func (v Version) Outcome() string {
	switch {
	case v.Unknown:
		return "activated, staged or left as a draft " + unknownValue
	case v.Activated && v.Staged:
		return "staged and activated"
	case v.Activated:
		return "activated"
	case v.Staged:
		return "staged"
	}
	return "left as a draft"
}
