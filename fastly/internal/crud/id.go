package crud

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// SplitID takes an imported ID apart by a format such as "{service_id}/{acl_id}", and stores each part in the argument that the format names.
// The part named id becomes the resource's ID.
func SplitID(d *schema.ResourceData, format string) error {
	parts, names := strings.Split(d.Id(), "/"), strings.Split(format, "/")
	malformed := fmt.Errorf("the import ID %q is not of the form %s", d.Id(), format)
	if len(parts) != len(names) || slices.Contains(parts, "") {
		return malformed
	}
	values := Values{}
	for i, name := range names {
		if name == "{id}" {
			d.SetId(parts[i])
		} else if strings.HasPrefix(name, "{") {
			values[strings.Trim(name, "{}")] = parts[i]
		} else if parts[i] != name {
			return malformed
		}
	}
	return SetAll(d, values)
}
