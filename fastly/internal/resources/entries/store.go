package entries

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/sync/errgroup"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// storeKind declares a named container that belongs to the account, and that services link to.
type storeKind struct {
	noun, description string
	path              string
	// classic stores take a form, and are listed as a bare array.
	classic bool
	// hasEntries gives the resource force_destroy, without which a store with entries is not deleted.
	hasEntries func(ctx context.Context, client *api.Client, path string) (bool, error)
	// empty is for a store that Fastly does not delete with its entries.
	empty func(ctx context.Context, client *api.Client, path string) error
}

var (
	configStores = storeKind{
		noun: "config store", path: "/resources/stores/config", classic: true,
		description: "A config store: small values that Compute services read.",
		hasEntries: func(ctx context.Context, client *api.Client, path string) (bool, error) {
			var items []item
			err := client.Get(ctx, path+"/items", &items)
			return len(items) > 0, err
		},
	}
	kvStores = storeKind{
		noun: "KV store", path: "/resources/stores/kv", empty: emptyKVStore,
		description: "A KV store: data that Compute services read and write.",
		hasEntries: func(ctx context.Context, client *api.Client, path string) (bool, error) {
			var page struct{ Data []string }
			err := client.Do(ctx, api.Request{Path: path + "/keys", Query: url.Values{"limit": {"1"}}}, &page)
			return len(page.Data) > 0, err
		},
	}
	secretStores = storeKind{
		noun: "secret store", path: "/resources/stores/secret",
		description: "A secret store: credentials that Compute services read. Destroying it deletes its secrets.",
	}
	computeACLs = storeKind{
		noun: "Compute ACL", path: "/resources/acls",
		description: "An ACL that Compute services look addresses up in. Destroying it deletes its entries.",
	}
)

type store struct{ ID, Name string }

func (k storeKind) list(ctx context.Context, client *api.Client) (stores []store, err error) {
	if k.classic {
		err = client.Get(ctx, k.path, &stores)
		return stores, err
	}
	return api.ListByCursor[store](ctx, client, k.path, nil)
}

func (k storeKind) dataSource(attribute string) *schema.Resource {
	rows := crud.ComputedSet("Every "+k.noun+".", crud.Attributes{"id": crud.ComputedString("Its ID."), "name": crud.ComputedString("Its name.")})
	return crud.DataSource("the "+k.noun+"s", "The account's "+k.noun+"s.", crud.Attributes{attribute: rows},
		func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
			stores, err := k.list(ctx, client)
			return crud.Values{attribute: crud.Map(stores, func(s store) any { return crud.Values{"id": s.ID, "name": s.Name} })}, err
		})
}

func (k storeKind) resource() *schema.Resource {
	lifecycle := crud.Lifecycle{
		Noun: "the " + k.noun, Description: k.description,
		Attributes: crud.Attributes{"name": crud.RequiredForceNew("Name of the " + k.noun + ".")},
		Create:     k.create, Read: k.read, Delete: k.delete,
	}
	if k.hasEntries != nil {
		lifecycle.Attributes["force_destroy"] = crud.OptionalBool("Lets the store be destroyed with entries in it, once this has been applied.")
		lifecycle.Update = crud.Nothing
	}
	return lifecycle.Resource()
}

func kvStoreResource() *schema.Resource {
	resource := kvStores.resource()
	resource.Schema["location"] = crud.OneOf(crud.OptionalString("Where the data is kept. It counts only when the store is created, and Fastly does not report it."),
		"US", "EU", "ASIA", "AUS")
	resource.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
		if crud.PlansChange(d, "location") && !crud.PlansChange(d, "name") {
			shim.Warn(ctx, "A KV store cannot move", "The new location of "+d.Id()+" is only noted in state. To keep the data elsewhere, replace the store.")
		}
		return nil
	}
	return resource
}

func (k storeKind) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	name := crud.GetString(d, "name")
	request := api.Request{Path: k.path, JSON: api.Record{"name": name}}
	if k.classic {
		request = api.Request{Path: k.path, Form: api.Record{"name": name}}
	}
	if location, _ := d.Get("location").(string); location != "" {
		request.Query = url.Values{"location": {location}}
	}
	id, err := client.CreateOnce(ctx, request, name, func(ctx context.Context) (ids []string, err error) {
		stores, err := k.list(ctx, client)
		for _, s := range stores {
			if s.Name == name {
				ids = append(ids, s.ID)
			}
		}
		return ids, err
	})
	d.SetId(id)
	if api.IsConflict(err) {
		return fmt.Errorf("%w: choose another name, or import the %s", err, k.noun)
	}
	return err
}

func (k storeKind) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	var found store
	request := api.Request{Path: k.path + api.Path(d.Id()), RetryNotFound: d.IsNewResource(), Verify: func() error { return api.Expect(found.Name != "", "a name") }}
	if err := client.Do(ctx, request, &found); err != nil {
		return err
	}
	return d.Set("name", found.Name)
}

func (k storeKind) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	path := k.path + api.Path(d.Id())
	if k.hasEntries != nil {
		switch has, err := k.hasEntries(ctx, client, path); {
		case err != nil:
			return err
		case has && !d.Get("force_destroy").(bool):
			return errors.New("it has entries: delete them, or apply force_destroy = true first")
		case has && k.empty != nil:
			if err := k.empty(ctx, client, path); err != nil {
				return err
			}
		}
	}
	err := client.Delete(ctx, api.Request{Path: path})
	if api.IsConflict(err) {
		return fmt.Errorf("%w: if a service links to it, remove that resource_link in an apply of its own first", err)
	}
	return err
}

const parallelKeyDeletes = 8

func emptyKVStore(ctx context.Context, client *api.Client, path string) error {
	keys, err := api.ListByCursor[string](ctx, client, path+"/keys", nil)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelKeyDeletes)
	for _, key := range keys {
		group.Go(func() error {
			return crud.IgnoreNotFound(client.Delete(ctx, api.Request{Path: path + api.Path("keys", key)}))
		})
	}
	return group.Wait()
}
