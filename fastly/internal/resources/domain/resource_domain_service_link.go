package domain

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// resourceDomainServiceLink has its own operations, because a link is one member of a domain and not an object at Fastly.
func resourceDomainServiceLink() *schema.Resource {
	return crud.Operations{
		Noun: "the domain's link",
		Description: "Links a versionless domain that is managed elsewhere to the service that serves it. " +
			"Destroying the link keeps the domain, with no service.",
		Schema: crud.Attributes{
			"domain_id":  crud.RequiredString("ID of the domain. Changing it replaces the resource."),
			"service_id": crud.RequiredString("ID of the service that serves the domain."),
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if crud.PlansChange(d, "domain_id") {
				return d.ForceNew("domain_id")
			}
			return nil
		},
		Create: writeLink, Read: readLink, Update: writeLink, Delete: deleteLink,
	}.Resource()
}

func writeLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	id := crud.GetString(d, "domain_id")
	err := editDomain(ctx, client, id, func(o *domain) { o.linkTo(crud.GetString(d, "service_id")) })
	if err == nil {
		d.SetId(id)
	}
	return err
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

// deleteLink leaves the domain alone if it has since been linked to another service.
func deleteLink(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	return editDomain(ctx, client, d.Id(), func(o *domain) {
		if o.linkedService() == crud.GetString(d, "service_id") {
			o.linkTo("")
		}
	})
}
