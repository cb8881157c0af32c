package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/planjson"
)

// aroundALogger is a plan with a service's change, the written blocks of its logging_syslog, and values with and without marks.
const aroundALogger = `{"format_version":"1.2","planned_values":{},
	"variables":{"secret":{"value":"s3cret"},"pin":{"value":7001},"plain":{"value":{"key":{"host":"given","port":7002,"token":"handed"}}}},
	"output_changes":{"a":{"before":"was output","after":"output"},"b":{"after":"hushed","after_sensitive":true}},
	"prior_state":{"values":{"root_module":{"resources":[{"mode":"data","type":"other","name":"d","values":{"id":"read","key":"k3y"},"sensitive_values":{"key":true}}]}}},
	"resource_changes":[%s,{"mode":"managed","type":"other","name":"r","index":"instance","change":{"actions":["update"],
		"before":{"id":"was made"},"after":{"id":"made","key":"k3y"},"after_sensitive":{"key":true}}}],
	"configuration":{"root_module":{"variables":{"secret":{"sensitive":true},"pin":{"sensitive":true},"plain":{}},
		"module_calls":{"m":{"expressions":{"a":{"constant_value":"passed"},"b":{"references":["var.plain.key.token","var.plain.key","var.plain"]}},
			"module":{"variables":{"a":{},"b":{"sensitive":true}},"outputs":{"plain":{"expression":{"constant_value":{"l":{"format":"returned"}}}},
				"secret":{"sensitive":true,"expression":{"constant_value":"whispered"}}}}}},
		"resources":[{"address":"fastly_service_vcl.","expressions":{"logging_syslog":[%s]}}]}}}`

func summaryOfLogger(t *testing.T, before, after, written string, showText bool) string {
	side := func(members string) string {
		if members != "" {
			members = "{" + members + "}"
		}
		return site + `,"condition":[{"name":"errors"}],"logging_syslog":[` + members + "]"
	}
	marks := `,"before_sensitive":{"logging_syslog":true},"after_sensitive":{"logging_syslog":true}`
	plan, err := planjson.Decode("plan", fmt.Appendf(nil, aroundALogger, change("fastly_service_vcl", update, side(before), side(after), newVersion+marks), written))
	require.NoError(t, err)
	return Plan(plan, func(string) map[string]*schema.Schema { return nil }, showText).Text(false)
}

func TestAValueInAMarkedSetIsShownOnlyIfItIsProvedUnmarked(t *testing.T) {
	const shown, onRequest, never = "shown", "on request", "never"
	const dynamic, local = "", `{"references":["local.a"]}`
	from := func(reference string) string { return `{"references":["` + reference + `"]}` }
	// A row with isOld has the value before the change, and the expression gives another.
	for name, row := range map[string]struct {
		argument, expression, value string
		isOld                       bool
		want                        string
	}{
		"a constant":                     {"format", `{"constant_value":"text"}`, `"text"`, false, shown},
		"made from a variable":           {"format", from("var.plain"), `"text"`, false, shown},
		"made from a module's output":    {"format", from("module.m.plain"), `"text"`, false, shown},
		"made from a resource":           {"format", from("other.r.id"), `"text"`, false, shown},
		"made from a data source":        {"format", from("data.other.d.id"), `"text"`, false, shown},
		"a variable's value":             {"format", dynamic, `"given"`, false, shown},
		"a variable's number":            {"port", dynamic, "7002", false, shown},
		"a variable's key":               {"name", dynamic, `"key"`, false, shown},
		"a module's argument":            {"address", local, `"passed"`, false, shown},
		"a module's output":              {"format", dynamic, `"returned"`, false, shown},
		"the root module's output":       {"format", dynamic, `"output"`, false, shown},
		"a resource's value":             {"address", local, `"made"`, false, shown},
		"an instance's key":              {"name", dynamic, `"instance"`, false, shown},
		"the name of a condition":        {"response_condition", dynamic, `"errors"`, false, shown},
		"a fixed choice":                 {"message_type", dynamic, `"loggly"`, false, shown},
		"an old choice":                  {"message_type", dynamic, `"loggly"`, true, shown},
		"a resource's old value":         {"address", local, `"was made"`, true, shown},
		"an output's old value":          {"address", dynamic, `"was output"`, true, shown},
		"text in a local":                {"format", local, `"text"`, false, onRequest},
		"a name in a dynamic block":      {"name", dynamic, `"text"`, false, onRequest},
		"a number in a local":            {"port", local, "7771", false, onRequest},
		"a number in a dynamic block":    {"port", dynamic, "7771", false, onRequest},
		"digits of a marked number":      {"port", dynamic, "17001", false, onRequest},
		"a call that may be sensitive()": {"address", `{}`, `"text"`, false, onRequest},
		"a file":                         {"format", from("path.module"), `"text"`, false, onRequest},
		"a whole resource with a mark":   {"format", from("other.r"), `"text"`, false, onRequest},
		"what a module marks":            {"address", dynamic, `"handed"`, false, onRequest},
		"old, and now a constant":        {"address", `{"constant_value":"new"}`, `"text"`, true, onRequest},
		"old, and now a variable":        {"port", from("var.plain"), "7771", true, onRequest},
		"made from a sensitive variable": {"format", from("var.secret"), `"text"`, false, never},
		"made from a sensitive output":   {"format", from("module.m.secret"), `"text"`, false, never},
		"made from a marked attribute":   {"format", from("other.r.key"), `"text"`, false, never},
		"made from marked data":          {"format", from("data.other.d.key"), `"text"`, false, never},
		"a secret in other text":         {"format", local, `"a S3CRET b"`, false, never},
		"a marked number":                {"port", dynamic, "7001", false, never},
		"a module's sensitive output":    {"address", dynamic, `"whispered.example.com"`, false, never},
		"the root's sensitive output":    {"address", dynamic, `"hushed"`, false, never},
		"a credential":                   {"tls_client_key", from("var.plain"), `"text"`, false, never},
	} {
		before, after, written := "", fmt.Sprintf(`"name":"passed",%q:%s`, row.argument, row.value), ""
		if row.isOld {
			other := map[string]string{"address": `"given"`, "port": "1", "message_type": `"blank"`}[row.argument]
			before, after = after, fmt.Sprintf(`"name":"passed",%q:%s`, row.argument, other)
		}
		if row.expression != dynamic {
			written = fmt.Sprintf(`{"name":{"constant_value":"passed"},%q:%s}`, row.argument, row.expression)
		}
		text := summaryOfLogger(t, before, after, written, false)
		assert.Equal(t, row.want == shown, strings.Contains(text, row.value), "%s: %s", name, text)
		assert.NotContains(t, text, fromFastlyNote, name)
		if !row.isOld {
			assert.Equal(t, row.want == onRequest, strings.Contains(text, unprovedNote), "%s: %s", name, text)
		}
		text = summaryOfLogger(t, before, after, written, true)
		assert.Equal(t, row.want != never, strings.Contains(text, row.value), "%s: %s", name, text)
	}
}

func TestTheValuesOfARemovedLoggerAreShownOnRequest(t *testing.T) {
	const logger = `"name":"n-t0ken","address":"t0ken.example.com","port":7771`
	text := summaryOfLogger(t, logger, "", "", false)
	assert.Contains(t, text, "- logging_syslog (old name hidden)")
	assert.Contains(t, text, unprovedNote)
	assert.NotRegexp(t, "t0ken|7771", text)
	assert.Contains(t, summaryOfLogger(t, logger, "", "", true), `- logging_syslog "n-t0ken": address "t0ken.example.com", port 7771`)
}

func TestAnUnprovedOldValueDoesNotHideTheNewOne(t *testing.T) {
	text := summaryOfLogger(t, `"name":"l","port":7771`, `"name":"l","port":1`, `{"name":{"constant_value":"l"},"port":{"constant_value":1}}`, false)
	assert.Contains(t, text, `~ logging_syslog "l": port (old text hidden) -> 1`)
}

func TestAnOldTLSVersionIsShown(t *testing.T) {
	changes := change("fastly_service_vcl", update, origin(`"min_tls_version":"1.2"`), origin(`"min_tls_version":"1.3"`), newVersion)
	assert.Contains(t, reviewed(t, changes, "", false).Text(false), `min_tls_version "1.2" -> "1.3"`)
}
