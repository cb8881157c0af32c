package export

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/shim"
)

// parallelObjects is enough objects to keep the client's parallel requests busy.
const parallelObjects = 48

// kvItemsType is exported only with Options.Contents. A KV store often holds an application's own data, at one request for each key,
// and the resource would undo whatever the application then wrote to those keys.
const kvItemsType = "fastly_kvstore_items"

// objectReader reads all but services through the provider's own lists and imports, so that the exported configuration matches
// the imported state.
type objectReader struct {
	*journal
	provider *shim.Server
	// lists has a function for each type, which lists it once however many types it is the parent of.
	lists map[string]func() ([]crud.Found, error)
	slots *semaphore.Weighted
}

// readObjects returns the objects of the areas. What cannot be read goes in the journal, and does not stop the rest.
func readObjects(ctx context.Context, provider *shim.Server, areas []string, withKVItems bool, j *journal) ([]*object, error) {
	r := objectReader{j, provider, map[string]func() ([]crud.Found, error){}, semaphore.NewWeighted(parallelObjects)}
	var exported []shim.InventoryType
	for _, t := range provider.Inventory() {
		r.lists[t.Name] = sync.OnceValues(func() ([]crud.Found, error) { return r.list(ctx, t) })
		if t.Unlisted == "" && t.SameAs == "" && t.Area != servicesArea && slices.Contains(areas, t.Area) && (withKVItems || t.Name != kvItemsType) {
			exported = append(exported, t)
		}
	}
	byType, err := parallel.Map(ctx, exported, r.readType)
	objects := slices.DeleteFunc(slices.Concat(byType...), func(o *object) bool { return o == nil })
	if !withKVItems && slices.Contains(areas, storeContentsArea) {
		// The list serves only this note here. If the stores are exported, readType has reported its failure.
		if stores, _ := r.lists["fastly_kvstore"](); len(stores) > 0 {
			r.note("The items of KV stores were not exported, because Terraform would undo an application's writes to them. To export them, add --contents.")
		}
	}
	return objects, err
}

func (r objectReader) list(ctx context.Context, t shim.InventoryType) ([]crud.Found, error) {
	if t.Parent == "" {
		return r.provider.List(ctx, t.Name, nil)
	}
	parents, parentsErr := r.lists[t.Parent]()
	found, err := r.provider.ListUnder(ctx, t.Name, parents)
	return found, errors.Join(parentsErr, err)
}

// readType returns nil in place of each object that it could not read.
func (r objectReader) readType(ctx context.Context, t shim.InventoryType) ([]*object, error) {
	listed, err := r.lists[t.Name]()
	if err != nil {
		r.leaveOut(t.Area, t.Name, err)
	}
	r.count(0, len(listed))
	attributes := r.provider.DeclaredResource(t.Name).SchemaMap()
	return parallel.Map(ctx, listed, func(ctx context.Context, found crud.Found) (*object, error) {
		if err := r.slots.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer r.slots.Release(1)
		defer r.count(1, 0)
		imported, err := r.provider.Import(ctx, t.Name, found.ImportID)
		switch {
		case errors.Is(err, crud.ErrGone):
			r.note("The %s %s was not exported, because it was deleted during the export.", t.Name, found.ImportID)
		case err != nil:
			r.leaveOut(t.Area, t.Name+" "+found.ImportID, err)
		default:
			return &object{node: &node{typeName: t.Name}, Found: found, area: t.Area, schema: attributes, state: imported}, nil
		}
		return nil, nil
	})
}
