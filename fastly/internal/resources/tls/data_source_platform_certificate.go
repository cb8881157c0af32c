package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourcePlatformCertificate() *schema.Resource {
	return search[platformCertificate]{noun: "platform certificate", collection: platformCertificates, flatten: flattenPlatformCertificate, schema: crud.Attributes{
		"domains":          crud.OptionalComputed(schema.TypeSet, describeDomains),
		"configuration_id": crud.ComputedString("ID of the TLS configuration that the certificate uses."),
		"not_before":       crud.ComputedString(describeNotBefore),
		"not_after":        crud.ComputedString(describeNotAfter),
		"replace":          crud.Computed(schema.TypeBool, describeReplace),
		"created_at":       crud.ComputedString(describeCreatedAt),
		"updated_at":       crud.ComputedString(describeUpdatedAt),
	}}.dataSource()
}
