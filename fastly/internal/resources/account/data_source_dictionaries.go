package account

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceDictionaries() *schema.Resource {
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
