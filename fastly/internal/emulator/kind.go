package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

// kind declares one collection of versioned objects.
type kind struct {
	path      string // under the version
	model     string // its name in a 404
	namespace string // its name in a 409; kinds that share one share their names. Empty allows duplicates
	fields    schema
	embedding embedding

	itemPath        string // when not {path}/{key}; the kind's own file then registers it
	vclOnly         bool
	hasID           bool
	keyedByID       bool
	versionAsDigits bool
	noDeletedAt     bool

	// settle derives and cross-checks values before the name is checked for duplicates.
	settle []func(*write) error
	// stored and removed keep up whatever lives outside the object.
	stored  func(*write)
	removed func(*call, *object)
	// cloned gives the object that a clone holds in place of the original.
	cloned func(a *account, clone *version, original *object) *object
	// decorate adjusts every rendering, and echo only the reply to an update.
	decorate func(c *call, v *version, o *object, out wire)
	echo     func(w *write, out wire)
}

// write is a create or an update in progress.
type write struct {
	*call
	kind  *kind
	prior *object // nil for a create
	next  *object
}

func objectRoutes(r *router) {
	for _, k := range kinds {
		collection := versionPath + "/" + k.path
		r.classic(http.MethodGet, collection, k.list)
		r.classic(http.MethodPost, collection, inDraft(k.create))
		if k.itemPath == "" {
			k.itemRoutes(r, collection+"/{key}", func(h handler) handler { return h })
		}
	}
}

// itemRoutes registers the routes of one object. locate may fill in what the path does not name.
func (k *kind) itemRoutes(r *router, path string, locate func(handler) handler) {
	r.classic(http.MethodGet, path, locate(k.withObject(k.get)))
	r.classic(http.MethodPut, path, locate(inDraft(k.withObject(k.save))))
	r.classic(http.MethodDelete, path, locate(inDraft(k.withObject(k.delete))))
}

func (k *kind) keyColumn() string {
	if k.keyedByID {
		return "id"
	}
	return "name"
}

func (k *kind) key(o *object) string {
	if k.keyedByID {
		return o.id
	}
	return o.name()
}

func (k *kind) withObject(h func(*call, *object) (any, error)) handler {
	return func(c *call) (any, error) {
		o := c.version.objects[k][c.path["key"]]
		if o == nil {
			return nil, c.version.missing(k.model, map[string]string{k.keyColumn(): c.path["key"]})
		}
		return h(c, o)
	}
}

func (k *kind) list(c *call) (any, error) { return k.renderAll(c, c.version), nil }

func (k *kind) get(c *call, o *object) (any, error) { return k.render(c, c.version, o), nil }

func (k *kind) create(c *call) (any, error) {
	if k.vclOnly && c.service.isCompute() {
		return nil, badRequest("A Compute service cannot have a %s", k.model)
	}
	return k.save(c, nil)
}

// save creates an object, or updates prior with only the fields that were sent.
func (k *kind) save(c *call, prior *object) (any, error) {
	w, err := k.prepare(c, prior)
	if err != nil {
		return nil, err
	}
	if prior != nil {
		c.version.remove(k, prior)
	}
	c.version.put(k, w.next)
	if k.stored != nil {
		k.stored(w)
	}
	return k.renderWrite(w), nil
}

func (k *kind) prepare(c *call, prior *object) (w *write, err error) {
	w = &write{call: c, kind: k, prior: prior, next: &object{id: newID(), stamps: stampsAt(c.now)}}
	var priorValues record
	if prior != nil {
		w.next.id, w.next.created, priorValues = prior.id, prior.created, prior.values
	}
	if w.next.values, err = k.fields.merge(priorValues, c.params); err != nil {
		return nil, err
	}
	for _, normalize := range k.settle {
		if err := normalize(w); err != nil {
			return nil, err
		}
	}
	if err := k.checkName(w); err != nil {
		return nil, err
	}
	if err := k.fields.validate(w.next.values); err != nil {
		return nil, err
	}
	return w, k.checkReferences(w)
}

func (w *write) renames() bool { return w.prior != nil && w.prior.name() != w.next.name() }

func (w *write) keepsName() bool { return w.prior != nil && w.prior.name() == w.next.name() }

func (k *kind) allowsDuplicateNames() bool { return k.namespace == "" }

func (k *kind) checkName(w *write) error {
	if k.allowsDuplicateNames() || w.keepsName() {
		return nil
	}
	for other := range w.version.objects {
		if other.namespace == k.namespace && w.version.hasName(other, w.next.name()) {
			return duplicate(k.namespace, w.next.name())
		}
	}
	if w.renames() {
		return k.checkUnused(w.version, w.prior)
	}
	return nil
}

func (k *kind) delete(c *call, o *object) (any, error) {
	if err := k.checkUnused(c.version, o); err != nil {
		return nil, err
	}
	c.version.remove(k, o)
	if k.removed != nil {
		k.removed(c, o)
	}
	return statusOK(), nil
}

// renderContent gives what an object's own endpoint and /details have in common.
func (k *kind) renderContent(c *call, v *version, o *object) wire {
	out := k.fields.render(o.values)
	if k.hasID {
		out["id"] = o.id
	}
	if k.decorate != nil {
		k.decorate(c, v, o, out)
	}
	return out
}

func (k *kind) render(c *call, v *version, o *object) wire {
	out := v.own(o.addTo(k.renderContent(c, v, o)))
	if !k.noDeletedAt {
		out["deleted_at"] = nil
	}
	if k.versionAsDigits {
		out["version"] = strconv.Itoa(v.number)
	}
	return out
}

func (k *kind) renderAll(c *call, v *version) []wire {
	out := []wire{}
	for _, o := range shuffled(c.account, v.sorted(k)) {
		out = append(out, k.render(c, v, o))
	}
	return out
}

// renderWrite is the reply to a write, which differs from what a read then gives.
func (k *kind) renderWrite(w *write) wire {
	out := k.render(w.call, w.version, w.next)
	for _, f := range k.fields {
		if f.echoesNumbers && w.params[f.name].number {
			out[f.name] = atoi(w.next.values[f.name])
		}
	}
	if w.prior != nil {
		w.prior.addTo(out)
		if k.echo != nil {
			k.echo(w, out)
		}
	}
	return out
}

func (v *version) put(k *kind, o *object) {
	if v.objects[k] == nil {
		v.objects[k] = map[string]*object{}
	}
	v.objects[k][k.key(o)] = o
	v.countUses(k, o, +1)
}

func (v *version) remove(k *kind, o *object) {
	delete(v.objects[k], k.key(o))
	v.countUses(k, o, -1)
}

func (v *version) hasName(k *kind, name string) bool {
	if !k.keyedByID {
		return v.objects[k][name] != nil
	}
	for _, o := range v.objects[k] {
		if o.name() == name {
			return true
		}
	}
	return false
}

func (v *version) sorted(k *kind) []*object {
	return slices.SortedFunc(maps.Values(v.objects[k]), func(a, b *object) int { return cmp.Compare(a.name(), b.name()) })
}
