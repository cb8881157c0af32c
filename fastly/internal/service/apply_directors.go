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

const directorBackends = "backends"

// links returns the backends of every director, owned or not.
func (d *draft) links() map[string][]string {
	links := map[string][]string{}
	for name, director := range d.objects[catalog.Director] {
		links[name] = director[directorBackends].List
	}
	return links
}

// relink gives each director the backends that it should have. Recreating a backend or a director breaks its links, so those
// are made again.
func (d *draft) relink(ctx context.Context, before map[string][]string, changes []Change) error {
	wanted, broken := maps.Clone(before), map[string]bool{}
	for _, change := range changes {
		name := change.Object().Name()
		switch {
		case change.Kind.Name == catalog.Backend && change.Action == Recreate:
			broken[name] = true
		case change.Kind.Name == catalog.Director:
			if wanted[name] = change.After[directorBackends].List; change.Action != Update {
				before[name] = nil
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.objects[catalog.Director])) {
		director := d.objects[catalog.Director][name]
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
		d.objects[catalog.Director][name] = director.With(directorBackends, catalog.Value{List: wanted[name]})
	}
	return nil
}
