package review

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/report"
	"terraform-provider-fastly/fastly/internal/service"
)

// Only text from the configuration has marks. Any old text may have come from Fastly, by this plan's refresh or an earlier
// one, and so may hold a secret that nothing marks. It is shown only on request.

// hides is a report.Hides.
func (r *resource) hides(change service.Change, field string) report.Hidden {
	switch {
	case r.marks.hides(change, field):
		return report.Sensitive
	case r.showsText, field == catalog.NameField && change.Kind.HasNames() && (change.After != nil || !r.hasKeysFromFastly):
		return ""
	case r.carriesOldText && field != catalog.NameField:
		return report.PossiblySensitive
	}
	return report.OldText
}

// hidesAllText is a report.Hides for two versions, all of whose text is from Fastly.
func hidesAllText(_ service.Change, field string) report.Hidden {
	if field == catalog.NameField {
		return ""
	}
	return report.PossiblySensitive
}

// noteHiddenText says how to see the text that no mark hides.
func noteHiddenText(result *report.Report) {
	for _, resource := range result.Resources {
		if slices.ContainsFunc(resource.Changes, func(change report.Change) bool { return change.HidesUnmarkedText }) {
			result.Notes = append(result.Notes, "Text that may have come from Fastly is hidden, because nothing marks a secret in it. To see it, add --show-text.")
			return
		}
	}
}

// allowForPlaceholders is for the state that a failed apply left, which cannot be compared with the plan in full.
func (r *resource) allowForPlaceholders() {
	if r.StateOnly || !r.before.HasPlaceholder() {
		return
	}
	r.note("An earlier apply failed, so state has placeholders for some old text. Each is listed as a change, though it may be the same as the new text.")
	for i, danger := range r.dangers {
		if r.Action == update && danger.Type != report.ReleasesDraft {
			r.dangers[i].Message = "Possibly, because a failed apply left placeholders in state: " + strings.ToLower(danger.Message[:1]) + danger.Message[1:]
		}
	}
}
