package crud

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// DataSource declares a data source whose attributes come from one function. The noun names what is read, for errors.
// The ID is the value that read returns under "id", or a constant if it returns none.
func DataSource(noun, description string, attributes Attributes, read func(context.Context, *api.Client, *schema.ResourceData) (Values, error)) Resource {
	return Resource{Resource: &schema.Resource{
		Description: description,
		Schema:      attributes,
		ReadContext: Adapt("Reading "+noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			values, err := read(ctx, client, d)
			if err != nil {
				return err
			}
			id, _ := values["id"].(string)
			d.SetId(cmp.Or(id, "all"))
			delete(values, "id")
			return SetAll(d, values)
		}),
	}}
}

// Query returns a query with the arguments that are set. The map gives the name of each argument's parameter.
func Query(d *schema.ResourceData, parameters map[string]string) url.Values {
	query := url.Values{}
	for argument, parameter := range parameters {
		if value, set := d.GetOk(argument); set {
			query.Set(parameter, fmt.Sprint(value))
		}
	}
	return query
}
