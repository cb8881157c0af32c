package emulator

import "net/http"

var settingsFields = schema{
	text("general.default_host").withDefault(""),
	number("general.default_pci").withDefault("0").readOnly(),
	number("general.default_ttl").withDefault("3600"),
	boolean("general.stale_if_error").withDefault("0"),
	number("general.stale_if_error_ttl").withDefault("43200"),
}

func settingsRoutes(r *router) {
	r.addRateLimited(http.MethodGet, versionPath+"/settings", getSettings)
	r.addRateLimited(http.MethodPut, versionPath+"/settings", requireUnlocked(updateSettings))
}

func getSettings(c *call) (any, error) {
	return c.version.addServiceAndVersion(settingsFields.render(c.version.settings)), nil
}

func updateSettings(c *call) (any, error) {
	values, err := settingsFields.mergeAndValidate(c.version.settings, c.params)
	if err != nil {
		return nil, err
	}
	c.version.settings = values
	return getSettings(c)
}

// featureFields are the fields that HTTP/3 and rate limiters have in common.
var featureFields = schema{
	number("feature_revision").withDefault("1"),
	boolean("feature_update_available").withDefault("0").readOnly(),
}

func http3Routes(r *router) {
	const path = versionPath + "/http3"
	r.addRateLimited(http.MethodGet, path, getHTTP3)
	r.addRateLimited(http.MethodPost, path, requireUnlocked(enableHTTP3))
	r.addRateLimited(http.MethodDelete, path, requireUnlocked(func(c *call) (any, error) {
		c.version.http3 = nil
		return statusOK(), nil
	}))
}

func getHTTP3(c *call) (any, error) {
	feature := c.version.http3
	if feature == nil {
		return nil, messageError(http.StatusNotFound, "Not found", "")
	}
	out := c.version.addServiceAndVersion(feature.addTimestamps(featureFields.render(feature.values)))
	out["id"] = feature.id
	return out, nil
}

func enableHTTP3(c *call) (any, error) {
	if c.version.http3 != nil {
		return nil, badRequest("HTTP/3 is already enabled")
	}
	values, err := featureFields.mergeAndValidate(nil, c.params)
	if err != nil {
		return nil, err
	}
	c.version.http3 = &object{id: newID(), values: values, timestamps: timestampsAt(c.now)}
	return getHTTP3(c)
}
