// Package tls manages certificates, their activation, and versionless domains.
package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// Group returns the package's resources and data sources.
func Group() crud.Group {
	group := crud.Group{
		Resources: map[string]*schema.Resource{
			"fastly_domain":                      domainResource(),
			"fastly_domain_v1":                   formerName("fastly_domain", domainResource()),
			"fastly_domain_service_link":         linkResource(),
			"fastly_domain_v1_service_link":      formerName("fastly_domain_service_link", linkResource()),
			"fastly_tls_activation":              activationResource(),
			"fastly_tls_certificate":             certificateResource(),
			"fastly_tls_mutual_authentication":   mutualResource(),
			"fastly_tls_platform_certificate":    platformCertificateResource(),
			"fastly_tls_private_key":             privateKeyResource(),
			"fastly_tls_subscription":            subscriptionResource(),
			"fastly_tls_subscription_validation": validationResource(),
		},
		DataSources: map[string]*schema.Resource{
			"fastly_domains":    domainsDataSource(),
			"fastly_domains_v1": formerName("fastly_domains", domainsDataSource()),
			"fastly_tls_domain": tlsDomainDataSource(),
		},
	}
	for name, k := range map[string]*kind{
		"fastly_tls_activation":           activations,
		"fastly_tls_certificate":          certificates,
		"fastly_tls_configuration":        configurations,
		"fastly_tls_platform_certificate": platformCertificates,
		"fastly_tls_private_key":          privateKeys,
		"fastly_tls_subscription":         subscriptions,
	} {
		group.DataSources[name], group.DataSources[name+"_ids"] = k.dataSource(), k.idsDataSource()
	}
	return group
}

func formerName(of string, resource *schema.Resource) *schema.Resource {
	resource.Description = "The former name of `" + of + "`."
	resource.DeprecationMessage = "Use " + of + ", which takes the same arguments."
	return resource
}
