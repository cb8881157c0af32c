// Package account manages users and their access, and has the data sources that describe the account and Fastly's network.
package account

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// Group returns the package's resources and data sources.
func Group() crud.Group {
	return crud.Group{
		Resources: map[string]*schema.Resource{
			"fastly_user":                  userResource(),
			"fastly_service_authorization": authorizationResource(),
		},
		DataSources: map[string]*schema.Resource{
			"fastly_ip_ranges":    ipRanges(),
			"fastly_datacenters":  datacenters(),
			"fastly_services":     services(),
			"fastly_dictionaries": dictionaries(),
			"fastly_vcl_snippets": snippets(),
			"fastly_staging_ips":  stagingIPs(),
		},
	}
}
