package planner

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// planDomainList adds the list to a plan that has the domain blocks. While the list has the same names as in state, in any
// order and spelling, it stays as state has it. Otherwise it is as configured.
func (p Planner) planDomainList(planned *model.State) {
	kind := model.DomainKind()
	_, listed := p.Config.Blocks.DomainsByForm()
	_, prior := p.Prior.Blocks.DomainsByForm()
	// A list that is empty already has nothing to clear.
	planned.ListsDomains = p.Config.ListsDomains || p.Prior.ListsDomains && prior == nil

	// The plan that Terraform makes during apply may find the names in state, and then takes their order. So one unknown
	// name makes the whole list unknown.
	unknown := model.HasUnknownNames(kind, listed) || p.Config.UnknownScope && len(listed)+len(prior) > 0
	listed = slices.DeleteFunc(listed, catalog.Object.IsUnknown)
	if p.Config.ManagesVersions {
		// As with blocks, a name that ignore_objects now matches stays until the next refresh, so that it does not show as deleted.
		ignored := p.Config.Ignore.Compile()
		for _, domain := range prior {
			if ignored.Matches(kind, domain.Name()) {
				listed = append(listed, domain)
			}
		}
	}
	if unknown {
		listed = append(listed, model.AsListed(catalog.Object{catalog.NameField: catalog.Unknown}))
	} else if model.SameKeys(model.ByKey(kind, listed), model.ByKey(kind, prior)) {
		listed = prior
	}
	planned.Blocks[kind.Name] = slices.Concat(planned.Blocks[kind.Name], listed)
}

// domainFormChanges names what changes in state when domains go from one form to the other.
func domainFormChanges(prior, planned model.State) (names []string) {
	blocksBefore, listedBefore := prior.Blocks.DomainsByForm()
	blocksAfter, listedAfter := planned.Blocks.DomainsByForm()
	if !model.SameKeys(model.ByKey(model.DomainKind(), blocksBefore), model.ByKey(model.DomainKind(), blocksAfter)) {
		names = append(names, "the domain blocks")
	}
	if !model.SameNames(listedBefore, listedAfter) || prior.ListsDomains != planned.ListsDomains {
		names = append(names, model.DomainsArgument)
	}
	if len(names) == 2 {
		return []string{"which domains are blocks, and which are names in the domains list"}
	}
	return names
}
