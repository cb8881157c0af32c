// Package contents manages what changes without a new version: dictionary items, ACL entries, snippet content, stores and purges.
package contents

import "terraform-provider-fastly/fastly/internal/crud"

// Group returns the package's resources and data sources.
func Group() crud.Group { return crud.Group{} }
