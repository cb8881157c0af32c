// Package account manages users and their access, and has the data sources that describe the account and Fastly's network.
package account

import "terraform-provider-fastly/fastly/internal/shim"

// Types returns the package's resources and data sources.
func Types() shim.Types {
	return shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_user", Resource: userResource()},
			{Name: "fastly_service_authorization", Resource: authorizationResource()},
		},
		DataSources: []shim.Type{
			{Name: "fastly_ip_ranges", Resource: ipRanges()},
			{Name: "fastly_datacenters", Resource: datacenters()},
			{Name: "fastly_services", Resource: services()},
			{Name: "fastly_dictionaries", Resource: dictionaries()},
			{Name: "fastly_vcl_snippets", Resource: snippets()},
			{Name: "fastly_staging_ips", Resource: stagingIPs()},
		},
	}
}
