// Package contents manages what changes without a new version: dictionary items, ACL entries, snippet content, stores and purges.
package contents

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// Group returns the package's resources and data sources.
func Group() crud.Group {
	return crud.Group{
		Resources: map[string]*schema.Resource{
			"fastly_service_dictionary_items":        dictionaryItems.resource(),
			"fastly_service_acl_entries":             aclEntries.resource(),
			"fastly_service_dynamic_snippet_content": snippetContent(),
			"fastly_configstore":                     configStores.resource(),
			"fastly_configstore_entries":             configStoreEntries.resource(),
			"fastly_kvstore":                         kvStoreResource(),
			"fastly_secretstore":                     secretStores.resource(),
			"fastly_secretstore_secret":              secretResource(),
			"fastly_compute_acl":                     computeACLs.resource(),
			"fastly_compute_acl_entries":             computeACLEntries.resource(),
			"fastly_purge":                           purgeResource(),
		},
		DataSources: map[string]*schema.Resource{
			"fastly_configstores": configStores.dataSource("stores"),
			"fastly_kvstores":     kvStores.dataSource("stores"),
			"fastly_secretstores": secretStores.dataSource("stores"),
			"fastly_compute_acls": computeACLs.dataSource("acls"),
		},
	}
}
