package service

import (
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// kinds lists every kind of versioned object. A kind that has behaviour of its own is declared in another
// kind_*.go file, next to that behaviour.
var kinds = slices.Concat([]*kind{
	aclKind, backendKind, cacheSettingsKind, conditionKind, dictionaryKind, directorKind, domainKind,
	gzipKind, headerKind, healthcheckKind, rateLimiterKind, requestSettingsKind, resourceLinkKind,
	responseObjectKind, snippetKind, vclKind,
}, rest.MapSlice(loggingTypes, loggingType.kind))

var (
	nameField     = rest.Text("name").Required()
	commentField  = rest.Text("comment").WithDefault("")
	priorityField = rest.NumberString("priority").WithDefault("100").EchoedAsNumber()
)

var conditionKind = &kind{
	path: "condition", modelName: "Condition", namespace: "condition", vclOnly: true, versionAsString: true, deletableInUse: true,
	details: detailsLayout{key: "conditions"},
	fields: rest.Schema{
		nameField, commentField, priorityField,
		rest.Text("statement").Required(),
		rest.Text("type").Required().Immutable().NormalizedBy(strings.ToUpper).OneOf("REQUEST", "CACHE", "RESPONSE", "PREFETCH"),
	},
}

var headerKind = &kind{
	path: "header", modelName: "Header", namespace: "header", vclOnly: true, versionAsString: true,
	details:    detailsLayout{key: "headers"},
	references: []reference{toCondition("request").detachable(), toCondition("cache"), toCondition("response")},
	fields: slices.Concat(rest.Texts("dst", "src", "regex", "substitution"), rest.Schema{
		nameField, priorityField,
		rest.Text("action").OneOf("set", "append", "delete", "regex", "regex_repeat"),
		rest.Text("type").OneOf("request", "fetch", "cache", "response"),
		rest.BooleanString("ignore_if_set"),
		rest.Text("request_condition"), rest.Text("cache_condition"), rest.Text("response_condition"),
	}),
}

var cacheSettingsKind = &kind{
	path: "cache_settings", modelName: "CacheSettings", namespace: "cache_settings", vclOnly: true, versionAsString: true,
	details:    detailsLayout{key: "cache_settings"},
	references: []reference{toCondition("cache")},
	fields: rest.Schema{
		nameField,
		rest.Text("action").OneOf("pass", "cache", "restart"),
		rest.NumberString("ttl").EchoedAsNumber(), rest.NumberString("stale_ttl").EchoedAsNumber(),
		rest.Text("cache_condition").WithDefault(""),
	},
}

// There are no recordings of request settings, so the types of their fields are modelled on those of cache
// settings.
var requestSettingsKind = &kind{
	path: "request_settings", modelName: "RequestSettings", namespace: "request_settings", vclOnly: true, versionAsString: true,
	details:    detailsLayout{key: "request_settings", neverRecorded: true},
	references: []reference{toCondition("request").nonEmptyOnCreate()},
	fields: rest.Schema{
		nameField,
		rest.Text("action").OneOf("lookup", "pass").KeepsEmpty(),
		rest.Text("xff").OneOf("clear", "leave", "append", "append_all", "overwrite"),
		rest.Text("default_host").EmptyAsNull(), rest.Text("hash_keys"),
		rest.NumberString("max_stale_age").EchoedAsNumber(),
		rest.BooleanString("bypass_busy_wait"), rest.BooleanString("force_miss"), rest.BooleanString("force_ssl"),
		rest.BooleanString("geo_headers"), rest.BooleanString("timer_support"),
		rest.Text("request_condition").WithDefault(""),
	},
}

var responseObjectKind = &kind{
	path: "response_object", modelName: "ResponseObject", namespace: "response_object", vclOnly: true, versionAsString: true,
	details:    detailsLayout{key: "response_objects"},
	references: []reference{toCondition("request"), toCondition("cache")},
	fields: slices.Concat(rest.Texts("content", "content_type", "response"), rest.Schema{
		nameField,
		rest.NumberString("status").EchoedAsNumber(),
		rest.Text("request_condition").WithDefault(""), rest.Text("cache_condition").WithDefault(""),
	}),
}

// There are no recordings of gzip, so the types of its fields are modelled on those of cache settings.
var gzipKind = &kind{
	path: "gzip", modelName: "Gzip", namespace: "gzip", vclOnly: true, versionAsString: true,
	details:    detailsLayout{key: "gzips", neverRecorded: true},
	references: []reference{toCondition("cache")},
	fields:     rest.Schema{nameField, rest.Text("content_types"), rest.Text("extensions"), rest.Text("cache_condition").WithDefault("")},
	normalize:  []func(*objectWrite) error{fillEmptyGzipLists},
}

var defaultGzipLists = rest.Values{
	"extensions": "css js html eot ico otf ttf json",
	"content_types": "text/html application/x-javascript text/css application/javascript text/javascript application/json " +
		"application/vnd.ms-fontobject application/x-font-opentype application/x-font-truetype application/x-font-ttf application/xml " +
		"font/eot font/opentype font/otf image/svg+xml image/vnd.microsoft.icon text/plain text/xml",
}

// fillEmptyGzipLists gives a new object the default for each list that is empty. An update that empties a list
// leaves it empty, and the list then matches nothing.
func fillEmptyGzipLists(w *objectWrite) error {
	for name, defaultList := range defaultGzipLists {
		if w.prior == nil && strings.TrimSpace(w.next.Values[name]) == "" {
			w.next.Values[name] = defaultList
		}
	}
	return nil
}
