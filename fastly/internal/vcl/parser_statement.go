package vcl

import (
	"fmt"
	"slices"
)

var statementKeywords = map[string]struct{}{
	"if": {}, "else": {}, "elseif": {}, "elsif": {}, "switch": {}, "case": {}, "break": {}, "fallthrough": {}, "goto": {}, "declare": {},
	"set": {}, "add": {}, "unset": {}, "remove": {}, "call": {}, "return": {}, "error": {}, "restart": {}, "esi": {},
	"synthetic": {}, "synthetic.base64": {}, "log": {}, "include": {},
}

// atStatementKeyword tells a keyword from a declared name of the same spelling by what surrounds it.
func (p *parser) atStatementKeyword() bool {
	if _, isKeyword := statementKeywords[p.word()]; !isKeyword || p.is("if") {
		return false
	}
	return p.startsLine() || p.peek(1).kind != symbolToken
}

func (p *parser) block(body *[]*statement) {
	opening := p.offset()
	p.expect("{")
	// A macro outside any subroutine is only a comment.
	for p.depth == 0 && p.atTop && len(p.macros) > 0 && p.macros[0].offset < int(opening) {
		p.macros = p.macros[1:]
	}
	p.enter()
	p.statements(body)
	p.leave()
	if !p.accept("}") {
		p.report(opening, "this { is never closed", "add the missing }, which may belong to a block inside this one")
	}
}

// statements reads up to the end of a block.
func (p *parser) statements(body *[]*statement) {
	for p.takeMacros(body); !p.at(endToken) && !p.is("}") && !p.atNextDeclaration(); p.takeMacros(body) {
		p.statementOrSkip(body)
	}
}

// atNextDeclaration returns true for a declaration at the margin of a file, which shows that a } is missing above it.
func (p *parser) atNextDeclaration() bool {
	return p.atTop && p.atDeclaration() && p.offset() > 0 && p.text[p.offset()-1] == '\n'
}

func (p *parser) takeMacros(body *[]*statement) {
	for ; len(p.macros) > 0 && p.macros[0].offset < int(p.offset()); p.macros = p.macros[1:] {
		kind := unknownCode
		if p.macros[0].exact {
			kind = macroStatement
		}
		*body = append(*body, &statement{kind: kind, offset: int32(p.macros[0].offset), name: p.macros[0].subroutine})
	}
}

func (p *parser) statementOrSkip(body *[]*statement) {
	start, declares := p.next, p.is("declare") || p.is("include")
	if p.attempt(func() { p.statement(body) }) {
		return
	}
	if declares {
		*body = append(*body, &statement{kind: unknownCode})
	}
	for !p.at(endToken) && !p.is("}") && !p.accept(";") {
		switch {
		case p.is("{"):
			p.nestedBlock(body)
			p.elseBranches(body)
			return
		case p.next > start && p.startsLine() && (p.atStatementKeyword() || p.atNextDeclaration()):
			return
		}
		p.next++
	}
}

func (p *parser) nestedBlock(body *[]*statement) {
	block := &statement{kind: blockStatement, offset: p.offset()}
	*body = append(*body, block)
	p.block(&block.body)
}

func (p *parser) statement(body *[]*statement) {
	switch {
	case p.accept(";"):
	case p.is("{"):
		p.nestedBlock(body)
	case !p.at(nameToken):
		p.expected("a statement", "remove it, or correct the statement before it")
	case p.textOf(p.peek(1)) == ":":
		*body = append(*body, &statement{kind: labelStatement, offset: p.offset(), name: p.word()})
		p.next += 2
	case p.accept("if"):
		p.branch(body)
		p.elseBranches(body)
	case p.accept("switch"):
		p.switchArms(body)
	case p.is("include"):
		*body = append(*body, p.include())
	case p.atDeclaration():
		p.report(p.offset(), fmt.Sprintf("a %s cannot be declared inside a subroutine", p.word()),
			"move it to the top level, or to a snippet of the type init. A snippet of any other type holds only statements")
		p.namedDeclaration()
	default:
		if parsed := p.simpleStatement(); parsed != nil {
			*body = append(*body, parsed)
		}
		p.semicolon()
	}
}

func (p *parser) condition(body *[]*statement) {
	p.expect("(")
	*body = append(*body, &statement{kind: conditionStatement, values: []*expression{p.expression()}})
	if p.is("=") && p.textOf(p.peek(1)) == "~" {
		p.fail(p.offset(), "=~ is not an operator", "match with ~")
	} else if p.is("=") {
		p.fail(p.offset(), "= cannot be used in a condition", "compare with ==")
	}
	p.expect(")")
}

func (p *parser) branch(body *[]*statement) {
	p.condition(body)
	if p.is("||") || p.is("&&") {
		p.fail(p.offset(), p.word()+" is outside the parentheses of its if", "put one pair of parentheses around the whole condition")
	}
	p.nestedBlock(body)
}

func (p *parser) elseBranches(body *[]*statement) {
	for {
		switch {
		case p.is("else") && p.textOf(p.peek(1)) == "if":
			p.next += 2
		case p.accept("elseif") || p.accept("elsif") || p.accept("elif"):
		case p.is("else") && p.textOf(p.peek(1)) == "{":
			p.next++
			p.nestedBlock(body)
			return
		default:
			return
		}
		// This also runs after a mistake, outside any attempt.
		if !p.attempt(func() { p.branch(body) }) {
			for !p.at(endToken) && !p.is("{") && !p.is("}") {
				p.next++
			}
			if p.is("{") {
				p.nestedBlock(body)
			}
		}
	}
}

// switchArms reads a switch. Its rules rest on one experiment, so breaking them gives only warnings.
func (p *parser) switchArms(outer *[]*statement) {
	p.condition(outer)
	block := &statement{kind: blockStatement, offset: p.offset()}
	*outer = append(*outer, block)
	p.expect("{")
	p.enter()
	atArm := func() bool { return p.is("case") || p.is("default") && p.textOf(p.peek(1)) == ":" }
	atEnd := func() bool { return p.is("}") || p.at(endToken) || p.atNextDeclaration() }
	for labels := map[string]bool{}; !atEnd(); {
		offset := p.offset()
		if !p.attempt(func() { p.armLabel(labels, &block.body) }) {
			p.skipBraces(1)
			p.leave()
			return
		}
		last := ""
		for p.takeMacros(&block.body); !atEnd() && !atArm(); p.takeMacros(&block.body) {
			last = p.word()
			p.statementOrSkip(&block.body)
		}
		if last != "break" && (last != "fallthrough" || !atArm()) {
			p.warn(offset, "this case does not end with break", "end each case with break; or, except for the last, with fallthrough;")
		}
	}
	p.leave()
	if !p.accept("}") {
		p.report(block.offset, "this { is never closed", "add the } that ends the switch")
	}
}

func (p *parser) armLabel(labels map[string]bool, body *[]*statement) {
	offset, label := p.offset(), "default"
	if !p.accept("default") {
		p.expect("case")
		isPattern := p.accept("~")
		if !p.atString() {
			p.expected("a string", "")
		}
		value := p.stringLiteral()
		if label = "=" + value.text; isPattern {
			label = "~" + value.text
			*body = append(*body, &statement{kind: patternStatement, values: []*expression{value}})
		}
	}
	p.expect(":")
	if labels[label] {
		p.warn(offset, "the switch already has this case", "remove one of the two")
	}
	labels[label] = true
}

func (p *parser) include() *statement {
	p.next++
	if !p.atString() {
		p.tree.incomplete = true
		p.expected("the name of a file, in quotes", "")
	}
	name := p.stringLiteral()
	p.accept(";")
	return &statement{kind: includeStatement, offset: name.offset, name: name.text}
}

var assignments = []string{"=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "&&=", "||="}

// simpleStatement reads a statement up to its semicolon. It returns nil for one that has nothing to check.
func (p *parser) simpleStatement() *statement {
	s := &statement{kind: keywordStatement, keyword: p.word(), offset: p.offset()}
	p.next++
	switch s.keyword {
	case "break", "fallthrough":
		return nil
	case "restart", "esi":
	case "log", "synthetic", "synthetic.base64":
		s.values = []*expression{p.expression()}
	case "error":
		s.values = p.errorValues()
	case "return":
		if s.kind = returnStatement; !p.atStatementEnd() {
			s.values = []*expression{p.expression()}
		}
	case "goto":
		s.kind = gotoStatement
		s.name, s.offset = p.name("a label")
	case "unset", "remove":
		s.kind = unsetStatement
		s.name, s.offset = p.name("a variable")
	case "set", "add":
		p.assignment(s)
	case "declare":
		p.localDeclaration(s)
	case "call":
		s.kind = callStatement
		if s.name, s.offset = p.name("the name of a subroutine"); p.is("(") {
			s.values = p.arguments()
		}
	default:
		return p.functionStatement(s)
	}
	return s
}

// atStatementEnd also returns true where the semicolon is missing.
func (p *parser) atStatementEnd() bool {
	_, isAction := actions[p.word()]
	return p.is(";") || p.is("}") || p.at(endToken) || p.startsLine() && p.atStatementKeyword() && !isAction
}

func (p *parser) errorValues() []*expression {
	switch {
	case p.atStatementEnd():
		return nil
	case p.is("("):
		status := p.arguments()
		if p.atStatementEnd() {
			return status
		}
		return append(status, p.expression())
	}
	values := []*expression{p.term()}
	if !p.atStatementEnd() {
		values = append(values, p.expression())
	}
	return values
}

func (p *parser) assignment(s *statement) {
	s.kind = setStatement
	s.name, s.offset = p.name("a variable")
	s.keyword = p.word()
	switch {
	case (p.is("rol") || p.is("ror")) && p.textOf(p.peek(1)) == "=":
		p.next += 2
	case slices.Contains(assignments, s.keyword):
		p.next++
	default:
		p.expected("= or another assignment", "")
	}
	s.values = []*expression{p.expression()}
}

func (p *parser) localDeclaration(s *statement) {
	if s.kind, s.keyword = declareStatement, p.word(); !p.accept("local") && !p.accept("block") {
		p.expected("local", "write declare local var.name TYPE;")
	}
	s.name, s.offset = p.name("a name that starts with var.")
	if s.valueType = p.valueType(); p.accept("=") {
		s.values = []*expression{p.expression()}
	}
}

func (p *parser) functionStatement(s *statement) *statement {
	if !p.is("(") || s.keyword == "else" {
		hint := "start it with a keyword such as set, or end the statement before it"
		if slices.Contains(assignments, p.word()) {
			hint = "an assignment starts with set"
		} else if s.keyword == "else" || s.keyword == "elseif" || s.keyword == "elsif" {
			hint = "else has to follow the } of an if, and be followed by { or if"
		}
		p.fail(s.offset, "expected a statement, and found a name", hint)
	}
	s.kind = functionStatement
	s.values = []*expression{{kind: callExpression, offset: s.offset, text: s.keyword, operands: p.arguments()}}
	return s
}
