//go:build !race

package service_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// randomConfig draws from few names, so that steps keep colliding: references move, and objects change kind, type and place.
func randomConfig(t *rapid.T) model.State {
	blocks := model.Blocks{}
	some := func(names ...string) []string {
		return rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, "names")
	}
	one := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	number := func() int { return rapid.IntRange(0, 2).Draw(t, "number") }
	coin := func() bool { return rapid.Bool().Draw(t, "flag") }
	add := func(kind string, made catalog.Object) { blocks[kind] = append(blocks[kind], made) }
	target := func(kind, conditionType string) string {
		names := []string{""}
		for _, candidate := range blocks[kind] {
			if conditionType == "" || candidate["type"].Text == conditionType {
				names = append(names, candidate.Name())
			}
		}
		return one(names...)
	}
	when := func(inline, conditionField, conditionType string, pairs ...any) []any {
		if coin() {
			return append(pairs, inline, one("true", "false"))
		}
		return append(pairs, conditionField, target("condition", conditionType))
	}

	add(catalog.Settings, object("", "default_ttl", number(), "stale_if_error", coin(), "default_host", one("", "host")))
	add(catalog.HTTP3, object("", "http3", coin()))
	for _, name := range append(some("a.example.com", "B.example.com"), "www.example.com") {
		add("domain", object(name, "comment", one("", "note")))
	}
	for _, name := range some("x", "y", "z") {
		add("condition", object(name, "type", one("REQUEST", "CACHE", "RESPONSE"), "statement", one("true", "false")))
	}
	for _, name := range some("x", "y") {
		add("healthcheck", object(name, "host", "h", "path", one("/", "/up"), "headers", some("A: 1", "B:2")))
		add("dictionary", object(name, "write_only", coin(), "force_destroy", true))
	}
	for _, name := range some("x", "y", "a/b") {
		add("backend", object(name, when("condition", "request_condition", "REQUEST", "address", "a", "max_conn", number(), "healthcheck", target("healthcheck", ""))...))
	}
	for _, name := range some("x", "y") {
		add("director", object(name, "quorum", number(), "backends", slices.DeleteFunc([]string{target("backend", ""), target("backend", "")}, func(name string) bool { return name == "" })))
	}
	for _, name := range some("x", "y", "z") {
		add(one("header", "ordered_header"), object(name, when("condition", "cache_condition", "CACHE",
			"type", one("request", "cache", "response"), "action", "set", "destination", "http.X", "source", one("", "1"))...))
	}
	for _, name := range some("x", "y") {
		add("response_object", object(name, when("initial_condition", "request_condition", "REQUEST", "content", one("", "body"))...))
	}
	for _, name := range some("x", "y") {
		add("rate_limiter", limiter(name, "response_object_name", target("response_object", ""), "uri_dictionary_name", target("dictionary", "")))
	}
	for i, name := range some("x", "y", "z") {
		add("vcl", object(name, "content", one("#", "# more"), "main", i == 0))
	}
	for _, name := range some("x", "y") {
		add(one("snippet", "dynamicsnippet"), object(name, "type", one("recv", "log"), "priority", number(), "content", one("#", "# more")))
	}
	for _, name := range some("x", "y") {
		compression := map[bool][]any{true: {"gzip_level", number()}, false: {"compression_codec", one("", "zstd", "gzip")}}[coin()]
		add(one("logging_https", "logging_sumologic"), object(name, when("condition", "response_condition", "RESPONSE",
			append(compression, "url", "https://logs.example.net", "placement", one("", "none"))...)...))
	}
	return configOf(blocks)
}

func TestAWalkThroughRandomConfigurations(t *testing.T) {
	t.Parallel()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
		require.NoError(t, flag.Set("rapid.checks", "25"))
	}
	rapid.Check(t, func(t *rapid.T) {
		r := newRun(t)
		for step := range 6 {
			config, earlier := randomConfig(t), r.state.Cloned
			r.converge(config)
			require.Equal(t, versioned(config), versioned(r.live(r.state.ID)), fmt.Sprint("step ", step))
			require.LessOrEqual(t, len(services(t, r)[0].Versions), earlier+1)
			require.Empty(t, slices.DeleteFunc(r.warnings, func(title string) bool { return title[:6] == "Fastly" }))
			r.warnings = nil
		}
	})
}
