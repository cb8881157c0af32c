package emulator

import (
	"encoding/json"
	"net/http"
)

// The items are stored as the text of their JSON array.
var customDashboardFields = schema{text("name").required(), text("description").withDefault(""), text("items").withDefault("[]")}

var customDashboards = observabilityCollection{
	path: "/observability/dashboards", updateMethod: http.MethodPatch,
	merge: mergeCustomDashboard,
	render: func(c *call, dashboard *object) jsonObject {
		out, owner := customDashboardFields.render(dashboard.values), c.account.users.inCreationOrder()[0]
		out["items"], out["created_by"], out["updated_by"] = json.RawMessage(dashboard.values["items"]), owner.id, owner.id
		return out
	},
	completeMeta: endWithEmptyCursor,
	notFound:     func(*call) jsonObject { return jsonObject{"title": "Not Found"} },
}

func mergeCustomDashboard(c *call, prior fieldValues) (fieldValues, error) {
	values, err := customDashboardFields.mergeAndValidate(prior, withoutNullParams(c.params))
	if err != nil {
		return nil, err
	}
	var items []jsonObject
	if json.Unmarshal([]byte(values["items"]), &items) != nil {
		return nil, badRequest("'items' must be an array of objects")
	}
	seen := map[string]bool{}
	for _, item := range items {
		if span, _ := item["span"].(float64); span < 1 || span > 12 {
			return nil, badRequest("'span' must be between 1 and 12")
		}
		id, _ := item["id"].(string)
		if id == "" {
			id = newID()
		}
		if seen[id] {
			return nil, badRequest("More than one item has the ID '%s'", id)
		}
		item["id"], seen[id] = id, true
	}
	values["items"] = string(mustJSON(items))
	return values, nil
}
