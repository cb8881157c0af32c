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
