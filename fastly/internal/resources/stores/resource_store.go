package stores

import (
	"context"
	"fmt"
	"net/url"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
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
	// someKeys gives the resource a force_destroy argument, without which a store that has entries is not deleted.
	// It returns every key if the store hasEntriesResource, and otherwise at least one.
	someKeys func(ctx context.Context, client *api.Client, storePath string) ([]string, error)
	// lostKeys is set for a type that has no force_destroy. It lists the keys that Fastly deletes with the store.
	lostKeys func(ctx context.Context, client *api.Client, storePath string) ([]string, error)
	// hasEntriesResource is true if another resource may delete the entries earlier in the same apply.
	hasEntriesResource bool
	// deleteEntries is set if Fastly refuses to delete a store of this type until it is empty.
	deleteEntries func(ctx context.Context, client *api.Client, storePath string) error
}

var (
	configStores = storeType{
		noun: "config store", description: "A config store, which holds small values that Compute services read.",
		path: "/resources/stores/config", paging: api.UnpagedArray, encoding: api.FormEncoding, filtersByName: true,
		someKeys: configStoreKeys, hasEntriesResource: true,
	}
	kvStores = storeType{
		noun: "KV store", description: "A KV store, which holds data that Compute services read and write.",
		path: "/resources/stores/kv", paging: api.CursorPaging, filtersByName: true,
		someKeys: firstKVStoreKey, deleteEntries: deleteKVStoreKeys,
	}
	secretStores = storeType{
		noun: "secret store", description: "A secret store, which holds credentials that Compute services read. Destroying the store deletes its secrets.",
		path: "/resources/stores/secret", paging: api.CursorPaging, filtersByName: true, lostKeys: secretNames,
	}
	computeACLs = storeType{
		noun: "Compute ACL", description: "An ACL in which Compute services look up IP addresses. Destroying the ACL deletes its entries.",
		path: "/resources/acls", paging: api.CursorPaging, lostKeys: computeACLPrefixes,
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
	if t.someKeys != nil {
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

		CustomizeDiff: t.planReplacement,
		RetryNotFound: true, // A store that left state after one stale read would never be destroyed.
	}
}

func (t storeType) resourceType(name string, lifecycle func() crud.Lifecycle[store]) shim.Type {
	return shim.Type{Name: name, Build: func() *schema.Resource { return t.resource(lifecycle()) }, PlanDestroy: t.planDestroy}
}

func (t storeType) resource(lifecycle crud.Lifecycle[store]) *schema.Resource {
	resource := lifecycle.Resource()
	read := resource.ReadContext
	// A tainted store is refreshed, but no plan is given its state.
	resource.ReadContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		diagnostics := read(ctx, d, meta)
		if d.Id() != "" {
			t.remember(crud.Client(meta), shim.Attributes{Value: d.GetRawState()})
		}
		return diagnostics
	}
	return resource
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

func secretNames(ctx context.Context, client *api.Client, storePath string) ([]string, error) {
	all, err := api.List[secret](ctx, client, api.Request{Path: storePath + "/secrets"}, api.CursorPaging)
	return crud.Map(all, func(s secret) string { return s.Name }), err
}

func computeACLPrefixes(ctx context.Context, client *api.Client, storePath string) ([]string, error) {
	type rule struct{ Prefix string }
	all, err := api.List[rule](ctx, client, api.Request{Path: storePath + "/entries"}, api.CursorPaging)
	return crud.Map(all, func(r rule) string { return r.Prefix }), err
}

func configStoreKeys(ctx context.Context, client *api.Client, storePath string) ([]string, error) {
	type item struct {
		Key string `json:"item_key"`
	}
	var items []item
	err := client.Get(ctx, storePath+"/items", &items)
	// Terraform puts the keys in state in Unicode normal form C, and Fastly does not.
	return crud.Map(items, func(i item) string { return cty.NormalizeString(i.Key) }), err
}
