package emulator

import (
	"fmt"
	"slices"
	"strings"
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
			found.errors = append(found.errors, fmt.Sprintf("Syntax error in snippet '%s': %v", snippet.name(), err))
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
	out := jsonObject{"status": "ok", "msg": orNull(found.message()), "errors": found.errors, "warnings": found.warnings}
	if len(found.errors) > 0 {
		out["status"] = "error"
	}
	return out, nil
}
