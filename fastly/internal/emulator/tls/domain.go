package tls

import (
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var tlsDomains = &rest.EntityKind{
	Path: "/tls/domains", TypeName: tlsDomainType,
	Relationships: []rest.Relationship{
		rest.InverseOf(activationType, tlsDomainType),
		{Name: "tls_certificates", TypeName: certificateType, Many: true, Derive: certificatesOfDomain},
		rest.InverseOf(subscriptionType, domainsRelationship.Name),
	},
	Included: func(c *rest.Call, domain *rest.Entity) []rest.JSON {
		if !c.Includes("tls_activations") {
			return nil
		}
		return rest.MapSlice(c.Account.ReferringTo(activationType, tlsDomainType, domain.ID), func(activation *rest.Entity) rest.JSON {
			return activations.Render(c.Account, activation)
		})
	},
}

// certificatesOfDomain lists the certificates that name a domain, whether they were uploaded or issued for a
// subscription.
func certificatesOfDomain(a *rest.Account, domain *rest.Entity) []string {
	ids := a.IDsReferringTo(certificateType, domainsRelationship.Name, domain.ID)
	for _, subscription := range a.ReferringTo(subscriptionType, domainsRelationship.Name, domain.ID) {
		ids = append(ids, subscription.Related["tls_certificates"]...)
	}
	return ids
}

// listTLSDomains lists the names that certificates, subscriptions and activations use. A TLS domain is only
// such a name, so none is stored.
func listTLSDomains(c *rest.Call) (any, error) {
	names := map[string]bool{}
	for _, typeName := range []string{certificateType, subscriptionType, activationType} {
		for _, e := range c.Account.Entities(typeName).InCreationOrder() {
			for _, name := range slices.Concat(e.Related[domainsRelationship.Name], e.Related[tlsDomainType]) {
				names[name] = true
			}
		}
	}
	return tlsDomains.List(c, rest.MapSlice(slices.Sorted(maps.Keys(names)), func(name string) *rest.Entity { return &rest.Entity{ID: name} }))
}
