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
	objects objectIndex
	// stored has, by objectKey, the objects whose write succeeded. Sent is UnfinishedDraft.Sent, and recreated is as in continuation.
	stored    map[string]bool
	sent      map[string]string
	recreated map[string]api.Record
}

// newDraft takes the objects that have been read. A kind that the index lacks has not.
func newDraft(v version, kinds catalog.Kinds, read objectIndex) *draft {
	return &draft{version: v, kinds: kinds, objects: read, stored: map[string]bool{}, sent: map[string]string{}}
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
			fieldsNotInCatalog[i], err = d.fieldsNotInCatalog(ctx, change.Kind, d.objects.objectOf(change))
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

func (d *draft) delete(ctx context.Context, change Change) error {
	err := d.remove(ctx, change.Kind, d.objects.objectOf(change))
	delete(d.objects[change.Kind.Name], change.Kind.Key(change.Before))
	return err
}

func (d *draft) store(ctx context.Context, change Change, fieldsNotInCatalog api.Record) error {
	if change.Action == Delete || change.onlyLinks() {
		return nil
	}
	change.Before = d.objects.objectOf(change)
	reply, err := d.put(ctx, change, fieldsNotInCatalog)
	d.recordSent(change, err == nil)
	d.stored[objectKey(change.Kind, change.After)] = err == nil
	stored := maps.Clone(change.After)
	maps.Copy(stored, reply)
	d.objects[change.Kind.Name][change.Kind.Key(change.After)] = stored
	return err
}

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
		for _, backend := range sortedSet(before[name], wanted[name]) {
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

// recordSent notes what a write sends of the fields that may not read as they were sent.
func (d *draft) recordSent(change Change, confirmed bool) {
	for field := range eachField(change.Kind.Fields) {
		if !mayNotReadAsSent(field) || change.Action == Update && !change.touches(field.Name) {
			continue
		}
		sent, value := sentOtherValue, change.After[field.Name]
		switch {
		case !confirmed:
		case field.IsEmpty(value):
			sent = ""
		case field.Secrecy == catalog.Fingerprinted:
			sent = field.Canonical(value).Text
		}
		d.sent[fieldKey(change.Kind, change.After, field)] = sent
	}
}
