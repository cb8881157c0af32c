package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/words"
)

// Terraform gives no order between the resource that stops serving a domain and the one that starts to, and Fastly lets only one
// active service have a classic domain. So a domain that moves in one apply is on no service for a while, or until the next apply.

// servedDomains is the scope in which a plan claims each domain that it starts to serve, and releases each that it stops serving.
// The names are in lower case.
var servedDomains = ledger.Scope{Kind: "served domain"}

// unknownDomains has one name. A resource claims it if it does not know its domains yet, and releases it with any domain.
var unknownDomains = ledger.Scope{Kind: "unknown domain"}

// LinkedServices has the IDs of services. A versionless domain claims the one that it leaves, and a destroy releases it.
// There is a Write once the domain has left, because Terraform plans the destroy of a deposed service during the apply.
var LinkedServices = ledger.Scope{Kind: "linked service"}

// domainGapAdvice ends the refusal of a plan that would leave a domain on no service.
const domainGapAdvice = "To avoid the gap, take one step in each apply:\n\n" +
	"  - From a domain block to a versionless domain: add the fastly_domain and link it to the same service. Then remove the block.\n" +
	"  - The other way: add the block. Then remove the fastly_domain.\n" +
	"  - To another service: make the domain versionless. Then change its service_id. Then remove the old service, if it is to go.\n" +
	"  - To or from a routing config: add the new link or rule. Then remove the old link or service.\n" +
	"  - To a resource with another name: use a moved block.\n" +
	"  - To a replacement under create_before_destroy: make the domain versionless first.\n\n" +
	"To accept the gap, set " + model.AllowDomainGap + " = true on the resource that takes the domain, and add the one that gives it up to its depends_on"

// ErrDomainGap is the refusal of whichever of the two resources Terraform plans second.
var ErrDomainGap = errors.New("this plan takes a domain from one resource and gives it to another, so no service would serve it in between. " + domainGapAdvice)

var errUnknownDomainGap = errors.New("this plan takes a domain from one resource, and another has domains that are not known until apply, so no service might serve it in between. " +
	"Make the two changes in separate applies, or set " + model.AllowDomainGap + " = true on the resource whose domains are not known")

// ReleaseDomains records that a plan stops serving domains. It fails if another resource of the plan starts to serve one.
func ReleaseDomains(l *ledger.Ledger, names ...string) error {
	switch {
	case len(names) == 0:
	case l.Record(ledger.Release, servedDomains, names...).Claimed != nil:
		return ErrDomainGap
	case l.Record(ledger.Release, unknownDomains, "").Claimed != nil:
		return errUnknownDomainGap
	}
	return nil
}

// ClaimDomains is the other half of ReleaseDomains.
func ClaimDomains(l *ledger.Ledger, hasUnknown bool, names ...string) error {
	switch {
	case l.Record(ledger.Claim, servedDomains, names...).Released != nil:
		return ErrDomainGap
	case hasUnknown && l.Record(ledger.Claim, unknownDomains, "").Released != nil:
		return errUnknownDomainGap
	}
	return nil
}

// domainsOf returns the sorted, canonical names of the domains that the changes create, or delete.
func domainsOf(changes []model.Change, action model.Action) (names []string) {
	for _, change := range model.ChangesOf(changes, action, catalog.Domain) {
		names = append(names, change.Kind.Key(change.Object()))
	}
	return model.SortedSet(names)
}

// ReviewDomains refuses a plan that takes a domain from another service or resource, or gives one up to another.
func (e Engine) ReviewDomains(ctx context.Context, prior model.State, proposal Proposal, inProduction []model.Change) error {
	if proposal.UnknownRelease {
		inProduction = proposal.Changes
	}
	if err := ReleaseDomains(e.Ledger, domainsOf(inProduction, model.Delete)...); err != nil || proposal.Planned.AllowsDomainGap {
		return err
	}
	added := domainsOf(slices.Concat(inProduction, proposal.Changes), model.Create)
	if err := e.checkNotServedElsewhere(ctx, prior, proposal.Planned, added); err != nil {
		return err
	}
	return ClaimDomains(e.Ledger, len(model.ChangesOf(proposal.Changes, model.Undecided, catalog.Domain)) > 0, added...)
}

// checkNotServedElsewhere asks Fastly, because the other service may belong to another alias or state.
func (e Engine) checkNotServedElsewhere(ctx context.Context, prior, planned model.State, added []string) error {
	if len(added) == 0 {
		return nil
	}
	served, err := e.servicesThatServe(ctx, added)
	if routed, isRouted := errors.AsType[routedDomainError](err); isRouted {
		return routed
	} else if api.CannotRead(err) {
		return nil // Fastly still refuses the write.
	} else if err != nil {
		return fmt.Errorf("looking for other services that have the new domains: %w", err)
	}
	for _, id := range slices.Sorted(maps.Keys(served)) {
		// Terraform destroys a service that it replaces before it creates the new one.
		_, isTainted := e.Account.failedCreatesNamed(planned.Name())[id]
		if id == prior.ID || id == e.Replaces || prior.ID == "" && isTainted {
			continue
		}
		return fmt.Errorf("service %s now serves %s, and Fastly lets only one service have a domain. If it moves, no service serves it in between. %s",
			id, words.QuoteNames(model.SortedSet(served[id])), domainGapAdvice)
	}
	return nil
}

// servicesThatServe returns those of the sorted names that are served, as classic or as versionless domains, by the ID of the service.
func (e Engine) servicesThatServe(ctx context.Context, names []string) (map[string][]string, error) {
	served, err := e.linkedDomains(ctx, names)
	if err != nil {
		return nil, err
	}
	classic, err := e.ServicesWithClassicDomains(ctx, names)
	for id, domains := range classic {
		served[id] = append(served[id], domains...)
	}
	return served, err
}

// ServicesWithClassicDomains returns those of the sorted names that an active version has, by the ID of the service.
func (e Engine) ServicesWithClassicDomains(ctx context.Context, names []string) (map[string][]string, error) {
	classic, listErr := e.Account.classicDomains.get(func() (map[string][]string, error) { return e.listClassicDomains(ctx) })
	isWanted := func(name string) bool { _, found := slices.BinarySearch(names, name); return found }
	ids := model.Where(slices.Collect(maps.Keys(classic)), func(id string) bool { return slices.ContainsFunc(classic[id], isWanted) })
	// During an apply, a service may have let go of the domain since the list was read.
	current, err := parallel.Map(ctx, ids, e.activeDomains)
	if err != nil {
		return nil, err
	}
	served := map[string][]string{}
	for i, id := range ids {
		if wanted := model.Where(current[i], isWanted); len(wanted) > 0 {
			served[id] = wanted
		}
	}
	return served, listErr
}

// listClassicDomains takes a request for each active service, because Fastly cannot search for a classic domain.
func (e Engine) listClassicDomains(ctx context.Context) (map[string][]string, error) {
	services, err := e.Client.Services(ctx)
	if err != nil {
		return nil, err
	}
	services = slices.DeleteFunc(services, func(service api.Service) bool { return service.ActiveVersion() == 0 })
	lists, err := parallel.Map(ctx, services, func(ctx context.Context, service api.Service) ([]string, error) {
		return e.activeDomains(ctx, service.ID)
	})
	domains := map[string][]string{}
	for i, service := range services {
		domains[service.ID] = lists[i]
	}
	return domains, err
}

// activeDomains returns nothing for a service that the token may not read.
func (e Engine) activeDomains(ctx context.Context, serviceID string) ([]string, error) {
	details, err := e.Client.Details(ctx, serviceID, 0)
	if api.IsRefusal(err, http.StatusForbidden, http.StatusNotFound) || err == nil && (details.Deleted() || details.ActiveVersion() == 0) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	active := api.VersionRef{Service: serviceID, Number: details.ActiveVersion()}
	read, err := version.ReadKinds(ctx, e.Client, active, details.VersionDetails(active.Number), catalog.Kinds{model.DomainKind()})
	return slices.Collect(maps.Keys(model.ByKey(model.DomainKind(), read[catalog.Domain]))), err
}

// maxDomainSearches is the number of names beyond which all versionless domains are listed, instead of searching for each.
const maxDomainSearches = 20

type versionlessDomain struct {
	FQDN      string `json:"fqdn"`
	ServiceID string `json:"service_id"`
	RoutingID string `json:"routing_configuration_id"`
}

// routedDomainError refuses a classic domain whose name has no service, and is live through a routing config.
type routedDomainError versionlessDomain

func (e routedDomainError) Error() string {
	return fmt.Sprintf("the routing config %s now serves %s, so a service cannot take it as a classic domain. %s", e.RoutingID, words.QuoteNames([]string{e.FQDN}), domainGapAdvice)
}

func (e Engine) linkedDomains(ctx context.Context, names []string) (map[string][]string, error) {
	searches := names
	if len(names) > maxDomainSearches {
		searches = []string{""}
	}
	lists, err := parallel.Map(ctx, searches, func(ctx context.Context, name string) ([]versionlessDomain, error) {
		request := api.Request{Path: "/domain-management/v1/domains", Query: url.Values{"limit": {"100"}}}
		if name != "" {
			request.Query.Set("fqdn", name)
		}
		return api.List[versionlessDomain](api.WithSecrets(ctx, name), e.Client, request, api.CursorPaging)
	})
	linked := map[string][]string{}
	for _, domain := range slices.Concat(lists...) {
		domain.FQDN = strings.ToLower(domain.FQDN)
		if _, wanted := slices.BinarySearch(names, domain.FQDN); wanted && domain.ServiceID != "" {
			linked[domain.ServiceID] = append(linked[domain.ServiceID], domain.FQDN)
		} else if wanted && domain.RoutingID != "" {
			return nil, routedDomainError(domain)
		}
	}
	// An account or a token may have no access to versionless domains.
	if api.IsRefusal(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
		err = nil
	}
	return linked, err
}
