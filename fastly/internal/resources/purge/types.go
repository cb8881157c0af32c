// Package purge purges a service's cache. Read purge.go first.
package purge

import "terraform-provider-fastly/fastly/internal/shim"

// Types returns the package's resource.
func Types() shim.Types {
	return shim.Types{Resources: []shim.Type{{Name: "fastly_purge", Build: resourcePurge}}}
}
