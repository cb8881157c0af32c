package emulator

import (
	"fmt"
	"slices"
	"strings"
)

// findings are what validation has to say about a version. Only errors stop an activation.
type findings struct{ errors, warnings []string }

func (f findings) message() string {
	return strings.Join(slices.Concat(f.errors, f.warnings), "\n")
}

// inspect asks for no domain: a versionless one is linked to a service that may already be active.
func inspect(v *version) findings {
	found := findings{errors: []string{}, warnings: []string{}}
	if v.service.isCompute() && v.wasmPackage == nil {
		found.errors = append(found.errors, "Version has no package: a Compute service requires one")
	}
	for _, snippet := range v.sorted(snippetKind) {
		if err := checkBraces(snippetContent(v.service, snippet)); err != nil {
			found.errors = append(found.errors, fmt.Sprintf("Syntax error in snippet '%s': %v", snippet.name(), err))
		}
	}
	if !v.service.isCompute() && len(v.objects[backendKind]) == 0 {
		found.warnings = append(found.warnings, "Warning: Version has no backends")
	}
	return found
}

// validateVersion answers 200 either way: the verdict is in the body.
func validateVersion(c *call) (any, error) {
	found := inspect(c.version)
	out := wire{"status": "ok", "msg": orNull(found.message()), "errors": found.errors, "warnings": found.warnings}
	if len(found.errors) > 0 {
		out["status"] = "error"
	}
	return out, nil
}
