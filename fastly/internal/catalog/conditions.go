package catalog

import "strings"

// Condition is the kind that inline conditions become.
const Condition = "condition"

var condition = Kind{
	Name: Condition, Only: Delivery, Path: "condition", DetailsKey: "conditions",
	Doc: "A VCL test that other blocks refer to by name.",
	Fields: Fields{
		name,
		text("type", "When the test runs.").required().oneOf("REQUEST", "RESPONSE", "CACHE", "PREFETCH").immutable().comparedAs(strings.ToUpper),
		text("statement", "The VCL expression.").required().comparedAs(trimmedLines),
		number("priority", "Order among conditions; lower runs first.").defaultNumber(10),
	},
}

var (
	requestCondition  = conditionReference("request_condition", "REQUEST")
	cacheCondition    = conditionReference("cache_condition", "CACHE")
	responseCondition = conditionReference("response_condition", "RESPONSE")
)

func conditionReference(name, conditionType string) Field {
	field := text(name, "Name of the "+conditionType+" `condition` under which this applies.")
	field.ConditionType = conditionType
	return field.defaultEmpty().refersTo(Condition).clearedBy(Recreate)
}

func inline(name string, slot Field) Field {
	field := text(name, "VCL expression under which this applies, in place of `"+slot.Name+"`. The provider keeps a "+slot.ConditionType+" condition for it.")
	field.ConditionField = func(Object) string { return slot.Name }
	field.ConflictsWith = []string{slot.Name}
	return field.withRole(InlineCondition).comparedAs(trimmedLines)
}

// InlinePrefix starts the name of every condition that the provider makes.
const InlinePrefix = "tf-inline:"

// InlineName is a stored format: services hold these names, and import reads them.
func InlineName(kind, object, slot string) string {
	return InlinePrefix + kind + ":" + object + ":" + slot
}

// InlineOwner returns the block that a condition was made for, if it was.
func InlineOwner(conditionName string) (kind, object string, isInline bool) {
	rest, reserved := strings.CutPrefix(conditionName, InlinePrefix)
	kind, rest, _ = strings.Cut(rest, ":")
	end := strings.LastIndex(rest, ":")
	if !reserved || end < 0 {
		return "", "", false
	}
	return kind, rest[:end], true
}
