package emulator

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// apiError is an error reply. It carries its whole body, because the shape of an error differs between
// endpoints.
type apiError struct {
	status      int
	contentType string
	body        jsonObject
}

func (e *apiError) Error() string { return fmt.Sprintf("%d %s", e.status, mustJSON(e.body)) }

// messageError builds an error of the shape {"msg": ..., "detail": ...}, which the classic API uses.
func messageError(status int, msg, detail string) *apiError {
	body := jsonObject{"msg": msg}
	if detail != "" {
		body["detail"] = detail
	}
	return &apiError{status, jsonType, body}
}

func badRequest(format string, args ...any) error {
	return messageError(http.StatusBadRequest, "Bad request", fmt.Sprintf(format, args...))
}

func notFound(format string, args ...any) error {
	return messageError(http.StatusNotFound, "Record not found", fmt.Sprintf(format, args...))
}

func duplicate(what, name string) error {
	return messageError(http.StatusConflict, "Duplicate record", fmt.Sprintf("Duplicate %s: '%s'", what, name))
}

// missingRecord builds a 404 that quotes the query that found nothing, as the API does.
func missingRecord(modelName string, query map[string]string) error {
	var terms []string
	for _, column := range slices.Sorted(maps.Keys(query)) {
		terms = append(terms, column+" => "+query[column])
	}
	return notFound("Couldn't find %s '{ %s }'", modelName, strings.Join(terms, ", "))
}

// detailOf returns the detail of a messageError, so that an endpoint whose errors have another shape can
// reuse the text.
func detailOf(err error) string {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return fmt.Sprint(refusal.body["detail"])
	}
	return err.Error()
}

// errorList builds an error of the shape {"errors": [...]}, which the TLS and versionless domain endpoints
// use.
func errorList(status int, contentType, title, detail string) error {
	return &apiError{status, contentType, jsonObject{"errors": []jsonObject{{"title": title, "detail": detail}}}}
}
