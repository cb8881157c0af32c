package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// planDomainList adds the list to a plan that has the domain blocks. While the list has the same names as in state, in any
// order and spelling, it stays as state has it. Otherwise it is as configured.
func (p planner) planDomainList(planned *State) {
	kind := domainKind()
	_, listed := p.config.Blocks.domainsByForm()
	_, prior := p.prior.Blocks.domainsByForm()
	// A list that is empty already has nothing to clear.
	planned.ListsDomains = p.config.ListsDomains || p.prior.ListsDomains && prior == nil

	// The plan that Terraform makes during apply may find the names in state, and then takes their order. So one unknown
	// name makes the whole list unknown.
	unknown := hasUnknownNames(kind, listed) || p.config.UnknownScope && len(listed)+len(prior) > 0
	listed = slices.DeleteFunc(listed, catalog.Object.IsUnknown)
	if p.config.ManagesVersions {
		// As with blocks, a name that ignore_objects now matches stays until the next refresh, so that it does not show as deleted.
		ignored := p.config.Ignore.compile()
		for _, domain := range prior {
			if ignored.matches(kind, domain.Name()) {
				listed = append(listed, domain)
			}
		}
	}
	if unknown {
		listed = append(listed, asListed(catalog.Object{catalog.NameField: catalog.Unknown}))
	} else if sameKeys(byKey(kind, listed), byKey(kind, prior)) {
		listed = prior
	}
	planned.Blocks[kind.Name] = slices.Concat(planned.Blocks[kind.Name], listed)
}

// domainFormChanges names what changes in state when domains go from one form to the other.
func domainFormChanges(prior, planned State) (names []string) {
	blocksBefore, listedBefore := prior.Blocks.domainsByForm()
	blocksAfter, listedAfter := planned.Blocks.domainsByForm()
	if !sameKeys(byKey(domainKind(), blocksBefore), byKey(domainKind(), blocksAfter)) {
		names = append(names, "the domain blocks")
	}
	if !sameNames(listedBefore, listedAfter) || prior.ListsDomains != planned.ListsDomains {
		names = append(names, DomainsArgument)
	}
	if len(names) == 2 {
		return []string{"which domains are blocks, and which are names in the domains list"}
	}
	return names
}
