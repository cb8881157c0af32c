package planjson

import (
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/servicevalue"
)

// ServiceType is the provider's own resource type for a whole service, and the start of the names of the pinned types.
const ServiceType = "fastly_service"

// fixedTypes has the resource types that hold a whole service.
var fixedTypes = map[string]catalog.ServiceType{ServiceType: catalog.AnyType, ServiceType + "_vcl": catalog.Delivery, ServiceType + "_compute": catalog.Compute}

// IsService reports whether a resource type holds a whole service.
func IsService(resourceType string) bool {
	_, is := fixedTypes[resourceType]
	return is
}

// IsVersionlessDomain reports whether a resource type is a domain that belongs to no version.
func IsVersionlessDomain(resourceType string) bool {
	return resourceType == "fastly_domain" || resourceType == "fastly_domain_v1"
}

// IsDomainLink reports whether a resource type links a versionless domain to a service.
func IsDomainLink(resourceType string) bool {
	domainType, isLink := strings.CutSuffix(resourceType, "_service_link")
	return isLink && IsVersionlessDomain(domainType)
}

// HasUnknownScope reports whether it is not known yet which objects a service's resource manages.
func HasUnknownScope(resource Value) bool {
	return servicevalue.HasUnknownScope(resource)
}

// EngineState is PinnedState for a pinned resource, and otherwise ServiceState.
func EngineState(resourceType string, resource Value) model.State {
	if kinds := PinnedKinds(resourceType); kinds != nil {
		return PinnedState(kinds, resource)
	}
	return ServiceState(resourceType, resource)
}

// ServiceState converts one side of a change to a service.
// The domains of the list get no comments, which are in private state.
func ServiceState(resourceType string, resource Value) model.State {
	if resource.IsNull() {
		return model.State{}
	}
	// A provider has accepted the plan, so a value that does not suit its field here only reads as empty.
	state, _ := servicevalue.State(resource, fixedTypes[resourceType], nil)
	if state.Type != catalog.Compute {
		state.Type = catalog.Delivery
	}
	return state
}

// PinnedKinds returns the kinds whose fields are the attributes of a pinned resource, or nil for any other resource type.
func PinnedKinds(resourceType string) catalog.Kinds { return pinnedKinds()[resourceType] }

var pinnedKinds = sync.OnceValue(func() map[string]catalog.Kinds {
	byType := map[string]catalog.Kinds{}
	for _, kind := range catalog.For(catalog.AnyType) {
		byType[kind.PinnedType()] = append(byType[kind.PinnedType()], kind)
	}
	return byType
})

// PinnedState converts one side of a change to a pinned resource. The plan does not give the type of its service.
func PinnedState(kinds catalog.Kinds, resource Value) model.State {
	state := model.State{ManagesVersions: true, Blocks: model.Blocks{}}
	for _, kind := range kinds {
		if !resource.IsNull() {
			state.Blocks[kind.Name] = []catalog.Object{resource.Object(kind.Fields)}
		}
	}
	return state
}
