// Package report describes the changes to a service in words, for the plan and for errors. Read summary.go first.
package report

import (
	"fmt"
	"strconv"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

const (
	maxSummaryChanges = 40
	maxDiffLines      = 60
	maxTextLength     = 120
	unknownValue      = "(known after apply)"
)

// Summary says what an apply would do. The title is empty if it would do nothing. Unless full is set, the summary shows no
// text values other than names, because Terraform does not tell a provider which values are sensitive.
func Summary(p service.Proposal, full bool) (title, detail string) {
	name := strconv.Quote(p.Planned.Name())
	if p.Planned.Blocks.One(catalog.Service)[catalog.NameField].Unknown {
		name = unknownValue
	}
	count := plural(len(p.Changes), "change")
	switch outcome := versionOutcome(p); {
	case p.Planned.ID == "" && !p.Planned.ManagesVersions:
		title = "will be created, and its versions left to other resources"
	case p.Planned.ID == "":
		title = fmt.Sprintf("will be created with %s, in a version that will be %s", plural(len(p.Changes), "object"), outcome)
	case p.NewVersion:
		title = fmt.Sprintf("%s, in a new version that will be %s", count, outcome)
	case p.Activates || p.Stages:
		title = fmt.Sprintf("%s, and the existing version will be %s", count, outcome)
	case p.StopsManaging:
		title = count + ", and its versions are no longer managed: Terraform forgets the blocks, and Fastly keeps their objects"
	case p.Changes != nil:
		title = count + ", with no new version"
	default:
		return "", ""
	}
	return "Service " + name + ": " + title, listChanges(p.Changes, full)
}

func versionOutcome(p service.Proposal) string {
	switch {
	case p.UnknownRelease:
		return "activated, staged or left as a draft " + unknownValue
	case p.Activates && p.Stages:
		return "staged and activated"
	case p.Activates:
		return "activated"
	case p.Stages:
		return "staged"
	}
	return "left as a draft"
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
