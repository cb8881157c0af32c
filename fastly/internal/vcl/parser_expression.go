package vcl

import (
	"slices"
	"strings"
)

func (p *parser) expression() *expression {
	p.enter()
	defer p.leave()
	first := p.negation()
	if !p.is("&&") && !p.is("||") {
		return first
	}
	// No check depends on which of the two binds tighter.
	chain := &expression{kind: logic, offset: first.offset, operands: []*expression{first}}
	for p.accept("&&") || p.accept("||") {
		chain.operands = append(chain.operands, p.negation())
	}
	return chain
}

func (p *parser) negation() *expression {
	if offset := p.offset(); p.is("!") {
		for p.accept("!") {
		}
		return &expression{kind: logic, offset: offset, operands: []*expression{p.negation()}}
	}
	left := p.concatenation()
	switch operator := p.word(); operator {
	case "==", "!=", "<", ">", "<=", ">=", "~", "!~":
		p.next++
		return &expression{kind: comparison, offset: left.offset, text: operator, operands: []*expression{left, p.concatenation()}}
	}
	return left
}

const arithmeticHint = "VCL has none, so use a local variable and an assignment such as += or *="

func (p *parser) concatenation() *expression {
	first := p.term()
	var later []*expression
	for {
		switch joined := p.accept("+"); {
		case p.is("-") && p.isDurationAt(1):
		case p.is("-") || !joined && (p.is("*") || p.is("/") || p.is("%")):
			p.fail(p.offset(), p.word()+" is arithmetic in an expression", arithmeticHint)
		case p.is("("):
			p.refuseAt(p.offset(), "a later part of a string cannot be in parentheses", "remove them")
		case !joined && !p.atLaterTerm():
			if later == nil {
				return first
			}
			return &expression{kind: concatenation, offset: first.offset, operands: append([]*expression{first}, later...)}
		}
		later = append(later, p.term())
	}
}

// isDurationAt returns true if a duration starts some tokens ahead. White space may come between its number and its unit.
func (p *parser) isDurationAt(ahead int) bool {
	kind := p.peek(ahead).kind
	return kind == rtimeToken || (kind == integerToken || kind == floatToken) && slices.Contains(timeUnits, p.textOf(p.peek(ahead+1)))
}

// atLaterTerm returns false where the next statement starts, so that a missing semicolon is reported as such.
func (p *parser) atLaterTerm() bool {
	switch {
	case p.at(symbolToken) || p.at(endToken):
		return false
	case !p.at(nameToken):
		return true
	case p.is("if"):
		return !p.isIfStatement()
	case p.atStatementKeyword() || p.textOf(p.peek(1)) == ":":
		return false
	case !p.startsLine():
		return true
	}
	known := functions()[p.word()]
	return !p.atDeclaration() && (known == nil || known.result != voidType)
}

// maxLookahead bounds the search for the end of an if's condition.
const maxLookahead = 500

// isIfStatement returns true if the parentheses after an if have no comma of their own, which an if in an expression has.
func (p *parser) isIfStatement() bool {
	for ahead, depth := 1, 0; ahead < maxLookahead; ahead++ {
		switch p.textOf(p.peek(ahead)) {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return true
			}
		case ",":
			if depth == 1 {
				return false
			}
		}
	}
	return false
}

func (p *parser) term() *expression {
	offset, word := p.offset(), p.word()
	switch {
	case p.atString():
		return p.stringLiteral()
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		return &expression{kind: parenthesized, offset: offset, operands: []*expression{inner}}
	case p.is("-") || p.is("+"):
		if kind := p.peek(1).kind; kind != integerToken && kind != floatToken && kind != rtimeToken {
			p.fail(offset, word+" can only be the sign of a number", arithmeticHint)
		}
		p.next++
		return p.numberLiteral(offset, word == "-")
	case p.at(symbolToken) || p.at(endToken):
		p.expected("a value", "")
	case !p.at(nameToken):
		return p.numberLiteral(offset, false)
	}
	p.next++
	switch {
	case word == "true" || word == "false":
		return &expression{kind: boolLiteral, offset: offset, text: word}
	case !p.is("(") || isVariable(word):
		return &expression{kind: nameExpression, offset: offset, text: word}
	}
	call := &expression{kind: callExpression, offset: offset, text: word, operands: p.arguments()}
	if word == "if" {
		if call.kind = ifExpression; len(call.operands) != 3 {
			p.fail(offset, "an if inside an expression takes a condition and two values",
				"write if(condition, value, value). The statement of a condition has no if and no braces of its own")
		}
	}
	return call
}

func isVariable(name string) bool {
	known, _ := lookUpVariable(name)
	return known != nil && functions()[name] == nil || strings.HasPrefix(name, "var.")
}

func (p *parser) arguments() (arguments []*expression) {
	p.expect("(")
	for more := !p.is(")"); more; more = p.accept(",") {
		arguments = append(arguments, p.expression())
	}
	p.expect(")")
	return arguments
}

func (p *parser) numberLiteral(offset int32, negative bool) *expression {
	number := &expression{kind: floatLiteral, offset: offset}
	switch {
	case p.isDurationAt(0):
		if number.kind = rtimeLiteral; !p.at(rtimeToken) {
			p.next++
		}
	case p.at(integerToken):
		if number.kind = integerLiteral; overflows(p.word(), negative) {
			p.refuseAt(offset, "this integer does not fit in 64 bits", "use a smaller one, or a FLOAT")
		}
	}
	p.next++
	return number
}

func (p *parser) stringLiteral() *expression {
	literal, quoted := &expression{kind: stringLiteral, offset: p.offset()}, p.word()
	if p.at(longStringToken) {
		opening := strings.IndexByte(quoted, '"') + 1
		literal.text = quoted[opening : len(quoted)-opening]
	} else if value, badAt := decodeShortString(quoted[1 : len(quoted)-1]); badAt < 0 {
		literal.text = value
	} else if int(p.offset()) != p.multiline || p.textOf(p.peek(1)) == ";" {
		p.refuseAt(p.offset()+1+int32(badAt), "this % does not start a valid escape", `write a percent sign as %25, or use a long string, as in {"100%"}`)
	}
	p.next++
	return literal
}
