package review

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/words"
)

// Versions reads two versions, of one service or of two, and describes what leads from the first to the second.
// Without showText, it shows no text but names.
func Versions(ctx context.Context, client *api.Client, from, to lookup.Selector, showText bool) (result report.Report, differ bool, err error) {
	var snapshots [2]lookup.Snapshot
	for i, selector := range []lookup.Selector{from, to} {
		if snapshots[i], err = lookup.ReadSnapshot(ctx, client, selector); err != nil {
			return result, false, fmt.Errorf("%s: %w", selector, err)
		}
	}
	a, b := snapshots[0], snapshots[1]
	if a.Type != b.Type {
		return result, false, fmt.Errorf("%s is a %s service and %s is a %s one, whose objects differ in kind: give two services of one type",
			a.ServiceID, a.Type, b.ServiceID, b.Type)
	}
	compared := report.Resource{
		Address: fmt.Sprintf("%s@%d -> %s@%d", a.ServiceID, a.Number, b.ServiceID, b.Number), Action: report.Compared, Detailed: true,
		Outcome: "From " + describeVersion(a, showText) + " to " + describeVersion(b, showText) + ".",
	}
	hides := report.HidesAllText
	if showText {
		hides = report.HidesNothing
	}
	for _, change := range a.ChangesTo(b) {
		compared.Changes = append(compared.Changes, report.Describe(change, hides))
	}
	result = report.Report{
		Title: "The versions do not differ", Resources: []report.Resource{compared},
		Notes: []string{"Items, entries, the content of dynamic snippets, products and versionless domains are in no version, and are not compared."},
	}
	noteHiddenText(&result)
	if differ = compared.Changes != nil; differ {
		result.Title = "The versions differ in " + words.Count(len(compared.Changes), "object")
	}
	return result, differ, nil
}

func describeVersion(version lookup.Snapshot, showText bool) string {
	text := fmt.Sprintf("version %d of service %s", version.Number, report.Quote(version.ServiceName))
	var facts []string
	if version.Active {
		facts = []string{"active"}
	} else if version.Staged {
		facts = []string{"staged"}
	}
	if version.Comment != "" && showText {
		facts = append(facts, "comment "+report.Quote(version.Comment))
	}
	if facts != nil {
		text += " (" + strings.Join(facts, ", ") + ")"
	}
	return text
}
