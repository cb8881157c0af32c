// Package harm declares, as data, which changes to a resource or a block are dangerous, and finds them.
//
// Read harm.go first, which has the form of a rule. tests.go has the ways in which a value can get worse, and types.go has the rules of each resource type.
// blocks.go has those of a service's blocks, with the help of headers.go, and acl.go those of ACL entries.
package harm

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
)

// Rule declares one dangerous change.
type Rule struct {
	Danger report.DangerType
	// Argument is what When compares. A dot leads into nested blocks, as in action.type. Created and Destroyed need none.
	Argument string
	When     Test
	// Was and Is limit the rule to objects that match before the change, and after it.
	Was, Is Match
	// Effect is a clause with no full stop, which quotes no value, so that it can be shown whatever is marked.
	Effect string
}

// Match gives, for each of some arguments, the values of which it must hold one. "" stands for no value.
type Match map[string][]string

// Values is what an argument holds, as text: one value, the elements of a collection, or the values in all blocks of a type. Empty text is left out.
type Values struct {
	Texts []string
	// Unknown is true if there may be more, which are not known until apply.
	Unknown bool
}

// hasPlaceholder is true of an old value that a failed apply has hidden. It may have been anything.
func (v Values) hasPlaceholder() bool { return slices.ContainsFunc(v.Texts, catalog.HasPlaceholder) }

// Object reads the arguments of a resource or a block on one side of a change. It is nil if there is none on that side.
type Object func(argument string) Values

// Finding is a rule that a change meets.
type Finding struct {
	Rule
	// Uncertain is true if that depends on a value that is not known until apply.
	Uncertain bool
}

// Clause says what the change does, with no capital and no full stop.
func (f Finding) Clause() string {
	if f.Uncertain {
		return "depending on a value that is not known until apply, " + f.Effect
	}
	return f.Effect
}

// Find returns the rules that a change meets. Of those with the same effect, it returns one.
func Find(rules []Rule, before, after Object) (findings []Finding) {
	for _, rule := range rules {
		met := min(rule.Was.metBy(before), rule.Is.metBy(after), rule.When(rule.Argument, before, after))
		same := slices.IndexFunc(findings, func(found Finding) bool { return found.Effect == rule.Effect })
		switch {
		case met != no && same < 0:
			findings = append(findings, Finding{rule, met == maybe})
		case met > maybe:
			findings[same].Uncertain = false
		}
	}
	return findings
}

func (m Match) metBy(object Object) answer {
	if object == nil {
		return answerOf(len(m) == 0, false)
	}
	met := yes
	for argument, wanted := range m {
		values := object(argument)
		isEmpty := len(values.Texts) == 0 && !values.Unknown
		holds := answerOf(holdsAny(values.Texts, wanted) || isEmpty && slices.Contains(wanted, ""), values.Unknown)
		if values.hasPlaceholder() {
			holds = max(holds, possibly)
		}
		met = min(met, holds)
	}
	return met
}

// OfBlock reads one block of a service, which may be nil. A dot leads into a nested block, as in ngwaf.enabled.
func OfBlock(fields catalog.Fields, block catalog.Object) Object {
	if block == nil {
		return nil
	}
	return func(argument string) Values {
		name, rest, _ := strings.Cut(argument, ".")
		field, value := fields.Get(name), block[name]
		switch {
		case value.Unknown || block.IsUnknown():
			return Values{Unknown: true}
		case field == nil || field.Type == catalog.Block && value.Block == nil:
			return Values{}
		case catalog.HasPlaceholder(value.Text):
			return Values{Texts: []string{value.Text}}
		case field.Type == catalog.Block:
			return OfBlock(field.Fields, value.Block)(rest)
		case field.Type == catalog.Number || field.Type == catalog.Bool || value.Text != "":
			return Values{Texts: []string{field.Format(field.Canonical(value))}}
		}
		return Values{Texts: value.List}
	}
}
