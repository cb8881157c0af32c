package crud

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// WarnUnlessOneOf is OneOf for a list that Fastly may extend, so that another value only causes a warning.
func WarnUnlessOneOf(attribute *schema.Schema, known ...string) *schema.Schema {
	OneOf(attribute, known...).ValidateFunc = func(value any, name string) (warnings []string, _ []error) {
		if text, _ := value.(string); !slices.Contains(known, text) {
			warnings = append(warnings, fmt.Sprintf("%s has a value that Fastly may refuse. The known values are %s.", name, strings.Join(known, ", ")))
		}
		return warnings, nil
	}
	return attribute
}
