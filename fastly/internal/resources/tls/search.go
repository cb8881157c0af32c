package tls

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// search declares a data source that finds exactly one object, either by its ID or by its other attributes.
type search[T api.Object] struct {
	noun       string
	collection api.Collection[T]
	// schema has read-only attributes. Those named in by become arguments too, which select the object.
	schema crud.Attributes
	by     []string
	// flatten may be the resource's, because the values that schema lacks are dropped.
	flatten func(*schema.ResourceData, T) crud.Values
	// complete, which may be nil, sends the further requests that the attribute named in completed needs.
	complete  func(context.Context, *api.Client, T) (T, error)
	completed string
}

func (s search[T]) dataSource() crud.Resource {
	id := crud.OptionalComputed(schema.TypeString, "ID of the "+s.noun+". It cannot be combined with any other argument.")
	id.ConflictsWith = s.by
	attributes := crud.Merged(s.schema, crud.Attributes{"id": id})
	for _, name := range s.by {
		attributes[name].Optional, attributes[name].ConflictsWith = true, []string{"id"}
	}
	description := "Finds the one " + s.noun + " that matches all the arguments that you give. " +
		"An argument that is a set matches if the " + s.noun + " has every element of the set."
	return crud.DataSource("the "+s.noun, description, attributes, s.read)
}

func (s search[T]) read(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
	id, err := s.findID(ctx, client, d)
	if err != nil {
		return nil, err
	}
	// The object is read again even if it was listed, because a list leaves out the included objects.
	object, err := s.collection.Get(ctx, client, id)
	if err == nil && s.complete != nil {
		object, err = s.complete(ctx, client, object)
	}
	if err != nil {
		return nil, err
	}
	values := s.flatten(d, object)
	maps.DeleteFunc(values, func(name string, _ any) bool { return s.schema[name] == nil })
	values["id"] = object.ObjectID()
	return values, nil
}

func (s search[T]) findID(ctx context.Context, client *api.Client, d *schema.ResourceData) (string, error) {
	if id := crud.GetString(d, "id"); id != "" {
		return id, nil
	}
	listed, err := s.collection.List(ctx, client, nil)
	if err != nil {
		return "", err
	}
	if s.complete != nil && !crud.RawAttribute(d.GetRawConfig(), s.completed).IsNull() {
		for i := range listed {
			if listed[i], err = s.complete(ctx, client, listed[i]); err != nil {
				return "", err
			}
		}
	}
	found := slices.DeleteFunc(listed, func(object T) bool { return !s.matches(d, object) })
	switch len(found) {
	case 0:
		return "", fmt.Errorf("no %s matches the arguments. Check their values, or give fewer of them", s.noun)
	case 1:
		return found[0].ObjectID(), nil
	}
	return "", fmt.Errorf("%d %ss match the arguments, such as %s and %s. Add arguments until only one matches, or give its id",
		len(found), s.noun, found[0].ObjectID(), found[1].ObjectID())
}

func (s search[T]) matches(d *schema.ResourceData, object T) bool {
	values := s.flatten(d, object)
	for _, name := range s.by {
		if crud.RawAttribute(d.GetRawConfig(), name).IsNull() {
			continue
		}
		actual, wanted := crud.AsStrings(values[name]), crud.AsStrings(d.Get(name))
		if name == "domain" || name == "domains" {
			actual, wanted = crud.NormalizeDomains(actual), crud.NormalizeDomains(wanted)
		}
		if slices.ContainsFunc(wanted, func(element string) bool { return !slices.Contains(actual, element) }) {
			return false
		}
	}
	return true
}
