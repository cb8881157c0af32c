package vcl

import (
	"slices"
	"strings"
)

func (w *walker) declareLocal(s *statement) {
	if !strings.HasPrefix(s.name, "var.") {
		w.flag(Warning, s.offset, "the name of the local "+s.name+" does not start with var.", say("write var."+s.name))
	}
	if len(s.values) > 0 {
		w.assignValue(s.valueType, "=", s.values[0])
	}
	if s.keyword == "local" {
		if w.declaredHere[s.name] {
			w.flag(Warning, s.offset, s.name+" is declared twice", say("remove one declaration, or rename one of the two"))
		}
		w.declaredHere[s.name] = true
	}
	if w.locals[s.name] = s.valueType; s.valueType == "?" {
		w.locals[s.name] = ""
	}
}

// target checks the variable that a statement changes, and returns its type.
func (w *walker) target(s *statement, refusal string, allowedIn func(*variable) scope) valueType {
	if _, isLocal := w.locals[s.name]; isLocal || strings.HasPrefix(s.name, "var.") {
		return w.local(s.name, s.offset)
	}
	known, header := lookUpVariable(s.name)
	switch {
	case known == nil:
		w.unknownVariable(s.name, s.offset)
		return ""
	case allowedIn(known) == 0:
		w.flag(severityOf(known.unproven), s.offset, s.name+refusal, say("copy it into a header or a local, and change that"))
	case slices.ContainsFunc(protectedHeaders, func(protected string) bool { return strings.EqualFold(protected, header) }):
		w.flag(Error, s.offset, s.name+refusal, say("Fastly protects the header "+header+", so remove this change"))
	default:
		w.require(allowedIn(known), known.unproven, s.offset, s.name, refusal)
	}
	return known.valueType
}

func (w *walker) assignValue(target valueType, operator string, value *expression) {
	w.typeOf(value, target)
	switch {
	case !value.isNumberLiteral():
	case target == stringType:
		w.numberAsString(value)
	case target == rtimeType && operator == "=" && value.kind != rtimeLiteral:
		w.flag(Error, value.offset, "this duration has no unit", say("add one, as in 60s, 5m or 1h"))
	}
}

func (w *walker) numberAsString(number *expression) {
	hint := "put it in quotes"
	if w.unit.isHeaderRule {
		hint = headerQuotesHint
	}
	w.flag(Error, number.offset, "a number or a duration cannot be used as a string", say(hint))
}
