package observability

import (
	"encoding/json"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/user"
)

var customDashboards = rest.Collection{
	Path: "/observability/dashboards", Paging: pageByID(endWithEmptyCursor),
	Errors: observabilityErrors(func(*rest.Call) rest.JSON { return rest.JSON{"title": "Not Found"} }),
	// The items are stored as the text of their JSON array.
	Fields:      rest.Schema{rest.Text("name").Required(), rest.Text("description").WithDefault(""), rest.Text("items").WithDefault("[]")},
	FinishWrite: finishDashboardItems,
	FinishReply: func(c *rest.Call, dashboard *rest.Object, out rest.JSON) {
		ownerID := user.Owner(c.Account).ID
		out["items"], out["created_by"], out["updated_by"] = json.RawMessage(dashboard.Values["items"]), ownerID, ownerID
	},
}

func finishDashboardItems(_ *rest.Call, _ *rest.Object, values rest.Values) error {
	var items []rest.JSON
	if json.Unmarshal([]byte(values["items"]), &items) != nil {
		return rest.BadRequest("'items' must be an array of objects")
	}
	seen := map[string]bool{}
	for _, item := range items {
		if span, _ := item["span"].(float64); span < 1 || span > 12 {
			return rest.BadRequest("'span' must be between 1 and 12")
		}
		id, _ := item["id"].(string)
		if id == "" {
			id = rest.NewID()
		}
		if seen[id] {
			return rest.BadRequest("More than one item has the ID '%s'", id)
		}
		item["id"], seen[id] = id, true
	}
	values["items"] = string(rest.MustJSON(items))
	return nil
}
