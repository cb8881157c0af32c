package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceSubscription() *schema.Resource {
	flatten := func(_ *schema.ResourceData, s subscription) crud.Values {
		values := s.sharedValues()
		values["certificate_ids"] = relatedIDs(s.Certificates)
		return values
	}
	return search[subscription]{noun: "TLS subscription", collection: subscriptions, flatten: flatten, schema: crud.Attributes{
		"certificate_authority": crud.OptionalComputed(schema.TypeString, "The authority that issues the subscription's certificates."),
		"configuration_id":      crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration that the subscription uses."),
		"domains":               crud.OptionalComputed(schema.TypeSet, describeDomains),
		"common_name":           crud.ComputedString("The domain that is the certificate's common name."),
		"certificate_ids":       crud.Computed(schema.TypeSet, "IDs of the subscription's certificates."),
		"state":                 crud.ComputedString(describeSubscriptionState),
		"created_at":            crud.ComputedString(describeCreatedAt),
		"updated_at":            crud.ComputedString(describeUpdatedAt),
	}, complete: withCurrentConfiguration, completed: "configuration_id"}.dataSource()
}
