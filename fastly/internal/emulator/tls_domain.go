package emulator

import (
	"maps"
	"slices"
)

var tlsDomains = &entityKind{
	path: "/tls/domains", wireType: tlsDomainType,
	relationships: []relationship{
		referredBy(activationType, tlsDomainType), referredBy(certificateType, toDomains.name), referredBy(subscriptionType, toDomains.name),
	},
}

// listTLSDomains lists the names on certificates and subscriptions: a TLS domain is nothing more.
func listTLSDomains(c *call) (any, error) {
	names := map[string]bool{}
	for _, wireType := range []string{certificateType, subscriptionType, activationType} {
		for _, e := range c.account.entities(wireType).inOrder() {
			for _, name := range slices.Concat(e.related[toDomains.name], e.related[tlsDomainType]) {
				names[name] = true
			}
		}
	}
	return tlsDomains.list(c, renderEach(slices.Sorted(maps.Keys(names)), func(name string) *entity { return &entity{id: name} }))
}
