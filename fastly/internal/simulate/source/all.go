package source

import (
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/simulate"
)

// Candidate is one of the services of a plan or a state.
type Candidate struct {
	Found
	Resource *planjson.Resource
	// Err says why the service cannot be simulated. Found then has only its name and its domains.
	Err error
}

// AllIn returns every service of a plan or a state. Their inputs have the versionless domains that it links to them.
// With showsUnproved, the values of a marked set are hidden only if they are known to be marked.
func AllIn(outcome *planjson.Outcome, showsUnproved bool) (all []Candidate) {
	for _, resource := range outcome.Resources {
		if !planjson.IsService(resource.Type) {
			continue
		}
		found, err := InOutcome(outcome, resource.Address)
		if err != nil {
			state := planjson.ServiceState(resource.Type, resource.Value)
			found = Found{Name: resource.Address, Inputs: simulate.NewInputs(), Source: simulate.Source{State: state}}
		}
		found.Source.Sensitive = marksOf(outcome, resource, showsUnproved)
		found.Inputs.Domains = versionlessDomains(outcome, resource)
		all = append(all, Candidate{found, resource, err})
	}
	return all
}

// versionlessDomains has an unknown name for a domain that the plan may link to the service.
func versionlessDomains(outcome *planjson.Outcome, service *planjson.Resource) (domains []simulate.Text) {
	id, names := service.Value.Member("id"), map[string]simulate.Text{}
	add := func(name simulate.Text, serviceID planjson.Value) {
		if serviceID.IsUnknown() && id.IsUnknown() {
			domains = append(domains, simulate.Text{Unknown: true})
		} else if serviceID.Text() != "" && serviceID.Text() == id.Text() {
			domains = append(domains, name)
		}
	}
	var links []planjson.Value
	for _, resource := range outcome.Resources {
		switch domain := resource.Value; {
		case planjson.IsVersionlessDomain(resource.Type):
			names[domain.Member("id").Text()] = textOf(domain.Member("fqdn"))
			add(textOf(domain.Member("fqdn")), domain.Member("service_id"))
		case planjson.IsDomainLink(resource.Type):
			links = append(links, resource.Value)
		}
	}
	delete(names, "")
	for _, link := range links {
		name, isKnown := names[link.Member("domain_id").Text()]
		name.Unknown = name.Unknown || !isKnown
		add(name, link.Member("service_id"))
	}
	return domains
}
