package stores

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// store is a named container that belongs to the account, and that services link to. All four types look like this.
type store struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

func (s store) ObjectID() string { return s.ID }

// storeType holds what differs between the types of store.
type storeType struct {
	noun, description string
	path              string
	paging            api.Paging
	encoding          api.Encoding
	filtersByName     bool
	// hasEntries gives the resource a force_destroy argument, without which a store that has entries is not deleted.
	hasEntries func(ctx context.Context, client *api.Client, storePath string) (bool, error)
	// deleteEntries is set if Fastly refuses to delete a store of this type until it is empty.
	deleteEntries func(ctx context.Context, client *api.Client, storePath string) error
}

var (
	configStores = storeType{
		noun: "config store", description: "A config store, which holds small values that Compute services read.",
		path: "/resources/stores/config", paging: api.UnpagedArray, encoding: api.FormEncoding, filtersByName: true,
		hasEntries: configStoreHasEntries,
	}
	kvStores = storeType{
		noun: "KV store", description: "A KV store, which holds data that Compute services read and write.",
		path: "/resources/stores/kv", paging: api.CursorPaging, filtersByName: true,
		hasEntries: kvStoreHasKeys, deleteEntries: deleteKVStoreKeys,
	}
	secretStores = storeType{
		noun: "secret store", description: "A secret store, which holds credentials that Compute services read. Destroying the store deletes its secrets.",
		path: "/resources/stores/secret", paging: api.CursorPaging, filtersByName: true,
	}
	computeACLs = storeType{
		noun: "Compute ACL", description: "An ACL in which Compute services look up IP addresses. Destroying the ACL deletes its entries.",
		path: "/resources/acls", paging: api.CursorPaging,
	}
)

func (t storeType) collection() api.Collection[store] {
	collection := api.Collection[store]{
		Path:     t.path,
		Paging:   t.paging,
		Encoding: t.encoding,
		Matches:  func(sent, listed store) bool { return listed.Name == sent.Name },
		Verify:   func(found store) error { return api.Expect(found.Name != "", "a name") },
	}
	if t.filtersByName {
		collection.Filter = func(sent store) url.Values { return url.Values{"name": {sent.Name}} }
	}
	return collection
}

func (t storeType) schema() crud.Attributes {
	attributes := crud.Attributes{"name": crud.RequiredForceNew("Name of the " + t.noun + ".")}
	if t.hasEntries != nil {
		attributes["force_destroy"] = crud.OptionalBool("Allows the store to be destroyed while it has entries. Apply this setting before you destroy the store.")
	}
	return attributes
}

func expandStore(d *schema.ResourceData) store { return store{Name: crud.GetString(d, "name")} }

func flattenStore(_ *schema.ResourceData, s store) crud.Values { return crud.Values{"name": s.Name} }

func (t storeType) lifecycle() crud.Lifecycle[store] {
	return crud.Lifecycle[store]{
		Noun:        "the " + t.noun,
		Description: t.description,
		Schema:      t.schema(),
		Collection:  t.collection(),
		Expand:      expandStore,
		Flatten:     flattenStore,
		Create:      t.create,
		Update:      crud.NoOp, // The arguments that can change are only kept in state.
		Delete:      t.delete,
	}
}

func (t storeType) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	collection := t.collection()
	// Only a KV store has a location.
	if location, _ := d.Get("location").(string); location != "" {
		collection.WriteQuery = url.Values{"location": {location}}
	}
	err := crud.Create(ctx, client, d, collection, expandStore(d))
	if api.IsConflict(err) {
		return fmt.Errorf("%w. Choose another name, or import the %s that has this one", err, t.noun)
	}
	return err
}

func (t storeType) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := t.prepareDelete(ctx, client, d); err != nil {
		return err
	}
	err := t.collection().Delete(ctx, client, d.Id())
	if api.IsConflict(err) {
		return fmt.Errorf("%w. If a service links to the %s, remove that resource_link block and apply, then destroy the %[2]s in a second apply", err, t.noun)
	}
	return err
}

// prepareDelete refuses to lose a store's entries without force_destroy, and with it empties the store if Fastly requires that.
func (t storeType) prepareDelete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if t.hasEntries == nil {
		return nil
	}
	path := t.collection().ObjectPath(d.Id())
	switch hasEntries, err := t.hasEntries(ctx, client, path); {
	case err != nil || !hasEntries:
		return err
	case !d.Get("force_destroy").(bool):
		return errors.New("the store still has entries. Delete them, or set force_destroy = true and apply before you destroy the store")
	case t.deleteEntries != nil:
		return t.deleteEntries(ctx, client, path)
	}
	return nil
}

func configStoreHasEntries(ctx context.Context, client *api.Client, storePath string) (bool, error) {
	var items []struct{}
	err := client.Get(ctx, storePath+"/items", &items)
	return len(items) > 0, err
}
