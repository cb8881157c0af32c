// Package tls manages private keys, certificates, activations, subscriptions and mutual TLS.
// Read resource_private_key.go first, which is the simplest resource, and search.go for the data sources.
package tls

import "terraform-provider-fastly/fastly/internal/shim"

// Types returns the package's resources and data sources.
func Types() shim.Types {
	return shim.Types{
		Resources: []shim.Type{
			{Name: "fastly_tls_activation", Resource: resourceActivation()},
			{Name: "fastly_tls_certificate", Resource: resourceCertificate()},
			{Name: "fastly_tls_mutual_authentication", Resource: resourceMutualAuthentication()},
			{Name: "fastly_tls_platform_certificate", Resource: resourcePlatformCertificate()},
			{Name: "fastly_tls_private_key", Resource: resourcePrivateKey()},
			{Name: "fastly_tls_subscription", Resource: resourceSubscription(), PlanDestroy: planSubscriptionDestroy},
			{Name: "fastly_tls_subscription_validation", Resource: resourceSubscriptionValidation()},
		},
		DataSources: []shim.Type{
			{Name: "fastly_tls_activation", Resource: dataSourceActivation()},
			{Name: "fastly_tls_activation_ids", Resource: dataSourceActivationIDs()},
			{Name: "fastly_tls_certificate", Resource: dataSourceCertificate()},
			{Name: "fastly_tls_certificate_ids", Resource: dataSourceIDs("certificate", certificates)},
			{Name: "fastly_tls_configuration", Resource: dataSourceConfiguration()},
			{Name: "fastly_tls_configuration_ids", Resource: dataSourceIDs("TLS configuration", configurations)},
			{Name: "fastly_tls_domain", Resource: dataSourceDomain()},
			{Name: "fastly_tls_platform_certificate", Resource: dataSourcePlatformCertificate()},
			{Name: "fastly_tls_platform_certificate_ids", Resource: dataSourceIDs("platform certificate", platformCertificates)},
			{Name: "fastly_tls_private_key", Resource: dataSourcePrivateKey()},
			{Name: "fastly_tls_private_key_ids", Resource: dataSourceIDs("private key", privateKeys)},
			{Name: "fastly_tls_subscription", Resource: dataSourceSubscription()},
			{Name: "fastly_tls_subscription_ids", Resource: dataSourceIDs("TLS subscription", subscriptions)},
		},
	}
}
