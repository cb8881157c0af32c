package emulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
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

// An integration's values also hold each key of its config, as "config.KEY".
var notificationIntegrationFields = schema{text("name").required(), text("description").withDefault(""), text("type").required()}

var notificationIntegrations = observabilityCollection{
	path: "/notifications/integrations", updateMethod: http.MethodPatch,
	merge: mergeNotificationIntegration, render: renderNotificationIntegration,
	passesFilters: func(c *call, o *object) bool { return passesOptionalFilter(o.values["type"], c.query.Get("type")) },
	completeMeta:  func(c *call, meta jsonObject) { meta["type"], meta["sort"] = c.query.Get("type"), c.query.Get("sort") },
	writeReply: func(c *call, saved *object) any {
		if c.request.Method == http.MethodPatch {
			c.status = http.StatusNoContent
			return nil
		}
		c.status = http.StatusOK
		return jsonObject{"integration_id": saved.id}
	},
	notFound: func(c *call) jsonObject {
		reason := "could not find integration"
		if c.request.Method == http.MethodDelete {
			reason = "could not delete integration"
		}
		return jsonObject{"title": reason, "detail": reason}
	},
}

func notificationIntegrationRoutes(r *router) {
	k := notificationIntegrations
	k.addRoutes(r)
	r.addUnlimited(http.MethodGet, "/notifications/integration-types", func(*call) (any, error) {
		return mapSlice(notificationTypes, func(t notificationType) jsonObject {
			return jsonObject{"type": t.name, "display_name": t.displayName, "custom_fields": mapSlice(t.settings, func(s notificationSetting) jsonObject {
				return jsonObject{"name": s.name, "display_name": s.displayName, "format": s.format}
			})}
		}), nil
	})
	// The emulator sends no mail, so a mailing list is never confirmed.
	r.addUnlimited(http.MethodPost, "/notifications/mailinglist-confirmations", withStatus(http.StatusNoContent, func(*call) (any, error) { return nil, nil }))
	r.addUnlimited(http.MethodGet, k.path+"/{id}/signingKey", k.withObject(func(_ *call, o *object) (any, error) {
		return jsonObject{"signingKey": o.values["signing_key"]}, nil
	}))
	r.addUnlimited(http.MethodPost, k.path+"/{id}/rotateSigningKey", k.withObject(func(c *call, o *object) (any, error) {
		rotated := &object{id: o.id, values: maps.Clone(o.values), timestamps: o.timestamps}
		rotated.values["signing_key"] = newID()
		k.objects(c).put(o.id, rotated)
		return jsonObject{"signingKey": rotated.values["signing_key"]}, nil
	}))
}

// mergeNotificationIntegration takes members in any case, because the recorded requests capitalise them. Whether a
// PATCH merges or replaces config is unknown. The emulator merges, so that leaving a key out does not remove it.
func mergeNotificationIntegration(c *call, prior fieldValues) (fieldValues, error) {
	sent := params{}
	for name, value := range withoutNullParams(c.params) {
		sent[strings.ToLower(name)] = value
	}
	values, err := notificationIntegrationFields.mergeAndValidate(prior, sent)
	if err != nil {
		return nil, err
	}
	settings := notificationSettingsOf(values["type"])
	if settings == nil {
		return nil, badRequest("Invalid value '%s' for 'type'", values["type"])
	}
	var config map[string]string
	if json.Unmarshal([]byte(cmp.Or(sent["config"].text, "{}")), &config) != nil {
		return nil, badRequest("'config' must be a map of strings")
	}
	for key, value := range config {
		if !slices.ContainsFunc(settings, func(s notificationSetting) bool { return s.name == key }) {
			return nil, badRequest("'config' has the unknown key '%s'", key)
		}
		values["config."+key] = value
	}
	for _, setting := range settings {
		if !setting.optional && values["config."+setting.name] == "" {
			return nil, badRequest("'config' needs the key '%s'", setting.name)
		}
	}
	values["signing_key"] = cmp.Or(values["signing_key"], newID())
	return values, nil
}

func renderNotificationIntegration(_ *call, o *object) jsonObject {
	out, config := notificationIntegrationFields.render(o.values), jsonObject{}
	for _, setting := range notificationSettingsOf(o.values["type"]) {
		if value := o.values["config."+setting.name]; setting.returned && value != "" {
			config[setting.name] = value
		}
	}
	if len(config) > 0 {
		out["config"] = config
	}
	if o.values["type"] == "mailinglist" {
		// The recorded list has this status from the moment of its creation.
		out["status"] = "confirmation_expired"
	}
	return out
}
