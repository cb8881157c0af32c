package harm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// This file says which header rules matter. The rules in blocks.go look at one block, and the one here takes two: a header rule can
// override another that stays as it is.

const (
	hsts = "http.strict-transport-security"
	// These are read like arguments of a header rule. The first is its destination with no subfield.
	headerName = "(header)"
	// namesOneOrigin is true of a rule whose value is known to be one origin, written out.
	namesOneOrigin = "(names one origin)"
	// endsAtOnce is true of a rule that sets max-age to 0, in the whole header or as a subfield.
	endsAtOnce = "(ends at once)"
)

var (
	ignoredInValue = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\r", "", `{"`, `"`, `"}`, `"`)
	oneOrigin      = regexp.MustCompile(`^"[a-z]+://[^"]+"$`)
	zeroAge        = regexp.MustCompile(`(?i)[";]max-age=0+[";]`)
)

var derived = map[string]func(Object) Values{
	headerName: func(rule Object) Values {
		return rule("destination").with(func(text string) string {
			name, _, _ := strings.Cut(strings.ToLower(text), ":")
			return name
		})
	},
	namesOneOrigin: func(rule Object) Values {
		if strings.HasPrefix(first(rule("action").Texts), "regex") {
			return Values{Texts: []string{"false"}}
		}
		return rule("source").with(func(text string) string {
			return strconv.FormatBool(oneOrigin.MatchString(ignoredInValue.Replace(text)))
		})
	},
	endsAtOnce: func(rule Object) Values {
		isSubfield := strings.EqualFold(first(rule("destination").Texts), hsts+":max-age")
		return rule("source").with(func(text string) string {
			text = ignoredInValue.Replace(text)
			return strconv.FormatBool(zeroAge.MatchString(text) || isSubfield && strings.Trim(text, `"0`) == "")
		})
	},
}

// with converts the value of a text argument. A placeholder stays one.
func (v Values) with(convert func(string) string) Values {
	if len(v.Texts) == 0 || v.hasPlaceholder() {
		return v
	}
	return Values{Texts: []string{convert(v.Texts[0])}}
}

// newlyEndsHSTS leaves an edit of a rule that set a security header to weakensHeader.
func newlyEndsHSTS(_ string, before, after Object) answer {
	return min(answerOf(secures.metBy(before) == no, false), endsHSTS.metBy(after))
}

var (
	securityHeaders = []string{
		hsts, "http.content-security-policy", "http.x-frame-options", "http.x-content-type-options", "http.referrer-policy", "http.permissions-policy",
		"http.cross-origin-embedder-policy", "http.cross-origin-opener-policy", "http.cross-origin-resource-policy",
	}

	secures         = Match{"type": {"response", "cache"}, "action": {"set", "append"}, headerName: securityHeaders}
	strips          = Match{"type": secures["type"], "action": {"delete", "regex", "regex_repeat"}, headerName: securityHeaders}
	endsHSTS        = Match{"type": secures["type"], "action": secures["action"], headerName: {hsts}, endsAtOnce: {"true"}}
	allowsAnyOrigin = Match{
		"type": secures["type"], "action": {"set", "append", "regex", "regex_repeat"}, headerName: {"http.access-control-allow-origin"}, namesOneOrigin: {"false"},
	}

	overrides = Rule{Danger: report.WeakerProtection, Effect: "one rule for a security header may override another, and protect less"}
)

// addOverrides adds a finding for each security header that may newly be overridden, to the first change to one of its rules.
func addOverrides(found [][]Finding, changes []model.Change, from, to Version) {
	for _, header := range securityHeaders {
		about := Match{"type": secures["type"], headerName: {header}}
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
