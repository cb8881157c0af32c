// Package contents manages what changes without a new version: dictionary items, ACL entries, snippet content, stores and purges.
package entries

import "terraform-provider-fastly/fastly/internal/shim"

// Types returns the package's resources and data sources.
func Types() shim.Types {
	return shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_service_dictionary_items", Resource: dictionaryItems.resource()},
			{Name: "fastly_service_acl_entries", Resource: aclEntries.resource()},
			{Name: "fastly_service_dynamic_snippet_content", Resource: snippetContent()},
			{Name: "fastly_configstore", Resource: configStores.resource()},
			{Name: "fastly_configstore_entries", Resource: configStoreEntries.resource()},
			{Name: "fastly_kvstore", Resource: kvStoreResource()},
			{Name: "fastly_secretstore", Resource: secretStores.resource()},
			{Name: "fastly_secretstore_secret", Resource: secretResource()},
			{Name: "fastly_compute_acl", Resource: computeACLs.resource()},
			{Name: "fastly_compute_acl_entries", Resource: computeACLEntries.resource()},
		},
		DataSources: []shim.Type{
			{Name: "fastly_configstores", Resource: configStores.dataSource("stores")},
			{Name: "fastly_kvstores", Resource: kvStores.dataSource("stores")},
			{Name: "fastly_secretstores", Resource: secretStores.dataSource("stores")},
			{Name: "fastly_compute_acls", Resource: computeACLs.dataSource("acls")},
		},
	}
}
