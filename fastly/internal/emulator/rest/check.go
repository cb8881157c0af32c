package rest

import (
	"cmp"
	"regexp"
)

// CheckPresent refuses a required member that is missing.
func CheckPresent(name string, present bool) error {
	if !present {
		return BadRequest("'%s' is required", name)
	}
	return nil
}

// CheckEach returns the first error that check gives for an element.
func CheckEach[T any](elements []T, check func(T) error) error {
	return cmp.Or(MapSlice(elements, check)...)
}

// HostnamePattern matches a domain name in lower case, which may start with a wildcard.
var HostnamePattern = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]+\.)+[a-z0-9-]+$`)
