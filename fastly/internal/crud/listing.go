package crud

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
)

// Listing says how the objects of a resource type are found, for terraform query and export. A Lifecycle derives its own.
type Listing struct {
	// IDFormat is the form of an import ID, such as "{workspace_id}/{id}". The names in braces make up the resource's identity.
	// Each is an attribute of the resource, or else stands for its ID.
	IDFormat string
	// Parents names the arguments that List needs, outermost first. Their values, joined by slashes, are the parent's import ID.
	Parents []string
	// Options, which is optional, describes the other parts of the import ID that a list block may give, by their names.
	Options map[string]string
	// List finds the objects of one parent, or of the account if there are no Parents. It leaves out those that are not the user's to manage.
	List func(ctx context.Context, client *api.Client, within Within) ([]Found, error)

	// Area, which is optional, takes the place of the package's area.
	Area string
	// SameAs, which is optional, names the type that usually manages these objects. One configuration should not have both.
	SameAs string
	// ParentType, which is optional, is the type of the last of the Parents, where its name does not decide that, as for store_id.
	ParentType string
}

// Within has the value of each of a Listing's Parents, and of any of its Options that the user has given.
type Within map[string]string

// Found is one object of a list.
type Found struct {
	ImportID string
	// Name is what a person would call the object. It need not be unique, and is empty for the contents of a parent.
	Name string
}

// WithListing returns the resource with its objects listable, in place of any Listing that it had.
func WithListing(resource Resource, listing Listing) Resource {
	resource.Listing = listing
	return resource
}

// ListingFor lists a collection's objects, or those for which keep, which may be nil, returns true. The import ID is the
// collection's parents and then the object's ID, whose name in the resource's identity is idName.
func ListingFor[T api.Object](collection api.Collection[T], idName string, keep func(T) bool) Listing {
	parents := collection.Parents()
	return Listing{
		IDFormat: "{" + strings.Join(append(collection.Parents(), idName), "}/{") + "}",
		Parents:  parents,
		List: func(ctx context.Context, client *api.Client, within Within) (found []Found, _ error) {
			valueOf := func(name string) string { return within[name] }
			objects, err := collection.Bind(valueOf).List(ctx, client, nil)
			for _, object := range objects {
				if keep == nil || keep(object) {
					found = append(found, Found{strings.Join(append(Map(parents, valueOf), object.ObjectID()), "/"), nameOf(object)})
				}
			}
			return found, err
		},
	}
}

// nameOf returns what the wire struct's method DisplayName does, or else its Name, its Description or its ID.
func nameOf(object api.Object) string {
	if named, hasMethod := object.(interface{ DisplayName() string }); hasMethod {
		return cmp.Or(named.DisplayName(), object.ObjectID())
	}
	for _, name := range []string{"Name", "Description"} {
		if field := reflect.Indirect(reflect.ValueOf(object).FieldByName(name)); field.Kind() == reflect.String && field.String() != "" {
			return field.String()
		}
	}
	return object.ObjectID()
}
