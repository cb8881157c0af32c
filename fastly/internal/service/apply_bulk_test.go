//go:build !race

package service_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Creating before and updating it to after makes every sort of request that an apply can make.
var (
	before = configOf(model.Blocks{
		catalog.Settings: {object("", "default_ttl", 1)},
		"domain":         {object("www.example.com")},
		"healthcheck":    {object("up", "host", "h", "path", "/")},
		"backend":        {object("a", "address", "a", "healthcheck", "up", "condition", "true"), object("b", "address", "b")},
		"director":       {object("pool", "backends", []string{"a", "b"})},
		"vcl":            {object("one", "content", "#", "main", true), object("two", "content", "#")},
		"dynamicsnippet": {object("d", "type", "recv", "content", "# old")},
		"dictionary":     {object("paths")},
		"rate_limiter":   {limiter("kept"), limiter("dropped", "uri_dictionary_name", "paths")},
		"logging_s3":     {object("s3", "bucket_name", "b", "s3_access_key", "access", "s3_secret_key", "secret", "placement", "none")},
		catalog.Products: {object("products", "websockets", true)},
	})
	after = configOf(model.Blocks{
		catalog.Service:  {object("renamed", "version_comment", "second")},
		catalog.HTTP3:    {object("", "http3", true)},
		"domain":         {object("www.example.com"), object("shop.example.com")},
		"backend":        {object("a", "address", "a"), object("c", "address", "c")},
		"director":       {object("pool", "backends", []string{"a", "c"})},
		"vcl":            {object("one", "content", "#"), object("two", "content", "#", "main", true)},
		"dynamicsnippet": {object("d", "type", "recv", "content", "# new")},
		"rate_limiter":   {limiter("kept", "rps_limit", 20), limiter("added")},
		"logging_s3":     {object("s3", "bucket_name", "b", "s3_access_key", "access", "s3_secret_key", "secret")},
		catalog.Products: {object("products", "origin_inspector", true)},
	})
	oldVersion, newVersion = versioned(before), versioned(after)
)

type hazard struct {
	fault emulator.Fault
	// A survivable fault must not fail the operation. A lasting one hits every later request too. One that cancels interrupts the operation.
	survivable, lasting, cancels bool
}

var hazards = map[string]hazard{
	"400":                       {fault: emulator.Fault{Status: http.StatusBadRequest}},
	"429":                       {fault: emulator.Fault{Status: http.StatusTooManyRequests}, survivable: true},
	"503":                       {fault: emulator.Fault{Status: http.StatusServiceUnavailable}, survivable: true},
	"lost reply":                {fault: emulator.Fault{Drop: true, AfterEffect: true}, survivable: true},
	"outage":                    {fault: emulator.Fault{Status: http.StatusServiceUnavailable}, lasting: true},
	"empty object":              {fault: emulator.Fault{Body: "{}"}},
	"cancelled":                 {fault: emulator.Fault{Hang: true}, cancels: true},
	"cancelled after the write": {fault: emulator.Fault{Hang: true, AfterEffect: true}, cancels: true},
	"cancelled, and answered":   {cancels: true},
}

// mostRequests is more than any operation here makes.
const mostRequests = 200

// sweep runs an operation once for each of its requests and each hazard, on a new account each time.
func sweep(t *testing.T, prepare func(*run), operation func(context.Context, *run) error, judge func(*testing.T, *run, error)) {
	for name, h := range hazards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for at, struck := int32(1), true; struck; at++ {
				// A subtest that -run filters out cannot say whether there are more requests, so a bound ends the sweep.
				struck = at < mostRequests
				t.Run(fmt.Sprint(at), func(t *testing.T) {
					require.Less(t, at, int32(mostRequests), "the operation does not end")
					r := newRun(t)
					prepare(r)
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					var count atomic.Int32
					r.emulator.Inject(func(request emulator.Request) *emulator.Fault {
						if isLikeAnotherRead(request) && (!h.lasting || count.Load() < at) {
							return nil
						}
						if n := count.Add(1); n < at || n > at && !h.lasting {
							return nil
						}
						t.Log(request.Method, request.Path)
						fault := h.fault
						if h.cancels && fault.AfterEffect {
							// The write has to land before the client hears of the interrupt.
							r.emulator.Do(request.Method, request.Path, formOf(request))
							fault.AfterEffect = false
						}
						if h.cancels {
							cancel()
						}
						// The client waits for a create or an activation even after an interrupt, so there the connection breaks.
						if fault.Hang && (request.Method == http.MethodPost || strings.HasSuffix(request.Path, "/activate")) {
							fault = emulator.Fault{Drop: true}
						}
						return &fault
					})
					err := operation(ctx, r)
					r.emulator.Inject(nil)
					if struck = count.Load() >= at; h.survivable || !struck {
						require.NoError(t, err)
					}
					judge(t, r, err)
				})
				require.True(t, struck || at > 3, "the operation made next to no requests")
			}
		})
	}
}

// isLikeAnotherRead returns true for the lists of logging endpoints other than S3. One function reads them all, so S3 stands for them.
func isLikeAnotherRead(request emulator.Request) bool {
	return request.Method == http.MethodGet && strings.Contains(request.Path, "/logging/") && !strings.Contains(request.Path, "/logging/s3")
}

func formOf(request emulator.Request) url.Values {
	form, _ := url.ParseQuery(request.Body)
	return form
}

func services(t require.TestingT, r *run) (all []api.Service) {
	_, body := r.emulator.Do(http.MethodGet, "/service", nil)
	require.NoError(t, json.Unmarshal(body, &all))
	return all
}

func TestACreateCanFailAtAnyRequest(t *testing.T) {
	t.Parallel()
	sweep(t, func(*run) {}, func(ctx context.Context, r *run) error { return r.apply(ctx, before) }, func(t *testing.T, r *run, err error) {
		for _, made := range services(t, r) {
			require.Equal(t, r.state.ID, made.ID, "no service is orphaned, or made twice")
			require.Equal(t, made.ActiveVersion(), r.state.Active)
		}
		if err != nil && r.state.ID != "" {
			// As Terraform replaces a resource that it failed to create.
			require.NoError(t, r.engine.Destroy(t.Context(), r.state))
			r.state = model.State{}
		}
		r.converge(before)
		assert.Len(t, services(t, r), 1)
		assert.Equal(t, oldVersion, versioned(r.live(r.state.ID)))
	})
}

func TestAnUpdateCanFailAtAnyRequest(t *testing.T) {
	t.Parallel()
	prepare := func(r *run) { require.NoError(r.t, r.apply(context.Background(), before)) }
	sweep(t, prepare, func(ctx context.Context, r *run) error { return r.apply(ctx, after) }, func(t *testing.T, r *run, err error) {
		live := r.live(r.state.ID)
		require.Contains(t, []string{oldVersion, newVersion}, versioned(live), "wholly old or wholly new")
		require.Equal(t, versioned(live), versioned(r.state), "state says which")
		require.Equal(t, live.Active, r.state.Active)
		if err == nil {
			require.Equal(t, newVersion, versioned(live))
		}
		content := func(s model.State) string { return s.Blocks.One("dynamicsnippet")["content"].Text }
		if versioned(live) == oldVersion {
			assert.Equal(t, "www # old", live.Name()+" "+content(live), "what is live at once waits for the activation")
			assert.True(t, live.Blocks.One(catalog.Products)["websockets"].Bool)
		}

		if r.converge(after); err != nil {
			live = r.live(r.state.ID)
		}
		assert.Equal(t, newVersion, versioned(live))
		assert.Equal(t, "renamed # new", live.Name()+" "+content(live))
		assert.Equal(t, after.Blocks[catalog.Products], live.Blocks[catalog.Products])
	})
}

func TestADestroyCanFailAtAnyRequest(t *testing.T) {
	t.Parallel()
	staged := configOf(model.Blocks{"domain": before.Blocks["domain"]})
	staged.Stage = true
	prepare := func(r *run) {
		// Fastly stages only after a first activation.
		require.NoError(r.t, r.apply(context.Background(), configOf(model.Blocks{})))
		require.NoError(r.t, r.apply(context.Background(), staged))
		require.Equal(r.t, 2, r.state.Staged)
	}
	sweep(t, prepare, func(ctx context.Context, r *run) error { return r.engine.Destroy(ctx, r.state) }, func(t *testing.T, r *run, err error) {
		if err != nil {
			_, err = r.engine.Refresh(t.Context(), r.state)
			require.True(t, err == nil || errors.Is(err, version.ErrDeleted), err)
			require.NoError(t, r.engine.Destroy(t.Context(), r.state))
		}
		assert.Empty(t, services(t, r))
	})
}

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
