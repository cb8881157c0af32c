package crud

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// SplitID takes an imported ID apart by a format such as "{service_id}/{acl_id}", and stores each part in the argument that the format names.
func SplitID(d *schema.ResourceData, format string) error {
	parts, err := parseID(d.Id(), format)
	if err != nil {
		return err
	}
	return SetAll(d, parts)
}

// JoinID builds the ID that SplitID takes apart.
func JoinID(d *schema.ResourceData, format string) string {
	parts := strings.Split(format, "/")
	for i, name := range parts {
		if strings.HasPrefix(name, "{") {
			parts[i] = GetString(d, strings.Trim(name, "{}"))
		}
	}
	return strings.Join(parts, "/")
}

func parseID(id, format string) (Values, error) {
	parts, names := strings.Split(id, "/"), strings.Split(format, "/")
	malformed := fmt.Errorf("the import ID %q is not of the form %s", id, format)
	if len(parts) != len(names) || slices.Contains(parts, "") {
		return nil, malformed
	}
	values := Values{}
	for i, name := range names {
		if strings.HasPrefix(name, "{") {
			values[strings.Trim(name, "{}")] = parts[i]
		} else if parts[i] != name {
			return nil, malformed
		}
	}
	return values, nil
}
