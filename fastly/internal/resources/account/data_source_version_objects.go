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

func (l versionObjects[T]) dataSource() crud.Resource {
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

func dataSourceDictionaries() crud.Resource {
	type dictionary struct {
		ID, Name  string
		WriteOnly bool `json:"write_only"`
	}
	return versionObjects[dictionary]{
		noun: "dictionaries", attribute: "dictionaries", collection: "dictionary",
		elementSchema: crud.Attributes{
			"id":         crud.ComputedString("ID of the dictionary."),
			"name":       crud.ComputedString("Name of the dictionary."),
			"write_only": crud.Computed(schema.TypeBool, "Whether the dictionary's items cannot be read through the API."),
		},
		flatten: func(o dictionary) any { return crud.Values{"id": o.ID, "name": o.Name, "write_only": o.WriteOnly} },
	}.dataSource()
}

func dataSourceVCLSnippets() crud.Resource {
	type snippet struct {
		ID, Name, Type, Content string
		Priority                api.Int
	}
	return versionObjects[snippet]{
		noun: "VCL snippets", attribute: "vcl_snippets", collection: "snippet",
		elementSchema: crud.Attributes{
			"id":       crud.ComputedString("ID of the snippet."),
			"name":     crud.ComputedString("Name of the snippet."),
			"type":     crud.ComputedString("The VCL subroutine that the snippet is placed in."),
			"priority": crud.Computed(schema.TypeInt, "The order of the snippet in its subroutine. Lower numbers run first."),
			"content":  crud.ComputedString("The snippet's VCL. Empty for a dynamic snippet."),
		},
		flatten: func(o snippet) any {
			return crud.Values{"id": o.ID, "name": o.Name, "type": o.Type, "priority": int(o.Priority), "content": o.Content}
		},
	}.dataSource()
}

func dataSourceStagingIPs() crud.Resource {
	type domain struct {
		Name      string
		StagingIP string `json:"staging_ip"`
	}
	return versionObjects[domain]{
		noun: "domains and staging addresses", attribute: "domains", collection: "domain", query: url.Values{"include": {"staging_ips"}},
		elementSchema: crud.Attributes{
			"name":       crud.ComputedString("The domain name."),
			"staging_ip": crud.ComputedString("The IP address at which the staged version of the service serves the domain."),
		},
		flatten: func(o domain) any { return crud.Values{"name": o.Name, "staging_ip": o.StagingIP} },
	}.dataSource()
}
