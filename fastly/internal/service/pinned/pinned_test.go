package pinned_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/pinned"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

var one = servicetest.One

const (
	theirBackend = "POST version/1/backend?name=a&address=theirs"
	lock, clone  = "PUT version/1/lock", "PUT version/1/clone"
)

var fillDictionary = []string{"GET version/1/dictionary/d", "POST dictionary/$LAST/item?item_key=k&item_value=v"}

func backend(name string, pairs ...any) model.Blocks {
	return one("backend", name, append([]any{"address", "ours"}, pairs...)...)
}

// run does with the engine what Terraform does with one pinned resource.
type run struct {
	*servicetest.Account
	t         *testing.T
	state     model.State
	overwrite bool
	warnings  []string
}

// newRun applies the blocks, if there are any, to version 1. Someone else then sends the requests.
func newRun(t *testing.T, blocks model.Blocks, requests ...string) *run {
	r := &run{Account: servicetest.NewAccount(t), t: t}
	if blocks != nil {
		require.NoError(t, r.apply(r.config(1, blocks)))
	}
	r.Send(requests...)
	r.ResetRequests()
	return r
}

// engine returns the engine of a new process.
func (r *run) engine() pinned.Engine {
	return pinned.Engine{Cache: &pinned.VersionCache{}, AllowOverwrite: r.overwrite, Engine: service.Engine{
		Client: r.Client, Ledger: &ledger.Ledger{}, Account: &service.AccountCache{}, ListChanges: servicetest.Describe,
		Warn: func(title, _ string) { r.warnings = append(r.warnings, title) },
	}}
}

func (r *run) config(version int, blocks model.Blocks) model.State {
	return model.State{ID: r.ID, Cloned: version, ManagesVersions: true, Blocks: blocks}
}

func (r *run) apply(config model.State) error {
	planned, _, err := r.engine().Plan(r.t.Context(), r.state, config, "")
	if err != nil {
		return fmt.Errorf("plan: %w", err)
	}
	if r.state, _, err = r.engine().Apply(r.t.Context(), r.state, planned, config); err != nil {
		return fmt.Errorf("apply: %w", err)
	}
	return nil
}

func (r *run) writes() string { return strings.Join(servicetest.Writes(r.Server, r.ID), ", ") }

func TestPlanAndApply(t *testing.T) {
	dictionary, settings := one("dictionary", "d"), model.Blocks{catalog.Settings: {{"default_ttl": {Number: 1}}}}
	snippet := func(pairs ...any) model.Blocks { return one("dynamicsnippet", "s", append(pairs, "type", "recv")...) }
	theirSnippet := []string{"POST version/1/snippet?name=s&type=recv&dynamic=1&priority=100&content=theirs"}
	for name, c := range map[string]struct {
		prior, config            model.Blocks
		others                   []string
		version                  int
		overwrite                bool
		refusal, warning, writes string
	}{
		"a create":                          {config: backend("a"), writes: "POST version/1/backend"},
		"an update":                         {prior: backend("a"), config: backend("a", "port", 1), writes: "PUT version/1/backend/a"},
		"a move to a clone":                 {prior: backend("a"), others: []string{lock, clone}, version: 2, config: backend("a")},
		"a move to an edited one":           {prior: backend("a"), others: []string{clone, "PUT version/2/backend/a?port=1"}, version: 2, config: backend("a"), warning: "The apply undoes changes that version 2 has", writes: "PUT version/2/backend/a"},
		"a missing version":                 {version: 2, config: backend("a"), warning: "The pinned version does not exist yet", refusal: "apply: service"},
		"a locked version":                  {others: []string{lock}, config: backend("a"), warning: "The pinned version is locked, so the apply will fail", refusal: "apply: version 1"},
		"a name that is taken":              {others: []string{theirBackend}, config: backend("a"), refusal: "plan: version 1"},
		"a rename to one":                   {prior: backend("b"), others: []string{theirBackend}, config: backend("a"), refusal: "does not manage it"},
		"a taken name with no other values": {others: []string{"POST version/1/acl?name=a"}, config: one("acl", "a"), refusal: "does not manage it"},
		"a value is cleared":                {prior: backend("a", "override_host", "h"), config: backend("a"), writes: "PUT version/1/backend/a"},
		"a first main VCL":                  {config: one("vcl", "new", "content", "#", "main", true), writes: "POST version/1/vcl"},
		"a rate limiter has a copy": {prior: one("response_object", "busy"), config: one("response_object", "busy", "content", "new"), others: []string{
			"POST version/1/rate-limiters?name=l&action=response_object&response_object_name=busy&client_key[]=req.url&http_methods[]=GET&rps_limit=10&window_size=1&penalty_box_duration=1",
		}, writes: "PUT version/1/response_object/busy, PUT /rate-limiters/ID"},
		"a new snippet":             {config: snippet("content", "new"), writes: "POST version/1/snippet"},
		"content that is unchanged": {prior: snippet("content", "old"), config: snippet("content", "old")},
		"allow_overwrite":           {others: []string{theirBackend}, config: backend("a"), overwrite: true, writes: "PUT version/1/backend/a"},
		"default settings":          {config: settings, writes: "PUT version/1/settings"},
		"their settings":            {others: []string{"PUT version/1/settings?general.default_ttl=5"}, config: settings, refusal: "does not manage it"},
		"their dictionary of the same name": {prior: dictionary, others: []string{clone, "DELETE version/2/dictionary/d", "POST version/2/dictionary?name=d"},
			version: 2, config: dictionary, refusal: "does not manage it"},
		"a recreate that loses items": {prior: dictionary, others: fillDictionary, config: one("dictionary", "d", "write_only", true), refusal: `plan: dictionary "d": it would be recreated`},
		"the same, with force_destroy": {prior: dictionary, others: fillDictionary, config: one("dictionary", "d", "write_only", true, "force_destroy", true),
			writes: "DELETE version/1/dictionary/d, POST version/1/dictionary"},
		"a second main VCL": {others: []string{"POST version/1/vcl?name=old&main=1&content=a"}, config: one("vcl", "new", "content", "#", "main", true),
			writes: "POST version/1/vcl, PUT version/1/vcl/new/main, PUT version/1/vcl/new"},
		"a key that is not at hand":       {config: backend("a", "ssl_client_key", catalog.Fingerprint("key")), refusal: "only its fingerprint"},
		"a block of the other type":       {config: one(catalog.Package, ""), refusal: "does not support"},
		"two conditions":                  {config: backend("a", "condition", "true", "request_condition", "c"), refusal: "has both"},
		"content in a locked version":     {prior: snippet("content", "old"), others: []string{lock}, config: snippet("content", "new"), writes: "PUT snippet/ID"},
		"a snippet is taken, and kept":    {others: theirSnippet, overwrite: true, config: snippet()},
		"a snippet is taken, and emptied": {others: theirSnippet, overwrite: true, config: snippet("content", ""), writes: "PUT snippet/ID"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, c.prior, c.others...)
			r.overwrite = c.overwrite
			servicetest.AssertError(t, r.apply(r.config(max(c.version, 1), c.config)), c.refusal)
			assert.Equal(t, c.warning, strings.Join(r.warnings, "; "))
			assert.Equal(t, c.writes, regexp.MustCompile(`(snippet|limiters)/\w+`).ReplaceAllString(r.writes(), "$1/ID"))
		})
	}
}

func TestAnApplyDoesNotTakeWhatAppearedAfterThePlan(t *testing.T) {
	r := newRun(t, nil)
	planned, _, err := r.engine().Plan(t.Context(), r.state, r.config(1, backend("a")), "")
	require.NoError(t, err)
	r.Send(theirBackend)
	_, _, err = r.engine().Apply(t.Context(), r.state, planned, planned)
	require.ErrorContains(t, err, "does not manage it")
	assert.Empty(t, r.writes())
}

func TestAValueThatStateLacksIsNotRemovedUnseen(t *testing.T) {
	r := newRun(t, backend("a"), "PUT version/1/backend/a?share_key=0123456789abcdefghijkl")
	delete(r.state.Blocks.One("backend"), "share_key")
	assert.ErrorContains(t, r.apply(r.config(1, backend("a", "port", 1))), "share_key that state lacks")
}

func TestStateAfterAFailedCreate(t *testing.T) {
	for name, c := range map[string]struct {
		fault emulator.Fault
		kept  bool
	}{
		"a refusal":           {emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"hunter2 is wrong"}`}, false},
		"an outage":           {emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: true}, true},
		"a write that's lost": {emulator.Fault{Body: `{"name":"d"}`}, true},
	} {
		r := newRun(t, nil)
		config := r.config(1, one("logging_datadog", "d", "token", "hunter2"))
		servicetest.Fail(r.Server, "POST|PUT", c.fault)
		err := r.apply(config)
		require.Error(t, err, name)
		assert.NotContains(t, err.Error(), "hunter2")
		assert.Equal(t, c.kept, r.state.ID != "", name)

		// Terraform refreshes a tainted resource, and then plans a create that has no state.
		if engine := r.engine(); c.fault.AfterEffect {
			_, _, err = engine.Refresh(t.Context(), r.state, false)
			require.NoError(t, err)
			_, _, err = engine.Plan(t.Context(), model.State{}, config, "")
			require.NoError(t, err)
		}
	}
}

func TestRefresh(t *testing.T) {
	r := newRun(t, backend("a", "condition", "true"), "PUT version/1/backend/a?port=1", "POST version/1/snippet?name=s&type=recv&dynamic=1&content=theirs", lock)
	current, locked, err := r.engine().Refresh(t.Context(), r.state, false)
	require.NoError(t, err)
	assert.Equal(t, []any{true, 1, "true"}, []any{locked, current.Blocks.One("backend")["port"].Number, current.Blocks.One("backend")["condition"].Text})

	imported, _, err := r.engine().Refresh(t.Context(), r.config(1, one("dynamicsnippet", "s")), true)
	require.NoError(t, err)
	assert.Equal(t, "theirs", imported.Blocks.One("dynamicsnippet")["content"].Text)
	assert.Equal(t, []string{"dynamicsnippet/s/content"}, imported.Private.Imported)

	_, _, err = r.engine().Refresh(t.Context(), r.config(1, backend("gone")), false)
	assert.ErrorIs(t, err, pinned.ErrAbsent)
}

func TestDestroy(t *testing.T) {
	used := append([]string{"POST version/1/snippet?name=s&type=recv&dynamic=0&content=table.lookup(d)", clone, "PUT version/2/activate"}, fillDictionary...)
	for name, c := range map[string]struct {
		blocks                       model.Blocks
		others                       []string
		inPlan, inApply, replacement string
		writes                       string
	}{
		"a draft":                {blocks: backend("a", "condition", "true"), writes: "DELETE version/1/backend/a, DELETE version/1/condition/tf-inline"},
		"an object has gone":     {blocks: backend("a"), others: []string{"DELETE version/1/backend/a"}},
		"a deleted service":      {blocks: backend("a"), others: []string{"DELETE /service/$ID"}, replacement: "deleted"},
		"a locked version":       {blocks: backend("a"), others: []string{lock}, replacement: "active or locked"},
		"a later locked version": {blocks: backend("a"), others: []string{clone, "PUT version/2/lock"}, writes: "DELETE version/1/backend/a"},
		"a later draft":          {backend("a"), []string{lock, clone}, "the draft 2 still has", "the draft 2 still has", "the draft 2 still has", ""},
		"items":                  {one("dictionary", "d"), fillDictionary, "", "it has items", "it has items", ""},
		"items in use":           {one("dictionary", "d"), used, "the active version uses it", "it has items", "it has items", ""},
		"force_destroy":          {blocks: one("dictionary", "d", "force_destroy", true), others: used, writes: "DELETE version/1/dictionary/d"},
		"settings":               {blocks: model.Blocks{catalog.Settings: {{"default_ttl": {Number: 1}}}}, writes: "PUT version/1/settings"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, c.blocks, c.others...)
			for _, objects := range c.blocks {
				_, _, err := r.engine().Plan(t.Context(), model.State{}, r.config(1, c.blocks), model.PinnedID(r.ID, 1, objects[0].Name()))
				servicetest.AssertError(t, err, c.replacement)
			}
			servicetest.AssertError(t, r.engine().PlanDestroy(t.Context(), r.state), c.inPlan)
			servicetest.AssertError(t, r.engine().Destroy(t.Context(), r.state), c.inApply)
			writes, _, _ := strings.Cut(strings.ReplaceAll(r.writes(), "%3A", ":"), ":")
			assert.Equal(t, c.writes, writes)
		})
	}
}

func TestTheOldResourceLeavesWhatItsReplacementHasTaken(t *testing.T) {
	r := newRun(t, backend("a"))
	r.overwrite = true
	engine := r.engine()
	_, _, err := engine.Apply(t.Context(), model.State{}, r.state, r.state)
	require.NoError(t, err)
	require.NoError(t, engine.Destroy(t.Context(), r.state))
	assert.Empty(t, r.writes())
}

func TestTwoResourcesInOnePlan(t *testing.T) {
	type step = func(pinned.Engine) error
	r := newRun(t, backend("old"), clone)
	r.overwrite = true
	create := func(version int, blocks model.Blocks) step {
		return func(engine pinned.Engine) error {
			_, _, err := engine.Plan(t.Context(), model.State{}, r.config(version, blocks), "")
			return err
		}
	}
	destroy := func(engine pinned.Engine) error { return engine.PlanDestroy(t.Context(), r.state) }
	unknown := backend("", "name", catalog.Unknown)
	for name, c := range map[string]struct {
		a, b step
		want string
	}{
		"one name":           {create(1, backend("a")), create(1, backend("a")), "declares the same object"},
		"two names":          {create(1, backend("a")), create(1, backend("b")), ""},
		"two versions":       {create(1, backend("a")), create(2, backend("a")), ""},
		"an unknown version": {create(1, backend("a")), create(0, backend("a")), "declares the same object"},
		"two unknown names":  {create(1, unknown), create(1, unknown), ""},
		"two settings":       {create(1, model.Blocks{catalog.Settings: {{}}}), create(1, model.Blocks{catalog.Settings: {{}}}), "declares the same object"},
		"two main VCLs":      {create(1, one("vcl", "a", "main", true)), create(1, one("vcl", "b", "main", true)), "declares the same main"},
		"a handover":         {destroy, create(1, backend("old")), "gives up a name"},
		"a possible one":     {destroy, create(1, unknown), "gives up a name"},
		"no handover":        {destroy, create(1, backend("a")), ""},
	} {
		for _, steps := range [][]step{{c.a, c.b}, {c.b, c.a}} {
			engine := r.engine()
			require.NoError(t, steps[0](engine), name)
			servicetest.AssertError(t, steps[1](engine), c.want, name)
		}
	}

	r.Send(lock, "DELETE version/2/backend/old")
	engine := r.engine()
	require.NoError(t, engine.KeepService(r.ID))
	assert.ErrorContains(t, destroy(engine), "its object would stay")
}

func TestWhatDependsOnTheTypeOfAnUnknownServiceIsUnknown(t *testing.T) {
	planned, _, err := newRun(t, nil).engine().Plan(t.Context(), model.State{}, model.State{ManagesVersions: true, Blocks: one("logging_s3", "l")}, "")
	require.NoError(t, err)
	endpoint := planned.Blocks.One("logging_s3")
	assert.Equal(t, []catalog.Value{catalog.Unknown, {Number: 3600}}, []catalog.Value{endpoint["format"], endpoint["period"]})
}

func TestAnObjectThatAFailedRenameLeftIsTheResourcesOwn(t *testing.T) {
	r := newRun(t, backend("old"))
	servicetest.Fail(r.Server, "DELETE", emulator.Fault{Status: http.StatusBadRequest})
	require.Error(t, r.apply(r.config(1, backend("new"))))
	assert.Equal(t, "old", r.state.Blocks.One("backend").Name())
	r.Inject(nil)
	require.NoError(t, r.apply(r.config(1, backend("new"))))
	assert.Zero(t, r.state.Private.Pinned)
}

func TestAReplacementTakesNothingInAnotherPlace(t *testing.T) {
	r := newRun(t, nil, theirBackend)
	_, _, err := r.engine().Plan(t.Context(), model.State{}, r.config(1, backend("a")), model.PinnedID(r.ID, 1, "old"))
	assert.ErrorContains(t, err, "does not manage it")
}

func TestOneProcessSeesItsOwnWritesAndNewVersions(t *testing.T) {
	r := newRun(t, backend("a"), "POST version/1/director?name=pool", "POST version/1/director/pool/backend/a")
	engine := r.engine()
	require.NoError(t, engine.Destroy(t.Context(), r.state))
	_, locked, err := engine.Apply(t.Context(), model.State{}, r.state, r.state)
	require.NoError(t, err)
	assert.False(t, locked)
	assert.Equal(t, "DELETE version/1/backend/a, POST version/1/backend, POST version/1/director/pool/backend/a", r.writes())

	r.Send(clone)
	_, _, err = engine.Refresh(t.Context(), r.config(2, backend("a")), false)
	assert.NoError(t, err)
}

func TestANewSnippetsContentIsReadBack(t *testing.T) {
	r := newRun(t, nil)
	servicetest.Fail(r.Server, `GET /service/\w+/snippet/`, emulator.Fault{Body: `{"content":"other"}`})
	assert.ErrorContains(t, r.apply(r.config(1, one("dynamicsnippet", "s", "type", "recv", "content", "#"))), "reading back")
}
