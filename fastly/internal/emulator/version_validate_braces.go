package emulator

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// longStringOpening matches the start of a VCL long string: either {" or the delimited form {TAG", which
// ends at "TAG}.
var longStringOpening = regexp.MustCompile(`^\{(\w*)"`)

// checkBraces is the only check that the emulator makes of VCL: braces must balance outside strings and
// comments. Its errors do not quote the VCL.
func checkBraces(vcl string) error {
	// The added newline ends a comment that is on the last line.
	vcl += "\n"
	depth := 0
	for at := 0; at < len(vcl); at++ {
		opening, closing := stringOrCommentDelimiters(vcl[at:])
		switch {
		case opening != "":
			length := strings.Index(vcl[at+len(opening):], closing)
			if length < 0 {
				return fmt.Errorf("unterminated string or comment at line %d", lineAt(vcl, at))
			}
			at += len(opening) + length + len(closing) - 1
		case vcl[at] == '{':
			depth++
		case vcl[at] == '}':
			if depth--; depth < 0 {
				return fmt.Errorf("unexpected '}' at line %d", lineAt(vcl, at))
			}
		}
	}
	if depth > 0 {
		return errors.New("missing '}' at end of input")
	}
	return nil
}

// stringOrCommentDelimiters returns the delimiters of the string or comment that starts the text. It returns
// empty strings if the text starts with neither.
func stringOrCommentDelimiters(text string) (opening, closing string) {
	switch {
	case text[0] == '"':
		return `"`, `"`
	case text[0] == '#':
		return "#", "\n"
	case strings.HasPrefix(text, "//"):
		return "//", "\n"
	case strings.HasPrefix(text, "/*"):
		return "/*", "*/"
	case text[0] == '{':
		if match := longStringOpening.FindStringSubmatch(text); match != nil {
			return match[0], `"` + match[1] + "}"
		}
	}
	return "", ""
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
