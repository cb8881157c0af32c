package emulator

import "encoding/json"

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
