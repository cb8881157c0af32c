package emulator

import (
	"maps"
	"slices"
)

var tlsDomains = &entityKind{
	path: "/tls/domains", typeName: tlsDomainType,
	relationships: []relationship{
		inverseOf(activationType, tlsDomainType),
		inverseOf(certificateType, domainsRelationship.name),
		inverseOf(subscriptionType, domainsRelationship.name),
	},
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
