//go:build !race

package service_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
)

// applyUntil applies, and answers 429 from the first write that stops selects. It returns the writes that were let through.
func (r *run) applyUntil(t *testing.T, config model.State, stops func(written int, request emulator.Request) bool) (writes []string, err error) {
	var mutex sync.Mutex
	stopped := false
	r.emulator.Inject(func(request emulator.Request) *emulator.Fault {
		if !request.IsWrite() || strings.HasPrefix(request.Path, "/enabled-products/") {
			return nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		if stopped = stopped || stops(len(writes), request); stopped {
			return &emulator.Fault{Status: http.StatusTooManyRequests}
		}
		writes = append(writes, request.Method+" "+request.Path+" "+formOf(request).Get("name"))
		return nil
	})
	defer r.emulator.Inject(nil)
	err = r.apply(t.Context(), config)
	if err != nil {
		require.ErrorContains(t, err, "429")
	}
	return writes, err
}

func never(int, emulator.Request) bool { return false }

// stopAt applies until the first write whose path or body has the text.
func (r *run) stopAt(t *testing.T, config model.State, text string) {
	_, err := r.applyUntil(t, config, func(_ int, request emulator.Request) bool {
		return strings.Contains(request.Path+" "+request.Body, text)
	})
	require.Error(t, err)
}

// do acts as someone else. The path is below the service's.
func (r *run) do(method, path string, pairs ...string) (reply api.Record) {
	r.t.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	status, body := r.emulator.Do(method, "/service/"+r.state.ID+path, form)
	require.Less(r.t, status, 300, "%s %s: %s", method, path, body)
	require.NoError(r.t, json.Unmarshal(body, &reply))
	return reply
}

// with returns a configuration that has other objects of one kind.
func with(config model.State, kind string, objects ...catalog.Object) model.State {
	config.Blocks = maps.Clone(config.Blocks)
	config.Blocks[kind] = objects
	return config
}

// With one write to an apply, an apply stops at every write once.
func TestOneWriteAtATimeTakesNoMoreWritesThanOneApply(t *testing.T) {
	t.Parallel()
	whole, stepwise := newRun(t), newRun(t)
	for _, config := range []model.State{before, after} {
		_, proposal, err := whole.plan(t.Context(), config)
		require.NoError(t, err)
		expected, err := whole.applyUntil(t, config, never)
		require.NoError(t, err)
		assert.InDelta(t, len(expected), proposal.Writes, 1, "the plan does not count the link of a recreated backend")

		var made []string
		for done := false; !done; {
			writes, err := stepwise.applyUntil(t, config, func(written int, _ emulator.Request) bool { return written == 1 })
			made, done = append(made, writes...), err == nil
			require.LessOrEqual(t, len(made), len(expected), "%s", strings.Join(made, "\n"))
		}
		stepwise.converge(config)
		assert.Equal(t, versioned(config), versioned(stepwise.live(stepwise.state.ID)))
		assert.Equal(t, services(t, whole)[0].LatestVersion(), services(t, stepwise)[0].LatestVersion())
		assert.Zero(t, stepwise.state.Private.Unfinished)
		assert.Empty(t, stepwise.state.Private.Outside)
	}
}

var (
	small = func() model.State {
		config := configOf(model.Blocks{
			"domain":          {object("a.example.com")},
			"condition":       {object("c", "type", "REQUEST", "statement", "true")},
			"backend":         {object("origin", "address", "a", "ssl_client_key", "old key", "request_condition", "c")},
			"dictionary":      {object("kept", "force_destroy", true)},
			"dynamicsnippet":  {object("kept", "type", "recv", "content", "# kept")},
			"response_object": {object("busy", "content", "old")},
			"rate_limiter":    {limiter("l", "action", "response_object", "response_object_name", "busy")},
		})
		config.Ignore = model.Patterns{"snippet/theirs*"}
		return config
	}()
	large = func() model.State {
		config := with(small, "domain", object("a.example.com"))
		for i := range 12 {
			config.Blocks["domain"] = append(config.Blocks["domain"], object(fmt.Sprintf("d%02d.example.com", i)))
		}
		config = with(config, "backend", small.Blocks["backend"][0].With("ssl_client_key", catalog.Value{Text: "new key"}))
		config = with(config, "dictionary", small.Blocks["dictionary"][0], object("new"))
		config = with(config, "gzip", object("text"))
		return with(config, "dynamicsnippet", small.Blocks["dynamicsnippet"][0], object("new", "type", "recv", "content", "# new"))
	}()
)

// Each case stops an update from small to large in version 2, does something, and applies again.
func TestWhatHappensBetweenTwoApplies(t *testing.T) {
	theirSnippet := func(r *run, version string) {
		r.do("POST", "/version/"+version+"/snippet", "name", "theirs", "type", "recv", "content", "#", "dynamic", "0")
	}
	idOf := func(r *run, path string) string { return r.do("GET", path)["id"].(string) }
	staged, drafted, official := large, large, large
	staged.Stage, drafted.Activate, official.OwnsAllKinds = true, false, false

	for name, c := range map[string]struct {
		between func(*run)
		// First is the configuration of the apply that stops, and next that of the one after it. Both default to large.
		first, next model.State
		// Released is the version in which the change ends. Afresh is true if the domains are all written again.
		released int
		afresh   bool
	}{
		"nothing":                {released: 2},
		"it is to be staged":     {next: staged, released: 2},
		"it is to stay a draft":  {next: drafted, released: 2},
		"a domain is added":      {between: func(r *run) { r.do("POST", "/version/2/domain", "name", "theirs.example.com") }, released: 2},
		"a backend is edited":    {between: func(r *run) { r.do("PUT", "/version/2/backend/origin", "port", "1") }, released: 2},
		"a new snippet is typed": {between: func(r *run) { r.do("PUT", "/snippet/"+idOf(r, "/version/2/snippet/new"), "content", "# theirs") }, released: 2},
		"the key goes back":      {next: with(large, "backend", small.Blocks["backend"]...), released: 2},
		"domains are taken out":  {next: with(large, "domain", large.Blocks["domain"][2:]...), released: 2},
		"gzip's list goes":       {first: with(large, "gzip", object("text", "extensions", []string{"only"})), released: 2},
		"it is locked":           {between: func(r *run) { r.do("PUT", "/version/2/lock") }, released: 3},
		"it is staged":           {between: func(r *run) { r.do("PUT", "/version/2/activate/staging") }, released: 3},
		"it is activated":        {between: func(r *run) { r.do("PUT", "/version/2/activate") }, released: 3},

		"a hotfix is activated": {between: func(r *run) {
			r.do("PUT", "/version/1/clone")
			r.do("POST", "/version/3/domain", "name", "hotfix.example.com")
			r.do("PUT", "/version/3/activate")
		}, released: 4, afresh: true},
		"an ignored object is added": {between: func(r *run) { theirSnippet(r, "2") }, released: 3, afresh: true},
		"an unowned kind is added":   {first: official, next: official, between: func(r *run) { r.do("POST", "/version/2/acl", "name", "theirs") }, released: 3, afresh: true},
		"gzip's default is edited":   {between: func(r *run) { r.do("PUT", "/version/2/gzip/text", "extensions", "only") }, released: 3, afresh: true},
		"a field that we lack is edited": {
			between: func(r *run) { r.do("PUT", "/version/2/backend/origin", "comment", "theirs") }, released: 3, afresh: true,
		},
		"a dictionary is made again": {between: func(r *run) {
			r.do("DELETE", "/version/2/dictionary/kept")
			r.do("POST", "/version/2/dictionary", "name", "kept")
		}, released: 3, afresh: true},
		"a new dictionary is filled": {between: func(r *run) {
			r.do("POST", "/dictionary/"+idOf(r, "/version/2/dictionary/new")+"/item", "item_key", "k", "item_value", "v")
		}, released: 3, afresh: true},
		"a dictionary is wanted back": {first: with(large, "dictionary", object("new")), released: 3, afresh: true},
		"a snippet is wanted back":    {first: with(large, "dynamicsnippet", large.Blocks["dynamicsnippet"][1]), released: 3, afresh: true},
		"a new clone is cheaper":      {next: with(small, "domain", large.Blocks["domain"][:2]...), released: 3, afresh: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, config := range []*model.State{&c.first, &c.next} {
				if config.Blocks == nil {
					*config = large
				}
			}
			r, start := newRunWith(t, emulator.Options{WithholdClientKeys: true}), small
			start.OwnsAllKinds = c.first.OwnsAllKinds
			require.NoError(t, r.apply(t.Context(), start))
			r.stopAt(t, c.first, "d09.example.com")
			if c.between != nil {
				c.between(r)
			}
			writes, err := r.applyUntil(t, c.next, func(_ int, request emulator.Request) bool {
				if snippets := c.next.Blocks["dynamicsnippet"]; strings.HasSuffix(request.Path, "/activate") && len(snippets) > 1 {
					id := idOf(r, fmt.Sprintf("/version/%d/snippet/new", c.released))
					assert.Equal(t, "# new", r.do("GET", "/snippet/"+id)["content"], "as it goes live")
				}
				return false
			})
			require.NoError(t, err)
			require.Equal(t, c.released, r.state.Cloned)
			assert.Equal(t, c.afresh, slices.ContainsFunc(writes, func(write string) bool {
				return strings.HasPrefix(write, "POST") && strings.HasSuffix(write, "d00.example.com")
			}))

			// The result has to be what the same configuration gives when nothing stops.
			control := newRunWith(t, emulator.Options{WithholdClientKeys: true})
			require.NoError(t, control.apply(t.Context(), start))
			require.NoError(t, control.apply(t.Context(), c.next))
			assert.Equal(t, control.wholeVersion(), r.wholeVersion())
			assert.Equal(t, []bool{c.next.Activate, c.next.Stage}, []bool{services(t, r)[0].ActiveVersion() == c.released, services(t, r)[0].StagedVersion() == c.released})
			for _, kept := range []string{"/dictionary/kept", "/snippet/kept"} {
				assert.Equal(t, idOf(r, "/version/1"+kept), idOf(r, fmt.Sprint("/version/", c.released, kept)))
			}
		})
	}
}

// wholeVersion returns what the emulator holds in the version in state, keys included, without what differs between accounts.
func (r *run) wholeVersion() map[string]api.Record {
	whole := map[string]api.Record{}
	for _, kind := range catalog.For(catalog.Delivery) {
		if !kind.HasNames() {
			continue
		}
		var records []api.Record
		_, body := r.emulator.Do("GET", fmt.Sprintf("/service/%s/version/%d/%s", r.state.ID, r.state.Cloned, kind.Path), nil)
		require.NoError(r.t, json.Unmarshal(body, &records), kind.Name)
		for _, record := range records {
			for _, name := range []string{"id", "service_id", "version", "created_at", "updated_at"} {
				delete(record, name)
			}
			whole[fmt.Sprint(kind.Path, "/", record["name"])] = record
		}
	}
	return whole
}

func TestAStoppedCreateFollowsTheNextConfiguration(t *testing.T) {
	t.Parallel()
	first := large
	first.OwnsAllKinds = false
	next := with(first, "backend", object("origin", "address", "a", "request_condition", "c"))
	next = with(with(next, "gzip"), "domain", large.Blocks["domain"][2:]...)
	next = with(next, "dynamicsnippet", small.Blocks["dynamicsnippet"]...)

	r, control := newRunWith(t, emulator.Options{WithholdClientKeys: true}), newRunWith(t, emulator.Options{WithholdClientKeys: true})
	r.stopAt(t, first, "/gzip")
	r.stopAt(t, first, "d09.example.com")
	stale := r.state
	proposal, err := r.engine.Plan(stale, planner.Config{State: next})
	require.NoError(t, err)
	_, err = r.engine.Update(t.Context(), stale, proposal.Planned, next)
	require.ErrorContains(t, err, "plan again without -refresh=false")

	_, proposal, err = r.plan(t.Context(), next)
	require.NoError(t, err)
	assert.Empty(t, proposal.Undoings(), "what an apply wrote is no outside change")
	r.converge(next)
	control.converge(next)
	assert.Equal(t, control.wholeVersion(), r.wholeVersion())
	assert.Equal(t, 1, services(t, r)[0].ActiveVersion())
}

func TestWhatReadingCannotShowIsStillWritten(t *testing.T) {
	t.Parallel()
	r := newRun(t)
	require.NoError(t, r.apply(t.Context(), small))

	// A rate limiter copies its response object when it is saved.
	changed := with(small, "response_object", object("busy", "content", "new"))
	r.stopAt(t, changed, "/rate-limiters/")
	writes, err := r.applyUntil(t, changed, never)
	require.NoError(t, err)
	require.Len(t, writes, 2)
	assert.Contains(t, writes[0], "PUT /rate-limiters/")

	// A backend is recreated with its condition, and keeps a field that the catalog lacks.
	r.do("PUT", "/version/2/clone")
	r.do("PUT", "/version/3/backend/origin", "comment", "theirs")
	r.do("PUT", "/version/3/activate")
	changed = with(changed, "condition", object("c", "type", "CACHE", "statement", "true"))
	changed = with(changed, "backend", object("origin", "address", "a"))
	r.stopAt(t, changed, "address=a")
	r.converge(changed)
	assert.Equal(t, 4, r.state.Active)
	assert.Equal(t, "theirs", r.do("GET", "/version/4/backend/origin")["comment"])
}

func TestARefusalDoesNotLoseAContinuedDraft(t *testing.T) {
	t.Parallel()
	r := newRun(t)
	require.NoError(t, r.apply(t.Context(), small))
	r.stopAt(t, large, "d09.example.com")
	broken := with(large, "snippet", object("broken", "type", "recv", "content", "{"))
	require.ErrorContains(t, r.apply(t.Context(), broken), "Version 2 keeps what has been written")
	writes, err := r.applyUntil(t, large, never)
	require.NoError(t, err)
	version := "/service/" + r.state.ID + "/version/2"
	assert.Equal(t, []string{"DELETE " + version + "/snippet/broken ", "PUT " + version + "/activate "}, writes)
}

// With activate = false the base is a draft too, and an edit to it belongs in the next version.
func TestAnEditToTheBaseIsNotLost(t *testing.T) {
	t.Parallel()
	start, next := small, large
	start.Activate, next.Activate = false, false
	r := newRun(t)
	require.NoError(t, r.apply(t.Context(), start))
	r.stopAt(t, next, "d05.example.com")
	r.stopAt(t, next, "d09.example.com")
	require.Equal(t, 2, services(t, r)[0].LatestVersion())

	r.do("PUT", "/version/1/backend/origin", "comment", "theirs")
	r.converge(next)
	assert.Equal(t, 3, r.state.Cloned)
	assert.Equal(t, "theirs", r.do("GET", "/version/3/backend/origin")["comment"])
}

func TestAStoppedCreateShowsWhatOthersAdded(t *testing.T) {
	t.Parallel()
	r := newRun(t)
	r.stopAt(t, large, "d09.example.com")
	r.do("POST", "/version/1/snippet", "name", "theirs", "type", "recv", "content", "#", "dynamic", "0")
	r.do("PUT", "/version/1/lock")

	_, proposal, err := r.plan(t.Context(), large)
	require.NoError(t, err)
	assert.Contains(t, report.ListChanges(proposal.FromActive.Changes), `+ snippet "theirs"`)
	writes, err := r.applyUntil(t, large, never)
	require.NoError(t, err)
	assert.Len(t, writes, 5, "a clone, three domains and the activation")
	assert.Equal(t, 2, r.state.Active)
}

func TestAListedDomainKeepsTheCommentThatIsLive(t *testing.T) {
	names := []string{"a.example.com", "b.example.com", "c.example.com", "d.example.com", "e.example.com"}
	for name, between := range map[string]func(*testing.T, *run){
		"a draft drops it": func(_ *testing.T, r *run) { r.converge(asDraft(listing("b.example.com"))) },
		"a draft drops it, and another has it again": func(_ *testing.T, r *run) {
			r.converge(asDraft(listing("b.example.com")))
			r.converge(asDraft(listing(names...)))
		},
		"a stopped draft drops it": func(t *testing.T, r *run) { r.stopAt(t, listing(names[1:]...), "e.example.com") },
		"someone edits a stopped draft": func(t *testing.T, r *run) {
			r.stopAt(t, listing(names...), "e.example.com")
			r.do(http.MethodPut, "/version/2/domain/a.example.com", "comment", "theirs")
		},
		"someone edits a new domain of a stopped draft": func(t *testing.T, r *run) {
			r.stopAt(t, listing(names...), "e.example.com")
			r.do(http.MethodPut, "/version/2/domain/b.example.com", "comment", "theirs")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRun(t)
			r.converge(configOf(model.Blocks{"domain": {object("a.example.com", "comment", "the shop")}}))
			between(t, r)
			require.NoError(t, r.apply(t.Context(), listing(names...)))
			want := map[string]string{"a.example.com": "the shop"}
			assert.Equal(t, want, r.live(r.state.ID).Blocks.DomainComments())
			assert.Equal(t, want, r.state.Blocks.ListedComments())
		})
	}
}
