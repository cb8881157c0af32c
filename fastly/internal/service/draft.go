package service

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// draft is a version being written, and what it holds as far as Fastly has said.
type draft struct {
	version
	kinds catalog.Kinds
	holds map[string]map[string]catalog.Object
}

func newDraft(v version, kinds catalog.Kinds, base Blocks) *draft {
	d := &draft{version: v, kinds: kinds, holds: map[string]map[string]catalog.Object{}}
	for _, kind := range kinds {
		d.holds[kind.Name] = byKey(kind, base[kind.Name])
	}
	return d
}

func (d *draft) content() Blocks {
	content := Blocks{}
	for kind, objects := range d.holds {
		content[kind] = slices.Collect(maps.Values(objects))
	}
	return content
}

// copyIDs gives blocks the IDs that their objects have in the draft, or else missing.
func (d *draft) copyIDs(blocks Blocks, missing catalog.Value) {
	for _, kind := range d.kinds {
		id := idField(kind)
		if id == nil {
			continue
		}
		for position, object := range blocks[kind.Name] {
			value := d.holds[kind.Name][kind.Key(object)][id.Name]
			if value.Text == "" {
				value = missing
			}
			blocks[kind.Name][position] = object.With(id.Name, value)
		}
	}
}

// renewIDs learns the IDs that the clone changed.
func (d *draft) renewIDs(ctx context.Context) error {
	for _, kind := range d.kinds {
		if id := idField(kind); id != nil && id.ChangesOnClone && len(d.holds[kind.Name]) > 0 {
			objects, err := d.list(ctx, kind)
			if err != nil {
				return err
			}
			d.holds[kind.Name] = byKey(kind, objects)
		}
	}
	return nil
}

// write makes the changes: first the deletions that are in the way, then what is referred to, then its users, and the other deletions last.
func (d *draft) write(ctx context.Context, changes []Change) error {
	links := d.links()
	undeclared := make([]api.Record, len(changes))
	for i, change := range slices.Backward(changes) {
		if !change.early {
			continue
		}
		var err error
		if change.Action == Recreate {
			undeclared[i], err = d.undeclared(ctx, change.Kind, d.current(change))
		}
		if err == nil {
			err = d.delete(ctx, change)
		}
		if err != nil {
			return d.failed(change, err)
		}
	}
	for i, change := range changes {
		if err := d.store(ctx, change, undeclared[i]); err != nil {
			return d.failed(change, err)
		}
	}
	if err := d.relink(ctx, links, changes); err != nil {
		return err
	}
	for _, change := range slices.Backward(changes) {
		if change.Action != Delete || change.early {
			continue
		}
		if err := d.delete(ctx, change); err != nil {
			return d.failed(change, err)
		}
	}
	return nil
}

var verbs = map[Action]string{Create: "creating", Update: "updating", Recreate: "recreating", Delete: "deleting"}

func (d *draft) failed(change Change, err error) error {
	return fmt.Errorf("%s %s in version %d: %w", verbs[change.Action], label(change.Kind, change.object()), d.Number, err)
}

// current is a change's object as the draft holds it, with Fastly's own name and ID.
func (d *draft) current(change Change) catalog.Object {
	return d.holds[change.Kind.Name][change.Kind.Key(change.object())]
}

func (d *draft) delete(ctx context.Context, change Change) error {
	err := d.remove(ctx, change.Kind, d.current(change))
	delete(d.holds[change.Kind.Name], change.Kind.Key(change.Before))
	return err
}

func (d *draft) store(ctx context.Context, change Change, undeclared api.Record) error {
	onlyLinks := change.Action == Update && len(change.Fields) == 1 && change.Fields[0].IsMembership
	if change.Action == Delete || onlyLinks {
		return nil
	}
	change.Before = d.current(change)
	reply, err := d.put(ctx, change, undeclared)
	stored := maps.Clone(change.After)
	maps.Copy(stored, reply)
	d.holds[change.Kind.Name][change.Kind.Key(change.After)] = stored
	return err
}
