package emulator

import "net/http"

// This file has what the alerts, the integrations and the dashboards of the account have in common.

// observabilityErrors builds the errors of a collection from the members that its 404 has and the others lack.
func observabilityErrors(notFoundBody func(*call) jsonObject) *restErrors {
	return &restErrors{invalid: invalidProblem, notFound: func(c *call) error {
		body := notFoundBody(c)
		body["status"], body["errors"] = http.StatusNotFound, nil
		return &apiError{http.StatusNotFound, problemType, body}
	}}
}

// pageByID pages a list in the order of its IDs. completeMeta adds to the meta what one list has and the others lack.
func pageByID(completeMeta func(c *call, meta jsonObject)) pager {
	return func(c *call, all []*object) ([]*object, jsonObject, error) {
		page, meta, err := countedCursorPage(c, all, func(o *object) string { return o.id }, 100, 100)
		completeMeta(c, meta)
		return page, meta, err
	}
}

// endWithEmptyCursor gives the last page of a list an empty next_cursor instead of none.
func endWithEmptyCursor(_ *call, meta jsonObject) {
	if meta["next_cursor"] == nil {
		meta["next_cursor"] = ""
	}
}
