package emulator

import "net/http"

var settingsFields = schema{
	text("general.default_host").or(""),
	number("general.default_pci").or("0").readOnly(),
	number("general.default_ttl").or("3600"),
	boolean("general.stale_if_error").or("0"),
	number("general.stale_if_error_ttl").or("43200"),
}

func settingsRoutes(r *router) {
	r.classic(http.MethodGet, versionPath+"/settings", getSettings)
	r.classic(http.MethodPut, versionPath+"/settings", inDraft(updateSettings))
}

func getSettings(c *call) (any, error) {
	return c.version.own(settingsFields.render(c.version.settings)), nil
}

func updateSettings(c *call) (any, error) {
	values, err := settingsFields.apply(c.version.settings, c.params)
	if err != nil {
		return nil, err
	}
	c.version.settings = values
	return getSettings(c)
}
