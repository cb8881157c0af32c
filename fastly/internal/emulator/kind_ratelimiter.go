package emulator

import (
	"encoding/json"
	"slices"
)

const rateLimiterPath = "/rate-limiters/{limiter}"

var rateLimiterKind = &kind{
	path: "rate-limiters", itemPath: rateLimiterPath, modelName: "RateLimiter",
	vclOnly: true, hasID: true, keyedByID: true, noDeletedAt: true,
	fields: slices.Concat(featureFields, schema{
		nameField.maxLength(255),
		text("action").required().oneOf("response", "response_object", "log_only"),
		list("client_key").required(),
		list("http_methods").required().oneOf("HEAD", "OPTIONS", "GET", "POST", "PUT", "PATCH", "DELETE", "TRACE"),
		number("rps_limit").required().between(10, 10000),
		number("window_size").required().oneOf("1", "10", "60"),
		number("penalty_box_duration").required().between(1, 60),
		text("logger_type").emptyAsNull(),
		field{name: "response", shape: asObject},
		text("response_object_name").refersTo(responseObjectKind).neverEmpty(),
		text("uri_dictionary_name").refersTo(dictionaryKind).neverEmpty(),
	}),
	normalize:   []func(*objectWrite) error{normalizeLimiterResponse},
	afterSave:   func(w *objectWrite) { w.account.rateLimiterVersions[w.next.id] = w.version },
	afterDelete: func(c *call, o *object) { delete(c.account.rateLimiterVersions, o.id) },
	onClone: func(a *account, clone *version, original *object) *object {
		renewed := original.withNewID()
		a.rateLimiterVersions[renewed.id] = clone
		return renewed
	},
}

var limiterResponseFields = schema{number("status"), text("content"), text("content_type")}

// normalizeLimiterResponse gives the members of a rate limiter's response their JSON types, because a form
// sends all of them as strings.
func normalizeLimiterResponse(w *objectWrite) error {
	encoded, set := w.next.values["response"]
	if !set {
		return nil
	}
	var members params
	if err := json.Unmarshal([]byte(encoded), &members); err != nil {
		return err
	}
	values, err := limiterResponseFields.mergeAndValidate(nil, members)
	if err != nil {
		return err
	}
	w.next.values["response"] = string(mustJSON(limiterResponseFields.render(values)))
	return nil
}

func rateLimiterRoutes(r *router) {
	rateLimiterKind.itemRoutes(r, rateLimiterKind.itemPath, locateRateLimiter)
}

func locateRateLimiter(h handler) handler {
	return func(c *call) (any, error) {
		id := c.pathValues["limiter"]
		v := c.account.rateLimiterVersions[id]
		if v == nil || !v.service.deleted.IsZero() {
			return nil, notFound("Cannot find vclmodule ''")
		}
		c.service, c.version, c.pathValues["key"] = v.service, v, id
		return h(c)
	}
}
