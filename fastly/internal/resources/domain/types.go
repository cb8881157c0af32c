// Package domain manages versionless domains, which belong to the account and are linked to a service
// without a new service version, and the routing configs that share a domain among services. Read resource_domain.go first.
package domain

import (
	"fmt"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Types returns the package's resources and data sources.
func Types() shim.Types {
	return shim.Types{
		Area: "domains",
		Unlisted: map[string]string{
			"fastly_domain_v1":              "It is the former name of fastly_domain.",
			"fastly_domain_v1_service_link": "It is the former name of fastly_domain_service_link.",
		},
		Resources: []shim.Type{
			{Name: "fastly_domain", Build: listedDomains, PlanDestroy: planDomainDestroy, MoveFrom: moveFromFormerName("fastly_domain_v1", "fastly_domain")},
			{Name: "fastly_domain_v1", Build: deprecatedAliasOf("fastly_domain", resourceDomain), PlanDestroy: planDomainDestroy},
			{
				Name: "fastly_domain_service_link", Build: listedServiceLinks, PlanDestroy: serviceLink.planDestroy,
				MoveFrom: moveFromFormerName("fastly_domain_v1_service_link", "fastly_domain_service_link"),
			},
			{Name: "fastly_domain_v1_service_link", Build: deprecatedAliasOf("fastly_domain_service_link", resourceDomainServiceLink), PlanDestroy: serviceLink.planDestroy},
			{Name: "fastly_routing_config", Build: resourceRoutingConfig, PlanDestroy: planRoutingConfigDestroy},
			{Name: "fastly_routing_config_domain_link", Build: listedRoutingLinks, PlanDestroy: routingLink.planDestroy},
		},
		DataSources: []shim.Type{
			{Name: "fastly_domains", Build: dataSourceDomains},
			{Name: "fastly_domains_v1", Build: deprecatedAliasOf("fastly_domains", dataSourceDomains)},
		},
	}
}

func deprecatedAliasOf(currentName string, build func() crud.Resource) func() crud.Resource {
	return func() crud.Resource {
		resource := build()
		resource.Description = "The former name of `" + currentName + "`."
		resource.DeprecationMessage = "Use " + currentName + ", which takes the same arguments."
		if resource.Importer != nil { // A data source has no state to move.
			resource.DeprecationMessage += " A moved block changes the type, and writes nothing to Fastly."
		}
		return resource
	}
}

// moveFromFormerName accepts a moved block from a type's former name, whose state has the same attributes in either provider.
func moveFromFormerName(formerName, currentName string) func(string, int64) (map[string]any, error) {
	return func(sourceType string, sourceSchemaVersion int64) (added map[string]any, err error) {
		switch {
		case sourceType != formerName:
			err = fmt.Errorf("%s cannot be moved to %s: only %s can", sourceType, currentName, formerName)
		case sourceSchemaVersion > 0:
			err = fmt.Errorf("this %s was written by a later provider, at schema version %d: import it as %s instead", sourceType, sourceSchemaVersion, currentName)
		}
		return nil, err
	}
}
