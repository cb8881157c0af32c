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
func resourceDomainServiceLink() *schema.Resource {
	return noticingRelinks(crud.Operations{
		Noun: "the domain's link",
		Description: "Links a versionless domain that is managed elsewhere to the service that serves it. " +
			"Destroying the link keeps the domain, with no service.",
		Schema: withPermissions(crud.Attributes{
			"domain_id":  crud.RequiredString("ID of the domain. When it changes, the new domain is linked before the old one is unlinked."),
			"service_id": crud.RequiredString("ID of the service that serves the domain."),
		}),
		CustomizeDiff: planLink,
		Create:        writeLink, Read: readLink, Update: writeLink, Delete: deleteLink,
	}.Resource())
}

// planLink does not replace a link whose domain_id changes, because that would leave the old domain without a service before
// the new one has it. The exception is a domain that is itself replaced, which cannot be deleted while it is linked.
func planLink(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	id, client := shim.CallFrom(ctx).Config.GetString("domain_id", ""), crud.Client(meta)
	if id != "" && (id != d.Id() || d.HasChange("service_id")) {
		// The apply reports a domain that cannot be read.
		existing, _ := domains.Get(ctx, client, id)
		if err := checkNotServedAsClassic(ctx, existing.FQDN); err != nil {
			return err
		}
	}
	if d.Id() != "" && id == d.Id() {
		return planKeeping(ctx, id)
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
	if err := planTakingByID(ctx, client, id); err != nil || d.Id() == "" {
		return err
	}
	return planLinkDestroy(ctx, shim.CallFrom(ctx).Prior, meta)
}

func planLinkDestroy(ctx context.Context, prior shim.Attributes, meta any) error {
	linked, err := domains.Get(ctx, crud.Client(meta), prior.GetString("id", ""))
	if err != nil || shim.Ledger(ctx).Find(links, linked.ID).Written != nil {
		return crud.IgnoreNotFound(err)
	}
	if shim.PrivateState[privateState](ctx).OwnLink != "" {
		return notOwnLink(linked)
	}
	return planUnlinking(ctx, linked.ID, linked.FQDN, true)
}

func writeLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	id := crud.GetString(d, "domain_id")
	if shim.Ledger(ctx).Record(ledger.Write, links, id).Written != nil {
		return errors.New("another resource in this configuration also links this domain: remove one of the two")
	}
	if err := editDomain(ctx, client, id, func(before domain, after *domain) error {
		if after.linkTo(crud.GetString(d, "service_id")); id != d.Id() {
			return checkUnused(ctx, before)
		}
		return nil
	}); err != nil {
		return err
	}
	if d.Id() != "" && d.Id() != id {
		priorService, _ := d.GetChange("service_id")
		if err := crud.IgnoreNotFound(unlink(ctx, client, d.Id(), priorService.(string))); err != nil {
			return err
		}
	}
	d.SetId(id)
	shim.SetPrivateState(ctx, privateState{})
	return nil
}

func readLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if shim.CallFrom(ctx).Planned.Exists() {
		return nil // editDomain has read the write back.
	}
	found, err := domains.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	if found.linkedService() == "" {
		return crud.ErrGone
	}
	return crud.SetAll(d, crud.Values{"domain_id": found.ID, "service_id": found.linkedService()})
}

func deleteLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return unlink(ctx, client, d.Id(), crud.GetString(d, "service_id"))
}

// unlink leaves the domain alone if it has since been linked to another service, or by another resource.
func unlink(ctx context.Context, client *api.Client, domainID, serviceID string) error {
	return editDomain(ctx, client, domainID, func(before domain, after *domain) error {
		if shim.Ledger(ctx).Find(links, domainID).Written == nil && before.linkedService() == serviceID {
			after.linkTo("")
		}
		return nil
	})
}
