package emulator

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// apiError is a refusal, in whichever shape its endpoint uses.
type apiError struct {
	status      int
	contentType string
	body        wire
}

func (e *apiError) Error() string { return fmt.Sprintf("%d %s", e.status, mustJSON(e.body)) }

func classicError(status int, msg, detail string) *apiError {
	body := wire{"msg": msg}
	if detail != "" {
		body["detail"] = detail
	}
	return &apiError{status, jsonType, body}
}

func badRequest(format string, args ...any) error {
	return classicError(http.StatusBadRequest, "Bad request", fmt.Sprintf(format, args...))
}

func notFound(format string, args ...any) error {
	return classicError(http.StatusNotFound, "Record not found", fmt.Sprintf(format, args...))
}

func duplicate(what, name string) error {
	return classicError(http.StatusConflict, "Duplicate record", fmt.Sprintf("Duplicate %s: '%s'", what, name))
}

// missingRecord echoes the failed query, as the API does.
func missingRecord(model string, query map[string]string) error {
	var terms []string
	for _, column := range slices.Sorted(maps.Keys(query)) {
		terms = append(terms, column+" => "+query[column])
	}
	return notFound("Couldn't find %s '{ %s }'", model, strings.Join(terms, ", "))
}

// detailOf gives a classic error's reason, for an endpoint that answers in another shape.
func detailOf(err error) string {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return fmt.Sprint(refusal.body["detail"])
	}
	return err.Error()
}

// listedError is the shape of TLS and of versionless domains.
func listedError(status int, contentType, title, detail string) error {
	return &apiError{status, contentType, wire{"errors": []wire{{"title": title, "detail": detail}}}}
}
