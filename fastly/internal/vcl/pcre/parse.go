package pcre

import (
	"strconv"
	"strings"
)

// PCRE2's limits.
const (
	deepestGroup = 250
	largestCount = 65535
	longestName  = 32
	// longestPattern is the size of the largest file that Fastly accepts. A tree takes 100 times the memory of its pattern.
	longestPattern = 1 << 20
)

type options struct{ fold, multiline, dotAll, extended, ungreedy, noCapture bool }

type parser struct {
	rest string
	options
	depth, lookarounds int
	references         []*node

	tree   *node
	groups int
	names  map[string]int
	// Parsing ends at the first fault or unsupported feature.
	fault       *Fault
	unsupported string
}

func parse(pattern string) *parser {
	p := &parser{rest: pattern}
	if len(pattern) > longestPattern {
		p.stop(&Fault{Reason: "is longer than 1 MiB, and so is not checked", TooLong: true}, "")
	}
	if p.tree = p.choice(false); p.rest != "" {
		p.fail("has a ) that closes nothing")
	}
	for _, n := range p.references {
		if n.text != "" {
			n.number = p.names[n.text]
		}
		if n.number < 1 || n.number > p.groups {
			p.fail("refers to a group that it does not have")
		}
	}
	return p
}

// stop returns a node for the caller to return in turn.
func (p *parser) stop(fault *Fault, unsupported string) *node {
	if p.fault == nil && p.unsupported == "" {
		p.fault, p.unsupported = fault, unsupported
	}
	p.rest = ""
	return wrap(sequence)
}

func (p *parser) fail(reason string) *node    { return p.stop(&Fault{Reason: reason, Certain: true}, "") }
func (p *parser) doubt(reason string) *node   { return p.stop(&Fault{Reason: reason}, "") }
func (p *parser) refuse(feature string) *node { return p.stop(nil, feature) }

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) next(length int) (text string) {
	text, p.rest = p.rest[:length], p.rest[length:]
	return text
}

func (p *parser) sees(anyOf string) bool {
	return p.rest != "" && strings.IndexByte(anyOf, p.rest[0]) >= 0
}

// run takes up to limit bytes that are all in anyOf.
func (p *parser) run(anyOf string, limit int) string {
	text := p.rest[:min(limit, len(p.rest))]
	return p.next(len(text) - len(strings.TrimLeft(text, anyOf)))
}

// choice reads up to a closing parenthesis. With sharedNumbers, each branch numbers its groups from the same start.
func (p *parser) choice(sharedNumbers bool) *node {
	n, first, last := wrap(choice), p.groups, p.groups
	for more := true; more; more = p.take("|") {
		if sharedNumbers {
			p.groups = first
		}
		n.subs = append(n.subs, p.sequence())
		last = max(last, p.groups)
	}
	p.groups = last
	return n
}

func (p *parser) sequence() *node {
	n, repeatable := wrap(sequence), false
	for p.skipIgnored(); p.rest != "" && !p.sees("|)"); p.skipIgnored() {
		repeated := p.quantifier()
		if repeated == nil {
			grouped := p.sees("(")
			item := p.item()
			if item != nil {
				n.subs = append(n.subs, item)
			}
			repeatable = item != nil && (grouped || item.kind != assertion && item.kind != resetStart)
			continue
		}
		if !repeatable {
			return p.fail("has a *, +, ? or {n} that follows nothing that it could repeat")
		}
		last := n.subs[len(n.subs)-1]
		if split := len(last.text) - 1; last.kind == literal && split > 0 {
			n.subs = append(n.subs, &node{kind: literal, text: last.text[split:], fold: last.fold})
			last.text = last.text[:split]
		}
		n.subs[len(n.subs)-1], repeatable = p.repeat(repeated, n.subs[len(n.subs)-1]), false
	}
	return n
}

func (p *parser) repeat(n, item *node) *node {
	if n.most > max(n.least, 1) {
		// After a turn that matched nothing the engine leaves such a loop, and PCRE2 does not.
		if least, _ := item.width(); least == 0 {
			return p.refuse("{n,m} after a group that can match nothing")
		}
	}
	p.skipIgnored()
	n.subs = []*node{item}
	if p.take("+") {
		return wrap(atomic, n)
	}
	n.lazy = p.take("?") != p.ungreedy
	return n
}

func (p *parser) skipIgnored() {
	for {
		var closed bool
		switch {
		case p.take(`\E`), p.take(`\Q\E`):
		case p.take("(?#"):
			if _, p.rest, closed = strings.Cut(p.rest, ")"); !closed {
				p.fail("has a comment that is never closed")
			}
		case p.extended && p.take("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.extended && p.sees(" \t\n\v\f\r\x85"):
			p.next(1)
		default:
			return
		}
	}
}

const digits = "0123456789"

// quantifier returns nil if none comes next.
func (p *parser) quantifier() *node {
	switch {
	case p.take("*"):
		return &node{kind: repeat, most: unbounded}
	case p.take("+"):
		return &node{kind: repeat, least: 1, most: unbounded}
	case p.take("?"):
		return &node{kind: repeat, most: 1}
	case !p.sees("{"):
		return nil
	}
	after := strings.TrimLeft(p.rest[1:], digits+", \t")
	counts := p.rest[1 : len(p.rest)-len(after)]
	if !strings.HasPrefix(after, "}") || strings.Count(counts, ",") > 1 || !strings.ContainsAny(counts, digits) {
		return nil
	}
	if counts[0] == ',' || strings.ContainsAny(counts, " \t") {
		return p.refuse("a count such as {,3} or {1, 3} that only newer versions of PCRE2 read as one")
	}
	p.rest = after[1:]
	least, most, isRange := strings.Cut(counts, ",")
	n := &node{kind: repeat, least: count(least), most: count(least)}
	if isRange {
		n.most = unbounded
	}
	if most != "" {
		n.most = count(most)
	}
	switch {
	case max(n.least, n.most) > largestCount:
		p.fail("has a count above 65535")
	case n.most != unbounded && n.most < n.least:
		p.fail("has a {n,m} whose numbers are out of order")
	}
	return n
}

// count returns a number that is too large as one that is still too large.
func count(text string) int {
	n, _ := strconv.ParseInt(text, 10, 24)
	return int(n)
}

// item returns nil for a change of options.
func (p *parser) item() *node {
	switch {
	case p.rest == "":
		return nil
	case p.take("("):
		return p.group()
	case p.sees("["):
		return p.class()
	case p.take(`\`):
		return p.escape()
	case p.take("."):
		if p.dotAll {
			return &node{kind: oneOf, set: setOf("\x00\xff")}
		}
		return &node{kind: oneOf, set: setOf("\n\n").inverse()}
	case p.take("^"):
		if p.multiline {
			return &node{kind: assertion, text: `(?:\A|(?<=\n)(?!\z))`}
		}
		return &node{kind: assertion, text: atStart}
	case p.take("$"):
		if p.multiline {
			return &node{kind: assertion, text: `(?=\n|\z)`}
		}
		return &node{kind: assertion, text: atFinalLine}
	}
	length := 1
	for !p.extended && length < len(p.rest) && strings.IndexByte(`\^$.[|()?*+{`, p.rest[length]) < 0 {
		length++
	}
	return p.literal(p.next(length))
}

func (p *parser) literal(text string) *node { return &node{kind: literal, text: text, fold: p.fold} }

// group reads what follows an opening parenthesis.
func (p *parser) group() *node {
	switch {
	case p.sees("*"):
		if len(p.rest) > 1 && (isLetter(p.rest[1]) || p.rest[1] == ':') {
			return p.refuse("a verb such as (*SKIP) or (*UTF)")
		}
		return p.capture()
	case !p.take("?"):
		if p.noCapture {
			return p.body(false)
		}
		return p.capture()
	case p.take("|"):
		return p.body(true)
	case p.take(">"):
		return wrap(atomic, p.body(false))
	case p.sees("=!"):
		return p.lookaround(lookahead)
	case p.take("P="):
		return p.reference(0, p.name(")"))
	case p.take("<"), p.take("P<"):
		if p.sees("*") {
			return p.refuse("a lookbehind that is not atomic")
		}
		if p.sees("=!") {
			return p.lookbehind()
		}
		return p.namedCapture(">")
	case p.take("'"):
		return p.namedCapture("'")
	case p.sees("("):
		return p.refuse("a conditional group")
	case p.sees("C*["):
		return p.refuse("a callout, an extended class or a lookahead that is not atomic")
	case p.sees("R&+" + digits), p.take("P>"), len(p.rest) > 1 && p.rest[0] == '-' && isDigit(p.rest[1]):
		return p.refuse("recursion or a call of a group")
	}
	return p.optionGroup()
}

func (p *parser) optionGroup() *node {
	outer, on := p.options, true
	if p.take("^") {
		p.options = options{ungreedy: p.ungreedy}
	}
	for p.rest != "" {
		switch letter := p.next(1); {
		case letter == ")":
			return nil
		case letter == ":":
			n := p.body(false)
			p.options = outer
			return n
		case letter == "-" && on:
			on = false
		case letter == "i":
			p.fold = on
		case letter == "m":
			p.multiline = on
		case letter == "s":
			p.dotAll = on
		case letter == "n":
			p.noCapture = on
		case letter == "U":
			p.ungreedy = on
		case letter == "x" && !p.sees("x"):
			p.extended = on
		case strings.ContainsAny(letter, "xJar"):
			return p.refuse("one of the options xx, J, a and r")
		default:
			return p.doubt("has a (? that is followed by no option or kind of group that PCRE2 knows")
		}
	}
	return p.fail(unclosedGroup)
}

const unclosedGroup = "has a ( that is never closed"

func (p *parser) body(sharedNumbers bool) *node {
	if p.depth++; p.depth > deepestGroup {
		return p.doubt("nests groups more than 250 deep")
	}
	outer := p.options
	n := p.choice(sharedNumbers)
	p.options, p.depth = outer, p.depth-1
	if !p.take(")") {
		p.fail(unclosedGroup)
	}
	return n
}

func (p *parser) capture() *node {
	p.groups++
	n := &node{kind: capture, number: p.groups}
	n.subs = []*node{p.body(false)}
	return n
}

func (p *parser) namedCapture(end string) *node {
	name := p.name(end)
	if number, taken := p.names[name]; taken && number != p.groups+1 {
		return p.doubt("gives two groups the same name")
	}
	if p.names == nil {
		p.names = map[string]int{}
	}
	p.names[name] = p.groups + 1
	return p.capture()
}

func (p *parser) name(end string) string {
	name := p.run("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"+digits, longestName)
	if name == "" || isDigit(name[0]) || !p.take(end) {
		p.doubt("has a group's name that is not up to 32 letters, digits and underscores, with no digit first")
	}
	return name
}

func (p *parser) reference(number int, name string) *node {
	n := &node{kind: reference, number: number, text: name, fold: p.fold}
	p.references = append(p.references, n)
	return n
}

func (p *parser) lookaround(k kind) *node {
	n := &node{kind: k, negated: p.next(1) == "!"}
	p.lookarounds++
	n.subs = []*node{p.body(false)}
	p.lookarounds--
	return n
}

func (p *parser) lookbehind() *node {
	references := len(p.references)
	n := p.lookaround(lookbehind)
	if len(p.references) > references {
		return p.refuse("a back reference inside a lookbehind")
	}
	for _, branch := range n.subs[0].subs {
		switch least, most := branch.width(); {
		case most == longest:
			return p.fail("has a lookbehind whose length has no limit")
		case least != most:
			return p.doubt("has a lookbehind whose length varies, which only newer versions of PCRE2 accept")
		}
	}
	return n
}
