package rest

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// replyError is an error reply. It carries its whole body, because the shape of an error differs between
// endpoints.
type replyError struct {
	status      int
	contentType string
	body        JSON
}

func (e *replyError) Error() string { return fmt.Sprintf("%d %s", e.status, MustJSON(e.body)) }

// MessageError builds an error of the shape {"msg": ..., "detail": ...}, which the classic API uses.
func MessageError(status int, msg, detail string) *replyError {
	body := JSON{"msg": msg}
	if detail != "" {
		body["detail"] = detail
	}
	return &replyError{status, JSONType, body}
}

// BadRequest builds the classic API's 400. A Collection gives it the shape of its own errors.
func BadRequest(format string, args ...any) error {
	return MessageError(http.StatusBadRequest, "Bad request", fmt.Sprintf(format, args...))
}

// NotFound builds the classic API's 404.
func NotFound(format string, args ...any) error {
	return MessageError(http.StatusNotFound, "Record not found", fmt.Sprintf(format, args...))
}

// Duplicate builds the classic API's 409 for a name that is taken.
func Duplicate(what, name string) error {
	return MessageError(http.StatusConflict, "Duplicate record", fmt.Sprintf("Duplicate %s: '%s'", what, name))
}

// MissingRecord builds a 404 that quotes the query that found nothing, as the API does.
func MissingRecord(modelName string, query map[string]string) error {
	var terms []string
	for _, column := range slices.Sorted(maps.Keys(query)) {
		terms = append(terms, column+" => "+query[column])
	}
	return NotFound("Couldn't find %s '{ %s }'", modelName, strings.Join(terms, ", "))
}

// DetailOf returns the detail of a MessageError, so that an endpoint whose errors have another shape can
// reuse the text.
func DetailOf(err error) string {
	if refusal, ok := errors.AsType[*replyError](err); ok {
		return fmt.Sprint(refusal.body["detail"])
	}
	return err.Error()
}

// ErrorList builds an error of the shape {"errors": [...]}, which the TLS and versionless domain endpoints
// use.
func ErrorList(status int, contentType, title, detail string) error {
	return &replyError{status, contentType, JSON{"errors": []JSON{{"title": title, "detail": detail}}}}
}

// Problem builds an application/problem+json error, which most of the newer APIs use. Its 404 has no body.
func Problem(status int, reason string) error {
	if status == http.StatusNotFound {
		return &replyError{status: status}
	}
	return &replyError{status, ProblemType, JSON{"type": "", "title": http.StatusText(status), "status": status, "detail": reason}}
}

// StatusOf returns the status of an error that this package built, and otherwise 200.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*replyError](err); ok {
		return refusal.status
	}
	return http.StatusOK
}

// NewError builds an error reply in a shape that no other function here gives.
func NewError(status int, contentType string, body JSON) error {
	return &replyError{status, contentType, body}
}
