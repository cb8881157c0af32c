package emulator

import (
	"slices"
	"strings"
)

// kinds lists every collection of versioned objects. Those with behaviour of their own are declared
// beside it.
var kinds = slices.Concat([]*kind{
	aclKind, backendKind, cacheSettingsKind, conditionKind, dictionaryKind, directorKind, domainKind,
	gzipKind, headerKind, healthcheckKind, rateLimiterKind, requestSettingsKind, resourceLinkKind,
	responseObjectKind, snippetKind, vclKind,
}, loggingKinds())

var (
	nameField     = text("name").required()
	commentField  = text("comment").or("")
	priorityField = digits("priority").or("100").echoed()
)

var conditionKind = &kind{
	path: "condition", model: "Condition", namespace: "condition", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "conditions"},
	fields: schema{
		nameField, commentField, priorityField,
		text("statement").required(),
		text("type").required().immutable().normalized(strings.ToUpper).oneOf("REQUEST", "CACHE", "RESPONSE", "PREFETCH"),
	},
}

var headerKind = &kind{
	path: "header", model: "Header", namespace: "header", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "headers"},
	fields: slices.Concat(texts("dst", "src", "regex", "substitution"), schema{
		nameField, priorityField,
		text("action").oneOf("set", "append", "delete", "regex", "regex_repeat"),
		text("type").oneOf("request", "fetch", "cache", "response"),
		flag("ignore_if_set"),
		condition("request").nullable(), condition("cache").nullable(), condition("response").nullable(),
	}),
}

var cacheSettingsKind = &kind{
	path: "cache_settings", model: "CacheSettings", namespace: "cache_settings", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "cache_settings"},
	fields: schema{
		nameField,
		text("action").oneOf("pass", "cache", "restart"),
		digits("ttl").echoed(), digits("stale_ttl").echoed(),
		condition("cache").or(""),
	},
}

// Request settings and gzip have no recordings: their types follow cache settings.
var requestSettingsKind = &kind{
	path: "request_settings", model: "RequestSettings", namespace: "request_settings", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "request_settings", neverSeen: true},
	fields: schema{
		nameField,
		text("action").oneOf("lookup", "pass"),
		text("xff").oneOf("clear", "leave", "append", "append_all", "overwrite"),
		text("default_host").nullable(), text("hash_keys").nullable(),
		digits("max_stale_age").echoed(),
		flag("bypass_busy_wait"), flag("force_miss"), flag("force_ssl"), flag("geo_headers"), flag("timer_support"),
		strictCondition("request"),
	},
}

var gzipKind = &kind{
	path: "gzip", model: "Gzip", namespace: "gzip", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "gzips", neverSeen: true},
	fields: schema{
		nameField,
		refilled("content_types", "text/html text/css text/javascript text/xml application/javascript application/json"),
		refilled("extensions", "css js html json"),
		condition("cache").or(""),
	},
}

// refilled declares a field that returns to its default when sent empty.
func refilled(name, fallback string) field {
	return text(name).or(fallback).normalized(func(value string) string {
		if strings.TrimSpace(value) == "" {
			return fallback
		}
		return value
	})
}

var responseObjectKind = &kind{
	path: "response_object", model: "ResponseObject", namespace: "response_object", vclOnly: true, versionAsDigits: true,
	embedding: embedding{key: "response_objects"},
	fields: slices.Concat(texts("content", "content_type", "response"), schema{
		nameField,
		digits("status").echoed(),
		condition("request").or(""), condition("cache").or(""),
	}),
}
