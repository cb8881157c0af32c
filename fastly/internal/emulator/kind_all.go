package emulator

import (
	"slices"
	"strings"
)

// kinds lists every kind of versioned object. A kind that has behaviour of its own is declared in another
// kind_*.go file, next to that behaviour.
var kinds = slices.Concat([]*kind{
	aclKind, backendKind, cacheSettingsKind, conditionKind, dictionaryKind, directorKind, domainKind,
	gzipKind, headerKind, healthcheckKind, rateLimiterKind, requestSettingsKind, resourceLinkKind,
	responseObjectKind, snippetKind, vclKind,
}, mapSlice(loggingTypes, loggingType.kind))

var (
	nameField     = text("name").required()
	commentField  = text("comment").withDefault("")
	priorityField = numberString("priority").withDefault("100").echoedAsNumber()
)

var conditionKind = &kind{
	path: "condition", modelName: "Condition", namespace: "condition", vclOnly: true, versionAsString: true, deletableInUse: true,
	details: detailsLayout{key: "conditions"},
	fields: schema{
		nameField, commentField, priorityField,
		text("statement").required(),
		text("type").required().immutable().normalizedBy(strings.ToUpper).oneOf("REQUEST", "CACHE", "RESPONSE", "PREFETCH"),
	},
}

var headerKind = &kind{
	path: "header", modelName: "Header", namespace: "header", vclOnly: true, versionAsString: true,
	details: detailsLayout{key: "headers"},
	fields: slices.Concat(texts("dst", "src", "regex", "substitution"), schema{
		nameField, priorityField,
		text("action").oneOf("set", "append", "delete", "regex", "regex_repeat"),
		text("type").oneOf("request", "fetch", "cache", "response"),
		booleanString("ignore_if_set"),
		conditionField("request").detachable(), conditionField("cache"), conditionField("response"),
	}),
}

var cacheSettingsKind = &kind{
	path: "cache_settings", modelName: "CacheSettings", namespace: "cache_settings", vclOnly: true, versionAsString: true,
	details: detailsLayout{key: "cache_settings"},
	fields: schema{
		nameField,
		text("action").oneOf("pass", "cache", "restart"),
		numberString("ttl").echoedAsNumber(), numberString("stale_ttl").echoedAsNumber(),
		conditionField("cache").withDefault(""),
	},
}

// There are no recordings of request settings, so the types of their fields are modelled on those of cache
// settings.
var requestSettingsKind = &kind{
	path: "request_settings", modelName: "RequestSettings", namespace: "request_settings", vclOnly: true, versionAsString: true,
	details: detailsLayout{key: "request_settings", neverRecorded: true},
	fields: schema{
		nameField,
		text("action").oneOf("lookup", "pass").keepsEmpty(),
		text("xff").oneOf("clear", "leave", "append", "append_all", "overwrite"),
		text("default_host").emptyAsNull(), text("hash_keys"),
		numberString("max_stale_age").echoedAsNumber(),
		booleanString("bypass_busy_wait"), booleanString("force_miss"), booleanString("force_ssl"),
		booleanString("geo_headers"), booleanString("timer_support"),
		nonEmptyConditionField("request").withDefault(""),
	},
}

var responseObjectKind = &kind{
	path: "response_object", modelName: "ResponseObject", namespace: "response_object", vclOnly: true, versionAsString: true,
	details: detailsLayout{key: "response_objects"},
	fields: slices.Concat(texts("content", "content_type", "response"), schema{
		nameField,
		numberString("status").echoedAsNumber(),
		conditionField("request").withDefault(""), conditionField("cache").withDefault(""),
	}),
}

// There are no recordings of gzip, so the types of its fields are modelled on those of cache settings.
var gzipKind = &kind{
	path: "gzip", modelName: "Gzip", namespace: "gzip", vclOnly: true, versionAsString: true,
	details:   detailsLayout{key: "gzips", neverRecorded: true},
	fields:    schema{nameField, text("content_types"), text("extensions"), conditionField("cache").withDefault("")},
	normalize: []func(*objectWrite) error{fillEmptyGzipLists},
}

var defaultGzipLists = fieldValues{
	"extensions": "css js html eot ico otf ttf json",
	"content_types": "text/html application/x-javascript text/css application/javascript text/javascript application/json " +
		"application/vnd.ms-fontobject application/x-font-opentype application/x-font-truetype application/x-font-ttf application/xml " +
		"font/eot font/opentype font/otf image/svg+xml image/vnd.microsoft.icon text/plain text/xml",
}

// fillEmptyGzipLists gives a new object the default for each list that is empty. An update that empties a list
// leaves it empty, and the list then matches nothing.
func fillEmptyGzipLists(w *objectWrite) error {
	for name, defaultList := range defaultGzipLists {
		if w.prior == nil && strings.TrimSpace(w.next.values[name]) == "" {
			w.next.values[name] = defaultList
		}
	}
	return nil
}
