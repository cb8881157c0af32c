package domain

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// resourceDomainServiceLink has its own operations, because a link is one member of a domain and not an object at Fastly.
func resourceDomainServiceLink() *schema.Resource {
	return crud.Operations{
		Noun: "the domain's link",
		Description: "Links a versionless domain that is managed elsewhere to the service that serves it. " +
			"Destroying the link keeps the domain, with no service.",
		Schema: crud.Attributes{
			"domain_id":  crud.RequiredString("ID of the domain. When it changes, the new domain is linked before the old one is unlinked."),
			"service_id": crud.RequiredString("ID of the service that serves the domain."),
		},
		CustomizeDiff: planLink,
		Create:        writeLink, Read: readLink, Update: writeLink, Delete: deleteLink,
	}.Resource()
}

// planLink does not replace a link whose domain_id changes. An ID that is unknown may turn out the same, and a
// replacement would leave the domain without a service for a while.
func planLink(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	if crud.PlansChange(d, "domain_id") {
		shim.PlanUnknown(ctx, "id")
	}
	if id := crud.GetString(d, "domain_id"); d.Id() == "" && id != "" {
		// This read serves only a warning, so the apply is left to report its error.
		if found, err := domains.Get(ctx, crud.Client(meta), id); err == nil && found.linkedService() == "" {
			noteNewLink(ctx, meta, found.FQDN)
		}
	}
	return nil
}

// linkClaim names a domain that a link has been written to in this run. No other link's delete may unlink it.
type linkClaim struct {
	client   *api.Client
	domainID string
}

func writeLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	id := crud.GetString(d, "domain_id")
	claims.Store(linkClaim{client, id}, true)
	if err := editDomain(ctx, client, id, func(o *domain) { o.linkTo(crud.GetString(d, "service_id")) }); err != nil {
		return err
	}
	if d.Id() != "" && d.Id() != id {
		priorService, _ := d.GetChange("service_id")
		if err := crud.IgnoreNotFound(unlink(ctx, client, d.Id(), priorService.(string))); err != nil {
			return err
		}
	}
	d.SetId(id)
	return nil
}

func readLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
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
	return editDomain(ctx, client, domainID, func(o *domain) {
		if _, claimed := claims.Load(linkClaim{client, domainID}); !claimed && o.linkedService() == serviceID {
			o.linkTo("")
		}
	})
}
