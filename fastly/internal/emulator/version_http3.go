package emulator

import "net/http"

var featureFields = schema{
	number("feature_revision").or("1"),
	boolean("feature_update_available").or("0").readOnly(),
}

func http3Routes(r *router) {
	const path = versionPath + "/http3"
	r.classic(http.MethodGet, path, getHTTP3)
	r.classic(http.MethodPost, path, inDraft(enableHTTP3))
	r.classic(http.MethodDelete, path, inDraft(func(c *call) (any, error) {
		c.version.http3 = nil
		return statusOK(), nil
	}))
}

func getHTTP3(c *call) (any, error) {
	feature := c.version.http3
	if feature == nil {
		return nil, classicError(http.StatusNotFound, "Not found", "")
	}
	out := c.version.own(feature.addTo(featureFields.render(feature.values)))
	out["id"] = feature.id
	return out, nil
}

func enableHTTP3(c *call) (any, error) {
	if c.version.http3 != nil {
		return nil, badRequest("HTTP/3 is already enabled")
	}
	values, err := featureFields.apply(nil, c.params)
	if err != nil {
		return nil, err
	}
	c.version.http3 = &object{id: newID(), values: values, stamps: stampsAt(c.now)}
	return getHTTP3(c)
}
