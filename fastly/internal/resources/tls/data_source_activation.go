package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceActivation() *schema.Resource {
	return search[activation]{noun: "TLS activation", collection: activations, flatten: flattenActivation, schema: crud.Attributes{
		"certificate_id":   crud.OptionalComputed(schema.TypeString, "ID of the certificate that the activation uses."),
		"configuration_id": crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration that the activation uses."),
		"domain":           crud.OptionalComputed(schema.TypeString, "The domain that is served over TLS."),
		"created_at":       crud.ComputedString(describeCreatedAt),
	}}.dataSource()
}
