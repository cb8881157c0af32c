package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite" //nolint:depguard // The advice has a line of HCL, which only hclwrite may escape.
	"github.com/zclconf/go-cty/cty"        //nolint:depguard // hclwrite takes its values in this form.

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// IgnoringFirewall returns an imported service without the objects of the Next-Gen WAF, and with the patterns that leave them alone.
func IgnoringFirewall(imported model.State) model.State {
	kept := imported.Blocks.Clone()
	for _, pattern := range model.FirewallObjects {
		matcher := model.Patterns{pattern}.Compile()
		if !matcher.MatchesAny(imported.Kinds(), kept) {
			continue
		}
		imported.Ignore = append(slices.Clip(imported.Ignore), pattern)
		for _, kind := range imported.Kinds() {
			kept[kind.Name] = slices.DeleteFunc(kept[kind.Name], func(object catalog.Object) bool { return matcher.Matches(kind, object.Name()) })
		}
	}
	imported.Blocks = kept
	return imported
}

// warnOfDeletedFirewall names the service in its title, because Terraform folds warnings that share a title into one.
func (e Engine) warnOfDeletedFirewall(prior model.State, proposal Proposal) {
	if advice := proposal.FirewallAdvice(); advice != "" {
		e.Warn("This plan deletes objects of Fastly's Next-Gen WAF from service "+quotedName(prior, proposal.Planned), advice)
	}
}

// quotedName names a service as the summary does, or by its present name while the planned one is unknown.
func quotedName(prior, planned model.State) string {
	return strconv.Quote(cmp.Or(planned.Name(), prior.Name()))
}

// FirewallAdvice gives the ignore_objects line that keeps the objects of the Next-Gen WAF, or "" if the plan deletes none. An import
// is the usual reason for a plan to delete them, but the WAF can also be added to a service that Terraform manages already.
func (p Proposal) FirewallAdvice() string {
	planned := p.Planned
	deletions := slices.DeleteFunc(slices.Clone(p.Changes), func(change model.Change) bool { return change.Action != model.Delete })
	if len(deletions) == 0 || p.unknownScope {
		return ""
	}
	declared, patterns := planned.Scope().Filter(planned.Blocks), slices.Clone(planned.Ignore)
	var labels []string
	for _, pattern := range model.FirewallObjects {
		matcher := model.Patterns{pattern}.Compile()
		for _, change := range deletions {
			if !matcher.Matches(change.Kind, change.Before.Name()) {
				continue
			}
			labels = append(labels, change.Kind.Label(change.Before))
			if matcher.MatchesAny(planned.Kinds(), declared) {
				// A block may not match a pattern, so the objects that have no block are named one by one.
				patterns = append(patterns, change.Kind.Name+"/"+change.Before.Name())
			} else if !slices.Contains(patterns, pattern) {
				patterns = append(patterns, pattern)
			}
		}
	}
	if labels == nil {
		return ""
	}
	return fmt.Sprintf(
		"The configuration lacks these objects, which the WAF added and needs:\n\n  %s\n\n"+
			"Unless you mean to remove the WAF, give the service's resource this line:\n\n  ignore_objects = %s",
		strings.Join(labels, "\n  "), hclList(patterns))
}

// hclList returns the patterns as they are written in a configuration.
func hclList(patterns model.Patterns) []byte {
	values := make([]cty.Value, len(patterns))
	for i, pattern := range patterns {
		values[i] = cty.StringVal(pattern)
	}
	return hclwrite.TokensForValue(cty.TupleVal(values)).Bytes()
}

// warnOfUnignored lists the objects that ignore_objects stops matching and that have no block. State lacks them until the refresh
// after this apply, so it is the next plan that deletes them.
func (e Engine) warnOfUnignored(ctx context.Context, prior model.State, proposal Proposal) {
	planned := proposal.Planned
	dropsPattern := slices.ContainsFunc(prior.Ignore, func(pattern string) bool { return !slices.Contains(planned.Ignore, pattern) })
	if !dropsPattern || proposal.unknownScope || !planned.ManagesVersions {
		return
	}
	// The reads only decide whether to warn, so their failure is no reason to refuse the plan.
	if later, err := e.unignoredDeletions(ctx, prior, proposal); err != nil {
		e.Warn("The next plan may delete objects from service "+quotedName(prior, planned),
			"ignore_objects loses a pattern, and the provider could not read which objects it matched. The error was: "+err.Error())
	} else if len(later) > 0 {
		e.Warn("The next plan will delete objects from service "+quotedName(prior, planned), fmt.Sprintf(
			"ignore_objects no longer matches these objects, and the configuration has no blocks for them. This apply leaves them, and the next plan deletes them:\n\n%s\n\n"+
				"To keep them, declare them or keep the pattern.", e.ListChanges(later)))
	}
}

func (e Engine) unignoredDeletions(ctx context.Context, prior model.State, proposal Proposal) ([]model.Change, error) {
	details, err := version.ReadDetails(ctx, e.Client, prior)
	if err != nil {
		return nil, err
	}
	planned := proposal.Planned
	owned, ignored := planned.Scope(), prior.Ignore.Compile()
	content, err := version.ReadVersion(ctx, e.Client, prior, details, prior.Cloned, owned, planned.Ignore)
	if err != nil {
		return nil, err
	}
	shown := model.DriftOf(proposal.Changes).Changes
	return slices.DeleteFunc(model.Diff(owned.AllKinds, owned.Filter(content), owned.Filter(planned.Expanded())), func(change model.Change) bool {
		return change.Action != model.Delete || !ignored.Matches(change.Kind, change.Before.Name()) || shown[model.ObjectKey(change.Kind, change.Before)].Kind != nil
	}), nil
}
