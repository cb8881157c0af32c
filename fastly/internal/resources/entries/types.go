// Package entries manages the data that changes without a new service version: dictionary items, ACL entries,
// the entries of config stores and Compute ACLs, and the content of dynamic snippets.
//
// A "container" here is the dictionary, ACL or store that holds the entries. Read container_type.go first. It
// declares what the four kinds share, and each resource file fills in one. Then read ownership.go and lifecycle.go.
package entries

import "terraform-provider-fastly/fastly/internal/shim"

// Types returns the package's resources.
func Types() shim.Types {
	return shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_service_dictionary_items", Resource: dictionaryItems.resource()},
			{Name: "fastly_service_acl_entries", Resource: aclEntries.resource()},
			{Name: "fastly_service_dynamic_snippet_content", Resource: resourceDynamicSnippetContent()},
			{Name: "fastly_configstore_entries", Resource: configStoreEntries.resource()},
			{Name: "fastly_compute_acl_entries", Resource: computeACLEntries.resource()},
		},
	}
}
