// Package account manages an account's users, and the data sources that describe it and Fastly's network.
package account

import "terraform-provider-fastly/fastly/internal/crud"

// Group returns the package's resources and data sources.
func Group() crud.Group { return crud.Group{} }
