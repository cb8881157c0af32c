package vcl

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

var declarationKeywords = []string{"sub", "acl", "backend", "director", "table", "penaltybox", "ratecounter"}

// atDeclaration tells a keyword by its position, because none is reserved.
func (p *parser) atDeclaration() bool {
	return slices.Contains(declarationKeywords, p.word()) && p.peek(1).kind == nameToken
}

// declarations reads the whole text. After a mistake it skips to the next declaration that starts a line.
func (p *parser) declarations() {
	for !p.at(endToken) {
		if p.attempt(p.declaration) {
			continue
		}
		for ; !p.at(endToken) && (!p.atDeclaration() || !p.startsLine()); p.next++ {
			p.tree.incomplete = p.tree.incomplete || p.atDeclaration() || p.is("include")
		}
	}
}

func (p *parser) declaration() {
	keyword := p.word()
	switch {
	case p.accept(";"):
	case p.is("include"):
		include := p.include()
		p.tree.declarations = append(p.tree.declarations, &declaration{keyword: keyword, name: include.name, offset: include.offset})
	case (p.is("C") || p.is("W")) && p.textOf(p.peek(1)) == "!":
		p.next += 2
	case p.is("import") || p.is("pragma") || p.is("vcl") || p.is("callback"):
		// What follows these is not checked, because it changes nothing or its syntax is not known.
		for !p.at(endToken) && !p.is(";") && !p.is("{") {
			p.next++
		}
		if p.accept("{") {
			p.skipBraces(1)
		}
	case slices.Contains(declarationKeywords, keyword):
		p.namedDeclaration()
	default:
		p.notADeclaration()
	}
}

func (p *parser) notADeclaration() {
	offset, cause, hint := p.offset(), "expected a declaration, and found "+p.describe(), "only sub, table, acl, backend and the like may be at the top level"
	if p.is("}") {
		cause, hint = "this } closes nothing", "remove it, or add the { that it belongs to"
	} else if _, isStatement := statementKeywords[p.word()]; isStatement {
		cause = fmt.Sprintf("the statement %s is outside any subroutine", p.word())
		hint = "move it into one, or give its snippet the type of a subroutine, such as recv"
	}
	// A misspelled keyword hides the name that it declares.
	p.tree.incomplete = p.tree.incomplete || p.at(nameToken) && p.peek(1).kind == nameToken
	p.report(offset, cause, hint)
	p.next++
	panic(skipToNext{})
}

func (p *parser) namedDeclaration() {
	d := &declaration{keyword: p.word()}
	p.next++
	d.name, d.offset = p.name("the name of the " + d.keyword)
	p.tree.declarations = append(p.tree.declarations, d)
	switch d.keyword {
	case "sub":
		p.subroutine(d)
	case "acl":
		p.aclEntries()
	case "table":
		p.table(d)
	case "director":
		p.name("the type of the director")
		p.properties(d)
	default:
		p.properties(d)
	}
}

func (p *parser) subroutine(d *declaration) {
	if p.accept("(") {
		for more := !p.is(")"); more; more = p.accept(",") {
			parameter := &statement{kind: declareStatement, keyword: "local", valueType: p.valueType()}
			parameter.name, parameter.offset = p.name("the name of a parameter")
			d.parameters = append(d.parameters, parameter)
		}
		p.expect(")")
	}
	if p.at(nameToken) && p.textOf(p.peek(1)) == "{" {
		d.valueType = p.valueType()
	}
	p.block(&d.body)
}

// valueType accepts any name, because Fastly may add types. It returns "" for one that is not known.
func (p *parser) valueType() valueType {
	name, offset := p.name("a type")
	if !slices.Contains(declarableTypes, valueType(name)) {
		p.warn(offset, name+" is not a known type", "use one such as STRING, INTEGER or BOOL")
		return "?"
	}
	return valueType(name)
}

func (p *parser) aclEntries() {
	for p.expect("{"); !p.accept("}"); {
		p.accept("!")
		if !p.atString() {
			p.expected("an address in quotes, or }", "")
		}
		entry := p.stringLiteral()
		if !isAddress(entry.text) {
			p.warn(entry.offset, "this entry of an ACL is not an IP address", `write one such as "192.0.2.0"/24`)
		}
		if p.accept("/") {
			if !p.at(integerToken) {
				p.expected("the length of a prefix", "")
			}
			p.next++
		}
		p.semicolon()
	}
}

func isAddress(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(address)
	return err == nil || text == "localhost"
}

func (p *parser) table(d *declaration) {
	if d.valueType = stringType; p.at(nameToken) {
		d.valueType = p.valueType()
	}
	p.expect("{")
	for keys := map[string]bool{}; p.atString() && p.textOf(p.peek(1)) == ":"; {
		key := p.stringLiteral()
		if keys[key.text] {
			p.warn(key.offset, "the table "+d.name+" already has this key", "remove one of the two")
		}
		keys[key.text] = true
		p.next++
		if p.at(symbolToken) && !p.is("-") {
			break
		}
		if value := p.term(); value.kind == nameExpression {
			d.references = append(d.references, value)
		}
		if !p.accept(",") {
			break
		}
	}
	// Other forms of entry may exist, so what does not parse is skipped.
	for !p.is("}") && !p.at(endToken) && (!p.atDeclaration() || !p.startsLine()) {
		p.next++
	}
	p.expect("}")
}

// properties reads the body of a backend, a director, a penalty box or a rate counter. Fastly has properties that it does
// not publish, so only the braces are checked.
func (p *parser) properties(d *declaration) {
	opening := p.offset()
	p.expect("{")
	for open := 1; open > 0; p.next++ {
		switch {
		case p.at(endToken) || p.atDeclaration() && p.startsLine():
			p.fail(opening, "this { is never closed", "add the } that ends the "+d.keyword)
		case p.is("{"):
			open++
		case p.is("}"):
			open--
		case d.keyword == "director" && p.at(nameToken) && strings.HasPrefix(p.word(), "F_"):
			d.references = append(d.references, &expression{kind: nameExpression, offset: p.offset(), text: p.word()})
		}
	}
}
