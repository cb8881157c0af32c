package review

import (
	"iter"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
)

// IsClassified reports whether the review knows what is dangerous about a resource type.
func IsClassified(resourceType string) bool {
	_, hasRules := harm.Types[resourceType]
	_, hasContents := containers[resourceType]
	return hasRules || hasContents || planjson.IsService(resourceType) || planjson.PinnedKinds(resourceType) != nil
}

// describeFromSchema is for every type that is not a service, a part of one, or contents.
func (r *resource) describeFromSchema() {
	r.Outcome, r.changedOutside = r.fate(), map[string]bool{}
	r.listArguments(nil)
	declared, isKnown := harm.Types[r.Type]
	if !isKnown {
		r.warn(report.UnknownType, "%s This release does not know the type, and cannot tell whether that is dangerous.", r.fate())
	}
	for _, finding := range harm.Find(declared.Rules, r.argumentsOf(r.before), r.argumentsOf(r.after)) {
		clause := finding.Clause()
		r.warn(finding.Danger, "%s.", strings.ToUpper(clause[:1])+clause[1:])
	}
	r.warnOfLostNames(declared.TLSNames)
}

func (r *resource) argumentsOf(side planjson.Value) harm.Object {
	if side.IsNull() {
		return nil
	}
	return func(argument string) harm.Values {
		if argument == harm.ListUse {
			return harm.Values{Texts: r.plan.listUses()[listReference(r.Type, side)]}
		}
		if argument == harm.Routes {
			return routesOf(side)
		}
		return valuesAt(side, argument)
	}
}

// valuesAt collects the values at a path, in all the blocks on the way. A block at the end of the path is one value.
func valuesAt(value planjson.Value, path string) (values harm.Values) {
	name, rest, _ := strings.Cut(path, ".")
	switch {
	case value.IsNull():
	case value.IsUnknown():
		values.Unknown = true
	case value.IsList():
		for _, element := range value.Elements() {
			found := valuesAt(element, path)
			values.Texts, values.Unknown = append(values.Texts, found.Texts...), values.Unknown || found.Unknown
		}
	case path != "":
		return valuesAt(value.Member(name), rest)
	case value.HasUnknown():
		values.Unknown = true
	case value.IsObject():
		values.Texts = []string{canonical(value)}
	default:
		values.Texts = textsOf(value)
	}
	return values
}

// listReference returns the name by which rules refer to a list. The official provider has no attribute for it.
func listReference(resourceType string, list planjson.Value) string {
	if reference := list.Member("reference_id").Text(); reference != "" {
		return reference
	}
	scope := "site."
	if resourceType == "fastly_ngwaf_account_list" {
		scope = "corp."
	}
	return scope + strings.ReplaceAll(strings.ToLower(list.Member("name").Text()), " ", "-")
}

func mayUseLists(resourceType string) bool {
	_, hasContents := containers[resourceType]
	return !hasContents && !planjson.IsService(resourceType)
}

// usesOfLists says, for each list that the plan's rules refer to, whether they block or allow what is in it.
func usesOfLists(resources iter.Seq[*resource]) map[string][]string {
	uses := map[string][]string{}
	var visit func(block planjson.Value, protects bool)
	visit = func(block planjson.Value, protects bool) {
		if operator := block.Member("operator").Text(); operator == "in_list" || operator == "not_in_list" {
			use, list := harm.Allows, block.Member("value").Text()
			if protects == (operator == "in_list") {
				use = harm.Blocks
			}
			if !slices.Contains(uses[list], use) {
				uses[list] = append(uses[list], use)
			}
		}
		for _, name := range block.Keys() {
			for _, nested := range block.Member(name).Elements() {
				visit(nested, protects != (block.Member("operator").Text() == "does_not_exist"))
			}
		}
	}
	for r := range resources {
		for _, action := range valuesAt(r.after, "action.type").Texts {
			if protects := slices.Contains(harm.Protecting, action); protects || slices.Contains(harm.Exempting, action) {
				visit(r.after, protects)
			}
		}
	}
	return uses
}
