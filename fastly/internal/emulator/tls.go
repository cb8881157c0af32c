package emulator

import (
	"net/http"
)

// The types of TLS objects on the wire. A relationship to one object bears its type's name.
const (
	privateKeyType          = "tls_private_key"
	certificateType         = "tls_certificate"
	platformCertificateType = "tls_bulk_certificate"
	activationType          = "tls_activation"
	configurationType       = "tls_configuration"
	subscriptionType        = "tls_subscription"
	tlsDomainType           = "tls_domain"
	mutualType              = "mutual_authentication"
)

var (
	allWrites       = []string{http.MethodPost, http.MethodPatch, http.MethodDelete}
	toDomains       = toMany(tlsDomainType)
	toConfiguration = toOne(configurationType)
)

func tlsRoutes(r *router) {
	for _, k := range []*entityKind{privateKeys, certificates, platformCertificates, activations, configurations, mutualAuthentications, subscriptions} {
		k.routes(r)
	}
	r.add(http.MethodGet, &route{pattern: tlsDomains.path, handler: listTLSDomains, contentType: jsonAPIType})
}
