package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/lookup"
)

// History is the output of the versions subcommand. Scripts read it as JSON, so keys and states must not change.
type History struct {
	FormatVersion int             `json:"format_version"`
	ServiceID     string          `json:"service_id"`
	ServiceName   string          `json:"service_name"`
	Total         int             `json:"total"`
	Versions      []ListedVersion `json:"versions"`
	Notes         []string        `json:"notes"`
}

// ListedVersion is one version of a History.
type ListedVersion struct {
	Number int `json:"number"`
	// State is active, previous, staged, locked or draft.
	State     string `json:"state"`
	UpdatedAt string `json:"updated_at"`
	Comment   string `json:"comment,omitempty"`
	// ComparedWith is the version that Changes start from. It is 0 if there is none.
	ComparedWith int             `json:"compared_with,omitempty"`
	Changes      []report.Change `json:"changes"`

	updated string
}

// ReadHistory describes a service's newest versions, up to the limit. Without showText, it shows no text but names.
func ReadHistory(ctx context.Context, client *api.Client, idOrName string, limit int, showText bool) (History, error) {
	details, err := lookup.Finder(ctx, client)(lookup.Selector{Service: idOrName})
	if err != nil {
		return History{}, err
	}
	history := History{FormatVersion: 1, ServiceID: details.ID, ServiceName: details.Name, Total: len(details.Versions), Notes: []string{}}
	previous, err := lookup.Selector{Version: lookup.Previous}.NumberIn(details.Service)
	if err != nil {
		history.Notes = append(history.Notes, "No version is marked as previous: "+err.Error()+".")
	}
	all := slices.SortedFunc(slices.Values(details.Versions), func(a, b api.Version) int { return cmp.Compare(b.Number, a.Number) })
	var toRead []int
	for i, version := range all {
		number := int(version.Number)
		// However many drafts are newer, these two are what one looks for in an incident.
		if i >= limit && !version.Active && number != previous {
			continue
		}
		listed := ListedVersion{
			Number: number, State: stateOf(version, previous, details.StagedVersion()), UpdatedAt: version.UpdatedAt,
			ComparedWith: baseAmong(all[i+1:]), Changes: []report.Change{}, updated: version.Updated(),
		}
		if version.Active && previous > 0 {
			// After a rollback, the version below the active one is not the one that it replaced.
			listed.ComparedWith = previous
		}
		if showText {
			listed.Comment = catalog.HideURLPasswords(version.Comment)
		}
		if history.Versions = append(history.Versions, listed); listed.ComparedWith > 0 {
			toRead = append(toRead, number, listed.ComparedWith)
		}
	}
	snapshots, err := lookup.ReadSnapshots(ctx, client, details, toRead...)
	if err != nil {
		return History{}, err
	}
	hides := report.HidesNothing
	if !showText {
		hides = report.HidesAllText
		history.Notes = append(history.Notes, "Comments and other text are hidden, because nothing marks a secret in them. To see them, add --show-text.")
	}
	for i, listed := range history.Versions {
		if listed.ComparedWith == 0 {
			continue
		}
		for _, change := range snapshots[listed.ComparedWith].ChangesTo(snapshots[listed.Number]) {
			history.Versions[i].Changes = append(history.Versions[i].Changes, report.Describe(change, hides))
		}
	}
	return history, nil
}

// baseAmong chooses what to compare a version with, among the older ones, newest first. Fastly does not say which version was
// cloned. A draft was never live, so it serves only if none is locked.
func baseAmong(older []api.Version) int {
	if len(older) == 0 {
		return 0
	}
	return int(older[max(0, slices.IndexFunc(older, func(version api.Version) bool { return !version.Editable() }))].Number)
}

func stateOf(version api.Version, previous, staged int) string {
	switch number := int(version.Number); {
	case version.Active:
		return "active"
	case number == previous:
		return lookup.Previous
	case number == staged:
		return "staged"
	case version.Locked:
		return "locked"
	}
	return "draft"
}

// Text renders the history as a table, with a line for each version.
func (h History) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Service %s (%s)\n\n", report.Quote(h.ServiceName), h.ServiceID)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "VERSION\tSTATE\tUPDATED\tCOMMENT\tCHANGES")
	for _, version := range h.Versions {
		comment, changes := "-", "the first version"
		if version.Comment != "" {
			comment = report.Quote(version.Comment)
		}
		if version.ComparedWith > 0 {
			changes = fmt.Sprintf("from %d: %s", version.ComparedWith, cmp.Or(report.OneLine(version.Changes), "none"))
		}
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", version.Number, version.State, version.updated, comment, changes)
	}
	_ = table.Flush()
	if len(h.Versions) < h.Total {
		fmt.Fprintf(&text, "\nThese are %d of %d versions. To see more, raise --limit.\n", len(h.Versions), h.Total)
	}
	for _, note := range h.Notes {
		text.WriteString("\n" + note + "\n")
	}
	return text.String()
}
