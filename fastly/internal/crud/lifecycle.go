package crud

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// Lifecycle declares an ordinary resource: one object in an api.Collection, whose wire struct is T.
//
// Each name in braces in the collection's path or lock key is filled in from the argument of that name. If the
// path has any, the import ID is their values and then the object's ID, joined by slashes.
type Lifecycle[T api.Object] struct {
	Noun          string // It names the object in errors, as in "the KV store".
	Description   string
	Schema        Attributes
	CustomizeDiff schema.CustomizeDiffFunc

	Collection api.Collection[T]
	// Expand builds the body of a create or an update. In a create, d.Id() is empty.
	Expand func(d *schema.ResourceData) T
	// Flatten returns what state records of an object. Attributes that it leaves out keep their values.
	Flatten func(d *schema.ResourceData, object T) Values
	// Secrets, which is optional, returns the values in a body that no error may repeat.
	Secrets func(sent T) []string
	// IsDeleted, which is optional, recognises an object that Fastly still returns after it was deleted.
	IsDeleted func(T) bool
	// AfterGet, which is optional, checks the object that a read has found, or completes it with further requests.
	AfterGet func(context.Context, *api.Client, T) (T, error)
	// RetryNotFound makes every read retry a 404 briefly, and not only the one after a create.
	RetryNotFound bool
	// ServiceArgument, which is optional, names the argument with the ID of the object's service. A 404 then means
	// that the object is gone only if the token can see that service.
	ServiceArgument string
	// IDAttribute, which is optional, names an attribute for the object's own ID. The resource's ID is then its import ID.
	IDAttribute string

	// Create, Update and Delete are optional. Each replaces the single request that is sent by default.
	Create, Update, Delete Operation
	// Import, which is optional, reads an import ID of another form.
	Import Operation

	// Listed, which is optional, returns false for an object of the collection that is not this type's to manage.
	Listed func(T) bool
	// Area, which is optional, takes the place of the package's area in export.
	Area string
}

// Resource builds the resource and its Listing. Operations.Resource says what is done around each request.
func (l Lifecycle[T]) Resource() Resource {
	operations := Operations{
		Noun: l.Noun, Description: l.Description, Schema: l.Schema, CustomizeDiff: l.CustomizeDiff,
		Create: l.withSecrets(orDefault(l.Create, l.create)), Import: orDefault(l.Import, l.splitImportID),
		Read: l.doubtNotFound(l.read), Delete: l.doubtNotFound(orDefault(l.Delete, l.delete)),
	}
	if changesInPlace(l.Schema) {
		operations.Update = l.withSecrets(orDefault(l.Update, l.update))
	}
	listing := ListingFor(l.Collection, cmp.Or(l.IDAttribute, "id"), func(object T) bool {
		return (l.IsDeleted == nil || !l.IsDeleted(object)) && (l.Listed == nil || l.Listed(object))
	})
	listing.Area = l.Area
	return WithListing(operations.Resource(), listing)
}

// Bind fills in the names in braces in a collection from the arguments of the same names. The name id stands for the resource's ID.
func Bind[T api.Object](collection api.Collection[T], d *schema.ResourceData) api.Collection[T] {
	return collection.Bind(func(name string) string {
		if name == "id" {
			return d.Id()
		}
		return GetString(d, name)
	})
}

// Create creates an object and makes its ID the resource's. It is the default create, for a custom one to build on.
func Create[T api.Object](ctx context.Context, client *api.Client, d *schema.ResourceData, collection api.Collection[T], object T) error {
	created, err := Bind(collection, d).Create(ctx, client, object)
	if err == nil {
		d.SetId(created.ObjectID())
	}
	return err
}

// CreateWithSecret returns the create of a key whose secret is only in the reply to that request, and stores the secret in an attribute.
// A key that was found after a lost reply is of no use, and may be someone else's, so state does not take it.
func CreateWithSecret[T api.Object](collection api.Collection[T], expand func(*schema.ResourceData) T, attribute string, secret func(T) string) Operation {
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		created, err := Bind(collection, d).Create(ctx, client, expand(d))
		if err != nil {
			return err
		}
		if secret(created) == "" {
			return fmt.Errorf("the reply with the key's %s did not arrive, and it cannot be read again. Fastly has a new key %s like this one: "+
				"delete it unless someone else made it. Then apply again", attribute, created.ObjectID())
		}
		d.SetId(created.ObjectID())
		return d.Set(attribute, secret(created))
	}
}

func (l Lifecycle[T]) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := Create(ctx, client, d, l.Collection, l.Expand(d)); err != nil || l.IDAttribute == "" {
		return err
	}
	id, parents := d.Id(), Map(l.Collection.Parents(), func(name string) string { return GetString(d, name) })
	d.SetId(strings.Join(append(parents, id), "/"))
	return d.Set(l.IDAttribute, id)
}

func (l Lifecycle[T]) objectID(d *schema.ResourceData) string {
	if l.IDAttribute == "" {
		return d.Id()
	}
	return GetString(d, l.IDAttribute)
}

func (l Lifecycle[T]) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	collection := Bind(l.Collection, d)
	get := collection.Get
	if d.IsNewResource() || l.RetryNotFound {
		get = collection.GetNew
	}
	object, err := get(ctx, client, l.objectID(d))
	if err == nil && l.AfterGet != nil {
		object, err = l.AfterGet(ctx, client, object)
	}
	if err != nil {
		return err
	}
	if l.IsDeleted != nil && l.IsDeleted(object) {
		return ErrGone
	}
	return SetAll(d, l.Flatten(d, object))
}

func (l Lifecycle[T]) update(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return Bind(l.Collection, d).Update(ctx, client, l.objectID(d), l.Expand(d))
}

func (l Lifecycle[T]) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return Bind(l.Collection, d).Delete(ctx, client, l.objectID(d))
}

// splitImportID moves the parents' IDs from an import ID into their arguments.
func (l Lifecycle[T]) splitImportID(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
	parents := l.Collection.Parents()
	if len(parents) == 0 {
		return nil
	}
	return SplitID(d, "{"+strings.Join(append(parents, cmp.Or(l.IDAttribute, "id")), "}/{")+"}")
}

func (l Lifecycle[T]) doubtNotFound(operation Operation) Operation {
	if l.ServiceArgument == "" {
		return operation
	}
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		err := operation(ctx, client, d)
		// An import does not know the service yet.
		if service := GetString(d, l.ServiceArgument); api.IsNotFound(err) && service != "" {
			return cmp.Or(CheckService(ctx, client, service), err)
		}
		return err
	}
}

func (l Lifecycle[T]) withSecrets(write Operation) Operation {
	if l.Secrets == nil {
		return write
	}
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		return write(api.WithSecrets(ctx, l.Secrets(l.Expand(d))...), client, d)
	}
}

func orDefault(custom, standard Operation) Operation {
	if custom != nil {
		return custom
	}
	return standard
}

// changesInPlace reports whether any argument can change without a replacement. The SDK refuses an update function otherwise.
func changesInPlace(attributes Attributes) bool {
	for _, attribute := range attributes {
		if (attribute.Required || attribute.Optional) && !attribute.ForceNew {
			return true
		}
	}
	return false
}
