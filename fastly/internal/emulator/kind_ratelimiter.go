package emulator

import (
	"encoding/json"
	"slices"
)

const rateLimiterPath = "/rate-limiters/{limiter}"

var rateLimiterKind = &kind{
	path: "rate-limiters", itemPath: rateLimiterPath, model: "RateLimiter",
	vclOnly: true, hasID: true, keyedByID: true, noDeletedAt: true,
	fields: slices.Concat(featureFields, schema{
		nameField.maxLength(255),
		text("action").required().oneOf("response", "response_object", "log_only"),
		list("client_key").required(),
		list("http_methods").required().oneOf("HEAD", "OPTIONS", "GET", "POST", "PUT", "PATCH", "DELETE", "TRACE"),
		number("rps_limit").required().between(10, 10000),
		number("window_size").required().oneOf("1", "10", "60"),
		number("penalty_box_duration").required().between(1, 60),
		text("logger_type").nullable(),
		field{name: "response", shape: asObject},
		text("response_object_name").naming(responseObjectKind).neverEmpty(),
		text("uri_dictionary_name").naming(dictionaryKind).neverEmpty(),
	}),
	settle:  []func(*write) error{settleLimiterResponse},
	stored:  func(w *write) { w.account.rateLimiters[w.next.id] = w.version },
	removed: func(c *call, o *object) { delete(c.account.rateLimiters, o.id) },
	cloned: func(a *account, clone *version, original *object) *object {
		renewed := original.withNewID()
		a.rateLimiters[renewed.id] = clone
		return renewed
	},
}

var limiterResponseFields = schema{number("status"), text("content"), text("content_type")}

// settleLimiterResponse gives the nested response its types, which a form does not carry.
func settleLimiterResponse(w *write) error {
	encoded, set := w.next.values["response"]
	if !set {
		return nil
	}
	var members params
	if err := json.Unmarshal([]byte(encoded), &members); err != nil {
		return err
	}
	values, err := limiterResponseFields.apply(nil, members)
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
		id := c.path["limiter"]
		v := c.account.rateLimiters[id]
		if v == nil || !v.service.deleted.IsZero() {
			return nil, notFound("Cannot find vclmodule ''")
		}
		c.service, c.version, c.path["key"] = v.service, v, id
		return h(c)
	}
}
