package emulator

import (
	"net/http"
)

// These are the JSON:API types of the TLS objects. A to-one relationship is named after the type that it
// points to.
const (
	privateKeyType           = "tls_private_key"
	certificateType          = "tls_certificate"
	platformCertificateType  = "tls_bulk_certificate"
	activationType           = "tls_activation"
	configurationType        = "tls_configuration"
	subscriptionType         = "tls_subscription"
	tlsDomainType            = "tls_domain"
	mutualAuthenticationType = "mutual_authentication"
)

var (
	allWriteMethods           = []string{http.MethodPost, http.MethodPatch, http.MethodDelete}
	domainsRelationship       = toMany(tlsDomainType)
	configurationRelationship = toOne(configurationType)
)

func tlsRoutes(r *router) {
	for _, k := range []*entityKind{privateKeys, certificates, platformCertificates, activations, configurations, mutualAuthentications, subscriptions} {
		k.routes(r)
	}
	r.add(http.MethodGet, &route{pattern: tlsDomains.path, handler: listTLSDomains, contentType: jsonAPIType})
}
