package service

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// draft is a version that is being written. It tracks the version's objects, by kind and name, from Fastly's replies.
type draft struct {
	version
	kinds   catalog.Kinds
	objects map[string]map[string]catalog.Object
	// stored has, by objectKey, the objects whose write succeeded. Sent is UnfinishedDraft.Sent, and recreated is as in continuation.
	stored    map[string]bool
	sent      map[string]string
	recreated map[string]api.Record
}

// unreadDraft returns a draft of which no kind has been read yet.
func unreadDraft(kinds catalog.Kinds) *draft {
	return &draft{kinds: kinds, objects: map[string]map[string]catalog.Object{}, stored: map[string]bool{}, sent: map[string]string{}}
}

func newDraft(v version, kinds catalog.Kinds, base Blocks) *draft {
	d := unreadDraft(kinds)
	d.version = v
	for _, kind := range kinds {
		d.objects[kind.Name] = byKey(kind, base[kind.Name])
	}
	return d
}

func (d *draft) blocks() Blocks {
	content := Blocks{}
	for kind, objects := range d.objects {
		content[kind] = slices.Collect(maps.Values(objects))
	}
	return content
}

// copyIDs gives each block the ID that its object has in the draft. A block whose object has none gets the fallback.
func (d *draft) copyIDs(blocks Blocks, fallback catalog.Value) {
	for _, kind := range d.kinds {
		id := idField(kind)
		if id == nil {
			continue
		}
		for position, object := range blocks[kind.Name] {
			value := d.objects[kind.Name][kind.Key(object)][id.Name]
			if value.Text == "" {
				value = fallback
			}
			blocks[kind.Name][position] = object.With(id.Name, value)
		}
	}
}

// readClonedIDs reads the IDs that change with every clone.
func (d *draft) readClonedIDs(ctx context.Context) error {
	for _, kind := range d.kinds {
		if id := idField(kind); id != nil && id.ChangesOnClone && len(d.objects[kind.Name]) > 0 {
			objects, err := d.list(ctx, kind)
			if err != nil {
				return err
			}
			d.objects[kind.Name] = byKey(kind, objects)
		}
	}
	return nil
}

// write makes the changes in an order that Fastly accepts: the deletions that are in the way, the objects that others refer
// to, the objects that refer to them, and the other deletions last.
func (d *draft) write(ctx context.Context, changes []Change) error {
	links := d.links()
	fieldsNotInCatalog := make([]api.Record, len(changes))
	for i, change := range slices.Backward(changes) {
		if !change.deleteFirst {
			fieldsNotInCatalog[i] = d.recreated[objectKey(change.Kind, change.Object())]
			continue
		}
		var err error
		if change.Action == Recreate {
			fieldsNotInCatalog[i], err = d.fieldsNotInCatalog(ctx, change.Kind, d.current(change))
		}
		if err == nil {
			err = d.delete(ctx, change)
		}
		if err != nil {
			return d.failed(change, err)
		}
	}
	for i, change := range changes {
		if err := d.store(ctx, change, fieldsNotInCatalog[i]); err != nil {
			return d.failed(change, err)
		}
	}
	if err := d.relink(ctx, links, changes); err != nil {
		return err
	}
	for _, change := range slices.Backward(changes) {
		if change.Action != Delete || change.deleteFirst {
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
	if reason, _ := api.Refusal(err, http.StatusBadRequest); strings.Contains(reason, "taken by service") {
		err = fmt.Errorf("%w\n\nRemove the domain from that service, and apply again. If this apply has removed it, no service serves it until then", err)
	}
	return fmt.Errorf("%s %s in version %d: %w", verbs[change.Action], Label(change.Kind, change.Object()), d.Number, err)
}

// current returns a change's object as the draft has it, with Fastly's own spelling of its name, and its ID.
func (d *draft) current(change Change) catalog.Object {
	return d.objects[change.Kind.Name][change.Kind.Key(change.Object())]
}

func (d *draft) delete(ctx context.Context, change Change) error {
	err := d.remove(ctx, change.Kind, d.current(change))
	delete(d.objects[change.Kind.Name], change.Kind.Key(change.Before))
	return err
}

func (d *draft) store(ctx context.Context, change Change, fieldsNotInCatalog api.Record) error {
	if change.Action == Delete || change.onlyLinks() {
		return nil
	}
	change.Before = d.current(change)
	reply, err := d.put(ctx, change, fieldsNotInCatalog)
	d.recordSent(change, err == nil)
	d.stored[objectKey(change.Kind, change.After)] = err == nil
	stored := maps.Clone(change.After)
	maps.Copy(stored, reply)
	d.objects[change.Kind.Name][change.Kind.Key(change.After)] = stored
	return err
}
