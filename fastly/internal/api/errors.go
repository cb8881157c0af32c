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

var fixToken = "set the provider's api_key, or " + strings.Join(TokenVariables, " or ") + ", to a valid Fastly API token"

// ErrNoToken says which settings can hold the token.
var ErrNoToken = errors.New("no API token: " + fixToken)

const maxReasonLength = 2000

// Error is a request that failed, for whatever reason.
type Error struct {
	Method, Path string
	Status       int    // 0 when no reply came
	Reason       string // Fastly's words or ours, with secrets removed

	fromFastly bool // a refusal in one of Fastly's shapes, and not a proxy's page
	inDoubt    bool
	cause      error
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("%s %s: %s", e.Method, e.Path, e.Reason)
	}
	return fmt.Sprintf("%s %s: status %d: %s", e.Method, e.Path, e.Status, e.Reason)
}

func (e *Error) Unwrap() error { return e.cause }

// Refusal returns Fastly's reason if err is Fastly's own answer with this status.
func Refusal(err error, status int) (reason string, refused bool) {
	if failure, ok := errors.AsType[*Error](err); ok && failure.fromFastly && failure.Status == status {
		return failure.Reason, true
	}
	return "", false
}

// IsNotFound is true only for Fastly's own 404.
func IsNotFound(err error) bool {
	_, refused := Refusal(err, http.StatusNotFound)
	return refused
}

// IsConflict is true for Fastly's 409, which it gives for a name that is taken.
func IsConflict(err error) bool {
	_, refused := Refusal(err, http.StatusConflict)
	return refused
}

// MayHaveTakenEffect says that some attempt at the failed write may have taken effect.
func MayHaveTakenEffect(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.inDoubt
}

func (c *call) failure(ctx context.Context, answer reply, cause error) error {
	if wrapped, ok := cause.(*url.Error); ok { //nolint:errorlint // Only the outermost layer repeats the URL.
		cause = wrapped.Err
	}
	failure := &Error{Method: c.method(), Path: c.Path, Status: answer.status, Reason: cause.Error(), inDoubt: c.inDoubt, cause: cause}
	switch {
	case cause == errRefused: //nolint:errorlint // A wrapped one is a lookup's, which has its own reason.
		failure.Reason, failure.fromFastly = explain(answer)
	case errors.Is(cause, context.Canceled):
		failure.Reason = "interrupted"
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Reason = "out of time: raise the resource's timeouts"
	}
	failure.Reason = c.client.Redact(ctx, failure.Reason)
	switch answer.status {
	case http.StatusUnauthorized:
		failure.Reason += "; " + fixToken
	case http.StatusForbidden:
		failure.Reason += "; " + fixToken + " whose scope and role allow this"
	}
	return failure
}

func explain(answer reply) (reason string, fromFastly bool) {
	if answer.status >= 300 && answer.status <= 399 {
		return "a redirect, which is never followed: set base_url to the API's own address", false
	}
	var body map[string]any
	if json.Unmarshal(answer.body, &body) == nil {
		if words := sentences(body); len(words) > 0 {
			return strings.Join(words, ": "), true
		}
	}
	return http.StatusText(answer.status) + " (the reply is not one of Fastly's errors)", false
}

// sentences collects the words in any of Fastly's shapes of error or warning.
func sentences(value any) (words []string) {
	switch value := value.(type) {
	case string:
		if text := strings.TrimSpace(value); text != "" {
			return []string{text}
		}
	case []any:
		for _, item := range value {
			words = append(words, sentences(item)...)
		}
	case map[string]any:
		for _, member := range []string{"msg", "message", "title", "field", "detail", "reason", "error", "errors"} {
			words = append(words, sentences(value[member])...)
		}
	}
	return slices.Compact(words)
}
