package emulator

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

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

var customDashboards = restCollection{
	path: "/observability/dashboards", paging: pageByID(endWithEmptyCursor),
	errors: observabilityErrors(func(*call) jsonObject { return jsonObject{"title": "Not Found"} }),
	// The items are stored as the text of their JSON array.
	fields:      schema{text("name").required(), text("description").withDefault(""), text("items").withDefault("[]")},
	finishWrite: finishDashboardItems,
	finishReply: func(c *call, dashboard *object, out jsonObject) {
		owner := c.account.owner()
		out["items"], out["created_by"], out["updated_by"] = json.RawMessage(dashboard.values["items"]), owner.id, owner.id
	},
}

func finishDashboardItems(_ *call, _ *object, values fieldValues) error {
	var items []jsonObject
	if json.Unmarshal([]byte(values["items"]), &items) != nil {
		return badRequest("'items' must be an array of objects")
	}
	seen := map[string]bool{}
	for _, item := range items {
		if span, _ := item["span"].(float64); span < 1 || span > 12 {
			return badRequest("'span' must be between 1 and 12")
		}
		id, _ := item["id"].(string)
		if id == "" {
			id = newID()
		}
		if seen[id] {
			return badRequest("More than one item has the ID '%s'", id)
		}
		item["id"], seen[id] = id, true
	}
	values["items"] = string(mustJSON(items))
	return nil
}

var evaluationStrategyFields = schema{
	text("type").required().oneOf("above_threshold", "all_above_threshold", "below_threshold", "percent_absolute", "percent_decrease", "percent_increase"),
	text("period").required().oneOf("2m", "3m", "5m", "15m", "30m"),
	text("threshold").required(),
}

var alertDefinitions = restCollection{
	path: "/alerts/definitions", paging: pageByID(completeAlertMeta),
	writeMethods: []string{http.MethodPost, http.MethodPut, http.MethodDelete},
	errors: observabilityErrors(func(*call) jsonObject {
		return jsonObject{"type": "https://fastly.help/alerts/not-found", "title": "The content you requested could not be found", "detail": ""}
	}),
	fields: schema{
		text("name").required().maxLength(255), text("description").withDefault("").maxLength(4096),
		text("source").required().oneOf("stats", "domains", "origins"), text("service_id").withDefault(""),
		text("metric").required(), list("integration_ids"),
		field{name: "dimensions", shape: asObject}.withDefault("{}"),
		field{name: "evaluation_strategy", shape: asObject}.required(),
	},
	adjustRequest: func(c *call) error {
		if c.request.Method == http.MethodPut && (c.params.has("source") || c.params.has("service_id")) {
			return badRequest("'source' and 'service_id' cannot be changed")
		}
		return nil
	},
	finishWrite: checkAlertDefinition,
	finishReply: func(_ *call, _ *object, out jsonObject) { out["object"] = "definition" },
	arrangeList: func(c *call, all []*object) []*object {
		return slices.DeleteFunc(all, func(alert *object) bool {
			return !strings.Contains(alert.name(), c.query.Get("name")) || !passesOptionalFilter(alert.values["service_id"], c.query.Get("service_id"))
		})
	},
}

func alertDefinitionRoutes(r *router) {
	alertDefinitions.addRoutes(r)
	r.addUnlimited(http.MethodPost, alertDefinitions.path+"/test", withStatus(http.StatusAccepted, func(c *call) (any, error) {
		_, err := alertDefinitions.merge(c, &object{})
		return nil, err
	}))
	// The history is always empty, because the emulator has no traffic that could fire an alert.
	r.addUnlimited(http.MethodGet, "/alerts/history", func(c *call) (any, error) {
		page, meta, err := alertDefinitions.paging(c, []*object{})
		return jsonObject{"data": page, "meta": meta}, err
	})
}

func completeAlertMeta(c *call, meta jsonObject) {
	endWithEmptyCursor(c, meta)
	meta["sort"] = c.query.Get("sort")
}

func checkAlertDefinition(_ *call, _ *object, values fieldValues) error {
	if values["source"] != "stats" && values["service_id"] == "" {
		return badRequest("'service_id' is required unless 'source' is stats")
	}
	var strategy params
	if err := json.Unmarshal([]byte(values["evaluation_strategy"]), &strategy); err != nil {
		return err
	}
	if strategy["ignore_below"].text == "0" {
		return badRequest("'ignore_below' must be above 0")
	}
	_, err := evaluationStrategyFields.mergeAndValidate(nil, strategy)
	return err
}
