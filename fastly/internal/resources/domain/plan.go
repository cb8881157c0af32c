package domain

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/shim"
)

// A fastly_domain and a fastly_domain_service_link can each link a domain, so they share these checks.

const allowOverwrite = "allow_overwrite"

// withPermissions adds the arguments that lift these checks.
func withPermissions(attributes crud.Attributes) crud.Attributes {
	attributes[allowOverwrite] = crud.OptionalFlag("Whether this resource may take a domain that is already linked, or that another service has as a classic domain, or undo a link that it did not make. Without it, such a plan fails.")
	attributes[model.AllowDomainGap] = crud.OptionalFlag("Whether one apply may give this resource a domain that it takes from a `domain` block, or from a service that it destroys, " +
		"or move the domain to a service with no active version. " +
		"No service serves the domain in between. Without this argument, the plan or the apply fails first.")
	return attributes
}

var (
	// links has the IDs of domains. A resource claims one that it takes or keeps linked, and releases one that it unlinks or deletes.
	links = ledger.Scope{Kind: "domain link"}
	// createdDomains has a Write for the name of each domain that a create has made or taken over.
	createdDomains = ledger.Scope{Kind: "created domain"}
)

const handOverAdvice = "If a resource was renamed, use a moved block. To go between a link and service_id, take the resource that has the link out of state " +
	"with terraform state rm, and give allow_overwrite = true to each resource that takes its place"

var errSharedLink = errors.New("this plan unlinks or deletes a domain that another of its resources takes or keeps, so no service would serve it. " + handOverAdvice)

// user names what a domain sends its traffic to, and is empty for a domain that is not in use.
func (o domain) user() string {
	switch {
	case o.linkedService() != "":
		return "service " + o.linkedService()
	case o.RoutingID != "":
		return "the routing configuration " + o.RoutingID
	}
	return ""
}

// checkUnused is for a resource that is about to take a domain, in the plan and again in the apply.
func checkUnused(ctx context.Context, existing domain) error {
	if existing.user() == "" || shim.CallFrom(ctx).Config.GetBool(allowOverwrite, false) {
		return nil
	}
	return fmt.Errorf("the domain is already linked to %s. %s. If no resource manages it, import it as %s, or set %s = true", existing.user(), handOverAdvice, existing.ID, allowOverwrite)
}

// planTaking is for a resource that starts to manage a domain. Existing has no ID if there is no record yet, and no name while that is unknown.
func planTaking(ctx context.Context, existing domain) error {
	call := shim.CallFrom(ctx)
	if existing.ID != "" {
		if existing.ID == call.Replaces() {
			return nil
		}
		if err := checkUnused(ctx, existing); err != nil {
			return err
		}
		if shim.Ledger(ctx).Record(ledger.Claim, links, existing.ID).Released != nil {
			return errSharedLink
		}
	}
	switch {
	case existing.user() != "" || call.Config.GetBool(model.AllowDomainGap, false):
		return nil
	case existing.FQDN == "":
		return service.ClaimDomains(shim.Ledger(ctx), true)
	}
	return service.ClaimDomains(shim.Ledger(ctx), false, crud.NormalizeDomain(existing.FQDN))
}

func planTakingByID(ctx context.Context, client *api.Client, id string) error {
	existing, err := domains.Get(ctx, client, id)
	if api.CannotRead(err) || api.IsNotFound(err) {
		return nil // The apply reports these.
	} else if err != nil {
		return err
	}
	return planTaking(ctx, existing)
}

// checkNotServedAsClassic refuses a new link while another service has the name as a classic domain. An unknown value is
// checked when Terraform plans again during the apply.
func checkNotServedAsClassic(ctx context.Context, fqdn string) error {
	call := shim.CallFrom(ctx)
	target := call.Config.GetString("service_id", "")
	if fqdn == "" || target == "" || target == call.Prior.GetString("service_id", "") || call.Config.GetBool(allowOverwrite, false) || call.Config.GetBool(model.AllowDomainGap, false) {
		return nil
	}
	engine := configured.NewEngine(ctx)
	served, err := engine.ServicesWithClassicDomains(ctx, []string{crud.NormalizeDomain(fqdn)})
	for id := range served {
		if id != target {
			return fmt.Errorf("service %s serves this name as a classic domain, so linking it to another service would take its traffic. "+
				"Link it to that service, remove the domain block, and change service_id, each in an apply of its own. Or set %s = true", id, allowOverwrite)
		}
	}
	if api.CannotRead(err) {
		return nil
	}
	return err
}

// planKeeping is for a resource that has linked a domain and goes on doing so. Terraform destroys a service before it updates the
// resources that referred to it, so a domain cannot leave a service in the apply that destroys it.
func planKeeping(ctx context.Context, id string) error {
	call, l := shim.CallFrom(ctx), shim.Ledger(ctx)
	if l.Record(ledger.Claim, links, id).Released != nil {
		return errSharedLink
	}
	before := call.Prior.GetString("service_id", "")
	if call.Config.GetString("service_id", "") != before && !call.Config.GetBool(model.AllowDomainGap, false) &&
		l.Record(ledger.Claim, service.LinkedServices, before).Released != nil {
		return service.ErrDomainGap
	}
	return nil
}

// planUnlinking is for a resource that unlinks or deletes a domain. Served is false if the resource has not linked it.
func planUnlinking(ctx context.Context, id, fqdn string, served bool) error {
	if shim.Ledger(ctx).Record(ledger.Release, links, id).Claimed != nil {
		return errSharedLink
	}
	if !served {
		return nil
	}
	return service.ReleaseDomains(shim.Ledger(ctx), crud.NormalizeDomain(fqdn))
}
