package emulator

import (
	"maps"
	"slices"
)

var tlsDomains = &entityKind{
	path: "/tls/domains", typeName: tlsDomainType,
	relationships: []relationship{
		inverseOf(activationType, tlsDomainType),
		{name: "tls_certificates", typeName: certificateType, many: true, derive: certificatesOfDomain},
		inverseOf(subscriptionType, domainsRelationship.name),
	},
	included: func(c *call, domain *entity) []jsonObject {
		if !c.includes("tls_activations") {
			return nil
		}
		return mapSlice(c.account.referringTo(activationType, tlsDomainType, domain.id), func(activation *entity) jsonObject {
			return activations.render(c.account, activation)
		})
	},
}

// certificatesOfDomain lists the certificates that name a domain, whether they were uploaded or issued for a
// subscription.
func certificatesOfDomain(a *account, domain *entity) []string {
	ids := a.idsReferringTo(certificateType, domainsRelationship.name, domain.id)
	for _, subscription := range a.referringTo(subscriptionType, domainsRelationship.name, domain.id) {
		ids = append(ids, subscription.related["tls_certificates"]...)
	}
	return ids
}

// listTLSDomains lists the names that certificates, subscriptions and activations use. A TLS domain is only
// such a name, so none is stored.
func listTLSDomains(c *call) (any, error) {
	names := map[string]bool{}
	for _, typeName := range []string{certificateType, subscriptionType, activationType} {
		for _, e := range c.account.entities(typeName).inCreationOrder() {
			for _, name := range slices.Concat(e.related[domainsRelationship.name], e.related[tlsDomainType]) {
				names[name] = true
			}
		}
	}
	return tlsDomains.list(c, mapSlice(slices.Sorted(maps.Keys(names)), func(name string) *entity { return &entity{id: name} }))
}
