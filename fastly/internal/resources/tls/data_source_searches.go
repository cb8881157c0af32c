package tls

import (
	"context"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourceActivation() crud.Resource {
	return search[activation]{
		noun: "TLS activation", collection: activations, flatten: flattenActivation, by: []string{"certificate_id", "configuration_id", "domain"},
		schema: crud.Attributes{
			"certificate_id":   crud.ComputedString("ID of the certificate that the activation uses."),
			"configuration_id": crud.ComputedString("ID of the TLS configuration that the activation uses."),
			"domain":           crud.ComputedString("The domain that is served over TLS."),
			"created_at":       crud.ComputedString(describeCreatedAt),
		},
	}.dataSource()
}

func dataSourceCertificate() crud.Resource {
	return search[certificate]{
		noun: "certificate", collection: certificates, flatten: flattenCertificate, by: []string{"domains", "issued_to", "issuer", "name"},
		schema: crud.Merged(certificateFacts(), crud.Attributes{"name": crud.ComputedString("Name of the certificate.")}),
	}.dataSource()
}

func dataSourcePlatformCertificate() crud.Resource {
	return search[platformCertificate]{
		noun: "platform certificate", collection: platformCertificates, flatten: flattenPlatformCertificate, by: []string{"domains"},
		schema: crud.Merged(platformCertificateFacts(), crud.Attributes{"configuration_id": crud.ComputedString("ID of the TLS configuration that the certificate uses.")}),
	}.dataSource()
}

func dataSourcePrivateKey() crud.Resource {
	return search[privateKey]{
		noun: "private key", collection: privateKeys, flatten: flattenPrivateKey, by: []string{"created_at", "key_length", "key_type", "name", "public_key_sha1"},
		schema: crud.Merged(privateKeyFacts(), crud.Attributes{"name": crud.ComputedString("Name of the key.")}),
	}.dataSource()
}

func dataSourceSubscription() crud.Resource {
	return search[subscription]{
		noun: "TLS subscription", collection: subscriptions, by: []string{"certificate_authority", "configuration_id", "domains"},
		complete: withCurrentConfiguration, completed: "configuration_id",
		flatten: func(_ *schema.ResourceData, s subscription) crud.Values {
			return crud.Merged(s.sharedValues(), crud.Values{"certificate_ids": relatedIDs(s.Certificates)})
		},
		schema: crud.Attributes{
			"certificate_authority": crud.ComputedString("The authority that issues the subscription's certificates."),
			"configuration_id":      crud.ComputedString("ID of the TLS configuration that the subscription uses."),
			"domains":               crud.Computed(schema.TypeSet, describeDomains),
			"common_name":           crud.ComputedString("The domain that is the certificate's common name."),
			"certificate_ids":       crud.Computed(schema.TypeSet, "IDs of the subscription's certificates."),
			"state":                 crud.ComputedString(describeSubscriptionState),
			"created_at":            crud.ComputedString(describeCreatedAt),
			"updated_at":            crud.ComputedString(describeUpdatedAt),
		},
	}.dataSource()
}

// dataSourceIDs lists the IDs of all the objects in a collection.
func dataSourceIDs[T api.Object](noun string, collection api.Collection[T]) func() crud.Resource {
	return func() crud.Resource {
		return crud.DataSource("the "+noun+"s", "Lists the IDs of the account's "+noun+"s.", crud.Attributes{
			"ids": crud.Computed(schema.TypeSet, "IDs of the "+noun+"s."),
		}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
			listed, err := collection.List(ctx, client, nil)
			return crud.Values{"ids": crud.Map(listed, T.ObjectID)}, err
		})
	}
}

func dataSourceActivationIDs() crud.Resource {
	return crud.DataSource("the TLS activations", "Lists the IDs of the account's TLS activations.", crud.Attributes{
		"certificate_id": crud.OptionalString("ID of a certificate. If it is set, only the activations of that certificate are listed."),
		"ids":            crud.Computed(schema.TypeSet, "IDs of the TLS activations."),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		filter := url.Values{}
		if id := crud.GetString(d, "certificate_id"); id != "" {
			filter.Set("filter[tls_certificate.id]", id)
		}
		listed, err := activations.List(ctx, client, filter)
		return crud.Values{"ids": crud.Map(listed, activation.ObjectID)}, err
	})
}
