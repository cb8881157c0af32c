package service

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// validationResult holds the errors and warnings about a version. Only errors prevent an activation.
type validationResult struct{ errors, warnings []string }

func (f validationResult) message() string {
	return strings.Join(slices.Concat(f.errors, f.warnings), "\n")
}

// validationOf checks whether a version can be activated. It does not require a domain, because a
// versionless domain may be linked to a service after the service is already active.
func validationOf(v *version) validationResult {
	found := validationResult{errors: []string{}, warnings: []string{}}
	if v.service.isCompute() && v.wasmPackage == nil {
		found.errors = append(found.errors, "Version has no package: a Compute service requires one")
	}
	found.errors = append(found.errors, v.missingTargets()...)
	for _, snippet := range v.sorted(snippetKind) {
		if err := checkBraces(snippetContent(v.service, snippet)); err != nil {
			found.errors = append(found.errors, fmt.Sprintf("Syntax error in snippet '%s': %v", snippet.Name(), err))
		}
	}
	if !v.service.isCompute() && len(v.objects[backendKind]) == 0 {
		found.warnings = append(found.warnings, "Warning: Version has no backends")
	}
	return found
}

// validateVersion answers 200 even for an invalid version. The status in the body says whether the version
// is valid.
func validateVersion(c *call) (any, error) {
	found := validationOf(c.version)
	out := rest.JSON{"status": "ok", "msg": rest.OrNull(found.message()), "errors": found.errors, "warnings": found.warnings}
	if len(found.errors) > 0 {
		out["status"] = "error"
	}
	return out, nil
}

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
