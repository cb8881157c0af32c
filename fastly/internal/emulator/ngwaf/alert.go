package ngwaf

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// workspaceAlertConfigs gives the members of config for each type of alert.
var workspaceAlertConfigs = map[string]rest.Schema{
	"datadog": {rest.Text("key").Required(), rest.Text("site").Required().OneOf("us1", "us3", "us5", "eu1")},
	"jira": {
		rest.Text("host").Required(), rest.Text("username").Required(), rest.Text("key").Required(), rest.Text("project").Required(),
		rest.Text("issue_type").WithDefault("Task").NormalizedBy(func(sent string) string { return cmp.Or(sent, "Task") }),
	},
	"mailinglist":    {rest.Text("address").Required()},
	"microsoftteams": {rest.Text("webhook").Required()},
	"opsgenie":       {rest.Text("key").Required()},
	"pagerduty":      {rest.Text("key").Required()},
	"slack":          {rest.Text("webhook").Required()},
	"webhook":        {rest.Text("webhook").Required()},
}

var workspaceAlerts = rest.Collection{
	Path: ngwafWorkspacePath + "/alerts", CheckOwner: checkWorkspaceExists, Paging: limitOnly, NewID: rest.NewHexID,
	Fields: rest.Schema{
		rest.Text("type").Required().OneOf(slices.Sorted(maps.Keys(workspaceAlertConfigs))...), rest.Text("description").WithDefault(""),
		rest.List("events").Required().OneOf("flag"), rest.ObjectField("config").Required(),
	},
	CreateOnly:  []string{"type", "description"},
	FinishWrite: finishWorkspaceAlert,
	FinishReply: func(c *rest.Call, alert *rest.Object, out rest.JSON) {
		rest.WithoutUpdateTime(c, alert, out)
		addCreator(c, out)
		out["last_status_code"] = 0
	},
}

func workspaceAlertRoutes(r *rest.Router) {
	workspaceAlerts.AddRoutes(r)
	workspaceAlerts.AddObjectRoute(r, http.MethodGet, "/signing-key", renderSigningKey)
	workspaceAlerts.AddObjectRoute(r, http.MethodPost, "/signing-key", func(c *rest.Call, alert *rest.Object) (any, error) {
		rotated := alert.WithValue("signing_key", rest.NewID(), c.Now)
		c.ObjectsAt(workspaceAlerts.Path).Put(alert.ID, rotated)
		return renderSigningKey(c, rotated)
	})
}

// finishWorkspaceAlert checks config as a whole, because an update replaces it.
func finishWorkspaceAlert(_ *rest.Call, _ *rest.Object, values rest.Values) error {
	var sent rest.Params
	if err := json.Unmarshal([]byte(values["config"]), &sent); err != nil {
		return err
	}
	fields := workspaceAlertConfigs[values["type"]]
	config, err := fields.MergeAndValidate(nil, sent)
	values["config"] = string(rest.MustJSON(fields.Render(config)))
	values["signing_key"] = cmp.Or(values["signing_key"], rest.NewID())
	return err
}

func renderSigningKey(_ *rest.Call, alert *rest.Object) (any, error) {
	if alert.Values["type"] != "webhook" {
		return nil, rest.BadRequest("Only a webhook alert has a signing key")
	}
	return rest.JSON{"signing_key": alert.Values["signing_key"]}, nil
}
