package visitors

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/simulate"
	"terraform-provider-fastly/fastly/internal/vcl/builtin"
	"terraform-provider-fastly/fastly/internal/vcl/run"
)

// causesOf returns the blocks that have changed and now treat the request differently, and the dictionaries and ACLs that give
// it another answer. A block that only reacts to one of those is no cause.
func (v visit) causesOf(ctx context.Context, found finding) (causes []string) {
	switch {
	case v.after == nil && v.before.other == nil:
		return []string{"destroying the service"}
	case v.after == nil:
		return []string{"removing the domain"}
	case v.before == nil && v.after.other == nil:
		return []string{"creating the service"}
	case v.before == nil:
		return []string{"adding the domain"}
	case v.before != v.after.other:
		return []string{"taking the domain from " + v.before.Name}
	}
	v.after.compared.Do(func() { v.after.changed = simulate.ChangedBlocks(v.before.service, v.after.service) })
	if slices.ContainsFunc(found.differences, difference{field: backendAddress}.isOf) {
		causes = append(causes, v.after.service.BlockOf(found.after.Backend))
	}
	if v.kind != traced {
		found, _ = v.replay(ctx, traced, found.repeated)
	}
	// The first request stores what the second finds, so the cause may be in either.
	for _, a := range []answers{found.first, found.answers} {
		if a.before != nil && a.after != nil {
			causes = append(causes, v.causesIn(a.before.Detail, a.after.Detail)...)
		}
	}
	if causes == nil {
		return []string{"the service's settings"}
	}
	slices.Sort(causes)
	return slices.Compact(causes)
}

func (r route) causesIn(before, after *run.Result) (causes []string) {
	changed := r.after.changed
	for _, was := range before.Lookups {
		for _, is := range after.Lookups {
			if was.Block == is.Block && was.Key == is.Key && was != is {
				causes = append(causes, is.Block)
			}
		}
	}
	was, is := stepsByBlock(before, changed), stepsByBlock(after, changed)
	for _, steps := range []map[string][]action{was, is} {
		for block := range steps {
			if !slices.Equal(was[block], is[block]) && !isCutOff(was[block], is[block], after) {
				causes = append(causes, block)
			}
		}
	}
	if causes != nil {
		return causes
	}
	// A backend's override_host, or a block's priority, makes a difference although the block does what it did.
	for block := range is {
		causes = append(causes, block)
	}
	sent, service := after.Backend, r.after.service
	if sent == nil {
		sent, service = before.Backend, r.before.service
	}
	if sent != nil {
		if block := service.BlockOf(sent.Backend); changed[block] {
			causes = append(causes, block)
		}
	}
	return causes
}

// isCutOff reports whether a block has stopped acting only because the request is now answered in vcl_recv, so that it meets
// neither the cache nor a backend.
func isCutOff(was, is []action, after *run.Result) bool {
	return is == nil && after.Cache == "" && !slices.ContainsFunc(was, func(done action) bool { return !done.needsLookup })
}

// action is a step without its line, which moves when lines are added above it.
type action struct {
	text  string
	value simulate.Text
	// needsLookup is true if the step matters only to a request that goes on to the cache or a backend.
	needsLookup bool
}

func stepsByBlock(result *run.Result, changed map[string]bool) map[string][]action {
	steps := map[string][]action{}
	for i := range result.Steps {
		if step := &result.Steps[i]; changed[step.Place.Block] {
			done := action{text: step.Text, needsLookup: step.Type == builtin.Backend || step.Subroutine&(builtin.Hit|builtin.Miss|builtin.Pass|builtin.Fetch) != 0}
			if step.Value != nil {
				done.value = *step.Value
			}
			steps[step.Place.Block] = append(steps[step.Place.Block], done)
		}
	}
	return steps
}
