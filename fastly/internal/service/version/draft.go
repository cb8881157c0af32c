package version

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Draft is a version that is being written. It tracks the version's objects, by kind and name, from Fastly's replies.
type Draft struct {
	Version
	Kinds   catalog.Kinds
	Objects model.ObjectIndex
	// Stored has, by ObjectKey, the objects whose write succeeded. Sent is UnfinishedDraft.Sent, and recreated is as in continuation.
	Stored    map[string]bool
	Sent      map[string]string
	Recreated map[string]api.Record
}

// NewDraft takes the objects that have been read. A kind that the index lacks has not.
func NewDraft(v Version, kinds catalog.Kinds, read model.ObjectIndex) *Draft {
	return &Draft{Version: v, Kinds: kinds, Objects: read, Stored: map[string]bool{}, Sent: map[string]string{}}
}

// CopyIDs gives each block the ID that its object has in the draft. A block whose object has none gets the fallback.
func (d *Draft) CopyIDs(blocks model.Blocks, fallback catalog.Value) {
	for _, kind := range d.Kinds {
		id := model.IDField(kind)
		if id == nil {
			continue
		}
		for position, object := range blocks[kind.Name] {
			value := d.Objects[kind.Name][kind.Key(object)][id.Name]
			if value.Text == "" {
				value = fallback
			}
			blocks[kind.Name][position] = object.With(id.Name, value)
		}
	}
}

// ReadClonedIDs reads the IDs that change with every clone.
func (d *Draft) ReadClonedIDs(ctx context.Context) error {
	for _, kind := range d.Kinds {
		if id := model.IDField(kind); id != nil && id.ChangesOnClone && len(d.Objects[kind.Name]) > 0 {
			objects, err := d.List(ctx, kind)
			if err != nil {
				return err
			}
			d.Objects[kind.Name] = model.ByKey(kind, objects)
		}
	}
	return nil
}

// Write makes the changes in an order that Fastly accepts: the deletions that are in the way, the objects that others refer
// to, the objects that refer to them, and the other deletions last.
func (d *Draft) Write(ctx context.Context, changes []model.Change) error {
	links := d.Links()
	fieldsNotInCatalog := make([]api.Record, len(changes))
	for i, change := range slices.Backward(changes) {
		if !change.DeleteFirst {
			fieldsNotInCatalog[i] = d.Recreated[model.ObjectKey(change.Kind, change.Object())]
			continue
		}
		var err error
		if change.Action == model.Recreate {
			fieldsNotInCatalog[i], err = d.fieldsNotInCatalog(ctx, change.Kind, d.Objects.ObjectOf(change))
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
	if err := d.Relink(ctx, links, changes); err != nil {
		return err
	}
	for _, change := range slices.Backward(changes) {
		if change.Action != model.Delete || change.DeleteFirst {
			continue
		}
		if err := d.delete(ctx, change); err != nil {
			return d.failed(change, err)
		}
	}
	return nil
}

var verbs = map[model.Action]string{model.Create: "creating", model.Update: "updating", model.Recreate: "recreating", model.Delete: "deleting"}

func (d *Draft) failed(change model.Change, err error) error {
	if reason, _ := api.Refusal(err, http.StatusBadRequest); strings.Contains(reason, "taken by service") {
		err = fmt.Errorf("%w\n\nRemove the domain from that service, and apply again. If this apply has removed it, no service serves it until then", err)
	}
	return fmt.Errorf("%s %s in version %d: %w", verbs[change.Action], model.Label(change.Kind, change.Object()), d.Number, err)
}

func (d *Draft) delete(ctx context.Context, change model.Change) error {
	err := d.remove(ctx, change.Kind, d.Objects.ObjectOf(change))
	delete(d.Objects[change.Kind.Name], change.Kind.Key(change.Before))
	return err
}

func (d *Draft) store(ctx context.Context, change model.Change, fieldsNotInCatalog api.Record) error {
	if change.Action == model.Delete || change.OnlyLinks() {
		return nil
	}
	change.Before = d.Objects.ObjectOf(change)
	reply, err := d.put(ctx, change, fieldsNotInCatalog)
	d.recordSent(change, err == nil)
	d.Stored[model.ObjectKey(change.Kind, change.After)] = err == nil
	stored := maps.Clone(change.After)
	maps.Copy(stored, reply)
	d.Objects[change.Kind.Name][change.Kind.Key(change.After)] = stored
	return err
}

// Links returns the backends of every director, owned or not.
func (d *Draft) Links() map[string][]string {
	links := map[string][]string{}
	for name, director := range d.Objects[catalog.Director] {
		links[name] = director[model.DirectorBackends].List
	}
	return links
}

// Relink gives each director the backends that it should have. Recreating a backend or a director breaks its links, so those
// are made again.
func (d *Draft) Relink(ctx context.Context, before map[string][]string, changes []model.Change) error {
	wanted, broken := maps.Clone(before), map[string]bool{}
	for _, change := range changes {
		name := change.Object().Name()
		switch {
		case change.Kind.Name == catalog.Backend && change.Action == model.Recreate:
			broken[name] = true
		case change.Kind.Name == catalog.Director:
			if wanted[name] = change.After[model.DirectorBackends].List; change.Action != model.Update {
				before[name] = nil
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Objects[catalog.Director])) {
		director := d.Objects[catalog.Director][name]
		for _, backend := range model.SortedSet(before[name], wanted[name]) {
			request := api.Request{Method: http.MethodPost, Path: d.Path("director", director.Name(), "backend", backend), Idempotent: true}
			done := http.StatusConflict
			if !slices.Contains(wanted[name], backend) {
				request.Method, done = http.MethodDelete, http.StatusNotFound
			} else if slices.Contains(before[name], backend) && !broken[backend] {
				continue
			}
			if err := d.do(ctx, request, nil); err != nil && !api.IsRefusal(err, done) {
				return fmt.Errorf("linking director %q and backend %q in version %d: %w", name, backend, d.Number, err)
			}
		}
		d.Objects[catalog.Director][name] = director.With(model.DirectorBackends, catalog.Value{List: wanted[name]})
	}
	return nil
}

// recordSent notes what a write sends of the fields that may not read as they were sent.
func (d *Draft) recordSent(change model.Change, confirmed bool) {
	for field := range model.EachField(change.Kind.Fields) {
		if !model.MayNotReadAsSent(field) || change.Action == model.Update && !change.Touches(field.Name) {
			continue
		}
		sent, value := model.SentOtherValue, change.After[field.Name]
		switch {
		case !confirmed:
		case field.IsEmpty(value):
			sent = ""
		case field.Secrecy == catalog.Fingerprinted:
			sent = field.Canonical(value).Text
		}
		d.Sent[model.FieldKey(change.Kind, change.After, field)] = sent
	}
}
