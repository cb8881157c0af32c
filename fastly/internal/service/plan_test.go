package service_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func TestAPlanThatDropsContents(t *testing.T) {
	const mayFail = "The apply will fail if these entries remain"
	code := func(content string) model.Blocks { return one("snippet", "code", "type", "recv", "content", content) }
	snippet := func(snippetType string) model.Blocks {
		return one("dynamicsnippet", "s", "type", snippetType, "content", "# ours")
	}
	dictionary, lookup := one("dictionary", "d"), code(`set req.http.A = table.lookup(d, "k");`)
	fillACL := []string{"GET version/1/acl/a", "POST acl/$LAST/entry?ip=192.0.2.1"}
	editSnippet := []string{"GET version/1/snippet/s", "PUT snippet/$LAST?content=theirs"}
	for name, c := range map[string]struct {
		blocks           model.Blocks
		others           []string
		refusal, warning string
	}{
		"an empty dictionary":   {join(dictionary, lookup), nil, "", ""},
		"one in use":            {join(dictionary, lookup), fillDictionary, "the active version uses it", ""},
		"one of a rate limiter": {join(dictionary, model.Blocks{"rate_limiter": {limiter("l", "uri_dictionary_name", "d")}}), fillDictionary, "uses it", ""},
		"one in a comment":      {join(dictionary, code(`# table.lookup(d, "k")`)), fillDictionary, "", mayFail},
		"a longer name":         {join(dictionary, code(`set req.http.A = table.lookup(dd, "k");`)), fillDictionary, "", mayFail},
		"force_destroy":         {join(one("dictionary", "d", "force_destroy", true), lookup), fillDictionary, "", ""},
		"a write-only one":      {one("dictionary", "d", "write_only", true), nil, "it is write-only", ""},
		"an ACL in use":         {join(one("acl", "a"), code(`if (req.url == "#" && client.ip ~ a) {}`)), fillACL, "it has entries", ""},
		"declared content":      {snippet("recv"), nil, "", ""},
		"their content":         {snippet("recv"), editSnippet, "did not declare", ""},
		"the same, unused":      {snippet("none"), editSnippet, "", mayFail},
		"the same, included":    {join(snippet("none"), code(`include "snippet::s";`)), editSnippet, "did not declare", ""},
	} {
		r := started(t, c.blocks)
		r.send(c.others...)
		r.warnings = nil
		_, _, err := r.plan(t.Context(), configOf(model.Blocks{}))
		servicetest.AssertError(t, err, c.refusal, name)
		assert.Equal(t, c.warning, strings.Join(r.warnings, "; "), name)
	}
}

func TestAPlanDoesNotEmptyWhatIsInUse(t *testing.T) {
	snippet := func(content string) model.Blocks {
		return one("dynamicsnippet", "s", "type", "recv", "content", content)
	}
	r := started(t, snippet("# live"))
	prior, proposal, err := r.plan(t.Context(), configOf(model.Blocks{}))
	require.NoError(t, err)
	r.engine.Ledger.Record(ledger.Release, ledger.LiveContainers, model.DroppedIDs(proposal.Changes)...)
	_, err = r.engine.Review(t.Context(), prior, proposal)
	require.ErrorContains(t, err, "another resource in this plan would empty it")

	r.state = r.live(r.state.ID)
	_, _, err = r.plan(t.Context(), configOf(snippet("")))
	require.ErrorContains(t, err, "has never declared its content")
	_, _, err = r.plan(t.Context(), configOf(model.Blocks{}))
	require.ErrorContains(t, err, "did not declare")
}

func TestContentsThatOnlyTheActiveVersionHas(t *testing.T) {
	for force, want := range map[bool]string{false: "the active version 1 has it", true: ""} {
		r := started(t, one("dictionary", "d", "force_destroy", force))
		require.NoError(t, r.apply(t.Context(), asDraft(configOf(model.Blocks{}))))
		r.state.Private.Discarded = model.Where(r.state.Private.Discarded, func(string) bool { return force })
		r.send(fillDictionary...)
		servicetest.AssertError(t, r.apply(t.Context(), configOf(model.Blocks{})), want)
	}
}

func TestAnActivationKeepsContentsInProduction(t *testing.T) {
	r := started(t, one("dictionary", "d"))
	r.send("PUT version/1/clone", "PUT version/1/clone", "DELETE version/3/dictionary/d", "POST version/3/dictionary?name=d")
	details, err := r.engine.Client.Details(t.Context(), r.state.ID, 0)
	require.NoError(t, err)
	require.NoError(t, r.engine.CheckContentsStayInProduction(t.Context(), details.Service, 3))
	r.send(fillDictionary...)
	require.NoError(t, r.engine.CheckContentsStayInProduction(t.Context(), details.Service, 2))
	require.ErrorContains(t, r.engine.CheckContentsStayInProduction(t.Context(), details.Service, 3), `dictionary "d"`)
}

func TestADictionaryThatARollbackLeftBehindGetsItsItemsBack(t *testing.T) {
	config := configOf(one("dictionary", "d"))
	config.Ignore = model.Patterns{"acl/*"}
	for want, others := range map[string][]string{
		"":                               {"PUT version/1/activate"},
		"it would go live new and empty": {"PUT version/1/clone", "POST version/3/acl?name=theirs", "PUT version/3/activate"},
	} {
		r := started(t)
		require.NoError(t, r.apply(t.Context(), config))
		id := r.state.Blocks.One("dictionary")["dictionary_id"].Text
		r.send(append(others, "POST dictionary/"+id+"/item?item_key=k&item_value=v")...)
		servicetest.AssertError(t, r.apply(t.Context(), config), want)
		if want == "" {
			assert.Equal(t, id, r.live(r.state.ID).Blocks.One("dictionary")["dictionary_id"].Text)
		}
	}
}

func TestAPlanDoesNotTakeAnotherServicesDomain(t *testing.T) {
	r := started(t, one("domain", "a.example.com"))
	theirs := r.state.ID
	status, body := r.emulator.DoJSON(http.MethodPost, "/domain-management/v1/domains", api.Record{"fqdn": "linked.example.com", "service_id": theirs})
	require.Less(t, status, 300, string(body))
	r.state = model.State{}
	for name, c := range map[string]struct {
		domain, replaces string
		allowsGap        bool
		want             string
	}{
		"a free name":      {domain: "b.example.com"},
		"a classic domain": {domain: "A.example.com", want: "now serves"},
		"a linked domain":  {domain: "linked.example.com", want: "now serves"},
		"allow_domain_gap": {domain: "a.example.com", allowsGap: true},
		"a replacement":    {domain: "a.example.com", replaces: theirs},
	} {
		config := listing(c.domain)
		config.AllowsDomainGap, r.engine.Replaces = c.allowsGap, c.replaces
		_, _, err := r.plan(t.Context(), config)
		servicetest.AssertError(t, err, c.want, name)
	}
}

func TestTwoResourcesOfAPlanThatNeedAnOrder(t *testing.T) {
	type step = func(service.Engine) error
	claim := func(unknown bool, names ...string) step {
		return func(e service.Engine) error { return service.ClaimDomains(e.Ledger, unknown, names...) }
	}
	active := listing("A.com")
	active.ID, active.Active = "S", 1
	destroy := func(e service.Engine) error { return e.PlanDestroy(t.Context(), active) }
	drop := func(e service.Engine) error {
		return e.ReviewDomains(t.Context(), active, service.Proposal{}, servicetest.ChangesOfKind(model.DomainKind(), active.Blocks["domain"], nil))
	}
	keep := func(e service.Engine) error { return e.KeepService("S") }
	for name, c := range map[string]struct {
		a, b step
		want string
	}{
		"a domain of a destroyed service": {destroy, claim(false, "a.com"), "no service would serve it"},
		"a domain that is dropped":        {drop, claim(false, "a.com"), "no service would serve it"},
		"another domain":                  {drop, claim(false, "b.com"), ""},
		"an unknown domain":               {drop, claim(true), "no service might serve it"},
		"a locked pinned object":          {keep, func(e service.Engine) error { return e.MeetService(ledger.Release, "S") }, "its object would stay"},
	} {
		for _, steps := range [][]step{{c.a, c.b}, {c.b, c.a}} {
			engine := service.Engine{Ledger: &ledger.Ledger{}}
			require.NoError(t, steps[0](engine), name)
			servicetest.AssertError(t, steps[1](engine), c.want, name)
		}
	}
	engine := service.Engine{Ledger: &ledger.Ledger{}}
	engine.Ledger.Record(ledger.Claim, service.LinkedServices, "S")
	require.ErrorIs(t, destroy(engine), service.ErrDomainGap)
	engine.Ledger.Record(ledger.Write, service.LinkedServices, "S")
	require.NoError(t, destroy(engine))
}

func TestWhatAPlanRefusesOrWarnsOf(t *testing.T) {
	r := started(t, one("domain", "a.example.com"), one("dictionary", "Edge_Security"), one("acl", "theirs"))
	domain, firewall := one("domain", "a.example.com"), one("dictionary", "Edge_Security")
	shielded := func(shield string) model.Blocks { return one("backend", "b", "address", "a", "shield", shield) }
	optimizer := one(catalog.Products, "products", "image_optimizer", true)
	servicetest.Fail(r.emulator, "/datacenters", emulator.Fault{Body: `[{"code":"AMS","shield":"amsterdam-nl"}]`})
	for _, c := range []struct {
		blocks model.Blocks
		want   string
	}{
		{join(domain, firewall, shielded("amsterdam-nl"), optimizer), ""},
		{firewall, "neither domain blocks nor domains"},
		{join(domain, domain), "has the same name"},
		{domain, "Next-Gen WAF"},
		{join(domain, firewall, shielded("AMS")), "not one of Fastly's shield codes"},
		{join(domain, firewall, optimizer), "needs a shielded backend"},
		{join(domain, firewall, one("logging_s3", "l"), one("logging_ftp", "l")), "share a name"},
		{join(domain, firewall, one("snippet", "a/b")), `snippet "a/b": name`},
		{join(domain, firewall, one("backend", "b", "address", "a", "port", 99999)), `backend "b": port must be at most 65535`},
		{join(domain, firewall, one("backend", "b", "address", "a", "port", catalog.Unknown, "use_ssl", true)), ""},
		{join(domain, firewall, one("backend", "b", "address", "a", "port", 80, "use_ssl", true)), ""},
		{join(domain, firewall, one("backend", "b", "address", "a", "use_ssl", true)), "set port = 443"},
		{join(domain, firewall, model.Blocks{catalog.Settings: {{"default_ttl": {Number: -1}}}}), "default_ttl must be at least 0"},
		{join(domain, firewall, one("logging_s3", "l", "file_max_bytes", 0)), ""},
		{join(domain, firewall, one("logging_s3", "l", "file_max_bytes", 1000)), "file_max_bytes must be at least 1048576"},
		{join(domain, firewall, one("rate_limiter", "l", "response", catalog.Object{"status": {Number: 42}})), "response: status must be at least 100"},
	} {
		r.warnings = nil
		if _, _, err := r.plan(t.Context(), configOf(c.blocks)); err != nil {
			r.warnings = append(r.warnings, err.Error())
		}
		assert.Contains(t, strings.Join(r.warnings, "; "), c.want)
		assert.Equal(t, c.want == "", r.warnings == nil, r.warnings)
	}

	r.state.Ignore, r.warnings = model.Patterns{"acl/*"}, nil
	_, _, err := r.plan(t.Context(), configOf(join(domain, firewall)))
	require.NoError(t, err)
	assert.Equal(t, []string{`The next plan will delete objects from service "www"`}, r.warnings)

	imported := service.IgnoringFirewall(r.live(r.state.ID))
	assert.Equal(t, model.Patterns{"dictionary/Edge_Security"}, imported.Ignore)
	assert.Empty(t, imported.Blocks["dictionary"])
}

func TestAPlanKnowsOnlyTheIDsThatStay(t *testing.T) {
	blocks := func(writeOnly bool) model.Blocks {
		return join(one("acl", "a"), one("dictionary", "d", "write_only", writeOnly), model.Blocks{"rate_limiter": {limiter("l")}})
	}
	r := started(t, blocks(false))
	for _, changes := range []bool{false, true} {
		_, proposal, err := r.plan(t.Context(), configOf(blocks(changes)))
		require.NoError(t, err)
		unknown := func(kind string) bool {
			return proposal.Planned.Blocks.One(kind)[model.IDField(servicetest.Kind(kind)).Name].Unknown
		}
		assert.Equal(t, []bool{false, changes, changes, !changes}, []bool{unknown("acl"), unknown("dictionary"), unknown("rate_limiter"), proposal.ChangesNothingAtFastly()})
	}
}

func TestTheWarningOfTheWriteLimit(t *testing.T) {
	for _, c := range []struct {
		remaining int
		maxWait   time.Duration
		writes    []int
		want      string
	}{
		{10, time.Hour, []int{10}, ""},
		{10, time.Hour, []int{11}, "The apply needs about 11 writes, and will wait for Fastly's hourly write limit"},
		{10, time.Minute, []int{6, 6, 6}, "The apply needs about 12 writes, and will stop at Fastly's hourly write limit"},
	} {
		client, err := api.New(api.Config{BaseURL: "http://127.0.0.1", MaxLimitWait: c.maxWait})
		require.NoError(t, err)
		var warnings []string
		engine := service.Engine{Client: client, Account: &service.AccountCache{}, Warn: func(title, _ string) { warnings = append(warnings, title) }}
		prior := model.State{ID: "S", Private: model.PrivateState{WriteLimit: api.WriteLimit{Remaining: c.remaining, Reset: time.Now().Add(30 * time.Minute)}}}
		for _, writes := range c.writes {
			engine.WarnOfWrites(prior, service.Proposal{Writes: writes})
		}
		assert.Equal(t, c.want, strings.Join(warnings, "; "))
	}
}

func TestTheSummaryTellsWhatAnUnknownNameMayRemove(t *testing.T) {
	t.Parallel()
	r := newRun(t)
	r.converge(listing("a.example.com", "b.example.com"))
	config := configOf(model.Blocks{})
	config.AddDomainList(model.DomainList{IsSet: true, Names: []string{"a.example.com", "n.example.com"}, HasUnknown: true}, nil)
	_, proposal, err := r.plan(t.Context(), config)
	require.NoError(t, err)
	_, detail := report.Summary(proposal, true)
	assert.True(t, strings.HasSuffix(detail, "turns out to be theirs:\n\n  - 1 domain"), detail)
}

func TestEveryDictionaryOfAComputeServiceMayBeInUse(t *testing.T) {
	r, config := newRun(t), configOf(model.Blocks{})
	config.Type, config.Blocks = catalog.Compute, join(one(catalog.Service, "app"), one(catalog.Package, "", "content", servicetest.Package(t, "code")), one("dictionary", "d"))
	r.converge(config)
	r.send(fillDictionary...)
	config.Blocks["dictionary"] = nil
	_, _, err := r.plan(t.Context(), config)
	assert.ErrorContains(t, err, "cannot see what Compute code uses")
}

func TestWhatARefreshFinds(t *testing.T) {
	r := started(t, origin)
	r.state.OwnsAllKinds = false
	r.send("PUT version/1/clone", "POST version/2/acl?name=theirs", "PUT version/2?comment=theirs", "PUT version/2/activate", "PUT /enabled-products/v1/websockets/services/$ID")
	current, err := r.engine.Refresh(t.Context(), r.state)
	require.NoError(t, err)
	assert.Equal(t, "theirs", current.Blocks.One("acl").Name(), "all that a hotfix adds is shown")
	assert.Empty(t, current.Blocks[catalog.Products], "a product that is not named is left alone")
	assert.Empty(t, current.Blocks.One(catalog.Service)[model.VersionCommentField].Text)

	servicetest.Fail(r.emulator, "/enabled-products/v1/ngwaf/", emulator.Fault{Status: http.StatusForbidden})
	imported, err := r.engine.Refresh(t.Context(), model.State{ID: r.state.ID, Cloned: 1, OwnsAllKinds: true, ManagesVersions: true})
	require.NoError(t, err)
	assert.Equal(t, []any{1, 2, false}, []any{imported.Cloned, imported.Active, imported.Activate})
	assert.Equal(t, websockets[catalog.Products], imported.Blocks[catalog.Products])
	assert.True(t, imported.Private.IsImported("product_enablement/websockets"))
	assert.Contains(t, r.warnings, "A product could not be read")
}

func TestAnUnknownValueMayUndoAHotfix(t *testing.T) {
	r := started(t, origin)
	r.send("PUT version/1/clone", "PUT version/2/backend/origin?port=1", "PUT version/2/activate")
	for field, want := range map[string]bool{"port": true, "weight": false} {
		_, proposal, err := r.plan(t.Context(), configOf(one("backend", "origin", "address", "a", "port", 1, field, catalog.Unknown)))
		require.NoError(t, err)
		assert.Equal(t, want, proposal.MayUndo(), field)
		assert.Empty(t, proposal.Undoings())
	}
}

func TestAPinnedDictionaryKeepsItsItems(t *testing.T) {
	r := started(t, one("dictionary", "d"))
	removal := model.Diff(r.state.Kinds(), r.state.Blocks, nil)
	require.NoError(t, r.engine.CheckPinnedEntriesSurvive(t.Context(), r.state.Version(1), removal))
	r.send(fillDictionary...)
	assert.ErrorContains(t, r.engine.CheckPinnedEntriesSurvive(t.Context(), r.state.Version(1), removal), "use a moved block")
}

func TestRestoringOneDictionaryDoesNotLoseAnother(t *testing.T) {
	r := started(t)
	require.NoError(t, r.apply(t.Context(), configOf(one("dictionary", "d"))))
	r.send("GET version/2/dictionary/d", "POST dictionary/$LAST/item?item_key=k&item_value=v")
	r.send("PUT version/1/clone", "POST version/3/dictionary?name=other", "PUT version/3/activate")
	_, _, err := r.plan(t.Context(), configOf(join(one("dictionary", "d"), one("dictionary", "other"))))
	assert.ErrorContains(t, err, "it would go live new and empty")
}

func TestOnlyTheReplacementOfATaintedServiceMayTakeItsDomain(t *testing.T) {
	r, config := started(t, one("domain", "a.example.com")), listing("a.example.com")
	proposal, err := r.engine.Plan(model.InitialState(config), planner.Config{State: config})
	require.NoError(t, err)
	for tainted, want := range map[bool]string{false: "now serves", true: ""} {
		r.state.Private.CreateFailed, r.engine.Account = tainted, &service.AccountCache{}
		r.engine.Account.NoteRefreshed(r.state)
		_, err = r.engine.Review(t.Context(), model.InitialState(config), proposal)
		servicetest.AssertError(t, err, want)
	}
}

func TestAnImportAsksOnlyAboutProductsThatAreOn(t *testing.T) {
	r := started(t, websockets)
	var err error
	r.engine.ProductUsers, err = r.engine.ListProductUsers(t.Context())
	require.NoError(t, err)
	r.emulator.ResetRequests()
	assert.Equal(t, websockets[catalog.Products], r.live(r.state.ID).Blocks[catalog.Products])
	assert.NotContains(t, fmt.Sprint(r.emulator.Requests()), "origin_inspector")
}

func TestAPlanDoesNotRefuseWhatAServiceAlreadyHas(t *testing.T) {
	backend := func(fields ...any) model.Blocks {
		return one("backend", "b", append([]any{"address", "a"}, fields...)...)
	}
	r := started(t, backend("use_ssl", true, "port", 80))
	r.state.Blocks["backend"][0]["max_conn"] = catalog.Value{Number: -1}
	_, err := service.Engine{}.Plan(r.state, planner.Config{State: configOf(backend("use_ssl", true, "max_conn", -1, "weight", 5))})
	require.NoError(t, err)

	for _, before := range []model.Blocks{backend(), backend("use_ssl", true, "port", 443)} {
		_, _, err = started(t, before).plan(t.Context(), configOf(backend("use_ssl", true)))
		assert.ErrorContains(t, err, "set port = 443")
	}
}

func TestVCLAndPEMAreSentWithoutAByteOrderMark(t *testing.T) {
	const mark = "\ufeff"
	blocks := func(text string) model.Blocks {
		return join(one("snippet", "s", "type", "recv", "content", mark+text), one("dynamicsnippet", "d", "type", "recv", "content", mark+text),
			one("backend", "b", "address", "a", "ssl_ca_cert", mark+text, "ssl_client_key", mark+text))
	}
	r := started(t, blocks("# one\r\n"))
	r.converge(configOf(blocks("# two\r\n")))
	var bodies string
	for _, request := range r.emulator.Requests() {
		bodies += request.Body
	}
	assert.Contains(t, bodies, "two")
	assert.NotContains(t, bodies, url.QueryEscape(mark))
}
