package vcl

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// decodeShortString returns the value of the text between a short string's quotes. If an escape is wrong, it returns its offset
// as badAt, which is otherwise -1.
func decodeShortString(text string) (value string, badAt int) {
	first := strings.IndexByte(text, '%')
	if first < 0 {
		return text, -1
	}
	decoded := []byte(text[:first])
	// The bytes from complete on are the start of a character, whose first escape is at startedAt.
	complete, startedAt := len(decoded), 0
	for at := first; at < len(text); {
		if complete == len(decoded) {
			startedAt = at
		}
		bytes, length := text[at:at+1], 1
		if text[at] == '%' {
			if bytes, length = decodeEscape(text[at:]); length == 0 {
				return "", at
			}
		}
		if bytes == "\x00" && complete == len(decoded) {
			break // A zero ends the value, and Fastly looks at nothing after it.
		}
		decoded, at = append(decoded, bytes...), at+length
		if pending := decoded[complete:]; utf8.FullRune(pending) {
			if !utf8.Valid(pending) && text[startedAt] == '%' {
				return "", startedAt
			}
			complete = len(decoded)
		}
	}
	if complete < len(decoded) && text[startedAt] == '%' {
		return "", startedAt
	}
	return string(decoded), -1
}

var escape = regexp.MustCompile(`^%(?:([[:xdigit:]]{2})|[uU]([[:xdigit:]]{4})|[uU]\{([[:xdigit:]]{1,6})\})`)

// decodeEscape returns a length of 0 if text does not start with a valid escape.
func decodeEscape(text string) (bytes string, length int) {
	match := escape.FindStringSubmatch(text[:min(len(text), len("%u{000000}"))])
	if match == nil {
		return "", 0
	}
	number, _ := strconv.ParseInt(match[1]+match[2]+match[3], 16, 32)
	switch {
	case match[1] != "":
		return string([]byte{byte(number)}), len(match[0])
	case !utf8.ValidRune(rune(number)):
		return "", 0
	}
	return string(rune(number)), len(match[0])
}

// overflows returns true for an integer literal beyond 64 bits.
func overflows(digits string, negative bool) bool {
	base := 10
	if len(digits) > 1 && digits[1]|0x20 == 'x' {
		base, digits = 16, digits[2:]
	}
	if negative {
		digits = "-" + digits
	}
	_, err := strconv.ParseInt(digits, base, 64)
	return errors.Is(err, strconv.ErrRange)
}

// beyondOurChecks finds the features of PCRE2 that change what a parenthesis, a bracket or a backslash means.
var beyondOurChecks = regexp.MustCompile(`\\[Qc]|\(\?[#C]|\(\*|\(\?[a-zA-Z^-]*x`)

var posixClass = regexp.MustCompile(`^\[:\^?[a-z<>]+:\]`)

// patternFault says what is certainly wrong with a regular expression, or returns "". Fastly uses PCRE2, and Go's own
// package refuses many patterns that PCRE2 accepts, so only three faults are looked for.
func patternFault(pattern string) string {
	fault := bracketFault(pattern)
	if fault != "" && beyondOurChecks.MatchString(pattern) {
		return ""
	}
	return fault
}

func bracketFault(pattern string) string {
	depth, classStart := 0, -1
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			if i++; i == len(pattern) {
				return "ends with a backslash that escapes nothing"
			}
		case classStart >= 0 && c == '[':
			i += max(len(posixClass.FindString(pattern[i:min(i+12, len(pattern))]))-1, 0)
		case classStart >= 0:
			// A bracket that is the first member of a class stands for itself.
			if c == ']' && i > classStart {
				classStart = -1
			}
		case c == '[':
			if classStart = i + 1; byteAt(pattern, classStart) == '^' {
				classStart++
			}
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth < 0 {
				return "has a ) that closes nothing"
			}
		}
	}
	switch {
	case classStart >= 0:
		return "has a [ that is never closed"
	case depth > 0:
		return "has a ( that is never closed"
	}
	return ""
}
