package emulator

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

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
