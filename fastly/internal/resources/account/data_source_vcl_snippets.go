package account

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceVCLSnippets() *schema.Resource {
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
