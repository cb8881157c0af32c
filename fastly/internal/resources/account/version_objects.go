package account

import (
	"context"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// versionObjects declares a data source that lists one kind of object in a service version.
type versionObjects[T any] struct {
	noun, attribute, collection string
	query                       url.Values
	elementSchema               crud.Attributes
	flatten                     func(T) any
}

func (l versionObjects[T]) dataSource() *schema.Resource {
	return crud.DataSource("the "+l.noun, "Lists the "+l.noun+" of one version of a service.", crud.Attributes{
		"service_id":      crud.RequiredString("ID of the service."),
		"service_version": {Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntAtLeast(1), Description: "Number of the service version."},
		l.attribute:       crud.ComputedSet("The "+l.noun+".", l.elementSchema),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		version := api.VersionRef{Service: crud.GetString(d, "service_id"), Number: d.Get("service_version").(int)}
		var all []T
		err := client.Do(ctx, api.Request{Path: version.Path(l.collection), Query: l.query}, &all)
		return crud.Values{l.attribute: crud.Map(all, l.flatten)}, err
	})
}
