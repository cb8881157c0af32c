package vcl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/words"
)

var literalTypes = [...]valueType{stringLiteral: stringType, integerLiteral: integerType, floatLiteral: floatType, rtimeLiteral: rtimeType, boolLiteral: boolType}

// typeOf checks an expression and returns its type, or "" if that is not known. Expected is the type that its place calls
// for, if that is known, and says what kind of name a bare word there should be.
func (w *walker) typeOf(e *expression, expected valueType) valueType {
	switch e.kind {
	case nameExpression:
		return w.name(e, expected)
	case callExpression:
		return w.call(e)
	case parenthesized:
		return w.typeOf(e.operands[0], expected)
	case ifExpression:
		w.typeOf(e.operands[0], "")
		if first, second := w.typeOf(e.operands[1], expected), w.typeOf(e.operands[2], expected); first == second {
			return first
		}
		return ""
	case concatenation:
		return w.concatenation(e)
	case comparison:
		w.comparison(e)
		return boolType
	case logic:
		for _, operand := range e.operands {
			w.typeOf(operand, "")
		}
		return boolType
	}
	return literalTypes[e.kind]
}

func (w *walker) concatenation(e *expression) (result valueType) {
	previous, reported := valueType("?"), false
	for i, part := range e.operands {
		current := w.typeOf(part, stringType)
		// The one sum that VCL has is a time plus or minus a duration.
		if part.kind == rtimeLiteral && (previous == timeType || previous == "") {
			continue
		}
		switch {
		case reported || !part.isNumberLiteral():
		case w.unit.isHeaderRule || !previous.isNumber() && i > 0:
			w.numberAsString(part)
			reported = true
		default:
			w.flag(Error, part.offset, "a number cannot be added or joined in an expression",
				say("VCL has no arithmetic there, so use an assignment such as +=, or put the number in quotes to join it as text"))
			reported = true
		}
		if previous, result = current, stringType; i == 0 {
			result = current
		}
	}
	if reported {
		return ""
	}
	return result
}

func (w *walker) comparison(e *expression) {
	left, right := e.operands[0], e.operands[1]
	if left.kind <= rtimeLiteral {
		w.flag(Warning, left.offset, "a literal is on the left of a comparison", say("swap the two sides"))
	}
	leftType := w.typeOf(left, "")
	if e.text == "~" || e.text == "!~" {
		w.pattern(right)
		return
	}
	rightType := w.typeOf(right, leftType)
	if leftType.isNumber() && right.kind == stringLiteral || leftType == stringType && right.isNumberLiteral() {
		w.flag(Warning, right.offset, fmt.Sprintf("this compares the types %s and %s", leftType, rightType), say("give both sides the same type"))
	}
}

// pattern checks what stands where a regular expression or an ACL may.
func (w *walker) pattern(e *expression) {
	switch patternType := w.typeOf(e, aclType); {
	case e.kind == stringLiteral:
		if fault := patternFault(e.text); fault != "" {
			w.flag(Error, e.offset, "this regular expression "+fault, say("correct it. A backslash makes the next character stand for itself"))
		}
	case patternType == stringType && (e.kind == nameExpression || e.kind == callExpression):
		w.flag(severityOf(e.kind == callExpression), e.offset, e.text+" is a STRING, which cannot be used as a pattern",
			say("write the pattern as a literal, or use a function such as std.prefixof"))
	}
}

func (w *walker) call(e *expression) valueType {
	known, custom := functions()[e.text], w.declared["sub"][e.text]
	if known != nil && custom == nil {
		w.require(known.allowed, known.unproven, e.offset, "", e.text+" cannot be called")
		w.arguments(e, known)
		return known.result
	}
	for _, argument := range e.operands {
		// An unknown function may take a bare word of its own.
		if custom != nil || argument.kind != nameExpression || strings.Contains(argument.text, ".") {
			w.typeOf(argument, "")
		}
	}
	switch {
	case custom != nil:
		if w.calls = append(w.calls, call{w.unit, e.offset, e.text}); custom.valueType == "" {
			w.flag(Warning, e.offset, e.text+" returns no value", say("run it with call "+e.text+";"))
		}
		return valueType(strings.Trim(string(custom.valueType), "?"))
	case strings.Contains(e.text, ".") || varnishHint(e.text) != "" || w.codeCompleteness() != Open:
		// Fastly has functions that it does not publish, and adds more every year.
		w.flag(Warning, e.offset, e.text+" is not a known function", func() string {
			candidates := slices.AppendSeq(slices.Collect(maps.Keys(functions())), maps.Keys(w.declared["sub"]))
			return cmp.Or(varnishHint(e.text), didYouMean(e.text, candidates, "check its spelling"))
		})
	}
	return ""
}

func (w *walker) arguments(e *expression, f *function) {
	if count := len(e.operands); count < f.required || count > len(f.parameters) && !f.repeats {
		w.flag(Error, e.offset, fmt.Sprintf("%s is given %s", e.text, words.Count(count, "argument")), say("it takes "+f.describeParameters()))
		return
	}
	for i, argument := range e.operands {
		w.argument(e, argument, f.parameters[min(i, len(f.parameters)-1)])
	}
}

func (f *function) describeParameters() string {
	count := words.Count(len(f.parameters), "argument")
	switch {
	case f.repeats:
		count = "at least " + words.Count(f.required, "argument")
	case f.required < len(f.parameters):
		count = fmt.Sprintf("%d to %s", f.required, count)
	}
	return fmt.Sprintf("%s (%s)", count, strings.Join(f.parameters, ", "))
}

var declaredParameters = map[string]*nameKind{"table": tableName, "ratecounter": rateCounterName, "penaltybox": penaltyBoxName}

func (w *walker) argument(callee, argument *expression, parameter string) {
	expected := valueType(parameter)
	switch kind := declaredParameters[parameter]; {
	case kind != nil && argument.kind == nameExpression:
		if !w.isDeclared(kind, argument.text) {
			w.missingName(kind, argument.text, argument.offset)
		} else if kind == tableName {
			w.checkTableType(callee, argument)
		}
	case expected == regexType:
		w.pattern(argument)
	case parameter == "header" || parameter == "collection":
		w.typeOf(argument, "")
	case strings.ToLower(parameter) == parameter:
		// The words that such a parameter takes are not all known.
		if argument.kind != nameExpression {
			w.flag(Warning, argument.offset, callee.text+" takes a bare word here", say("write the name without quotes"))
		}
	default:
		actual := w.typeOf(argument, expected)
		if expected == stringType && argument.isNumberLiteral() || expected.isNumber() && argument.kind == stringLiteral {
			w.flag(Warning, argument.offset, fmt.Sprintf("%s takes the type %s here, and is given %s", callee.text, expected, actual), say("change the argument"))
		}
	}
}

func (w *walker) checkTableType(lookup, table *expression) {
	holds := stringType
	if declared := w.declared["table"][table.text]; declared != nil {
		holds = declared.valueType
	} else if !w.isDeclaredByService("table", table.text) {
		return
	}
	if result := functions()[lookup.text].result; strings.HasPrefix(lookup.text, "table.lookup") && result != holds && holds != "?" {
		w.flag(Warning, table.offset, fmt.Sprintf("%s looks up the type %s, and the table %s holds %s", lookup.text, result, table.text, holds),
			say("use the table.lookup function for that type"))
	}
}
