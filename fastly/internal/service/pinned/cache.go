package pinned

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// VersionCache lets the pinned resources of one Terraform run share what they have read of each version. The zero value is
// ready for use.
type VersionCache struct {
	services sync.Map
	// planning makes one step of the several records that a resource's plan has in the ledger.
	planning sync.Mutex
}

// cachedService is what has been read of one service. Whoever holds its mutex may read and write all of its versions.
type cachedService struct {
	mutex    sync.Mutex
	details  *api.Details
	versions map[int]*cachedVersion
}

// cachedVersion is a version whose kinds are read when they are first needed.
type cachedVersion struct {
	*version.Draft
	embedded api.VersionDetails
	locked   bool
}

var errNoVersion = errors.New("clone one, then set version to the number of the clone")

func (s *VersionCache) lock(serviceID string) (cached *cachedService, unlock func()) {
	entry, _ := s.services.LoadOrStore(serviceID, &cachedService{versions: map[int]*cachedVersion{}})
	cached = entry.(*cachedService)
	cached.mutex.Lock()
	return cached, cached.mutex.Unlock
}

// read reads the service's details once, and again for a version that may have been cloned since.
func (s *cachedService) read(ctx context.Context, e service.Engine, ref api.VersionRef) error {
	if s.details != nil && ref.Number <= s.details.LatestVersion() {
		return nil
	}
	details, err := version.ReadDetails(ctx, e.Client, model.State{ID: ref.Service})
	if err == nil {
		s.details = &details
	}
	return api.ExplainUnseenService(err)
}

func (s *cachedService) open(ctx context.Context, e service.Engine, ref api.VersionRef) (*cachedVersion, error) {
	if err := s.read(ctx, e, ref); err != nil {
		return nil, err
	}
	summary, exists := s.details.Version(ref.Number)
	if !exists {
		return nil, fmt.Errorf("service %s has no version %d: %w", ref.Service, ref.Number, errNoVersion)
	}
	if s.versions[ref.Number] == nil {
		embedded := s.details.VersionDetails(ref.Number)
		if embedded == nil {
			details, err := version.ReadDetails(ctx, e.Client, model.State{ID: ref.Service, Cloned: ref.Number})
			if err != nil {
				return nil, err
			}
			embedded = details.VersionDetails(ref.Number)
		}
		opened := version.NewDraft(version.Version{}, catalog.For(model.TypeOf(s.details.Service)), model.ObjectIndex{})
		s.versions[ref.Number] = &cachedVersion{Draft: opened, embedded: embedded, locked: !summary.Editable()}
	}
	v := s.versions[ref.Number]
	v.Version = version.Version{Client: e.Client, VersionRef: ref, Keys: version.Keyring{}}
	return v, nil
}

// invalidate drops what has been read. After a failed write it is not known what the version holds.
func (s *cachedService) invalidate() { s.details, s.versions = nil, map[int]*cachedVersion{} }

// load reads the named kinds, except those that are cached and those that this type of service lacks.
func (v *cachedVersion) load(ctx context.Context, names ...string) error {
	unread := model.Where(v.Kinds, func(kind *catalog.Kind) bool { return slices.Contains(names, kind.Name) && v.Objects[kind.Name] == nil })
	read, err := version.ReadKinds(ctx, v.Client, v.VersionRef, v.embedded, unread)
	if err == nil {
		maps.Copy(v.Objects, model.IndexOf(unread, read))
	}
	return err
}

// find returns the objects that the version holds under the names of the blocks, with their inline conditions.
func (v *cachedVersion) find(ctx context.Context, all ...model.Blocks) (model.Blocks, error) {
	found, seen := model.Blocks{}, map[model.Reference]bool{}
	add := func(kind, key string) {
		if object := v.Objects[kind][key]; object != nil && !seen[model.Reference{Kind: kind, Name: key}] {
			found[kind], seen[model.Reference{Kind: kind, Name: key}] = append(found[kind], object), true
		}
	}
	for _, blocks := range all {
		for kind, object := range blocks.Each(v.Kinds) {
			if err := v.load(ctx, kind.Name, catalog.Condition, catalog.Director); err != nil {
				return nil, err
			}
			add(kind.Name, kind.Key(object))
			for field := range model.EachField(kind.Fields) {
				for _, conditionField := range field.ConflictsWith {
					add(catalog.Condition, catalog.InlineName(kind.Name, kind.Key(object), conditionField))
				}
			}
		}
	}
	return found, nil
}
