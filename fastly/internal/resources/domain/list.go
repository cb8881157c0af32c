package domain

import (
	"context"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/configured"
)

func (o domain) DisplayName() string { return o.FQDN }

func listedDomains() crud.Resource {
	return crud.WithListing(resourceDomain(), crud.Listing{IDFormat: "{id}", List: listDomains})
}

// listDomains leaves out the unused record that Fastly keeps for each classic domain, which belongs to its service's domain block.
func listDomains(ctx context.Context, client *api.Client, _ crud.Within) (found []crud.Found, _ error) {
	all, err := domains.List(ctx, client, nil)
	if err != nil {
		return nil, err
	}
	isUnused := func(o domain) bool { return o.linkedService() == "" && o.RoutingID == "" }
	var unused []string
	for _, listed := range all {
		if isUnused(listed) {
			unused = append(unused, listed.FQDN)
		}
	}
	isClassic := map[string]bool{}
	if unused != nil {
		served, err := configured.NewEngine(ctx).ServicesWithClassicDomains(ctx, crud.NormalizeDomains(unused))
		if err != nil {
			return nil, err
		}
		for _, names := range served {
			for _, name := range names {
				isClassic[name] = true
			}
		}
	}
	for _, listed := range all {
		if !isUnused(listed) || !isClassic[crud.NormalizeDomain(listed.FQDN)] {
			found = append(found, crud.Found{ImportID: listed.ID, Name: listed.FQDN})
		}
	}
	return found, nil
}

func listedServiceLinks() crud.Resource {
	listing := crud.ListingFor(domains, "domain_id", func(listed domain) bool { return listed.linkedService() != "" })
	listing.SameAs = "fastly_domain"
	return crud.WithListing(resourceDomainServiceLink(), listing)
}

func listedRoutingLinks() crud.Resource {
	return crud.WithListing(resourceRoutingLink(), crud.ListingFor(domains, "domain_id", func(listed domain) bool { return listed.RoutingID != "" }))
}
