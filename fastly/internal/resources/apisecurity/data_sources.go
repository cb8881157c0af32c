package apisecurity

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceOperations() crud.Resource {
	return operationList{
		noun:        "the API operations",
		description: "Lists the API operations that are saved in a service's inventory. An operation has to match every filter that is set.",
		collection:  operations,
		filterName:  "tag_id",
		filter:      crud.Validated(crud.OptionalString("List only the operations that have the tag with this ID."), checkTagID),
		columns: crud.Attributes{
			"description": crud.ComputedString("Description of the operation."),
			"tag_ids":     crud.Computed(schema.TypeSet, "IDs of the operation's tags."),
			"created_at":  crud.ComputedString("When the operation was created."),
		},
		flatten: func(o operation) crud.Values {
			return crud.Values{"description": o.Description, "tag_ids": o.TagIDs, "created_at": o.CreatedAt}
		},
	}.dataSource()
}

func dataSourceDiscoveredOperations() crud.Resource {
	return operationList{
		noun:        "the discovered API operations",
		description: "Lists the API operations that API Discovery has found in a service's traffic. An operation has to match every filter that is set.",
		collection:  api.Collection[operation]{Path: servicePath + "/discovered-operations", Paging: api.PagesFromZero, ListQuery: largestPage},
		filterName:  "status",
		filter:      crud.OneOf(crud.OptionalString("List only the operations that have this status."), "DISCOVERED", "SAVED", "IGNORED"),
		flatten:     func(operation) crud.Values { return nil },
	}.dataSource()
}

// operationList has what sets the two lists of operations apart.
type operationList struct {
	noun, description string
	collection        api.Collection[operation]
	// filterName names the one filter that the other list lacks, both as an argument and in the query.
	filterName string
	filter     *schema.Schema
	// columns are the attributes of an operation that the other list lacks, and flatten returns their values.
	columns crud.Attributes
	flatten func(operation) crud.Values
}

func (l operationList) dataSource() crud.Resource {
	columns := crud.Merged(activityAttributes(), crud.Attributes{
		"id":     crud.ComputedString("ID of the operation."),
		"method": crud.ComputedString("The HTTP method."),
		"domain": crud.ComputedString("The domain that serves the operation."),
		"path":   crud.ComputedString("The path of the operation."),
	})
	return crud.DataSource(l.noun, l.description, crud.Attributes{
		"service_id": crud.RequiredString("ID of the service."),
		"method":     crud.OptionalStrings(schema.TypeSet, "List only the operations that have one of these HTTP methods, in upper or lower case."),
		"domain":     crud.OptionalStrings(schema.TypeSet, "List only the operations that have one of these domains."),
		"path":       crud.OptionalString("List only the operations that have this path."),
		l.filterName: l.filter,
		"total":      crud.Computed(schema.TypeInt, "The number of operations that match."),
		"operations": crud.ComputedSet("The operations that match.", crud.Merged(columns, l.columns)),
	}, l.read)
}

func (l operationList) read(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
	listed, err := crud.Bind(l.collection, d).List(ctx, client, l.query(d))
	flattened := crud.Map(listed, func(o operation) any {
		return crud.Merged(crud.Merged(o.activity(), crud.Values{"id": o.ID, "method": o.Method, "domain": o.Domain, "path": o.Path}), l.flatten(o))
	})
	return crud.Values{"id": crud.GetString(d, "service_id"), "total": len(listed), "operations": flattened}, err
}

// query asks for each domain both as it is written and as the resource sends it, because Fastly may compare domains exactly.
func (l operationList) query(d *schema.ResourceData) url.Values {
	domains, query := crud.AsStrings(d.Get("domain")), url.Values{}
	for name, values := range map[string][]string{
		"method":     crud.Map(crud.AsStrings(d.Get("method")), normalizeMethod),
		"domain":     slices.Concat(domains, crud.NormalizeDomains(domains)),
		"path":       {crud.GetString(d, "path")},
		l.filterName: {crud.GetString(d, l.filterName)},
	} {
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		if len(values) > 0 {
			query.Set(name, strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), ","))
		}
	}
	return query
}

func dataSourceTags() crud.Resource {
	return crud.DataSource("the operation tags", "Lists the tags that group the API operations of a service.", crud.Attributes{
		"service_id": crud.RequiredString("ID of the service."),
		"total":      crud.Computed(schema.TypeInt, "The number of tags."),
		"tags": crud.ComputedSet("The tags.", crud.Merged(readOnlyTagAttributes(), crud.Attributes{
			"id":          crud.ComputedString("ID of the tag, for the `tag_ids` of an operation."),
			"name":        crud.ComputedString("Name of the tag."),
			"description": crud.ComputedString("Description of the tag."),
		})),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		listed, err := crud.Bind(tags, d).List(ctx, client, nil)
		flattened := crud.Map(listed, func(t tag) any { return crud.Merged(t.flatten(), crud.Values{"id": t.ID}) })
		return crud.Values{"id": crud.GetString(d, "service_id"), "total": len(listed), "tags": flattened}, err
	})
}
