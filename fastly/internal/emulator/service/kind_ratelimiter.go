package service

import (
	"encoding/json"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const rateLimiterPath = "/rate-limiters/{limiter}"

var rateLimiterKind = &kind{
	path: "rate-limiters", itemPath: rateLimiterPath, modelName: "RateLimiter",
	vclOnly: true, hasID: true, keyedByID: true, noDeletedAt: true,
	fields: slices.Concat(featureFields, rest.Schema{
		nameField.MaxLength(255),
		rest.Text("action").Required().OneOf("response", "response_object", "log_only"),
		rest.List("client_key").Required(),
		rest.List("http_methods").Required().OneOf("HEAD", "OPTIONS", "GET", "POST", "PUT", "PATCH", "DELETE", "TRACE"),
		rest.Number("rps_limit").Required().Between(10, 10000),
		rest.Number("window_size").Required().OneOf("1", "10", "60"),
		rest.Number("penalty_box_duration").Required().Between(1, 60),
		rest.Text("logger_type").EmptyAsNull(),
		rest.ObjectField("response"),
		rest.Text("response_object_name").EmptyAsNull().NeverEmpty(),
		rest.Text("uri_dictionary_name").EmptyAsNull().NeverEmpty(),
	}),
	references:  []reference{{field: "response_object_name", kind: responseObjectKind}, {field: "uri_dictionary_name", kind: dictionaryKind}},
	normalize:   []func(*objectWrite) error{normalizeLimiterResponse},
	afterSave:   func(w *objectWrite) { w.data.rateLimiterVersions[w.next.ID] = w.version },
	afterDelete: func(c *call, o *rest.Object) { delete(c.data.rateLimiterVersions, o.ID) },
	onClone: func(d *data, clone *version, original *rest.Object) *rest.Object {
		renewed := original.WithNewID()
		d.rateLimiterVersions[renewed.ID] = clone
		return renewed
	},
}

var limiterResponseFields = rest.Schema{rest.Number("status"), rest.Text("content"), rest.Text("content_type")}

// normalizeLimiterResponse gives the members of a rate limiter's response their JSON types, because a form
// sends all of them as strings.
func normalizeLimiterResponse(w *objectWrite) error {
	encoded, set := w.next.Values["response"]
	if !set {
		return nil
	}
	var members rest.Params
	if err := json.Unmarshal([]byte(encoded), &members); err != nil {
		return err
	}
	values, err := limiterResponseFields.MergeAndValidate(nil, members)
	if err != nil {
		return err
	}
	w.next.Values["response"] = string(rest.MustJSON(limiterResponseFields.Render(values)))
	return nil
}

func rateLimiterRoutes(r *router) {
	rateLimiterKind.itemRoutes(r, rateLimiterKind.itemPath, locateRateLimiter)
}

func locateRateLimiter(h handler) handler {
	return func(c *call) (any, error) {
		id := c.PathValues["limiter"]
		v := c.data.rateLimiterVersions[id]
		if v == nil || !v.service.deleted.IsZero() {
			return nil, rest.NotFound("Cannot find vclmodule ''")
		}
		c.service, c.version, c.PathValues["key"] = v.service, v, id
		return h(c)
	}
}
