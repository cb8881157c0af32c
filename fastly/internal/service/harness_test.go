package service_test

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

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

func TestMain(m *testing.M) {
	// The sweeps make much garbage and keep almost nothing, so by default the collector would run all the time.
	debug.SetGCPercent(2000)
	m.Run()
}

type tester interface {
	require.TestingT
	Helper()
}

// run does with the engine what Terraform does with the provider.
type run struct {
	t        tester
	emulator *emulator.Server
	engine   service.Engine
	state    model.State
	warnings []string
}

func newRun(t tester) *run { return newRunWith(t, emulator.Options{}) }

func newRunWith(t tester, options emulator.Options) *run {
	r := &run{t: t, emulator: emulator.New(options)}
	client, err := api.New(api.Config{
		BaseURL: "http://127.0.0.1:1", Network: servicetest.Network{Handler: r.emulator},
		Token: "token", MaxRetries: 2, RetryWait: time.Microsecond, MaxParallelRequests: 4,
	})
	require.NoError(t, err)
	r.engine = service.Engine{Client: client, ListChanges: report.ListChanges, Warn: func(title, _ string) { r.warnings = append(r.warnings, title) }}
	return r
}

func configOf(blocks model.Blocks) model.State {
	config := model.State{Type: catalog.Delivery, OwnsAllKinds: true, ManagesVersions: true, Activate: true, ForceDestroy: true, Blocks: maps.Clone(blocks)}
	for _, kind := range []string{catalog.Service, catalog.Settings, catalog.HTTP3} {
		if config.Blocks[kind] == nil {
			config.Blocks[kind] = []catalog.Object{{catalog.NameField: {Text: "www"}}}
		}
	}
	return config
}

// plan refreshes the state and then plans, as Terraform does.
func (r *run) plan(ctx context.Context, config model.State) (prior model.State, proposal service.Proposal, err error) {
	prior, r.engine.Ledger, r.engine.Account = model.InitialState(config), &ledger.Ledger{}, &service.AccountCache{}
	if r.state.ID != "" {
		if prior, err = r.engine.Refresh(ctx, r.state); err != nil {
			return prior, proposal, err
		}
		r.state = prior
	}
	if proposal, err = r.engine.Plan(prior, planner.Config{State: config}); err == nil {
		proposal, err = r.engine.Review(ctx, prior, proposal)
	}
	return prior, proposal, err
}

func (r *run) apply(ctx context.Context, config model.State) error {
	prior, proposal, err := r.plan(ctx, config)
	switch {
	case err != nil:
	case prior.ID == "":
		r.state, err = r.engine.Create(ctx, proposal.Planned, config)
	default:
		r.state, err = r.engine.Update(ctx, prior, proposal.Planned, config)
	}
	return err
}

// converge applies, and requires that nothing is left to do.
func (r *run) converge(config model.State) {
	r.t.Helper()
	require.NoError(r.t, r.apply(context.Background(), config))
	_, proposal, err := r.plan(context.Background(), config)
	require.NoError(r.t, err)
	title, detail := report.Summary(proposal, true)
	require.Empty(r.t, title, detail)
}

// live imports the service afresh, so that nothing in the result comes from cached state.
func (r *run) live(id string) model.State {
	r.t.Helper()
	imported, err := r.engine.Refresh(context.Background(), model.State{ID: id, OwnsAllKinds: true, ManagesVersions: true})
	require.NoError(r.t, err)
	return imported
}

// versioned writes out what a state says of a version, so that two states can be compared.
func versioned(s model.State) string {
	var lines []string
	for _, kind := range catalog.For(catalog.Delivery) {
		for position, object := range s.Blocks[kind.Name] {
			line := kind.Name + map[bool]string{true: fmt.Sprint(position)}[kind.Shape == catalog.Ordered]
			for i := range kind.Fields {
				field := &kind.Fields[i]
				value, set := object[field.Name]
				if !set {
					value = field.Default
				}
				if field.Role == catalog.Versioned || field.IsInline() {
					line += fmt.Sprintf(" %s=%v", field.Name, field.Canonical(value))
				}
			}
			if !kind.Versionless {
				lines = append(lines, line)
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

var object, one, join = servicetest.Object, servicetest.One, servicetest.Join

func limiter(name string, pairs ...any) catalog.Object {
	return object(name, append([]any{"action", "log_only", "client_key", "req.url", "http_methods", "GET", "rps_limit", 10, "window_size", 1, "penalty_box_duration", 1}, pairs...)...)
}

func listing(names ...string) model.State {
	config := configOf(model.Blocks{})
	config.AddDomainList(model.DomainList{IsSet: true, Names: names}, nil)
	return config
}

// send acts as someone else, with requests as servicetest.Send takes them.
func (r *run) send(requests ...string) api.Record {
	return servicetest.Send(r.t, r.emulator, r.state.ID, requests...)
}

// writes returns the engine's writes since the last call.
func (r *run) writes() []string { return servicetest.Writes(r.emulator, r.state.ID) }

// started returns a run whose service has the blocks in its active version 1.
func started(t *testing.T, blocks ...model.Blocks) *run {
	r := newRun(t)
	require.NoError(t, r.apply(t.Context(), configOf(join(blocks...))))
	r.writes()
	return r
}

func asDraft(config model.State) model.State {
	config.Activate = false
	return config
}
