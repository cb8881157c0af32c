package service

import (
	"cmp"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/vcl"
)

// addConditions adds each condition, with the subroutines in which the objects that use it have Fastly evaluate it.
func (g *vclGatherer) addConditions() {
	// An inline condition is named by the argument in which the user wrote it.
	usedIn, inlineArguments := map[string][]string{}, map[string]string{}
	for kind, user := range g.content.each(g.kinds) {
		for field := range eachField(kind.Fields) {
			if field.Role == catalog.InlineCondition {
				inlineArguments[catalog.InlineName(kind.Name, kind.Key(user), field.ConditionField(user))] = field.Name
			}
			if name := user[field.Name].Text; field.RefersTo == catalog.Condition && name != "" {
				if subroutine := conditionSubroutine(kind, user, field); subroutine != "" {
					usedIn[name] = append(usedIn[name], subroutine)
				}
			}
		}
	}
	kind := g.kinds.Get(catalog.Condition)
	for _, condition := range g.content[kind.Name] {
		if g.anyUnknown(condition) {
			continue
		}
		source := g.source(kind, condition, "statement")
		source.Argument = cmp.Or(inlineArguments[condition.Name()], source.Argument)
		subroutines := sortedSet(usedIn[condition.Name()])
		g.program.Conditions = append(g.program.Conditions, vcl.Condition{UsedIn: subroutines, Source: source})
	}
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
