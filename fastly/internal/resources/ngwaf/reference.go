package ngwaf

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/unique"
)

// This file has what lists and signals share, because rules refer to both by a reference_id.

// referenceIDAttribute declares the reference_id of a list or a signal.
func (s scope) referenceIDAttribute(noun string) *schema.Schema {
	return crud.ComputedString("The value by which a rule refers to the " + noun + ": `" + s.referencePrefix + "` and then the name in lower case, with hyphens for spaces. " +
		"The plan knows it if the name is ASCII letters and digits, with single spaces or hyphens between them.")
}

// normalizeName gives one spelling to the names that have the same reference_id.
func normalizeName(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "-")) }

// byName returns the arguments that identify a list or a signal.
func (s scope) byName() unique.Arguments {
	if s == workspaceScope {
		return unique.Arguments{"workspace_id": unique.Exact, "name": normalizeName}
	}
	return unique.Arguments{"name": normalizeName}
}

// referenceIDOf returns the reference_id that Fastly gives to a name. It is not known what Fastly does with other
// characters, or with several separators in a row, so the result is then empty.
func (s scope) referenceIDOf(name string) string {
	hyphenated := strings.ReplaceAll(name, " ", "-")
	if plain, _ := regexp.MatchString(`^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$`, hyphenated); !plain {
		return ""
	}
	return s.referencePrefix + strings.ToLower(hyphenated)
}

// planReferenceID puts the reference_id of a new object in the plan, so that the plan shows the rules that use it in full.
func (s scope) planReferenceID(_ context.Context, d *schema.ResourceDiff, _ any) error {
	reference := s.referenceIDOf(crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "name")))
	if d.Id() != "" || reference == "" {
		return nil
	}
	return d.SetNew("reference_id", reference)
}

// deleteIfUnused returns a delete that refuses while a rule names the object, because Fastly may delete a list all the same.
// The plan cannot refuse: Terraform does not tell a provider of create_before_destroy, with which the rules change first.
func deleteIfUnused[T api.Object](s scope, collection api.Collection[T], referencesOf func(rule) []string) crud.Operation {
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		rules, err := s.rulesThatCanRefer(ctx, client, d)
		if err != nil {
			return err
		}
		for _, r := range rules {
			if slices.Contains(referencesOf(r), crud.GetString(d, "reference_id")) {
				return fmt.Errorf("the rule %s still uses it. First take it out of every rule and apply that, and then apply again. "+
					"To rename it in one apply, set create_before_destroy in its lifecycle block", r.ID)
			}
		}
		// Fastly can go on saying that a rule uses the object for a while after that rule is gone.
		return client.RetryRefusal(ctx, isStillInUse, func() error { return crud.Bind(collection, d).Delete(ctx, client, d.Id()) })
	}
}

// isStillInUse looks for the words that Fastly uses for a signal. The words for a list are not known.
func isStillInUse(err error) bool {
	reason, refused := api.Refusal(err, http.StatusBadRequest)
	return refused && (strings.Contains(reason, "used by") || strings.Contains(reason, "in use"))
}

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
