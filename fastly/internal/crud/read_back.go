package crud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

var errNotStored = errors.New("the write was accepted, but Fastly goes on reporting another value")

// readBack is the read that follows a write. It fails unless Fastly reports each value that the write set or cleared.
// Some APIs show a write late, so it reads again for a while before it says so.
func (o Operations) readBack(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	prior, planned := Values{}, Values{}
	for name, attribute := range o.Schema {
		if (attribute.Required || attribute.Optional) && RawAttribute(d.GetRawPlan(), name).IsWhollyKnown() {
			prior[name], _ = d.GetChange(name)
			planned[name] = d.Get(name)
		}
	}
	return client.RetryRefusal(ctx, func(err error) bool { return errors.Is(err, errNotStored) }, func() error {
		if err := o.Read(ctx, client, d); err != nil {
			return err
		}
		differing := Values{}
		for name, value := range planned {
			if !o.isStored(d, name, prior[name], value) {
				differing[name] = value
			}
		}
		if len(differing) == 0 {
			return nil
		}
		// A read keeps the spelling and the order that it finds in state, so the next one has to find the plan's.
		return errors.Join(SetAll(d, differing), fmt.Errorf("%w for %s. Give the configuration the value that Fastly has, or make the change in Fastly's control panel. "+
			"If the object holds nothing that you would lose, you can also try terraform apply -replace", errNotStored, strings.Join(slices.Sorted(maps.Keys(differing)), " and ")))
	})
}

// isStored compares only the parts of an argument that the plan changes, because Fastly may fill in the others.
func (o Operations) isStored(d *schema.ResourceData, name string, prior, planned any) bool {
	stored := d.Get(name)
	if suppress := o.Schema[name].DiffSuppressFunc; suppress != nil && o.Schema[name].Type == schema.TypeString && suppress(name, stored.(string), planned.(string), d) {
		return true
	}
	before, wanted, actual := leaves(prior), leaves(planned), leaves(stored)
	return !slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(wanted)), func(path string) bool {
		return before[path] != wanted[path] && actual[path] != wanted[path]
	})
}

// leaves returns the strings, numbers and booleans in one of the SDK's values by their paths, and leaves out the zero ones.
func leaves(value any) Values {
	found := Values{}
	add := func(step, member any) {
		for path, leaf := range leaves(member) {
			found[fmt.Sprint(step, "/", path)] = leaf
		}
	}
	switch value := value.(type) {
	case nil:
	case *schema.Set:
		for _, element := range value.List() {
			add(leaves(element), element)
		}
	case []any:
		for i, element := range value {
			add(i, element)
		}
	case map[string]any:
		for name, member := range value {
			add(name, member)
		}
	default:
		if !reflect.ValueOf(value).IsZero() {
			found[""] = value
		}
	}
	return found
}
