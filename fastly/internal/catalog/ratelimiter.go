package catalog

import (
	"errors"
	"slices"
	"strings"
)

// RateLimiter is addressed by an ID that every clone changes.
const RateLimiter = "rate_limiter"

var rateLimiter = Kind{
	Name: RateLimiter, Only: Delivery, Path: "rate-limiters",
	Doc: "A limit on how fast one client may send requests.",
	Fields: Fields{
		name.maxLength(255),
		text("action", "What to do with a client over the limit.").required().oneOf("log_only", "response", "response_object"),
		text("client_key", "VCL variables that identify a client, separated by commas.").required().with(commaSeparated(splitAtCommas)),
		text("http_methods", "HTTP methods to count, separated by commas.").required().with(commaSeparated(func(text string) []string {
			return slices.Sorted(slices.Values(splitAtCommas(strings.ToUpper(text))))
		})),
		number("rps_limit", "Most requests a second from one client.").required(),
		number("window_size", "Time over which the rate is measured, in seconds.").required().oneOf("1", "10", "60"),
		number("penalty_box_duration", "How long a client stays limited, in minutes.").required(),
		number("feature_revision", "Revision of Fastly's rate limiting to use.").defaultNumber(1).omitEmpty(),
		text("logger_type", "Type of logging endpoint for the `log_only` action.").clearedBy(Recreate).oneOf(
			"azureblob", "bigquery", "cloudfiles", "datadog", "digitalocean", "elasticsearch", "ftp", "gcs", "googleanalytics", "heroku",
			"honeycomb", "http", "https", "kafka", "kinesis", "logentries", "loggly", "logshuttle", "newrelic", "openstack", "papertrail",
			"pubsub", "s3", "scalyr", "sftp", "splunk", "stackdriver", "sumologic", "syslog"),
		block("response", "What the `response` action answers.",
			number("status", "Status code.").required(),
			text("content_type", "Media type of the body.").required(),
			text("content", "Body.").required(),
		).clearedBy(Recreate),
		text("response_object_name", "Name of the `response_object` that the action of that name answers with.").
			refersTo(ResponseObject).clearedBy(Recreate).with(func(f *Field) { f.CopiesReferenced = true }),
		text("uri_dictionary_name", "Name of a `dictionary` whose keys are the only paths to limit.").refersTo(Dictionary).clearedBy(Recreate),
		assignedID("ratelimiter_id", "ID of the rate limiter, which is new in every version.").with(func(f *Field) { f.ChangesOnClone = true }),
	},
	Check: func(limiter Object) error {
		switch action := limiter["action"].Text; {
		case action == "response" && limiter["response"].Empty():
			return errors.New(`the action "response" has nothing to answer with: add a response block`)
		case action == "response_object" && limiter["response_object_name"].Empty():
			return errors.New(`the action "response_object" has nothing to answer with: set response_object_name`)
		}
		return nil
	},
}

func splitAtCommas(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// commaSeparated is one text in a configuration and an array on the wire.
func commaSeparated(split func(string) []string) func(*Field) {
	return func(f *Field) {
		*f = f.comparedAs(func(text string) string { return strings.Join(split(text), ",") })
		f.toWire = func(v Value) any { return split(v.Text) }
		f.fromWire = func(raw any) any {
			if items, isArray := raw.([]any); isArray {
				if value, err := textsFromJSON(items); err == nil {
					return strings.Join(value.List, ",")
				}
			}
			return raw
		}
		f.check = func(v Value) error {
			if len(split(v.Text)) == 0 {
				return errors.New("is empty: name at least one")
			}
			return nil
		}
	}
}
