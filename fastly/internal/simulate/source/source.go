// Package source finds the service that the simulate subcommand runs, with its items, entries and snippet content, in a plan,
// in a state or at Fastly.
//
// Read source.go first. contents.go finds the container that each resource writes to, marks.go says what is sensitive,
// and fastly.go reads from the API.
package source

import (
	"errors"
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/simulate"
)

// Found is a service, and what came with it.
type Found struct {
	// Name is the resource's address, or SERVICE_ID@VERSION.
	Name   string
	Source simulate.Source
	Inputs simulate.Inputs
	// Notes are sentences about the service as a whole, such as that its version is a draft.
	Notes []string
}

// InOutcome finds the service at an address in a plan or a state. With no address, there has to be just one that runs VCL.
func InOutcome(outcome *planjson.Outcome, address string) (Found, error) {
	resource, err := choose(outcome, address)
	if err == nil {
		err = refusal(resource)
	}
	if err != nil {
		return Found{}, err
	}
	state, isSensitive := planjson.ServiceState(resource.Type, resource.Value), marksOf(outcome, resource, false)
	found := Found{
		Name: resource.Address, Inputs: contentsOf(outcome, resource, isSensitive),
		Source: simulate.Source{State: state, Sensitive: isSensitive, UnknownScope: planjson.HasUnknownScope(resource.Value)},
	}
	if outcome.Failed {
		found.Notes = append(found.Notes, "The plan failed, so it cannot be applied. This is the service as far as Terraform had planned it.")
	}
	switch isActive := state.Cloned != 0 && state.Cloned == state.Active; {
	case isActive:
	case !outcome.IsPlan:
		found.Notes = append(found.Notes, fmt.Sprintf(notActive, state.Cloned))
	case !state.Activate:
		found.Notes = append(found.Notes, "This version is a draft that the apply will not activate, because activate is false.")
	}
	return found, nil
}

const notActive = "Version %d is not the active version, so live traffic does not go through it."

func isCompute(resource *planjson.Resource) bool {
	return resource.Type == planjson.ServiceType+"_compute" || resource.Value.Member("type").Text() == string(catalog.Compute)
}

func choose(outcome *planjson.Outcome, address string) (*planjson.Resource, error) {
	services := where(outcome.Resources, func(resource *planjson.Resource) bool { return planjson.IsService(resource.Type) })
	chosen := preferring(services, func(resource *planjson.Resource) bool { return !resource.Removed && !isCompute(resource) })
	if address != "" {
		// A shell takes the quotes out of an address that is not itself quoted.
		unquoted := strings.NewReplacer(`"`, "").Replace
		chosen = where(services, func(resource *planjson.Resource) bool { return unquoted(resource.Address) == unquoted(address) })
	}
	switch {
	case len(chosen) == 1:
		return chosen[0], nil
	case services == nil:
		return nil, errors.New("it has no fastly_service or fastly_service_vcl resource")
	case chosen == nil:
		return nil, fmt.Errorf("it has no service at %s: give --resource one of %s", address, addresses(services))
	}
	return nil, fmt.Errorf("it has %d services: give --resource one of %s", len(chosen), addresses(chosen))
}

// refusal says why a service cannot be simulated, or returns nil.
func refusal(resource *planjson.Resource) error {
	var reason string
	switch {
	case isCompute(resource):
		reason = "is a Compute service, and only VCL is simulated"
	case resource.Removed:
		reason = "is destroyed or forgotten by this plan: to simulate it as it is now, give the state or the service's ID"
	case resource.Unplanned:
		reason = "is not in this plan, which failed before it came to it: fix the error and plan again"
	case !resource.Value.GetBool("manage_versions", true):
		reason = "has manage_versions = false, so it does not hold the service's blocks: apply, and then give SERVICE_ID@VERSION to read the whole version from Fastly"
	case resource.Value.HasPlaceholder():
		reason = "has placeholders from a failed apply in place of some text, so give a plan instead: " + planjson.HowToSave
	default:
		return nil
	}
	return fmt.Errorf("%s %s", resource.Address, reason)
}

func addresses(resources []*planjson.Resource) string {
	var all []string
	for _, resource := range resources {
		all = append(all, resource.Address)
	}
	return strings.Join(all, ", ")
}

func where[T any](all []T, keep func(T) bool) (kept []T) {
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

// preferring returns those that pass a test, or all if none does.
func preferring[T any](all []T, test func(T) bool) []T {
	if kept := where(all, test); kept != nil {
		return kept
	}
	return all
}
