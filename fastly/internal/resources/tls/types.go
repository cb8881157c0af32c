// Package tls manages certificates, their activation, and versionless domains.
package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/shim"
)

// Types returns the package's resources and data sources.
func Types() shim.Types {
	group := shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_domain", Resource: domainResource()},
			{Name: "fastly_domain_v1", Resource: formerName("fastly_domain", domainResource())},
			{Name: "fastly_domain_service_link", Resource: linkResource()},
			{Name: "fastly_domain_v1_service_link", Resource: formerName("fastly_domain_service_link", linkResource())},
			{Name: "fastly_tls_activation", Resource: activationResource()},
			{Name: "fastly_tls_certificate", Resource: certificateResource()},
			{Name: "fastly_tls_mutual_authentication", Resource: mutualResource()},
			{Name: "fastly_tls_platform_certificate", Resource: platformCertificateResource()},
			{Name: "fastly_tls_private_key", Resource: privateKeyResource()},
			{Name: "fastly_tls_subscription", Resource: subscriptionResource()},
			{Name: "fastly_tls_subscription_validation", Resource: validationResource()},
		},
		DataSources: []shim.Type{
			{Name: "fastly_domains", Resource: domainsDataSource()},
			{Name: "fastly_domains_v1", Resource: formerName("fastly_domains", domainsDataSource())},
			{Name: "fastly_tls_domain", Resource: tlsDomainDataSource()},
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
		group.DataSources = append(group.DataSources, shim.Type{Name: name, Resource: k.dataSource()}, shim.Type{Name: name + "_ids", Resource: k.idsDataSource()})
	}
	return group
}

func formerName(of string, resource *schema.Resource) *schema.Resource {
	resource.Description = "The former name of `" + of + "`."
	resource.DeprecationMessage = "Use " + of + ", which takes the same arguments."
	return resource
}
