// Package service is a service's content as plain values: check it, diff it, read it, release it.
package service

import (
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// Account is where services live.
type Account struct {
	Client *api.Client
	// Warn hears what the user should know of an operation that goes on.
	Warn func(title, detail string)
}

// State is one service as a configuration, a plan or Terraform's state describes it.
type State struct {
	ID     string
	Type   catalog.ServiceType
	Blocks Blocks

	// OwnsAll is false for the official resource types, which own a kind only while they have a block of it.
	OwnsAll bool
	// Managed is false when versions are someone else's business.
	Managed                              bool
	Activate, Stage, ForceDestroy, Reuse bool
	Ignore                               Patterns

	Active, Cloned, Staged int
	Memo                   Memo
}

// Memo is kept in Terraform's private state, so it is a stored format.
type Memo struct {
	// Catalog is empty in state that another provider wrote.
	Catalog string `json:"catalog"`
	// Version is locked, and state holds every object that it has of Kinds, less what Ignore matches.
	Version int      `json:"version,omitempty"`
	Kinds   []string `json:"kinds,omitempty"`
	Ignore  Patterns `json:"ignore,omitempty"`
	// Adopted is what import found and no configuration has named since. Leaving it out changes nothing.
	Adopted []string `json:"adopted,omitempty"`
	// Priorities are those of the ordered headers that Fastly has out of place, by name. The headers keep their
	// places in state, because Terraform marks a list's sensitive values by position.
	Priorities map[string]int `json:"priorities,omitempty"`
}

func (m Memo) adopted(name string) bool { return slices.Contains(m.Adopted, name) }

// Name is the service's own.
func (s State) Name() string { return s.Blocks.One(catalog.Service).Name() }

func (s State) kinds() catalog.Kinds { return catalog.For(s.Type) }

func (s State) version(number int) api.VersionRef {
	return api.VersionRef{Service: s.ID, Number: number}
}

// content is the blocks as Fastly holds them.
func (s State) content() Blocks { return expand(s.kinds(), s.Blocks, s.Memo.Priorities) }

// base picks the version to read and to clone.
func (s State) base(service api.Service) int {
	active := service.ActiveVersion()
	_, ours := service.Version(s.Cloned)
	ours = ours && s.Managed
	superseded := active > s.Cloned && active != s.Active
	switch {
	case ours && (active == 0 || !s.Activate && !superseded):
		return s.Cloned
	case active > 0:
		return active
	}
	return service.LatestVersion()
}

// knows says that state already holds all that a version has of a kind: a locked version cannot change.
func (s State) knows(version int, kind *catalog.Kind, ignore Patterns) bool {
	m := s.Memo
	return m.Version == version && m.Catalog == catalog.Hash() && slices.Equal(m.Ignore, ignore) && slices.Contains(m.Kinds, kind.Name)
}

// remember notes that state holds all that a locked version has of the kinds in scope.
func (s *State) remember(version int, in scope) {
	s.Memo.Version, s.Memo.Kinds, s.Memo.Ignore = version, slices.Sorted(maps.Keys(in.kinds)), s.Ignore
}

// forget has the next refresh read every kind.
func (s *State) forget() { s.Memo = Memo{Catalog: catalog.Hash(), Adopted: s.Memo.Adopted} }

// Blocks are objects by the name of their kind. A kind that is attributes of the resource has one object.
type Blocks map[string][]catalog.Object

// One returns the first object of a kind, or nil.
func (b Blocks) One(kind string) catalog.Object {
	if len(b[kind]) == 0 {
		return nil
	}
	return b[kind][0]
}

// pending is true while it is not known which objects of a kind there will be.
func pending(kind *catalog.Kind, objects []catalog.Object) bool {
	return slices.ContainsFunc(objects, func(object catalog.Object) bool { return !identified(kind, object) })
}

func identified(kind *catalog.Kind, object catalog.Object) bool {
	return !object.IsUnknown() && (!kind.HasNames() || !object[catalog.NameField].Unknown)
}

// byKey leaves out the objects whose names are unknown.
func byKey(kind *catalog.Kind, objects []catalog.Object) map[string]catalog.Object {
	index := make(map[string]catalog.Object, len(objects))
	for _, object := range objects {
		if identified(kind, object) {
			index[kind.Key(object)] = object
		}
	}
	return index
}

func (b Blocks) clone() Blocks {
	copied := Blocks{}
	for kind, objects := range b {
		copied[kind] = slices.Clone(objects)
	}
	return copied
}
