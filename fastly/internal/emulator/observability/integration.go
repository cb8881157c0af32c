package observability

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// notificationSetting is one key of an integration's config.
type notificationSetting struct {
	name, displayName, format string
	// returned means that a recording shows the key in a reply. The emulator withholds every other key.
	returned, optional bool
}

type notificationType struct {
	name, displayName string
	settings          []notificationSetting
}

var (
	notificationWebhook = notificationSetting{name: "webhook", displayName: "Webhook URL", format: "url"}
	notificationKey     = notificationSetting{name: "key", displayName: "Key"}
	notificationAPIKey  = notificationSetting{name: "apikey", displayName: "API Key"}
)

var notificationTypes = []notificationType{
	{"mailinglist", "Mailing List", []notificationSetting{{name: "address", displayName: "Address", format: "email", returned: true}}},
	{"microsoftteams", "Microsoft Teams", []notificationSetting{notificationWebhook}},
	{"newrelic", "New Relic", []notificationSetting{notificationKey, {name: "account", displayName: "Account"}}},
	{"pagerduty", "PagerDuty", []notificationSetting{notificationKey}},
	{"slack", "Slack Webhook", []notificationSetting{notificationWebhook}},
	{"webhook", "Generic Webhook", []notificationSetting{notificationWebhook}},
	{"jiraissue", "JIRA Issue", []notificationSetting{
		{name: "baseurl", displayName: "JIRA Base URL", format: "url", returned: true},
		{name: "username", displayName: "Username", returned: true},
		{name: "token", displayName: "API Token"},
		{name: "projectkey", displayName: "Project Key", returned: true},
		{name: "issuetype", displayName: "Issue Type", returned: true},
	}},
	{"opsgenie", "OpsGenie", []notificationSetting{notificationAPIKey}},
	{"datadog", "Datadog", []notificationSetting{notificationAPIKey, {name: "site", displayName: "Site", returned: true, optional: true}}},
	{"jsm", "Jira Service Management", []notificationSetting{notificationAPIKey}},
	{"splunkoncall", "Splunk On-Call", []notificationSetting{{name: "url", displayName: "Webhook URL", format: "url"}}},
}

// notificationSettingsOf returns nil for a type that does not exist.
func notificationSettingsOf(typeName string) []notificationSetting {
	if i := slices.IndexFunc(notificationTypes, func(t notificationType) bool { return t.name == typeName }); i >= 0 {
		return notificationTypes[i].settings
	}
	return nil
}

var notificationIntegrations = rest.Collection{
	Path: "/notifications/integrations",
	// An integration's values also hold each key of its config, as "config.KEY".
	Fields:        rest.Schema{rest.Text("name").Required(), rest.Text("description").WithDefault(""), rest.Text("type").Required()},
	AdjustRequest: lowerMemberNames, FinishWrite: mergeIntegrationConfig, FinishReply: finishIntegrationReply,
	ArrangeList: func(c *rest.Call, all []*rest.Object) []*rest.Object {
		return slices.DeleteFunc(all, func(o *rest.Object) bool { return !rest.PassesOptionalFilter(o.Values["type"], c.Query.Get("type")) })
	},
	Paging: pageByID(func(c *rest.Call, meta rest.JSON) {
		meta["type"], meta["sort"] = c.Query.Get("type"), c.Query.Get("sort")
	}),
	WriteReply: func(c *rest.Call, saved *rest.Object) any {
		if c.Request.Method == http.MethodPatch {
			c.Status = http.StatusNoContent
			return nil
		}
		c.Status = http.StatusOK
		return rest.JSON{"integration_id": saved.ID}
	},
	Errors: observabilityErrors(func(c *rest.Call) rest.JSON {
		reason := "could not find integration"
		if c.Request.Method == http.MethodDelete {
			reason = "could not delete integration"
		}
		return rest.JSON{"title": reason, "detail": reason}
	}),
}

func notificationIntegrationRoutes(r *rest.Router) {
	k := notificationIntegrations
	k.AddRoutes(r)
	r.AddUnlimited(http.MethodGet, "/notifications/integration-types", func(*rest.Call) (any, error) {
		return rest.MapSlice(notificationTypes, func(t notificationType) rest.JSON {
			return rest.JSON{"type": t.name, "display_name": t.displayName, "custom_fields": rest.MapSlice(t.settings, func(s notificationSetting) rest.JSON {
				return rest.JSON{"name": s.name, "display_name": s.displayName, "format": s.format}
			})}
		}), nil
	})
	// The emulator sends no mail, so a mailing list is never confirmed.
	r.AddUnlimited(http.MethodPost, "/notifications/mailinglist-confirmations", rest.WithStatus(http.StatusNoContent, func(*rest.Call) (any, error) { return nil, nil }))
	k.AddObjectRoute(r, http.MethodGet, "/signingKey", func(_ *rest.Call, o *rest.Object) (any, error) {
		return rest.JSON{"signingKey": o.Values["signing_key"]}, nil
	})
	k.AddObjectRoute(r, http.MethodPost, "/rotateSigningKey", func(c *rest.Call, o *rest.Object) (any, error) {
		rotated := o.WithValue("signing_key", rest.NewID(), o.Updated)
		c.ObjectsAt(k.Path).Put(o.ID, rotated)
		return rest.JSON{"signingKey": rotated.Values["signing_key"]}, nil
	})
}

// lowerMemberNames takes members in any case, because the recorded requests capitalise them.
func lowerMemberNames(c *rest.Call) error {
	c.Params.DropNulls()
	lowered := rest.Params{}
	for name, value := range c.Params {
		lowered[strings.ToLower(name)] = value
	}
	c.Params = lowered
	return nil
}

// mergeIntegrationConfig merges config, so that leaving a key out does not remove it. Whether a PATCH merges or
// replaces config is unknown.
func mergeIntegrationConfig(c *rest.Call, _ *rest.Object, values rest.Values) error {
	settings := notificationSettingsOf(values["type"])
	if settings == nil {
		return rest.BadRequest("Invalid value '%s' for 'type'", values["type"])
	}
	var config map[string]string
	if json.Unmarshal([]byte(cmp.Or(c.Params["config"].Text, "{}")), &config) != nil {
		return rest.BadRequest("'config' must be a map of strings")
	}
	for key, value := range config {
		if !slices.ContainsFunc(settings, func(s notificationSetting) bool { return s.name == key }) {
			return rest.BadRequest("'config' has the unknown key '%s'", key)
		}
		values["config."+key] = value
	}
	for _, setting := range settings {
		if !setting.optional && values["config."+setting.name] == "" {
			return rest.BadRequest("'config' needs the key '%s'", setting.name)
		}
	}
	values["signing_key"] = cmp.Or(values["signing_key"], rest.NewID())
	return nil
}

func finishIntegrationReply(_ *rest.Call, o *rest.Object, out rest.JSON) {
	config := rest.JSON{}
	for _, setting := range notificationSettingsOf(o.Values["type"]) {
		if value := o.Values["config."+setting.name]; setting.returned && value != "" {
			config[setting.name] = value
		}
	}
	if len(config) > 0 {
		out["config"] = config
	}
	if o.Values["type"] == "mailinglist" {
		// The recorded list has this status from the moment of its creation.
		out["status"] = "confirmation_expired"
	}
}
