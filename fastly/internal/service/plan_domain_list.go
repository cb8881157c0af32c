package service

import (
	"fmt"
	"maps"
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

// withListedComments returns the wanted objects, with each listed domain as a block that has the comment to keep. That is the one
// in the base, or in the active version if a draft has dropped the domain. An unfinished draft has no say in it.
func (p versionPlanner) withListedComments(base Blocks) Blocks {
	if !p.planned.ListsDomains {
		return p.wanted
	}
	kind, wanted := domainKind(), p.wanted.clone()
	active, _ := objectsInDetails(kind, p.details.VersionDetails(p.prior.Active))
	existing := byKey(kind, slices.Concat(active, base[kind.Name]))
	for i, domain := range wanted[kind.Name] {
		if isListed(domain) && hasKnownName(kind, domain) {
			wanted[kind.Name][i] = catalog.Object{catalog.NameField: domain[catalog.NameField], domainComment: existing[kind.Key(domain)][domainComment]}
		}
	}
	return wanted
}

func sameKeys(a, b map[string]catalog.Object) bool {
	return maps.EqualFunc(a, b, func(_, _ catalog.Object) bool { return true })
}

// repeatedDomain says what is wrong with a name that the list repeats. First is the domain that had the name before it.
func repeatedDomain(first catalog.Object) string {
	if isListed(first) {
		return "domains has this name twice, and capitals make no difference: remove one"
	}
	return "this name is in domains and in a domain block, and capitals make no difference: remove one"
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

func sameNames(a, b []catalog.Object) bool {
	return slices.EqualFunc(a, b, func(x, y catalog.Object) bool { return x.Name() == y.Name() })
}

// checkDomainsAreNamed refuses to delete domains for a configuration that has neither form. That is also how a configuration looks
// that has the form which state lacks, under ignore_changes.
func checkDomainsAreNamed(config State, changes []Change) error {
	deletions := changesOf(changes, Delete, catalog.Domain)
	if len(deletions) == 0 || config.ListsDomains || len(config.Blocks[catalog.Domain]) > 0 {
		return nil
	}
	return fmt.Errorf("the configuration has neither domain blocks nor domains, and the service has classic domains (%d): set domains = [] to delete them. "+
		`To leave them alone, add "domain/*" to ignore_objects. If ignore_changes names only one of domain and domains, name both`, len(deletions))
}
