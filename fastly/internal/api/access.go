package api

import (
	"errors"
	"net/http"
	"slices"
)

// IsRefusal is true if Fastly answered with one of the statuses.
func IsRefusal(err error, statuses ...int) bool {
	return slices.ContainsFunc(statuses, func(status int) bool {
		_, is := Refusal(err, status)
		return is
	})
}

// ErrNotConfigured is what every request fails with until the provider has its arguments.
var ErrNotConfigured = errors.New("the provider is not configured")

// CannotRead is true for an error that says that this plan has no access, so that a check has to be left to the apply.
func CannotRead(err error) bool {
	return errors.Is(err, ErrNotConfigured) || errors.Is(err, ErrNoToken) || IsRefusal(err, http.StatusUnauthorized, http.StatusForbidden)
}
