package shim

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// ServiceState converts a service's configuration, plan or state for the engine, in the provider and in the subcommands alike.
// The fixedType is AnyType for fastly_service. The domains of the list, whose comments are in private state, get those that domainComments has.
func (a Attributes) ServiceState(fixedType catalog.ServiceType, domainComments map[string]string) (model.State, error) {
	blocks, err := a.Blocks(catalog.For(fixedType))
	state := model.State{
		ID: a.GetString("id", ""), Type: catalog.ServiceType(a.GetString("type", string(fixedType))), Blocks: blocks,
		OwnsAllKinds: fixedType == catalog.AnyType, ManagesVersions: a.GetBool("manage_versions", true), Ignore: a.IgnoredObjects(),
		Activate: a.GetBool("activate", true), Stage: a.GetBool("stage", false), ForceDestroy: a.GetBool("force_destroy", false), Reuse: a.GetBool("reuse", false),
		AllowsDomainGap:       a.GetBool(model.AllowDomainGap, false),
		RefusesOutsideChanges: a.GetString("outside_changes", "") == "refuse",
		Active:                a.GetInt("active_version"), Cloned: a.GetInt("cloned_version"), Staged: a.GetInt("staged_version"),
	}
	state.AddDomainList(a.DomainList(), domainComments)
	return state, err
}

// IgnoredObjects returns a service's ignore_objects in order, or nil if any of them is unknown.
func (a Attributes) IgnoredObjects() model.Patterns {
	if a.AnyUnknown("ignore_objects") {
		return nil
	}
	return slices.Sorted(slices.Values(crud.KnownStrings(a.Get("ignore_objects"))))
}

// DomainList returns a service's argument domains.
func (a Attributes) DomainList() model.DomainList {
	const name = model.DomainsArgument
	return model.DomainList{IsSet: !a.Get(name).IsNull(), Names: crud.KnownStrings(a.Get(name)), HasUnknown: a.AnyUnknown(name)}
}
