package service

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

const members = "backends"

// links are the backends of each director, ours or not.
func (d *draft) links() map[string][]string {
	links := map[string][]string{}
	for name, director := range d.holds[catalog.Director] {
		links[name] = director[members].List
	}
	return links
}

// relink gives each director the backends that it should have, also where a recreation broke the link.
func (d *draft) relink(ctx context.Context, before map[string][]string, changes []Change) error {
	wanted, broken := maps.Clone(before), map[string]bool{}
	for _, change := range changes {
		name := change.object().Name()
		switch {
		case change.Kind.Name == catalog.Backend && change.Action == Recreate:
			broken[name] = true
		case change.Kind.Name == catalog.Director:
			if wanted[name] = change.After[members].List; change.Action != Update {
				before[name] = nil
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.holds[catalog.Director])) {
		director := d.holds[catalog.Director][name]
		for _, backend := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before[name], wanted[name])))) {
			request := api.Request{Method: http.MethodPost, Path: d.Path("director", director.Name(), "backend", backend), Idempotent: true}
			done := http.StatusConflict
			if !slices.Contains(wanted[name], backend) {
				request.Method, done = http.MethodDelete, http.StatusNotFound
			} else if slices.Contains(before[name], backend) && !broken[backend] {
				continue
			}
			if err := d.do(ctx, request, nil); err != nil && !refused(err, done) {
				return fmt.Errorf("linking director %q and backend %q in version %d: %w", name, backend, d.Number, err)
			}
		}
		d.holds[catalog.Director][name] = director.With(members, catalog.Value{List: wanted[name]})
	}
	return nil
}
