//go:build !race

package service_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func listing(names ...string) model.State {
	config := configOf(model.Blocks{})
	config.AddDomainList(model.DomainList{IsSet: true, Names: names}, nil)
	return config
}

func TestAListedDomainKeepsTheCommentThatIsLive(t *testing.T) {
	names := []string{"a.example.com", "b.example.com", "c.example.com", "d.example.com", "e.example.com"}
	drafted := func(config model.State) model.State { config.Activate = false; return config }
	for name, between := range map[string]func(*testing.T, *run){
		"a draft drops it": func(_ *testing.T, r *run) { r.converge(drafted(listing("b.example.com"))) },
		"a draft drops it, and another has it again": func(_ *testing.T, r *run) {
			r.converge(drafted(listing("b.example.com")))
			r.converge(drafted(listing(names...)))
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
