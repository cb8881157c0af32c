package domain

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/shim"
)

// resourceDomainServiceLink has its own operations, because a link is one member of a domain and not an object at Fastly.
func resourceDomainServiceLink() crud.Resource {
	return serviceLink.noticingRelinks(crud.Operations{
		Noun: "the domain's link",
		Description: "Links a versionless domain that is managed elsewhere to the service that serves it. " +
			"Destroying the link keeps the domain, with no service.",
		Schema: withPermissions(crud.Attributes{
			"domain_id":  crud.RequiredString("ID of the domain. When it changes, the new domain is linked before the old one is unlinked."),
			"service_id": crud.RequiredString("ID of the service that serves the domain."),
		}),
		CustomizeDiff: serviceLink.plan,
		Create:        serviceLink.write, Read: serviceLink.read, Update: serviceLink.write, Delete: serviceLink.delete,
	}.Resource())
}

func resourceRoutingLink() crud.Resource {
	return routingLink.noticingRelinks(crud.Operations{
		Noun: "the domain's link",
		Description: "Links a versionless domain to the routing config that routes its requests. " +
			"Linking and unlinking keep the domain's service and its description.",
		Schema: withPermissions(crud.Attributes{
			"domain_id":         crud.RequiredString("ID of the domain. When it changes, the new domain is linked before the old one is unlinked."),
			"routing_config_id": crud.RequiredString("ID of the routing config."),
		}),
		CustomizeDiff: planRoutingLink,
		Create:        routingLink.write, Read: routingLink.read, Update: routingLink.write, Delete: routingLink.delete,
	}.Resource())
}

// plan does not replace a link whose domain_id changes, because that would leave the old domain without a service before
// the new one has it. The exception is a domain that is itself replaced, which cannot be deleted while it is linked.
func (k linkKind) plan(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	id, client := shim.CallFrom(ctx).Config.GetString("domain_id", ""), crud.Client(meta)
	var existing domain
	if id != "" && (id != d.Id() || d.HasChange(k.argument)) {
		var err error
		if existing, err = readForPlan(ctx, client, id); err != nil {
			return err
		}
		if err := k.checkNotServedAsClassic(ctx, existing.FQDN); err != nil {
			return err
		}
	}
	if d.Id() != "" && id == d.Id() {
		return k.planKeeping(ctx, id)
	}
	if d.Id() != "" {
		shim.PlanUnknown(ctx, "id")
		if shim.Ledger(ctx).Find(ledger.Replaced, d.Id()).Released != nil && shim.RequireReplace(ctx, "domain_id") {
			return nil
		}
	}
	if id == "" {
		return nil
	}
	if existing.ID != "" {
		if err := k.planTaking(ctx, existing); err != nil {
			return err
		}
	}
	if d.Id() == "" {
		return nil
	}
	return k.planDestroy(ctx, shim.CallFrom(ctx).Prior, meta)
}

func (k linkKind) planDestroy(ctx context.Context, prior shim.Attributes, meta any) error {
	linked, err := domains.Get(ctx, crud.Client(meta), prior.GetString("id", ""))
	if err != nil || shim.Ledger(ctx).Find(k.links, linked.ID).Written != nil {
		return crud.IgnoreNotFound(err)
	}
	if shim.PrivateState[privateState](ctx).OwnLink != "" {
		return notOwnLink(linked)
	}
	return k.planUnlinking(ctx, linked.ID, linked.FQDN, true)
}

func (k linkKind) write(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	id := crud.GetString(d, "domain_id")
	if shim.Ledger(ctx).Record(ledger.Write, k.links, id).Written != nil {
		return errors.New("another resource in this configuration also links this domain: remove one of the two")
	}
	if err := editDomain(ctx, client, id, func(before domain, after *domain) error {
		if *k.member(after) = nullable(crud.GetString(d, k.argument)); id != d.Id() {
			return k.checkUnused(ctx, before)
		}
		return nil
	}); err != nil {
		return err
	}
	if d.Id() != "" && d.Id() != id {
		priorTarget, _ := d.GetChange(k.argument)
		if err := crud.IgnoreNotFound(k.unlink(ctx, client, d.Id(), priorTarget.(string))); err != nil {
			return err
		}
	}
	d.SetId(id)
	shim.SetPrivateState(ctx, privateState{})
	return nil
}

func (k linkKind) read(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if shim.CallFrom(ctx).Planned.Exists() {
		return nil // editDomain has read the write back.
	}
	found, err := domains.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	if k.target(found) == "" {
		return crud.ErrGone
	}
	return crud.SetAll(d, crud.Values{"domain_id": found.ID, k.argument: k.target(found)})
}

func (k linkKind) delete(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return k.unlink(ctx, client, d.Id(), crud.GetString(d, k.argument))
}

// unlink leaves the domain alone if it has since been linked elsewhere, or by another resource.
func (k linkKind) unlink(ctx context.Context, client *api.Client, domainID, targetID string) error {
	return editDomain(ctx, client, domainID, func(before domain, after *domain) error {
		if shim.Ledger(ctx).Find(k.links, domainID).Written == nil && k.target(before) == targetID {
			*k.member(after) = ""
		}
		return nil
	})
}
