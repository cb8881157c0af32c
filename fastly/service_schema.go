package fastly

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
)

func (r serviceResource) schema() map[string]*schema.Schema {
	flag := func(fallback bool, doc string) *schema.Schema {
		return &schema.Schema{Type: schema.TypeBool, Optional: true, Default: fallback, Description: fmt.Sprintf("%s Defaults to `%t`.", doc, fallback)}
	}
	attributes := map[string]*schema.Schema{
		"activate":       flag(true, "Put each new version in production. With `false` it stays a draft."),
		"stage":          flag(false, "Put each new version in the staging environment."),
		"force_destroy":  flag(false, "Allow destroying the service while a version is active."),
		"reuse":          flag(false, "On destroy, deactivate the service and keep it."),
		"active_version": crud.Computed(schema.TypeInt, "Version in production; 0 for none."),
		"cloned_version": crud.Computed(schema.TypeInt, "Version that the blocks describe, and that the next one is cloned from."),
		"staged_version": crud.Computed(schema.TypeInt, "Version in the staging environment; 0 for none."),
		ignoreObjects: {
			Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Objects that someone else owns, each as `kind/name` with `*` for any text. They are never changed or deleted, and blocks may refer to them.",
		},
	}
	if r.official() {
		attributes["imported"] = crud.Computed(schema.TypeBool, "Always `false`; kept for the official provider's state.")
		attributes["force_refresh"] = attributes["imported"]
	} else {
		attributes["type"] = &schema.Schema{
			Type: schema.TypeString, Optional: true, Computed: true,
			ValidateFunc: validation.StringInSlice([]string{string(catalog.Delivery), string(catalog.Compute)}, false),
			Description:  "`delivery` or `compute`; it can never change. Defaults to `delivery` for a new service.",
		}
		attributes["manage_versions"] = &schema.Schema{
			Type: schema.TypeBool, Optional: true, Computed: true,
			Description: "With `false` the resource has no blocks, and never clones or activates. A new service starts with `true` if it has " +
				"any versioned block or setting, and an imported one always; after that only setting this changes it.",
		}
	}
	for _, kind := range r.kinds() {
		if kind.Shape == catalog.TopLevel {
			maps.Copy(attributes, fieldSchemas(kind.Fields, r.official()))
		} else {
			attributes[kind.Name] = blockSchema(kind, r.official())
		}
	}
	return attributes
}
