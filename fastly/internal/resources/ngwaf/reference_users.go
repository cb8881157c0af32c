package ngwaf

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// rulesThatCanRefer lists the rules of the resource's workspace. Every workspace can refer to what the account has.
func (s scope) rulesThatCanRefer(ctx context.Context, client *api.Client, d *schema.ResourceData) ([]rule, error) {
	rules, err := crud.Bind(rulesIn(s), d).List(ctx, client, nil)
	if err != nil || s == workspaceScope {
		return rules, crud.IgnoreNotFound(err)
	}
	all, err := workspaces.List(ctx, client, nil)
	for _, w := range all {
		more, err := rulesIn(workspaceScope).Bind(func(string) string { return w.ID }).List(ctx, client, nil)
		if crud.IgnoreNotFound(err) != nil {
			return nil, err
		}
		rules = append(rules, more...)
	}
	return rules, crud.MaskNotFound(err)
}

// lists returns the reference_id of each list that a rule names.
func (r rule) lists() []string { return conditionValues(r.Conditions, testsAList) }

// signals returns each signal that a rule names.
func (r rule) signals() []string {
	signals := conditionValues(r.Conditions, func(c condition) bool { return c.Field == "signal_id" && !testsAList(c) })
	signals = append(signals, crud.Map(r.Actions, func(a ruleAction) string { return a.Signal })...)
	if r.RateLimit != nil {
		signals = append(signals, r.RateLimit.Signal)
		signals = append(signals, crud.Map(r.RateLimit.Identifiers, func(i clientIdentifier) string { return i.Signal })...)
	}
	return signals
}

func testsAList(c condition) bool { return strings.HasSuffix(c.Operator, "in_list") }

// conditionValues returns the values of the selected conditions, at any depth.
func conditionValues(conditions []condition, selects func(condition) bool) (values []string) {
	for _, c := range conditions {
		if c.Value != nil && selects(c) {
			values = append(values, *c.Value)
		}
		values = append(values, conditionValues(c.Conditions, selects)...)
	}
	return values
}
