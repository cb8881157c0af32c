package stores

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/entries/kv"
	"terraform-provider-fastly/fastly/internal/resources/unique"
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
	noun, description          string
	path                       string
	paging                     api.Paging
	listQuery                  url.Values
	encoding                   api.Encoding
	filtersByName, hasLocation bool
	// someKeys returns the keys in a store. A KV store may have millions, so there it returns only the first page.
	someKeys func(ctx context.Context, client *api.Client, id string) ([]string, error)
	// forceDestroyIsNew is true if the official provider has no such argument. It then has no default, so that its state plans no change.
	forceDestroyIsNew bool
	// isWrittenByServices is true if contents that no resource deletes are the usual case, so that the plan of a destroy refuses them.
	isWrittenByServices bool
	// deleteEntries is set if Fastly refuses to delete a store of this type until it is empty.
	deleteEntries func(ctx context.Context, client *api.Client, id string) error
}

var (
	configStores = storeType{
		noun: "config store", description: "A config store, which holds small values that Compute services read.",
		path: "/resources/stores/config", paging: api.UnpagedArray, encoding: api.FormEncoding, filtersByName: true,
		someKeys: entries.ConfigStoreKeys,
	}
	kvStores = storeType{
		noun: "KV store", description: "A KV store, which holds data that Compute services read and write.",
		path: "/resources/stores/kv", paging: api.CursorPaging, filtersByName: true,
		someKeys: kv.SomeKeys, deleteEntries: kv.Empty, isWrittenByServices: true, hasLocation: true,
	}
	secretStores = storeType{
		noun: "secret store", description: "A secret store, which holds credentials that Compute services read.",
		path: "/resources/stores/secret", paging: api.CursorPaging, filtersByName: true, someKeys: entries.SecretNames, forceDestroyIsNew: true,
		// Fastly's reference gives 100 as the default, but recorded pages have 10.
		listQuery: url.Values{"limit": {"100"}},
	}
	computeACLs = storeType{
		noun: "Compute ACL", description: "An ACL in which Compute services look up IP addresses.",
		path: "/resources/acls", paging: api.CursorPaging, someKeys: entries.ComputeACLPrefixes, forceDestroyIsNew: true,
	}
)

func (t storeType) collection() api.Collection[store] {
	collection := api.Collection[store]{
		Path:      t.path,
		Paging:    t.paging,
		ListQuery: t.listQuery,
		Encoding:  t.encoding,
		Matches:   func(sent, listed store) bool { return listed.Name == sent.Name },
		Verify:    func(found store) error { return api.Expect(found.Name != "", "a name") },
	}
	if t.filtersByName {
		collection.Filter = func(sent store) url.Values { return url.Values{"name": {sent.Name}} }
		collection.MissMayBeNotFound = true
	}
	return collection
}

func (t storeType) schema() crud.Attributes {
	forceDestroy := crud.OptionalBool("Allows the " + t.noun + " to be destroyed or replaced while it has contents, which are then lost. Apply this setting first.")
	if t.forceDestroyIsNew {
		forceDestroy.Default = nil
	}
	attributes := crud.Attributes{"name": crud.RequiredForceNew("Name of the " + t.noun + "."), "force_destroy": forceDestroy}
	if t.hasLocation {
		attributes["location"] = crud.OneOf(crud.OptionalString("The region in which the data is kept. It cannot be changed later. "+
			"Fastly does not report it, so after an import the provider takes your word for it."), "US", "EU", "ASIA", "AUS")
	}
	return attributes
}

func (t storeType) resource() crud.Resource {
	return crud.Lifecycle[store]{
		Noun:        "the " + t.noun,
		Description: t.description,
		Schema:      t.schema(),
		Collection:  t.collection(),
		Flatten:     func(_ *schema.ResourceData, s store) crud.Values { return crud.Values{"name": s.Name} },
		Create:      t.create,
		Update:      crud.NoOp, // The arguments that can change are only kept in state.
		Delete:      t.delete,
		Import: func(ctx context.Context, _ *api.Client, _ *schema.ResourceData) error {
			shim.SetPrivateState(ctx, privateState{Imported: true})
			return nil
		},

		CustomizeDiff: customdiff.Sequence(planLocation, t.planReplacement),
		RetryNotFound: true, // A store that left state after one stale read would never be destroyed.
	}.Resource()
}

// planLocation does nothing for a type of store that has no location.
func planLocation(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	call := shim.CallFrom(ctx)
	before, after := call.Prior.GetString("location", ""), call.Config.GetString("location", "")
	isKnown := before != "" || !shim.PrivateState[privateState](ctx).Imported
	if call.Prior.Exists() && after != "" && after != before && isKnown && !crud.PlansChange(d, "name") {
		call.Refuse("A KV store cannot move", "Fastly cannot change the location of the store "+d.Id()+". Declare a new store in that location and copy the data, "+
			"or change name too, which replaces this store. If the store is already there, remove location or list it in ignore_changes.")
	}
	if before != "" && after == "" && !call.Config.AnyUnknown("location") && !crud.PlansChange(d, "name") {
		// State is the only record of where the store is.
		call.SetAttribute("location", cty.StringVal(before))
	}
	return nil
}

func (t storeType) named(name string) shim.Type {
	named := unique.Type(name, t.resource, unique.Arguments{"name": unique.Exact}, unique.In(t.collection(), func(key unique.Key) store { return store{Name: key["name"]} }))
	releaseName := named.PlanDestroy
	named.PlanDestroy = func(ctx context.Context, prior shim.Attributes, meta any) error {
		return cmp.Or(releaseName(ctx, prior, meta), t.planDestroy(ctx, prior, meta))
	}
	return named
}

// privateState is stored in Terraform's state, so every later release has to read it.
type privateState struct {
	// Imported is true if Terraform did not create the store, and so does not know its location.
	Imported bool `json:"imported,omitempty"`
	// MustBeEmpty is only ever in a plan. It tells the second plan of a replacement that the store has no force_destroy.
	MustBeEmpty bool `json:"must_be_empty,omitempty"`
}

func (t storeType) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	collection := t.collection()
	// Only a KV store has a location.
	if location, _ := d.Get("location").(string); location != "" {
		collection.WriteQuery = url.Values{"location": {location}}
	}
	err := crud.Create(ctx, client, d, collection, store{Name: crud.GetString(d, "name")})
	if api.IsConflict(err) {
		return fmt.Errorf("%w. Choose another name, or import the %s that has this one", err, t.noun)
	}
	return err
}
