package service

import (
	"cmp"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/vcl"
)

// addConditions adds each condition, with the subroutines in which the objects that use it have Fastly evaluate it.
func (g *vclGatherer) addConditions() {
	usedIn := map[string][]string{}
	for _, kind := range g.kinds {
		for _, user := range g.content[kind.Name] {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				if name := user[field.Name].Text; field.RefersTo == catalog.Condition && name != "" {
					if subroutine := conditionSubroutine(kind, user, field); subroutine != "" {
						usedIn[name] = append(usedIn[name], subroutine)
					}
				}
			}
		}
	}
	kind, inlineArguments := g.kinds.Get(catalog.Condition), g.inlineArguments()
	for _, condition := range g.content[kind.Name] {
		if g.anyUnknown(condition) {
			continue
		}
		source := g.source(kind, condition, "statement")
		source.Argument = cmp.Or(inlineArguments[condition.Name()], source.Argument)
		subroutines := slices.Compact(slices.Sorted(slices.Values(usedIn[condition.Name()])))
		g.program.Conditions = append(g.program.Conditions, vcl.Condition{UsedIn: subroutines, Source: source})
	}
}

// inlineArguments maps the name of each inline condition to the argument in which the user wrote it.
func (g *vclGatherer) inlineArguments() map[string]string {
	arguments := map[string]string{}
	for _, kind := range g.kinds {
		for _, owner := range g.content[kind.Name] {
			for i := range kind.Fields {
				if field := &kind.Fields[i]; field.Role == catalog.InlineCondition {
					arguments[catalog.InlineName(kind.Name, kind.Key(owner), field.ConditionField(owner))] = field.Name
				}
			}
		}
	}
	return arguments
}

// These map a type of condition to the subroutine that evaluates it, and to the type of header rule that runs there.
var (
	conditionSubroutines = map[string]string{"REQUEST": "recv", "CACHE": "fetch", "RESPONSE": "deliver"}
	conditionHeaderTypes = map[string]string{"REQUEST": "request", "CACHE": "cache", "RESPONSE": "response"}
)

// conditionSubroutine returns the subroutine in which Fastly evaluates the condition that a field of user names.
// It returns "" if Fastly is not known to evaluate it at all.
func conditionSubroutine(kind *catalog.Kind, user catalog.Object, field *catalog.Field) string {
	switch {
	case isLogging(kind) && hasLogStatement(user):
		return "log"
	case isLogging(kind), kind.Name == catalog.Header && user["type"].Text != conditionHeaderTypes[field.ConditionType]:
		return ""
	}
	return conditionSubroutines[field.ConditionType]
}
