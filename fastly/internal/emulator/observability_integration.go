package emulator

import (
	"cmp"
	"encoding/json"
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

var notificationIntegrations = restCollection{
	path: "/notifications/integrations",
	// An integration's values also hold each key of its config, as "config.KEY".
	fields:        schema{text("name").required(), text("description").withDefault(""), text("type").required()},
	adjustRequest: lowerMemberNames, finishWrite: mergeIntegrationConfig, finishReply: finishIntegrationReply,
	arrangeList: func(c *call, all []*object) []*object {
		return slices.DeleteFunc(all, func(o *object) bool { return !passesOptionalFilter(o.values["type"], c.query.Get("type")) })
	},
	paging: pageByID(func(c *call, meta jsonObject) { meta["type"], meta["sort"] = c.query.Get("type"), c.query.Get("sort") }),
	writeReply: func(c *call, saved *object) any {
		if c.request.Method == http.MethodPatch {
			c.status = http.StatusNoContent
			return nil
		}
		c.status = http.StatusOK
		return jsonObject{"integration_id": saved.id}
	},
	errors: observabilityErrors(func(c *call) jsonObject {
		reason := "could not find integration"
		if c.request.Method == http.MethodDelete {
			reason = "could not delete integration"
		}
		return jsonObject{"title": reason, "detail": reason}
	}),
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
	k.addObjectRoute(r, http.MethodGet, "/signingKey", func(_ *call, o *object) (any, error) {
		return jsonObject{"signingKey": o.values["signing_key"]}, nil
	})
	k.addObjectRoute(r, http.MethodPost, "/rotateSigningKey", func(c *call, o *object) (any, error) {
		rotated := o.withValue("signing_key", newID(), o.updated)
		c.objectsAt(k.path).put(o.id, rotated)
		return jsonObject{"signingKey": rotated.values["signing_key"]}, nil
	})
}

// lowerMemberNames takes members in any case, because the recorded requests capitalise them.
func lowerMemberNames(c *call) error {
	c.params.dropNulls()
	lowered := params{}
	for name, value := range c.params {
		lowered[strings.ToLower(name)] = value
	}
	c.params = lowered
	return nil
}

// mergeIntegrationConfig merges config, so that leaving a key out does not remove it. Whether a PATCH merges or
// replaces config is unknown.
func mergeIntegrationConfig(c *call, _ *object, values fieldValues) error {
	settings := notificationSettingsOf(values["type"])
	if settings == nil {
		return badRequest("Invalid value '%s' for 'type'", values["type"])
	}
	var config map[string]string
	if json.Unmarshal([]byte(cmp.Or(c.params["config"].text, "{}")), &config) != nil {
		return badRequest("'config' must be a map of strings")
	}
	for key, value := range config {
		if !slices.ContainsFunc(settings, func(s notificationSetting) bool { return s.name == key }) {
			return badRequest("'config' has the unknown key '%s'", key)
		}
		values["config."+key] = value
	}
	for _, setting := range settings {
		if !setting.optional && values["config."+setting.name] == "" {
			return badRequest("'config' needs the key '%s'", setting.name)
		}
	}
	values["signing_key"] = cmp.Or(values["signing_key"], newID())
	return nil
}

func finishIntegrationReply(_ *call, o *object, out jsonObject) {
	config := jsonObject{}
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
}
