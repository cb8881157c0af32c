//go:build !race

package service_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// incident is a service that is changed outside Terraform.
type incident struct {
	*run
	*testing.T
}

func newIncident(t *testing.T) incident {
	i := incident{newRun(t), t}
	i.converge(edited(nil))
	return i
}

// edited returns the incident's configuration, with other objects for some kinds.
func edited(changes model.Blocks) model.State {
	blocks := model.Blocks{
		catalog.Domain: {object("www.example.com")}, catalog.Products: {object("products", "websockets", false)},
		"gzip": {object("g", "extensions", []string{"css"})},
	}
	for _, more := range []model.Blocks{onPort(80), withVCL("# a\n# b\n# c"), changes} {
		maps.Copy(blocks, more)
	}
	return configOf(blocks)
}

func onPort(port int) model.Blocks {
	return model.Blocks{catalog.Backend: {object("origin", "address", "a", "port", port)}}
}

func withVCL(content string) model.Blocks {
	return model.Blocks{"snippet": {object("s", "type", "recv", "content", content)}}
}

// hotfix makes one write to a clone of the active version, activates it, and refreshes.
func (i incident) hotfix(write string) {
	version := fmt.Sprint("/service/$ID/version/", i.send(fmt.Sprintf("PUT /service/$ID/version/%d/clone", i.state.Active))["number"])
	i.send(strings.Replace(write, " ", " "+version, 1))
	i.send("PUT " + version + "/activate")
	var err error
	i.state, err = i.engine.Refresh(i.Context(), i.state)
	require.NoError(i, err)
}

// undone lists what outside_changes = "refuse" would refuse, each as "version label fields".
func (i incident) undone(config model.State) string {
	_, proposal, err := i.plan(i.Context(), config)
	require.NoError(i, err)
	var all []string
	for _, undoing := range proposal.Undoings() {
		if undoing.Deactivated {
			all = append(all, fmt.Sprint(undoing.Version, " deactivated"))
		}
		for _, change := range undoing.Changes {
			all = append(all, fmt.Sprint(undoing.Version, " ", change.Kind.Name))
			for _, field := range change.Fields {
				all = append(all, field.Name)
			}
		}
	}
	return strings.Join(all, " ")
}

func TestWhatAPlanUndoes(t *testing.T) {
	const port81, port82, vcl = "PUT /backend/origin?port=81", "PUT /backend/origin?port=82", "PUT /snippet/s?content="
	const addsLine, changesLine = vcl + "# a\n# b\n# fix\n# c", vcl + "# a\n# fix\n# c"
	extensions := func(all ...string) model.Blocks { return model.Blocks{"gzip": {object("g", "extensions", all)}} }
	withSpare := func(pairs ...any) model.Blocks {
		return model.Blocks{catalog.Backend: append(onPort(80)[catalog.Backend], object("spare", pairs...))}
	}
	for name, c := range map[string]struct {
		hotfixes []string
		config   model.Blocks
		undone   string
	}{
		"a value":                                         {[]string{port81}, nil, "2 backend port"},
		"a third value":                                   {[]string{port81}, onPort(1), "2 backend port"},
		"the object's removal":                            {[]string{port81}, model.Blocks{catalog.Backend: nil}, "2 backend"},
		"the object's renaming":                           {[]string{port81}, model.Blocks{catalog.Backend: {object("other", "address", "a")}}, "2 backend"},
		"another field":                                   {[]string{port81}, model.Blocks{catalog.Backend: {object("origin", "address", "b", "port", 81)}}, ""},
		"an added object, copied wrongly":                 {[]string{"POST /backend?name=spare&address=b"}, withSpare("address", "c"), "2 backend address"},
		"an added object, copied and edited":              {[]string{"POST /backend?name=spare&address=b"}, withSpare("address", "b", "weight", 5), ""},
		"a value that was lost in making an object again": {[]string{"DELETE /gzip/g", "POST /gzip?name=g&extensions=js"}, extensions("css", "js"), "3 gzip content_types extensions"},
		"two hotfixes":                                    {[]string{port81, port82}, nil, "3 backend port"},
		"the second of two":                               {[]string{port81, port82}, onPort(81), "3 backend port"},
		"a kept hotfix, since withdrawn":                  {[]string{port81, "PUT /backend/origin?port=80"}, onPort(81), "3 backend port"},
		"the first of very many":                          {append([]string{vcl + "#"}, slices.Repeat([]string{port81, port82}, 12)...), onPort(82), "26 snippet content"},
		"a setting":                                       {[]string{"PUT /settings?general.default_ttl=1"}, nil, "2 settings default_ttl"},
		"an added object":                                 {[]string{"POST /acl?name=blocked"}, nil, "2 acl"},
		"a deleted object":                                {[]string{"DELETE /backend/origin"}, onPort(1), "2 backend"},
		"an object that was made again":                   {[]string{"DELETE /backend/origin", "POST /backend?name=origin&address=b"}, nil, "3 backend address"},
		"a line, with a merge":                            {[]string{changesLine}, withVCL("# a\n# b\n# merged"), "2 snippet content"},
		"a new line, with a merge":                        {[]string{addsLine}, withVCL("# merged\r\n# b\r\n# c\r\n"), "2 snippet content"},
		"a kept line, with a merge":                       {[]string{addsLine}, withVCL("# merged\r\n# b\r\n  # fix\r\n# c"), ""},
		"a line, rewritten":                               {[]string{changesLine}, withVCL("# a\n# better\n# c"), "2 snippet content"},
		"an element, with a merge":                        {[]string{"PUT /gzip/g?extensions=css js"}, extensions("css", "html"), "2 gzip extensions"},
		"a kept element, with a merge":                    {[]string{"PUT /gzip/g?extensions=css js"}, extensions("css", "html", "js"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			i := newIncident(t)
			for _, write := range c.hotfixes {
				i.hotfix(write)
			}
			assert.Equal(t, c.undone, i.undone(edited(c.config)))
			i.converge(edited(c.config))
			assert.Empty(t, i.state.Private.Outside)
		})
	}
}

func TestARollbackThatNoRefreshSawComing(t *testing.T) {
	refusing := func(config model.State) model.State {
		config.RefusesOutsideChanges = true
		return config
	}
	bad := refusing(edited(onPort(81)))
	t.Run("from a draft", func(t *testing.T) {
		i := newIncident(t)
		require.NoError(t, i.apply(t.Context(), asDraft(bad)))
		i.send("PUT /service/$ID/version/2/activate")
		i.send("PUT /service/$ID/version/1/activate")
		assert.Equal(t, "1 backend port", i.undone(bad))
		assert.Empty(t, i.undone(refusing(edited(nil))))
	})
	t.Run("from a draft to a hotfix", func(t *testing.T) {
		i := newIncident(t)
		i.converge(asDraft(bad))
		i.send("PUT /service/$ID/version/2/activate")
		i.hotfix("POST /acl?name=blocked")
		assert.Contains(t, i.undone(bad), "3 backend port")
	})
	t.Run("from a first draft to no version", func(t *testing.T) {
		i := incident{newRun(t), t}
		i.converge(asDraft(bad))
		i.send("PUT /service/$ID/version/1/activate")
		i.send("PUT /service/$ID/version/1/deactivate")
		assert.Equal(t, "1 deactivated", i.undone(bad))
	})
	t.Run("from an activation that seemed to fail", func(t *testing.T) {
		i := newIncident(t)
		i.emulator.Inject(func(request emulator.Request) *emulator.Fault {
			if strings.HasSuffix(request.Path, "/2/activate") {
				return &emulator.Fault{Status: http.StatusBadRequest, AfterEffect: true}
			}
			return nil
		})
		require.Error(t, i.apply(t.Context(), bad))
		i.send("PUT /service/$ID/version/1/activate")
		assert.Equal(t, "1 backend port", i.undone(bad))
	})
}

func TestADeactivationIsRememberedUntilTheServiceIsActive(t *testing.T) {
	i := newIncident(t)
	i.send("PUT /service/$ID/version/1/deactivate")
	i.converge(asDraft(edited(nil)))
	i.converge(asDraft(edited(onPort(1))))
	assert.Equal(t, "1 deactivated", i.undone(edited(onPort(1))))
	_, proposal, err := i.plan(t.Context(), edited(onPort(1)))
	require.NoError(t, err)
	_, detail := report.Summary(proposal, false)
	assert.Contains(t, detail, "in production in these:\n\n  + 1 domain")
	i.converge(edited(onPort(1)))
	assert.Empty(t, i.state.Private.Outside)
}

func TestABlockThatWouldOverwriteAnIgnoredHotfixUndoesIt(t *testing.T) {
	i := newIncident(t)
	ignoring := edited(model.Blocks{catalog.Backend: nil})
	ignoring.Ignore = model.Patterns{"backend/*"}
	i.converge(ignoring)
	i.hotfix("PUT /backend/origin?port=81")
	assert.Equal(t, "2 backend", i.undone(edited(nil)))
	assert.Empty(t, i.undone(edited(onPort(81))))
}

func TestUndoingWhatNoVersionHolds(t *testing.T) {
	i := newIncident(t)
	i.send("PUT /service/$ID?name=renamed&comment=theirs")
	i.send("PUT /enabled-products/v1/websockets/services/$ID")
	i.send("PUT /service/$ID/version/1/deactivate")
	assert.Equal(t, "0 service name comment 0 product_enablement websockets 1 deactivated", i.undone(edited(nil)))
	assert.NotContains(t, i.undone(asDraft(edited(nil))), "deactivated")
}

func TestAnIgnoredObjectIsNotUndone(t *testing.T) {
	i := newIncident(t)
	i.hotfix("POST /acl?name=blocked")
	ignoring := edited(nil)
	ignoring.Ignore = model.Patterns{"acl/*"}
	assert.Empty(t, i.undone(ignoring))
}

func TestUndoingInADraft(t *testing.T) {
	i := newIncident(t)
	i.hotfix("POST /acl?name=blocked")
	assert.Equal(t, "2 acl", i.undone(asDraft(edited(nil))))
	i.converge(asDraft(edited(nil)))

	assert.Empty(t, i.undone(edited(nil)), "the apply of the draft has accepted it")

	i.send("PUT /service/$ID/version/3/backend/origin?port=1")
	assert.Equal(t, "3 backend port", i.undone(edited(nil)))
}

func TestOurOwnVersionIsNotAnOutsideChange(t *testing.T) {
	i := newIncident(t)
	i.emulator.Inject(func(request emulator.Request) *emulator.Fault {
		if strings.HasSuffix(request.Path, "/activate") {
			return &emulator.Fault{Status: http.StatusBadRequest, AfterEffect: true}
		}
		return nil
	})
	require.Error(t, i.apply(t.Context(), edited(onPort(1))))
	assert.Empty(t, i.undone(edited(nil)))
	assert.Equal(t, 2, i.state.Active)
}

func TestTheRecordOfAHotfixIsAVersionNumber(t *testing.T) {
	i := newIncident(t)
	i.hotfix("PUT /snippet/s?content=# secret")
	record, err := json.Marshal(i.state.Private.Outside)
	require.NoError(t, err)
	assert.JSONEq(t, `{"versions":[1]}`, string(record))
}

func TestAHotfixThatAnEarlierReleaseRecordedIsStillKept(t *testing.T) {
	i := newIncident(t)
	i.hotfix("PUT /backend/origin?port=81")
	i.state.Private.Outside = model.OutsideRecord{}
	require.NoError(t, json.Unmarshal([]byte(`{"outside":[{"version":2,"edits":{"backend/origin":{"became":"0a","fields":{"port":{"was":"1b"}}}}}]}`), &i.state.Private))
	assert.Equal(t, "2 backend port", i.undone(edited(nil)))
	assert.Empty(t, i.undone(edited(model.Blocks{catalog.Backend: {object("origin", "address", "b", "port", 81)}})))
}
