package check

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/vcl/builtin"
	"terraform-provider-fastly/fastly/internal/vcl/pcre"
	"terraform-provider-fastly/fastly/internal/vcl/syntax"
)

func (w *walker) expressions(all []*syntax.Expr, expected builtin.Type) {
	for _, e := range all {
		w.expression(e, expected)
	}
}

// expression checks the inside of an expression. Expected is the type that its place calls for, if that is known.
func (w *walker) expression(e *syntax.Expr, expected builtin.Type) {
	switch e.Kind {
	case syntax.StringLiteral:
		w.stringLiteral(e, expected)
	case syntax.Name:
		w.name(e, expected)
	case syntax.Call:
		w.call(e)
	case syntax.Parenthesized:
		w.expression(e.Operands[0], expected)
	case syntax.Conditional:
		w.condition(e.Operands[0])
		w.expressions(e.Operands[1:], expected)
		for _, choice := range e.Operands[1:] {
			// Where both have one type, the place of the whole is checked, but that does not see a number that needs quotes.
			if (e.Type == builtin.NoType || expected == builtin.String && choice.IsNumberLiteral()) && !fits(choice, expected) {
				w.warn(choice.Offset, fmt.Sprintf("this if has to give the type %s, and gives %s", expected, choice.Type), conversionHint(choice, expected))
				break
			}
		}
	case syntax.Concatenation:
		w.concatenation(e)
	case syntax.Comparison:
		w.comparison(e)
	case syntax.Not, syntax.And, syntax.Or:
		for _, operand := range e.Operands {
			w.condition(operand)
		}
	}
}

func (w *walker) stringLiteral(e *syntax.Expr, expected builtin.Type) {
	if e.Binding == syntax.ToPattern && w.isUsers(e.Offset) {
		if fault := pcre.Check(e.Text); fault != nil {
			hint := "correct it. A backslash makes the next character stand for itself"
			if fault.TooLong {
				hint = "split it, or look the values up in a table"
			}
			w.flag(severityOf(!fault.Certain), e.Offset, "this regular expression "+fault.Reason, syntax.Say(hint))
		}
	}
	if expected == builtin.IP {
		if _, err := netip.ParseAddr(e.Text); err != nil && e.Text != "localhost" {
			w.warn(e.Offset, "this string is not an IP address", "write one address. To match a range, use ~ and an ACL")
		}
	}
}

func isTest(e *syntax.Expr) bool {
	return e.Kind == syntax.Comparison || e.Kind == syntax.Not || e.Kind == syntax.And || e.Kind == syntax.Or
}

func (w *walker) condition(e *syntax.Expr) {
	w.expression(e, builtin.NoType)
	switch e = e.Unwrapped(); {
	case e.Kind == syntax.StringLiteral:
		w.warn(e.Offset, "a string in quotes stands alone as a condition", "compare a variable with it, or remove the quotes around the condition")
	case e.Type.IsNumber() || e.Type == builtin.ACL || e.Type == builtin.Void || e.Type == builtin.ID:
		w.warn(e.Offset, "a condition has the type "+e.Type.String(), "only a BOOL or a STRING can stand alone, so write a comparison")
	}
}

func (w *walker) concatenation(e *syntax.Expr) {
	previous, reported := builtin.Void, false
	for i, part := range e.Operands {
		w.expression(part, builtin.String)
		// The one sum that VCL has is a time plus or minus a duration.
		if part.Kind == syntax.RTimeLiteral && (previous == builtin.Time || previous == builtin.NoType) {
			continue
		}
		switch {
		case reported || fits(part, builtin.String):
		case !part.IsNumberLiteral():
			w.warn(part.Offset, "the type "+part.Type.String()+" cannot be joined as text", "remove it")
		case w.unit.IsHeaderRule || !previous.IsNumber() && i > 0:
			w.numberAsString(part)
			reported = true
		default:
			w.flag(Error, part.Offset, "a number cannot be added or joined in an expression",
				syntax.Say("VCL has no arithmetic there, so use an assignment such as +=, or put the number in quotes to join it as text"))
			reported = true
		}
		previous = part.Type
	}
}

func (w *walker) comparison(e *syntax.Expr) {
	left, right := e.Operands[0], e.Operands[1]
	if left.IsLiteral() && left.Kind != syntax.BoolLiteral {
		w.warn(left.Offset, "a literal is on the left of a comparison", "swap the two sides")
	}
	w.expression(left, builtin.NoType)
	if strings.HasSuffix(e.Text, "~") {
		if w.pattern(right); right.Type == builtin.ACL && !fits(left, builtin.IP) {
			w.warn(left.Offset, "this matches the type "+left.Type.String()+" against an ACL", "use an address, such as client.ip")
		} else if left.Type == builtin.IP && right.Kind == syntax.StringLiteral && (w.isDeclared(aclName, right.Text) || isRange(right.Text)) {
			w.warn(right.Offset, "this string is a pattern for the address as text, and not an ACL", "declare an ACL, and write its name without quotes")
		}
		return
	}
	w.expression(right, left.Type)
	switch {
	case left.IsLiteral():
	case !fits(right, left.Type):
		w.warn(right.Offset, fmt.Sprintf("this compares the types %s and %s", left.Type, right.Type), "give both sides the same type")
	case e.Text != "==" && e.Text != "!=" && left.Type != builtin.NoType && !left.Type.IsNumber():
		w.warn(left.Offset, fmt.Sprintf("%s compares numbers, and this has the type %s", e.Text, left.Type), "use == or !=, or convert it, as with std.atoi")
	}
}

func isRange(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

// pattern checks what stands where a regular expression or an ACL may.
func (w *walker) pattern(e *syntax.Expr) {
	switch w.expression(e, builtin.ACL); {
	case e.Type == builtin.String && (e.Kind == syntax.Name || e.Kind == syntax.Call):
		w.flag(severityOf(e.Kind == syntax.Call), e.Offset, e.Text+" is a STRING, which cannot be used as a pattern",
			syntax.Say("write the pattern as a literal, or use a function such as std.prefixof"))
	case e.Kind == syntax.Concatenation && slices.ContainsFunc(e.Operands, func(part *syntax.Expr) bool { return part.Binding != syntax.Unbound }):
		w.warn(e.Offset, "a pattern cannot be joined from variables", "write it as one literal, or use a function such as std.prefixof")
	case !slices.Contains([]builtin.Type{builtin.NoType, builtin.Regex, builtin.ACL, builtin.String}, e.Type):
		w.warn(e.Offset, "the type "+e.Type.String()+" cannot be used as a pattern", "write a regular expression in quotes, or the name of an ACL")
	}
}
