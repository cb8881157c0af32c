package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

var tokenAdvice = "set the provider's api_key, or " + strings.Join(TokenVariables, " or ") + ", to a valid Fastly API token"

// ErrNoToken is the error for a missing token. It names the settings that can hold one.
var ErrNoToken = errors.New("no API token: " + tokenAdvice)

const maxReasonLength = 2000

// Error is a request that failed, for whatever reason.
type Error struct {
	Method, Path string
	Status       int    // It is 0 if no reply came.
	Reason       string // Fastly's explanation or the client's, with secrets removed.

	fromFastly         bool // The reply was one of Fastly's own errors, and not a proxy's page.
	mayHaveTakenEffect bool
	cause              error
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("%s %s: %s", e.Method, e.Path, e.Reason)
	}
	return fmt.Sprintf("%s %s: status %d: %s", e.Method, e.Path, e.Status, e.Reason)
}

func (e *Error) Unwrap() error { return e.cause }

// Refusal returns Fastly's reason if err is one of Fastly's own errors and has this status.
func Refusal(err error, status int) (reason string, refused bool) {
	if failure, ok := errors.AsType[*Error](err); ok && failure.fromFastly && failure.Status == status {
		return failure.Reason, true
	}
	return "", false
}

// IsNotFound reports whether err is Fastly's own 404, or one with no body that a list has confirmed. A proxy's
// 404 does not show that an object is gone.
func IsNotFound(err error) bool {
	_, refused := Refusal(err, http.StatusNotFound)
	return refused
}

// IsConflict reports whether err is Fastly's 409, which it gives for a name that is taken.
func IsConflict(err error) bool {
	_, refused := Refusal(err, http.StatusConflict)
	return refused
}

// MayHaveTakenEffect reports whether some attempt at a failed write may have changed something at Fastly.
func MayHaveTakenEffect(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.mayHaveTakenEffect
}

// toError describes a failed call without repeating any secret.
func (c *call) toError(ctx context.Context, answer reply, cause error) error {
	if wrapped, ok := cause.(*url.Error); ok { //nolint:errorlint // Only the outermost layer repeats the URL.
		cause = wrapped.Err
	}
	failure := &Error{Method: c.method(), Path: c.Path, Status: answer.status, Reason: cause.Error(), mayHaveTakenEffect: c.mayHaveTakenEffect, cause: cause}
	switch {
	case cause == errRefused: //nolint:errorlint // A wrapped errRefused comes from a TookEffect lookup, which has its own reason.
		failure.Reason, failure.fromFastly = refusalReason(answer)
	case cause == errGone: //nolint:errorlint // The same holds for errGone.
		failure.fromFastly = true
	case errors.Is(cause, context.Canceled):
		failure.Reason = "interrupted"
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Reason = "out of time: raise the resource's timeouts"
	}
	failure.Reason = c.client.Redact(ctx, failure.Reason)
	switch answer.status {
	case http.StatusUnauthorized:
		failure.Reason += "; " + tokenAdvice
	case http.StatusForbidden:
		failure.Reason += "; " + tokenAdvice + " whose scope and role allow this"
	}
	return failure
}

func refusalReason(answer reply) (reason string, fromFastly bool) {
	if answer.status >= 300 && answer.status <= 399 {
		return "a redirect, which is never followed: set base_url to the API's own address", false
	}
	var body map[string]any
	if json.Unmarshal(answer.body, &body) == nil {
		if words := messagesIn(body); len(words) > 0 {
			return strings.Join(words, ": "), true
		}
	}
	return http.StatusText(answer.status) + " (the reply is not one of Fastly's errors)", false
}

// messagesIn collects the texts in an error or a warning, whichever of Fastly's shapes it has.
func messagesIn(value any) (words []string) {
	switch value := value.(type) {
	case string:
		if text := strings.TrimSpace(value); text != "" {
			return []string{text}
		}
	case []any:
		for _, item := range value {
			words = append(words, messagesIn(item)...)
		}
	case map[string]any:
		for _, member := range []string{"msg", "message", "title", "field", "detail", "reason", "error", "errors"} {
			words = append(words, messagesIn(value[member])...)
		}
	}
	return slices.Compact(words)
}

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
