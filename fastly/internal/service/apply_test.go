package service_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var (
	origin, moved = one("backend", "origin", "address", "a"), one("backend", "origin", "address", "b")
	websockets    = one(catalog.Products, "products", "websockets", true)
	// hotfix activates version 3, while an apply works on version 2.
	hotfix = []string{"PUT version/1/clone", "PUT version/3/activate"}
	// fillDictionary adds an item to the dictionary d.
	fillDictionary = []string{"GET version/1/dictionary/d", "POST dictionary/$LAST/item?item_key=k&item_value=v"}
)

func TestAnApplyStopsForWhatOthersDoMeanwhile(t *testing.T) {
	for name, c := range map[string]struct {
		// Others send their requests just before the engine sends the one that when matches.
		when   string
		others []string
		want   string
		active int
	}{
		"a hotfix during the writes":          {"PUT .*/backend/", hotfix, "version 3", 3},
		"a hotfix while a product is enabled": {"PUT /enabled-products/", hotfix, "this apply enabled websockets", 3},
		"an edit of the draft":                {"/validate", []string{"PUT version/2/backend/origin?port=1"}, "is not what was planned", 1},
		"an addition to the draft":            {"/validate", []string{"POST version/2/backend?name=theirs&address=a"}, "is not what was planned", 1},
		"a deletion from the draft":           {"/validate", []string{"DELETE version/2/backend/origin"}, "is not what was planned", 1},
		"an item in a dictionary that goes":   {"/validate", fillDictionary, "it has items", 1},
		"broken VCL":                          {"/validate", []string{"POST version/2/snippet?name=s&type=recv&dynamic=0&content={"}, "did not validate", 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := started(t, origin, one("dictionary", "d"))
			servicetest.Before(r.emulator, c.when, func() { r.send(c.others...) })
			require.ErrorContains(t, r.apply(t.Context(), configOf(join(moved, websockets))), c.want)
			writes := r.writes()
			assert.NotContains(t, writes, "PUT version/2/activate")
			assert.Equal(t, strings.Contains(c.when, "products"), slices.Contains(writes, "PUT /enabled-products/v1/websockets/services/$ID"))
			assert.Equal(t, "a", r.state.Blocks.One("backend")["address"].Text, "state keeps the old version")
			assert.Equal(t, c.active, r.live(r.state.ID).Active)
		})
	}
}

func TestAnApplyWritesNothingAfterItsPlanHasGoneStale(t *testing.T) {
	for name, c := range map[string]struct {
		draft  bool
		others []string
		want   string
	}{
		"a hotfix":                       {false, []string{"PUT version/1/clone", "PUT version/2/activate"}, "version 2"},
		"an item":                        {false, fillDictionary, "it has items"},
		"an edit of the draft":           {true, []string{"PUT version/1/backend/origin?port=1"}, `backend "origin"`},
		"an ignored object in the draft": {true, []string{"POST version/1/acl?name=theirs"}, "someone changed version 1"},
	} {
		t.Run(name, func(t *testing.T) {
			r, first, next := newRun(t), configOf(join(origin, one("dictionary", "d"))), configOf(moved)
			first.Activate, first.Ignore, next.Ignore = !c.draft, model.Patterns{"acl/*"}, model.Patterns{"acl/*"}
			require.NoError(t, r.apply(t.Context(), first))
			prior, proposal, err := r.plan(t.Context(), next)
			require.NoError(t, err)
			r.send(c.others...)
			r.writes()
			_, err = r.engine.Update(t.Context(), prior, proposal.Planned, next)
			require.ErrorContains(t, err, c.want)
			assert.Empty(t, r.writes())
		})
	}
}

func TestAnApplyRefusesWhatOnlyTheConfigurationShows(t *testing.T) {
	keyed := func(key string) model.Blocks { return one("backend", "new", "address", "a", "ssl_client_key", key) }
	domain := one("domain", "a.example.com")
	for want, c := range map[string]struct{ planned, written model.State }{
		"It has changed form":           {listing(), configOf(domain)},
		"only its fingerprint is known": {configOf(join(domain, keyed("key"))), configOf(join(domain, keyed(catalog.Fingerprint("key"))))},
	} {
		r := started(t, domain)
		prior, proposal, err := r.plan(t.Context(), c.planned)
		require.NoError(t, err)
		_, err = r.engine.Update(t.Context(), prior, proposal.Planned, c.written)
		require.ErrorContains(t, err, want)
		assert.Empty(t, r.writes())
	}
}

func TestABackendOfSomeoneElsesDirectorStays(t *testing.T) {
	r, config := started(t, origin, one("director", "theirs", "backends", []string{"origin"})), configOf(model.Blocks{})
	config.Ignore = model.Patterns{"director/theirs"}
	require.ErrorContains(t, r.apply(t.Context(), config), "still uses it")
	assert.Empty(t, r.writes())
}

func TestAnApplyLeavesWhatNoPlanHasShown(t *testing.T) {
	r, config := newRun(t), configOf(model.Blocks{})
	config.OwnsAllKinds = false
	require.NoError(t, r.apply(t.Context(), asDraft(config)))
	r.send("POST version/1/acl?name=theirs")
	config.Blocks["acl"] = []catalog.Object{object("ours")}
	r.writes()
	require.NoError(t, r.apply(t.Context(), config))
	assert.Equal(t, []string{"PUT version/1/clone", "POST version/2/acl", "PUT version/2/activate"}, r.writes())
	_, proposal, err := r.plan(t.Context(), config)
	require.NoError(t, err)
	assert.Equal(t, "delete acl/theirs", servicetest.Describe(proposal.Changes))
}

func TestAWriteThatFastlyLosesFailsTheApply(t *testing.T) {
	for lost, blocks := range map[string]model.Blocks{
		`PUT /service/\w+$`: one(catalog.Service, "renamed"),
		"PUT .*/version/1$": one(catalog.Service, "www", "version_comment", "new"),
		"GET .*/snippet/":   one("dynamicsnippet", "s", "type", "recv", "content", "#"),
	} {
		r := started(t)
		servicetest.Fail(r.emulator, lost, emulator.Fault{Body: `{"id":"x"}`})
		require.Error(t, r.apply(t.Context(), configOf(blocks)), lost)
		assert.Equal(t, []any{"www", 1}, []any{r.state.Name(), r.state.Active}, lost)
	}
}

func TestAnErrorRepeatsNoSecret(t *testing.T) {
	r := started(t)
	servicetest.Fail(r.emulator, "POST .*/logging/", emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"hunter2 is wrong"}`})
	assert.ErrorContains(t, r.apply(t.Context(), configOf(one("logging_datadog", "d", "token", "hunter2"))), "[secret] is wrong")
}

func TestWhatAnApplyReleases(t *testing.T) {
	const clone, write, stage, activate = "PUT version/1/clone", "PUT version/2/backend/origin", "PUT version/2/activate/staging", "PUT version/2/activate"
	for _, c := range []struct {
		activate, stage bool
		writes          []string
		active, staged  int
	}{
		{false, false, []string{clone, write}, 1, 0},
		{false, true, []string{clone, write, stage}, 1, 2},
		{true, false, []string{clone, write, activate}, 2, 0},
		{true, true, []string{clone, write, stage, activate}, 2, 2},
	} {
		r, config := started(t, origin), configOf(moved)
		config.Activate, config.Stage = c.activate, c.stage
		require.NoError(t, r.apply(t.Context(), config))
		assert.Equal(t, c.writes, r.writes())
		assert.Equal(t, []int{2, c.active, c.staged}, []int{r.state.Cloned, r.state.Active, r.state.Staged})
		r.converge(config)
		assert.Empty(t, r.writes())
	}
}

func TestDestroy(t *testing.T) {
	const deactivate, remove = "PUT version/1/deactivate", "DELETE /service/$ID"
	for name, c := range map[string]struct {
		force, reuse bool
		others       []string
		refusal      string
		writes       []string
	}{
		"an active service": {refusal: "version 1 is active"},
		"an inactive one":   {others: []string{deactivate}, writes: []string{remove}},
		"a deleted one":     {others: []string{deactivate, remove}},
		"a staged version":  {force: true, others: []string{"PUT version/1/clone", "PUT version/2/activate/staging"}, writes: []string{"PUT version/2/deactivate/staging", deactivate, remove}},
		"force_destroy":     {force: true, writes: []string{deactivate, remove}},
		"reuse":             {reuse: true, writes: []string{deactivate}},
	} {
		r := started(t)
		r.state.ForceDestroy, r.state.Reuse = c.force, c.reuse
		r.send(c.others...)
		servicetest.AssertError(t, r.engine.PlanDestroy(t.Context(), r.state), c.refusal, name)

		// Terraform plans a replacement twice, and gives the second plan only the private state of the first.
		first, err := r.engine.StartPlan(t.Context(), r.state, r.state)
		require.NoError(t, err)
		_, err = r.engine.StartPlan(t.Context(), model.State{Private: first.Private}, r.state)
		servicetest.AssertError(t, err, c.refusal, name)

		servicetest.AssertError(t, r.engine.Destroy(t.Context(), r.state), c.refusal, name)
		assert.Equal(t, c.writes, r.writes(), name)
	}
}

func TestWhatTakesEffectAtOnceNeedsNoVersion(t *testing.T) {
	own := func(pairs ...any) model.Blocks { return one(catalog.Service, "www", pairs...) }
	commented := own("version_comment", "first")
	for want, blocks := range map[string]model.Blocks{
		"":                 own(),
		"PUT /service/$ID": own("comment", "new", "version_comment", "first"),
		"PUT version/1":    own("version_comment", "second"),
		"PUT /enabled-products/v1/websockets/services/$ID":                               join(commented, websockets),
		"PUT version/1/clone, PUT version/2, POST version/2/acl, PUT version/2/activate": join(own(), one("acl", "a")),
	} {
		r := started(t, commented)
		require.NoError(t, r.apply(t.Context(), configOf(blocks)))
		assert.Equal(t, want, strings.Join(r.writes(), ", "))
	}
}

func TestStateKeepsASnippetsContentUntilTheNewOneIsLive(t *testing.T) {
	snippet := func(content string) model.Blocks {
		return one("dynamicsnippet", "s", "type", "recv", "content", content)
	}
	r := started(t, origin, snippet("# old"))
	servicetest.Fail(r.emulator, "PUT .*/snippet/", emulator.Fault{Status: http.StatusBadRequest})
	require.Error(t, r.apply(t.Context(), configOf(join(moved, snippet("# new")))))
	assert.Equal(t, []any{2, "# old"}, []any{r.state.Active, r.state.Blocks.One("dynamicsnippet")["content"].Text})
}

func TestOnlyALockedVersionIsCached(t *testing.T) {
	for activate, want := range map[bool][]int{true: {1, 0}, false: {0, 1}} {
		r, config := newRun(t), configOf(origin)
		config.Activate = activate
		require.NoError(t, r.apply(t.Context(), config))
		assert.Equal(t, want, []int{r.state.Private.Version, r.state.Private.Draft})
		r.converge(config)
		assert.Equal(t, want, []int{r.state.Private.Version, r.state.Private.Draft})

		config.Ignore = model.Patterns{"acl/*"}
		require.NoError(t, r.apply(t.Context(), config))
		assert.Zero(t, r.state.Private.Version, "other patterns match other objects")
	}
}

func TestStateFromAnotherReleaseHasToBeRefreshed(t *testing.T) {
	r, config := started(t, one("backend", "origin", "address", "a", "port", 1)), configOf(moved)
	r.state.Private.Catalog, r.state.Blocks.One("backend")["port"] = "older", catalog.Value{Number: 80}
	proposal, err := r.engine.Plan(r.state, planner.Config{State: config})
	require.NoError(t, err)
	_, err = r.engine.Update(t.Context(), r.state, proposal.Planned, config)
	require.ErrorContains(t, err, "plan again without -refresh=false")
	assert.Empty(t, r.writes())
}

func TestIgnoreChangesDoesNotLeaveACreateUnfinished(t *testing.T) {
	r, written := newRun(t), configOf(join(origin, one("domain", "a.example.com")))
	servicetest.Fail(r.emulator, "POST .*/domain", emulator.Fault{Status: http.StatusTooManyRequests})
	require.ErrorContains(t, r.apply(t.Context(), written), "terraform untaint")
	assert.True(t, r.state.Private.CreateFailed && r.state.ForceDestroy)
	r.emulator.Inject(nil)

	_, _, err := r.plan(t.Context(), asDraft(configOf(origin)))
	require.ErrorContains(t, err, "stopped before it was activated")
	for _, ignoring := range []model.State{configOf(origin), asDraft(written)} {
		prior, proposal, err := r.plan(t.Context(), ignoring)
		require.NoError(t, err)
		_, err = r.engine.Update(t.Context(), prior, proposal.Planned, written)
		require.ErrorContains(t, err, "would leave the create of this service unfinished")
	}
}

func TestARefusalToStageStopsAllButTheFirstActivation(t *testing.T) {
	r := newRun(t)
	servicetest.Fail(r.emulator, "/staging", emulator.Fault{Status: http.StatusBadRequest})
	for _, step := range []struct {
		blocks model.Blocks
		want   string
	}{{origin, ""}, {moved, "staging version 2"}} {
		config := configOf(step.blocks)
		config.Stage = true
		servicetest.AssertError(t, r.apply(t.Context(), config), step.want)
		assert.Equal(t, 1, r.state.Active)
	}
	assert.Contains(t, r.warnings, "Version 1 was not staged")
}

func TestImageOptimizersSettingsFollowTheProduct(t *testing.T) {
	shielded := one("backend", "origin", "address", "a", "shield", "amsterdam-nl")
	r := started(t, shielded)
	r.converge(configOf(join(shielded, one(catalog.ImageOptimizer, "o", "webp", true), one(catalog.Products, "products", "image_optimizer", true))))
	assert.Equal(t, []string{
		"PUT version/1/clone", "PUT /enabled-products/v1/image_optimizer/services/$ID", "PATCH version/2/image_optimizer_default_settings", "PUT version/2/activate",
	}, r.writes())
}

func TestAComputeDraftMayWaitForItsPackage(t *testing.T) {
	for activate, want := range map[bool]string{false: "", true: "did not validate"} {
		config := configOf(model.Blocks{})
		config.Type, config.Activate, config.Blocks = catalog.Compute, activate, one(catalog.Service, "app")
		servicetest.AssertError(t, newRun(t).apply(t.Context(), config), want)
	}
}
