package service

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// Shelf lets the resources of one Terraform run share what they have read of each version. The zero value is ready.
type Shelf struct{ services sync.Map }

// shelved is one service. Whoever holds its mutex may read and write all of its versions.
type shelved struct {
	mutex    sync.Mutex
	details  *api.Details
	versions map[int]*openVersion
	// claimed are the objects that a resource has taken as its own in this run, by version. A resource that had one
	// of them before must not delete it: when a list shifts under count, each resource takes its neighbour's name.
	claimed map[int]map[reference]bool
}

// openVersion is a draft whose kinds are read when first needed.
type openVersion struct {
	draft
	expansion api.VersionDetails
	locked    bool
	claimed   map[reference]bool
}

var errNoVersion = errors.New("clone one, then pin its number")

func (s *Shelf) take(serviceID string) (service *shelved, putBack func()) {
	entry, _ := s.services.LoadOrStore(serviceID, &shelved{versions: map[int]*openVersion{}, claimed: map[int]map[reference]bool{}})
	service = entry.(*shelved)
	service.mutex.Lock()
	return service, service.mutex.Unlock
}

// read fills in details, and reads them again for a version that may have been cloned since.
func (s *shelved) read(ctx context.Context, a Account, ref api.VersionRef) error {
	if s.details != nil && ref.Number <= s.details.LatestVersion() {
		return nil
	}
	details, err := a.details(ctx, State{ID: ref.Service})
	if err == nil {
		s.details = &details
	}
	return err
}

func (s *shelved) open(ctx context.Context, a Account, ref api.VersionRef) (*openVersion, error) {
	if err := s.read(ctx, a, ref); err != nil {
		return nil, err
	}
	summary, exists := s.details.Version(ref.Number)
	if !exists {
		return nil, fmt.Errorf("service %s has no version %d: %w", ref.Service, ref.Number, errNoVersion)
	}
	if s.versions[ref.Number] == nil {
		expansion := s.details.VersionDetails(ref.Number)
		if expansion == nil {
			details, err := a.details(ctx, State{ID: ref.Service, Cloned: ref.Number})
			if err != nil {
				return nil, err
			}
			expansion = details.VersionDetails(ref.Number)
		}
		opened := draft{kinds: catalog.For(TypeOf(s.details.Service)), holds: map[string]map[string]catalog.Object{}}
		s.versions[ref.Number] = &openVersion{draft: opened, expansion: expansion, locked: !summary.Editable()}
	}
	if s.claimed[ref.Number] == nil {
		s.claimed[ref.Number] = map[reference]bool{}
	}
	v := s.versions[ref.Number]
	v.claimed = s.claimed[ref.Number]
	v.version = version{Account: a, VersionRef: ref, keys: keyring{}}
	return v, nil
}

// forget is for after a failed write, when what the version holds is in doubt.
func (s *shelved) forget() { s.details, s.versions = nil, map[int]*openVersion{} }

// identity names the object of a per-object resource.
func (v *openVersion) identity(blocks Blocks) reference {
	for _, kind := range v.kinds {
		if object := blocks.One(kind.Name); object != nil {
			return reference{kind.Name, kind.Key(object)}
		}
	}
	return reference{}
}

// load reads those of the kinds that the service can have.
func (v *openVersion) load(ctx context.Context, names ...string) (err error) {
	for _, name := range names {
		kind := v.kinds.Get(name)
		if kind == nil || v.holds[name] != nil {
			continue
		}
		objects, whole := embedded(kind, v.expansion)
		if !whole {
			if objects, err = v.list(ctx, kind); err != nil {
				return err
			}
		}
		v.holds[name] = byKey(kind, objects)
	}
	return nil
}

// find returns what the version holds under the names of some blocks, with their inline conditions.
func (v *openVersion) find(ctx context.Context, all ...Blocks) (Blocks, error) {
	found, seen := Blocks{}, map[reference]bool{}
	add := func(kind, key string) {
		if object := v.holds[kind][key]; object != nil && !seen[reference{kind, key}] {
			found[kind], seen[reference{kind, key}] = append(found[kind], object), true
		}
	}
	for _, kind := range v.kinds {
		for _, blocks := range all {
			for _, object := range blocks[kind.Name] {
				if err := v.load(ctx, kind.Name, catalog.Condition, catalog.Director); err != nil {
					return nil, err
				}
				add(kind.Name, kind.Key(object))
				for i := range kind.Fields {
					for _, slot := range kind.Fields[i].ConflictsWith {
						add(catalog.Condition, catalog.InlineName(kind.Name, kind.Key(object), slot))
					}
				}
			}
		}
	}
	return found, nil
}
