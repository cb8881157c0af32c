// Package tls manages certificates, keys, subscriptions and the versionless domains that they secure.
package tls

import "terraform-provider-fastly/fastly/internal/crud"

// Group returns the package's resources and data sources.
func Group() crud.Group { return crud.Group{} }
