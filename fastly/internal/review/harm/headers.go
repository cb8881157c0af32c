package harm

import (
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// The rules in blocks.go look at one block. This file has the one that takes two: a header rule can override another that stays as it is.

var (
	securityHeaders = []string{"http.strict-transport-security", "http.content-security-policy", "http.x-frame-options", "http.x-content-type-options"}

	secures = Match{"type": {"response", "cache"}, "action": {"set", "append"}, "destination": securityHeaders}
	strips  = Match{"type": secures["type"], "action": {"delete", "regex", "regex_repeat"}, "destination": securityHeaders}

	overrides = Rule{Danger: report.WeakerProtection, Effect: "one rule for a security header may override another, and protect less"}
)

// addOverrides adds a finding for each security header that may newly be overridden, to the first change to one of its rules.
func addOverrides(found [][]Finding, changes []model.Change, from, to Version) {
	for _, header := range securityHeaders {
		about := Match{"type": secures["type"], "destination": {header}}
		i := slices.IndexFunc(changes, func(change model.Change) bool {
			return change.Kind.Name == catalog.Header && about.metBy(inBlock(change.Kind, change.After)) != no
		})
		if i < 0 || len(found[i]) > 0 {
			continue
		}
		if met := newlyOverridden(from.headerRules(about), to.headerRules(about), about); met != no {
			found[i] = []Finding{{overrides, met == maybe}}
		}
	}
}

// newlyOverridden compares the rules about one header. It is met by one that protects less than an old rule did, unless that one
// was there before and runs no later among them. It ignores names, so that a new name neither hides a danger nor makes one.
func newlyOverridden(before, after []Object, about Match) (met answer) {
	if len(after) < 2 {
		return no
	}
	for _, rule := range after {
		if slices.ContainsFunc(before, func(old Object) bool {
			return effectOf(old) == effectOf(rule) && rulesUpTo(old, before) >= rulesUpTo(rule, after)
		}) {
			continue
		}
		for _, old := range before {
			weakens := max(strips.metBy(rule), weakensHeader("source", old, rule))
			met = max(met, min(secures.metBy(old), about.metBy(rule), weakens))
		}
	}
	return met
}

// effectOf is the same for two header rules that do the same to the same responses.
func effectOf(rule Object) string {
	var values []Values
	for _, argument := range []string{"type", "action", "destination", "source", "ignore_if_set", "request_condition", "cache_condition", "response_condition"} {
		values = append(values, rule(argument))
	}
	return fmt.Sprintf("%#v", values)
}

// rulesUpTo counts the rules that may run no later than one of them, by their priorities.
func rulesUpTo(rule Object, all []Object) (count int) {
	own, ownErr := strconv.Atoi(first(rule("priority").Texts))
	for _, other := range all {
		if priority, err := strconv.Atoi(first(other("priority").Texts)); ownErr != nil || err != nil || priority <= own {
			count++
		}
	}
	return count
}
