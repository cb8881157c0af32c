package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceCertificate() *schema.Resource {
	return search[certificate]{noun: "certificate", collection: certificates, flatten: flattenCertificate, schema: crud.Attributes{
		"name":                crud.OptionalComputed(schema.TypeString, "Name of the certificate."),
		"domains":             crud.OptionalComputed(schema.TypeSet, describeDomains),
		"issued_to":           crud.OptionalComputed(schema.TypeString, describeIssuedTo),
		"issuer":              crud.OptionalComputed(schema.TypeString, describeIssuer),
		"serial_number":       crud.ComputedString(describeSerialNumber),
		"signature_algorithm": crud.ComputedString(describeSignatureAlgorithm),
		"replace":             crud.Computed(schema.TypeBool, describeReplace),
		"created_at":          crud.ComputedString(describeCreatedAt),
		"updated_at":          crud.ComputedString(describeUpdatedAt),
	}}.dataSource()
}
