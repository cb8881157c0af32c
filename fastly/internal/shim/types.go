package shim

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Types are the resources and data sources of one area of the provider.
type Types struct{ Resources, DataSources []Type }

// Type is one resource type or data source.
type Type struct {
	Name     string
	Resource *schema.Resource
}
