package emulator

import (
	"encoding/json"
	"net/http"
	"strings"
)

var alertDefinitionFields = schema{
	text("name").required().maxLength(255), text("description").withDefault("").maxLength(4096),
	text("source").required().oneOf("stats", "domains", "origins"), text("service_id").withDefault(""),
	text("metric").required(), list("integration_ids"),
	field{name: "dimensions", shape: asObject}.withDefault("{}"),
	field{name: "evaluation_strategy", shape: asObject}.required(),
}

var evaluationStrategyFields = schema{
	text("type").required().oneOf("above_threshold", "all_above_threshold", "below_threshold", "percent_absolute", "percent_decrease", "percent_increase"),
	text("period").required().oneOf("2m", "3m", "5m", "15m", "30m"),
	text("threshold").required(),
}

var alertDefinitions = observabilityCollection{
	path: "/alerts/definitions", updateMethod: http.MethodPut,
	merge: mergeAlertDefinition,
	render: func(_ *call, alert *object) jsonObject {
		out := alertDefinitionFields.render(alert.values)
		out["object"] = "definition"
		return out
	},
	passesFilters: func(c *call, alert *object) bool {
		return strings.Contains(alert.name(), c.query.Get("name")) && passesOptionalFilter(alert.values["service_id"], c.query.Get("service_id"))
	},
	completeMeta: completeAlertMeta,
	notFound: func(*call) jsonObject {
		return jsonObject{"type": "https://fastly.help/alerts/not-found", "title": "The content you requested could not be found", "detail": ""}
	},
}

func alertDefinitionRoutes(r *router) {
	alertDefinitions.addRoutes(r)
	r.addUnlimited(http.MethodPost, alertDefinitions.path+"/test", withStatus(http.StatusAccepted, func(c *call) (any, error) {
		_, err := mergeAlertDefinition(c, nil)
		return nil, err
	}))
	// The history is always empty, because the emulator has no traffic that could fire an alert.
	r.addUnlimited(http.MethodGet, "/alerts/history", func(c *call) (any, error) {
		page, meta, err := cursorPage(c, []string{}, identity, 100, 100)
		meta["total"] = 0
		completeAlertMeta(c, meta)
		return jsonObject{"data": page, "meta": meta}, err
	})
}

func completeAlertMeta(c *call, meta jsonObject) {
	endWithEmptyCursor(c, meta)
	meta["sort"] = c.query.Get("sort")
}

// mergeAlertDefinition keeps a member that an update leaves out or sends as null, so that only an empty value clears it.
func mergeAlertDefinition(c *call, prior fieldValues) (fieldValues, error) {
	if prior != nil && (c.params.has("source") || c.params.has("service_id")) {
		return nil, badRequest("'source' and 'service_id' cannot be changed")
	}
	values, err := alertDefinitionFields.mergeAndValidate(prior, withoutNullParams(c.params))
	if err != nil {
		return nil, err
	}
	if values["source"] != "stats" && values["service_id"] == "" {
		return nil, badRequest("'service_id' is required unless 'source' is stats")
	}
	var strategy params
	if err := json.Unmarshal([]byte(values["evaluation_strategy"]), &strategy); err != nil {
		return nil, err
	}
	if strategy["ignore_below"].text == "0" {
		return nil, badRequest("'ignore_below' must be above 0")
	}
	_, err = evaluationStrategyFields.mergeAndValidate(nil, strategy)
	return values, err
}
