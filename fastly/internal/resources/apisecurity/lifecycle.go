package apisecurity

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

const servicePath = "/api-security/v1/services/{service_id}"

// lifecycle takes the place of crud.Lifecycle, whose resource ID is the object's own. In the official
// provider's state, the ID of an operation or a tag is the service's ID, a slash, and then the object's.
type lifecycle[T api.Object] struct {
	noun, description string
	idAttribute       string // This attribute holds the object's own ID.
	schema            crud.Attributes
	customizeDiff     schema.CustomizeDiffFunc

	collection api.Collection[T]
	// expand builds the body of a create or an update. Fastly clears a description or tags that an update leaves out.
	expand      func(*schema.ResourceData) T
	flatten     func(*schema.ResourceData, T) crud.Values
	checkDelete crud.Operation // It is optional.
}

func (l lifecycle[T]) resource() *schema.Resource {
	return crud.Operations{
		Noun: l.noun, Description: l.description, Schema: l.schema, CustomizeDiff: l.customizeDiff,
		Create: l.create, Read: doubtNotFound(l.read), Update: l.update, Delete: doubtNotFound(l.delete), VerifiesWrites: true,
		Import: func(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
			return crud.SplitID(d, l.idFormat())
		},
	}.Resource()
}

func (l lifecycle[T]) idFormat() string { return "{service_id}/{" + l.idAttribute + "}" }

func (l lifecycle[T]) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	created, err := crud.Bind(l.collection, d).Create(ctx, client, l.expand(d))
	if err != nil {
		return err
	}
	err = d.Set(l.idAttribute, created.ObjectID())
	d.SetId(crud.JoinID(d, l.idFormat()))
	return err
}

func (l lifecycle[T]) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	collection := crud.Bind(l.collection, d)
	get := collection.Get
	if d.IsNewResource() {
		get = collection.GetNew
	}
	object, err := get(ctx, client, crud.GetString(d, l.idAttribute))
	if err != nil {
		return err
	}
	return crud.SetAll(d, l.flatten(d, object))
}

func (l lifecycle[T]) update(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return crud.Bind(l.collection, d).Update(ctx, client, crud.GetString(d, l.idAttribute), l.expand(d))
}

func (l lifecycle[T]) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if l.checkDelete != nil {
		if err := l.checkDelete(ctx, client, d); err != nil {
			return err
		}
	}
	return crud.Bind(l.collection, d).Delete(ctx, client, crud.GetString(d, l.idAttribute))
}

// doubtNotFound lets a 404 mean that the object is gone only if the token can see its service.
func doubtNotFound(request crud.Operation) crud.Operation {
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		err := request(ctx, client, d)
		if api.IsNotFound(err) {
			return cmp.Or(crud.CheckService(ctx, client, crud.GetString(d, "service_id")), err)
		}
		return err
	}
}

// merged returns a new map with the members of both.
func merged[Map ~map[string]Value, Value any](first, second Map) Map {
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}

// atMostCharacters returns a check for crud.Validated. Unlike the SDK's, it counts characters and not bytes.
func atMostCharacters(longest int) func(string) error {
	return func(text string) error {
		if length := utf8.RuneCountInString(text); length > longest {
			return fmt.Errorf("has %d characters, but can have at most %d", length, longest)
		}
		return nil
	}
}
