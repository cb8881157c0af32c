package observability

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// requiredBlock is a block that appears exactly once.
func requiredBlock(description string, attributes crud.Attributes) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Required: true, MinItems: 1, MaxItems: 1, Description: description, Elem: &schema.Resource{Schema: attributes}}
}

func optionalStringSet(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeSet, Optional: true, Description: description, Elem: &schema.Schema{Type: schema.TypeString}}
}

// warnUnlessOneOf is crud.OneOf for a list that Fastly may extend, so that another value only causes a warning.
func warnUnlessOneOf(attribute *schema.Schema, known ...string) *schema.Schema {
	crud.OneOf(attribute, known...).ValidateFunc = func(value any, name string) (warnings []string, _ []error) {
		if text, _ := value.(string); !slices.Contains(known, text) {
			warnings = append(warnings, fmt.Sprintf("%s is %q, which Fastly may refuse. The known values are %s.", name, text, strings.Join(known, ", ")))
		}
		return warnings, nil
	}
	return attribute
}
