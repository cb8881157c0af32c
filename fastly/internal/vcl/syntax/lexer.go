package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-fastly/fastly/internal/vcl/builtin"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	shortStringToken
	longStringToken
	integerToken
	floatToken
	rtimeToken
	symbolToken
)

// token is the part of a unit's text from start to end.
type token struct {
	kind       tokenKind
	start, end int32
}

// macro is a comment such as "#FASTLY recv". One that is spelled in another way may or may not count for Fastly.
type macro struct {
	offset     int
	subroutine string
	exact      bool
}

// lexer splits a unit into tokens.
type lexer struct {
	unit     *Unit
	text     string
	tokens   []token
	macros   []macro
	problems []Problem
	// stopped is true if a string or a comment is never closed, so that the rest of the text is not understood.
	stopped bool
	// multiline is the offset of the first short string that has a line break in it, or -1.
	multiline int
	// unclosedTags counts the texts that looked like the start of a long string with a tag, and were not.
	unclosedTags int
	// lastStray is the offset of the last character that starts no token.
	lastStray int
	// template is the offset of the first ${ or %{ of a Terraform template, or -1.
	template int
}

// maxUnclosedTags bounds the searches for an end that never comes, each of which reads the rest of the text.
const maxUnclosedTags = 100

// maxTokens bounds the memory of a tree, which is up to 200 bytes for a token. A text that Fastly accepts has about half as many at most.
const maxTokens = 2_000_000

func lex(u *Unit) *lexer {
	l := &lexer{unit: u, text: u.text, tokens: make([]token, 0, min(len(u.text)/6, maxTokens)+8), multiline: -1, template: -1}
	for at := 0; at < len(l.text) && !l.stopped; {
		if len(l.tokens) > maxTokens {
			l.tokens, l.macros, l.problems = nil, nil, nil
			l.stop(0, "this has more than 2 million words and symbols, which is the limit for one text", "split it into files of at most 1 MiB each")
			break
		}
		at = l.next(at)
	}
	end := int32(len(l.text))
	l.tokens = append(l.tokens, token{endToken, end, end})
	return l
}

func (l *lexer) emit(kind tokenKind, start, end int) int {
	l.tokens = append(l.tokens, token{kind, int32(start), int32(end)})
	return end
}

func (l *lexer) refuse(offset int, cause, hint string) {
	if len(l.problems) < MaxProblems {
		l.problems = append(l.problems, l.unit.Problem(Error, int32(offset), cause, Say(hint)))
	}
}

func (l *lexer) stop(offset int, cause, hint string) int {
	l.refuse(offset, cause, hint)
	l.stopped = true
	return len(l.text)
}

// next reads what starts at an offset, and returns the offset after it.
func (l *lexer) next(at int) int {
	rest := l.text[at:]
	switch c := rest[0]; {
	case c == ' ' || c >= '\t' && c <= '\r':
		return at + 1
	case isLetter(c) || c == '_':
		return l.emit(nameToken, at, at+nameLength(rest))
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return l.number(at)
	case c == '"':
		return l.shortString(at)
	case c == '#' || strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		l.noteMacro(at, line)
		return at + len(line)
	case strings.HasPrefix(rest, "/*"):
		if length := strings.Index(rest[2:], "*/"); length >= 0 {
			return at + length + 4
		}
		return l.stop(at, "this comment is never closed", "end it with */")
	case c == '{':
		l.noteTemplate(at - 1)
		return l.longStringOrBrace(at)
	case strings.HasPrefix(rest, ByteOrderMark):
		return at + len(ByteOrderMark)
	}
	if length := symbolLength(rest); length > 0 {
		return l.emit(symbolToken, at, at+length)
	}
	return l.strayCharacter(at)
}

func (l *lexer) strayCharacter(at int) int {
	character, size := utf8.DecodeRuneInString(l.text[at:])
	// Wrong quotes come in pairs, so one finding for a line is enough.
	isNewLine := len(l.problems) == 0 || len(l.problems) < MaxProblems && strings.LastIndexByte(l.text[l.lastStray:at], '\n') >= 0
	l.lastStray = at
	switch {
	case !isNewLine:
	case strings.HasPrefix(l.text[at:], `\u00`):
		l.unit.misquoted = true
		l.refuse(at, "a JSON escape is not allowed outside a string", JSONEncodeHint)
	case character == '\\':
		l.unit.misquoted = true
		l.refuse(at, "a backslash is not allowed outside a string",
			`check the quoting between HCL and VCL. For text with quotes in it, use a long string, as in {"a "b" c"}`)
	case strings.ContainsRune("'‘’“”", character):
		l.unit.misquoted = true
		l.refuse(at, "this is not a quote that VCL knows", `write strings in plain double quotes`)
	case unicode.IsSpace(character):
		l.refuse(at, fmt.Sprintf("this is the space %U, which VCL does not know", character), "replace it with a plain space")
	default:
		l.refuse(at, "this character is not allowed outside a string or a comment", "remove it")
	}
	return at + size
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isHex(c byte) bool    { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }

// byteAt returns 0 past the end.
func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func nameLength(text string) int {
	inHeader := false
	for i := 1; ; i++ {
		switch c, next := byteAt(text, i), byteAt(text, i+1); {
		case isWord(c):
		case c == '.':
			inHeader = inHeader || strings.HasSuffix(text[:i], ".http")
		case c == '-' && next != '=':
		case c == ':' && (isWord(next) || inHeader && next == '*') && text[:i] != "default":
		// It is not known which other characters a header's name may have, so those that HTTP or a cookie's name allows are accepted.
		case inHeader && (c == '$' || c == '\'' || c == '[' || c == ']' || c >= utf8.RuneSelf || (c == '%' || c == '*') && next != '='):
		default:
			return i
		}
	}
}

func (l *lexer) number(at int) int {
	text, kind := l.text[at:], integerToken
	i, isPart, exponent := 0, isDigit, byte('e')
	if byteAt(text, 0) == '0' && byteAt(text, 1)|0x20 == 'x' {
		i, isPart, exponent = 2, isHex, 'p'
	}
	skip := func(matches func(byte) bool) {
		for matches(byteAt(text, i)) {
			i++
		}
	}
	if skip(isPart); byteAt(text, i) == '.' {
		i, kind = i+1, floatToken
		skip(isPart)
	}
	if sign := byteAt(text, i+1); byteAt(text, i)|0x20 == exponent && (isDigit(sign) || (sign == '-' || sign == '+') && isDigit(byteAt(text, i+2))) {
		i, kind = i+2, floatToken
		skip(isDigit)
	}
	digits := i
	if skip(isWord); i > digits && timeUnits[text[digits:i]] != 0 {
		return l.emit(rtimeToken, at, at+i)
	}
	return l.emit(kind, at, at+digits)
}

func (l *lexer) shortString(at int) int {
	length := strings.IndexByte(l.text[at+1:], '"')
	if length < 0 {
		if l.multiline >= 0 {
			at = l.multiline
		}
		return l.stop(at, "this string is never closed", unclosedStringHint)
	}
	if l.multiline < 0 && strings.IndexByte(l.text[at+1:at+1+length], '\n') >= 0 {
		l.multiline = at
	}
	return l.emit(shortStringToken, at, at+length+2)
}

const unclosedStringHint = `end it with a quote. A backslash does not escape a quote, so write one inside a string as %22`

func (l *lexer) longStringOrBrace(at int) int {
	quote := at + 1
	for isWord(byteAt(l.text, quote)) {
		quote++
	}
	if byteAt(l.text, quote) != '"' || l.opensTableOrACL() {
		return l.emit(symbolToken, at, at+1)
	}
	tag := l.text[at+1 : quote]
	if length := strings.Index(l.text[quote+1:], `"`+tag+"}"); length >= 0 {
		return l.emit(longStringToken, at, quote+1+length+len(tag)+2)
	}
	// A block's first statement may touch its brace and its string, as in {log"text";}.
	if _, isStatement := statementKeywords[tag]; isStatement && l.unclosedTags < maxUnclosedTags {
		l.unclosedTags++
		return l.emit(symbolToken, at, at+1)
	}
	return l.stop(at, "this long string is never closed", `end {" with "}, and {tag" with "tag}`)
}

// opensTableOrACL returns true after "acl NAME", "table NAME" or "table NAME TYPE", where a brace may touch the first entry's quote.
func (l *lexer) opensTableOrACL() bool {
	for back := 1; back <= 3 && back <= len(l.tokens); back++ {
		previous := l.tokens[len(l.tokens)-back]
		if previous.kind != nameToken {
			return false
		}
		if word := l.text[previous.start:previous.end]; back > 1 && (word == "table" || word == "acl") {
			return true
		}
	}
	return false
}

var templateSequence = regexp.MustCompile(`^(\$\{|%\{~?\s*(if|else|endif|for|endfor)\b)`)

// noteTemplate is called where the start of an interpolation or a directive cannot be valid VCL.
func (l *lexer) noteTemplate(at int) {
	if l.template < 0 && at >= 0 && (l.text[at] == '$' || l.text[at] == '%') && templateSequence.MatchString(l.text[at:]) {
		l.template = at
	}
}

func (l *lexer) noteMacro(at int, comment string) {
	const word = "FASTLY"
	rest := strings.TrimLeft(comment, "#/ \t")
	if len(rest) <= len(word) || !strings.EqualFold(rest[:len(word)], word) {
		return
	}
	if words := strings.Fields(rest[len(word):]); len(words) > 0 && builtin.ScopeOf("vcl_"+strings.ToLower(words[0]))&builtin.Everywhere != 0 {
		l.macros = append(l.macros, macro{at, strings.ToLower(words[0]), strings.HasPrefix(comment, "#"+word+" ")})
	}
}

func symbolLength(text string) int {
	if len(text) >= 3 {
		switch text[:3] {
		case "<<=", ">>=", "&&=", "||=":
			return 3
		}
	}
	if len(text) >= 2 {
		switch text[:2] {
		case "==", "!=", "<=", ">=", "!~", "&&", "||", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=":
			return 2
		}
	}
	if strings.IndexByte("{}();,.:=<>~!+-*/%&|^", text[0]) >= 0 {
		return 1
	}
	return 0
}
