package catalog

import (
	"slices"
	"strings"
)

// The two ways to write a header, and the kind that a rate limiter answers with.
const (
	Header         = "header"
	OrderedHeader  = "ordered_header"
	ResponseObject = "response_object"
)

// FirstOrderedPriority is the priority of the first ordered header; each one after it has one more.
const FirstOrderedPriority = 1000

var header = Kind{
	Name: Header, Only: Delivery, Path: "header", DetailsKey: "headers",
	Doc: "A rule that sets, changes or removes an HTTP header.",
	Fields: Fields{
		name,
		text("type", "When the rule runs.").required().oneOf("request", "fetch", "cache", "response"),
		text("action", "What the rule does.").required().oneOf("set", "append", "delete", "regex", "regex_repeat"),
		text("destination", "Header to change, such as `http.X-Origin`.").required().sentAs("dst"),
		text("source", "VCL expression that gives the value.").keptWhenOmitted().sentAs("src"),
		text("regex", "Pattern for the `regex` and `regex_repeat` actions.").keptWhenOmitted(),
		text("substitution", "Replacement for what `regex` matches.").keptWhenOmitted(),
		boolean("ignore_if_set", "Leave a header that is already there."),
		number("priority", "Order among headers; lower runs first.").defaultNumber(100),
		requestCondition,
		cacheCondition,
		responseCondition,
		inline("condition", cacheCondition).with(func(f *Field) {
			f.Doc = "VCL expression under which this applies, in place of a named condition. The provider keeps a condition for it: " +
				"REQUEST or RESPONSE for those values of `type`, otherwise CACHE."
			f.ConditionField = headerConditionField
			f.ConflictsWith = []string{requestCondition.Name, cacheCondition.Name, responseCondition.Name}
		}),
	},
}

func headerConditionField(header Object) string {
	switch phase := header["type"]; {
	case phase.Unknown:
		return ""
	case phase.Text == "request":
		return requestCondition.Name
	case phase.Text == "response":
		return responseCondition.Name
	}
	return cacheCondition.Name
}

func orderedHeader() Kind {
	kind := header
	kind.Name, kind.Shape = OrderedHeader, Ordered
	kind.Doc = "A header rule that runs in the order written: the first at priority 1000, the next at 1001. It shares its names with `header`."
	kind.Fields = slices.DeleteFunc(slices.Clone(header.Fields), func(f Field) bool { return f.Name == "priority" })
	for i := range kind.Fields {
		// Terraform would carry a computed value over by position, to another header.
		kind.Fields[i].KeptWhenOmitted = false
	}
	return kind
}

var cacheSetting = Kind{
	Name: "cache_setting", Only: Delivery, Path: "cache_settings", DetailsKey: "cache_settings",
	Doc: "A rule for how responses are cached.",
	Fields: Fields{
		name,
		text("action", "What to do with the response.").oneOf("cache", "pass", "restart").anyCase(),
		number("ttl", "How long to cache the response, in seconds."),
		number("stale_ttl", "How long to keep it once stale, in seconds."),
		cacheCondition,
		inline("condition", cacheCondition),
	},
}

var requestSetting = Kind{
	Name: "request_setting", Only: Delivery, Path: "request_settings", DetailsKey: "request_settings",
	Doc: "A rule for how requests are handled.",
	Fields: Fields{
		name,
		text("action", "Ends the handling of the request by looking in the cache or passing it by.").oneOf("lookup", "pass").anyCase(),
		text("xff", "What to do with `X-Forwarded-For`.").oneOf("clear", "leave", "append", "append_all", "overwrite").anyCase(),
		text("default_host", "Host header to send to the origin."),
		text("hash_keys", "VCL variables that make the cache key, separated by commas."),
		number("max_stale_age", "Oldest stale object to serve, in seconds."),
		boolean("force_miss", "Treat the request as a cache miss."),
		boolean("force_ssl", "Redirect plain HTTP to HTTPS."),
		boolean("bypass_busy_wait", "Do not collapse requests for the same object."),
		boolean("timer_support", "Add the `X-Timer` header."),
		requestCondition,
		inline("condition", requestCondition),
	},
}

var responseObject = Kind{
	Name: ResponseObject, Only: Delivery, Path: "response_object", DetailsKey: "response_objects",
	Doc: "A response that Fastly serves itself.",
	Fields: Fields{
		name,
		number("status", "Status code.").defaultNumber(200),
		text("response", "Reason phrase.").defaultText("OK"),
		text("content", "Body.").defaultEmpty(),
		text("content_type", "Media type of the body.").defaultEmpty(),
		requestCondition,
		cacheCondition,
		inline("initial_condition", requestCondition),
		inline("post_cache_condition", cacheCondition),
	},
}

var gzip = Kind{
	Name: "gzip", Only: Delivery, Path: "gzip", DetailsKey: "gzips",
	Doc: "A rule for which responses are compressed.",
	Fields: Fields{
		name,
		list("content_types", "Media types to compress. With none, Fastly uses a list of its own.").with(spaceSeparated),
		list("extensions", "File extensions to compress, without the dot. With none, Fastly uses a list of its own.").with(spaceSeparated),
		cacheCondition,
		inline("condition", cacheCondition),
	},
}

// spaceSeparated travel as one text, separated by spaces.
func spaceSeparated(f *Field) {
	f.DefaultedByFastly = true
	f.canonical = func(v Value) Value { return Value{List: strings.Fields(strings.Join(v.List, " "))} }
	f.toWire = func(v Value) any { return strings.Join(v.List, " ") }
	f.fromWire = func(raw any) any {
		text, isText := raw.(string)
		if !isText {
			return raw
		}
		var items []any
		for word := range strings.FieldsSeq(text) {
			items = append(items, word)
		}
		return items
	}
}
