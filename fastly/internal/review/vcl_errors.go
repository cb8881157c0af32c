package review

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/vclcheck"
	"terraform-provider-fastly/fastly/internal/words"
)

// warnOfVCLErrors lists the errors that the check subcommand finds in the plan, and the VCL that it cannot see.
func (r *resource) warnOfVCLErrors() {
	if r.after.IsNull() {
		return
	}
	r.warnOfUnknownVCL()
	found := slices.DeleteFunc(r.vclFindings, func(f checker.Finding) bool { return f.Severity != checker.Error })
	shown, omitted := checker.Limit(found)
	hasMarks := shown != nil && slices.ContainsFunc(r.marks.sides, planjson.Value.HasSensitive)
	for _, finding := range shown {
		switch {
		case !hasMarks:
			r.warn(report.VCLError, "In %s: %s.", finding.Place(), quoteMessage(finding.Message()))
		case vclcheck.InMarkedText(r.Type, finding, r.marks.sides...):
			r.warn(report.VCLError, "In text that Terraform marks as sensitive, at line %d, column %d. To see the cause, run terraform-provider-fastly check --show-sensitive on this plan.",
				finding.Line, finding.Column)
		default:
			// The way out may suggest a name from a block that is marked.
			r.warn(report.VCLError, "In %s: %s.", finding.Place(), quoteMessage(finding.Cause))
		}
	}
	if omitted > 0 {
		r.warn(report.VCLError, "This list leaves out %s.", words.Count(omitted, "more error"))
	}
}

func (r *resource) warnOfUnknownVCL() {
	const unchecked = "This VCL is not known until apply, so it was not checked: %s."
	var planned model.State
	switch kinds := planjson.PinnedKinds(r.Type); {
	case r.Type == snippetContentType && r.after.Member("content").IsUnknown():
		r.warn(report.VCLUnchecked, unchecked, "its content")
	case kinds != nil || planjson.IsService(r.Type):
		planned = r.state(r.after)
	}
	if planned.Type == catalog.Compute || !planned.ManagesVersions {
		return
	}
	if planjson.HasUnknownScope(r.after) {
		r.warn(report.VCLUnchecked, "None of its VCL was checked, because it is not known until apply which objects the resource manages.")
		return
	}
	kinds := catalog.For(catalog.Delivery)
	var labels []string
	for kind, block := range planned.Blocks.Each(kinds) {
		if vclcheck.HasUnknownVCL(kind, block) {
			labels = append(labels, r.label(model.Change{Kind: kinds.Get(model.StoredAs(kind)), After: block}))
		}
	}
	if labels != nil {
		r.warn(report.VCLUnchecked, unchecked, enumerate(slices.Compact(labels)))
	}
}
