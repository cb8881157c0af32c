// Package servicevalue converts the value of a service resource, as Terraform has it, to the engine's model.State. The provider
// and the subcommands that read a saved plan both use it, so that they cannot disagree about what a configuration means.
package servicevalue

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Resource is a service's configuration, plan or state: a shim.Attributes, or a value in a plan's JSON.
type Resource[V any] interface {
	shim.Value[V]
	GetString(name, fallback string) string
	GetBool(name string, fallback bool) bool
	GetInt(name string) int
}

// State converts a service's configuration, plan or state. The fixedType is AnyType for fastly_service.
// The domains of the list, whose comments are in private state, get those that domainComments has.
func State[V Resource[V]](a V, fixedType catalog.ServiceType, domainComments map[string]string) (model.State, error) {
	blocks, err := shim.BlocksOf(a, catalog.For(fixedType))
	state := model.State{
		ID: a.GetString("id", ""), Type: catalog.ServiceType(a.GetString("type", string(fixedType))), Blocks: blocks,
		OwnsAllKinds: fixedType == catalog.AnyType, ManagesVersions: a.GetBool("manage_versions", true), Ignore: IgnoredObjects(a),
		Activate: a.GetBool("activate", true), Stage: a.GetBool("stage", false), ForceDestroy: a.GetBool("force_destroy", false), Reuse: a.GetBool("reuse", false),
		AllowsDomainGap:         a.GetBool(model.AllowDomainGap, false),
		RefusesOutsideChanges:   a.GetString("outside_changes", "") == "refuse",
		OverwritesOutsideChange: a.GetString("overwrite_outside_change", ""), ChangedOutside: a.GetBool("changed_outside", false),
		Active: a.GetInt("active_version"), Cloned: a.GetInt("cloned_version"), Staged: a.GetInt("staged_version"),
	}
	state.AddDomainList(DomainList(a), domainComments)
	return state, err
}

// HasUnknownScope reports whether it is not known yet which objects a service's resource manages.
func HasUnknownScope(a interface{ AnyUnknown(names ...string) bool }) bool {
	return a.AnyUnknown("type", "manage_versions", "ignore_objects")
}

// IgnoredObjects returns a service's ignore_objects in order, or nil if any of them is unknown.
func IgnoredObjects[V Resource[V]](a V) model.Patterns {
	patterns := a.Member("ignore_objects")
	if patterns.HasUnknown() {
		return nil
	}
	return slices.Sorted(slices.Values(knownTexts(patterns)))
}

// DomainList returns a service's argument domains.
func DomainList[V Resource[V]](a V) model.DomainList {
	domains := a.Member(model.DomainsArgument)
	return model.DomainList{IsSet: !domains.IsNull(), Names: knownTexts(domains), HasUnknown: domains.HasUnknown()}
}

func knownTexts[V shim.Value[V]](list V) (texts []string) {
	for _, element := range list.Elements() {
		if text, isText := element.Primitive().(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}
