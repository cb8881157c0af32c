package tls

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const domainsPath = "/domain-management/v1/domains"

// domain is a versionless domain.
type domain struct {
	ID, FQDN, Description string
	Service               string `json:"service_id"`
}

func (o domain) body() api.Record {
	body := api.Record{"description": o.Description, "service_id": nil}
	if o.Service != "" {
		body["service_id"] = o.Service
	}
	return body
}

func getDomain(ctx context.Context, client *api.Client, id string) (found domain, err error) {
	err = client.Do(ctx, api.Request{Path: domainsPath + api.Path(id), Verify: func() error { return api.Expect(found.FQDN != "", "a domain name") }}, &found)
	return found, err
}

func listDomains(ctx context.Context, client *api.Client, filter url.Values) ([]domain, error) {
	query := url.Values{"limit": {"100"}}
	maps.Copy(query, filter)
	return api.ListByCursor[domain](ctx, client, domainsPath, query)
}

// editDomain reads first, so that it can send back as it is what another resource manages.
func editDomain(ctx context.Context, client *api.Client, id string, edit func(*domain)) error {
	before, err := getDomain(ctx, client, id)
	if err != nil {
		return err
	}
	after := before
	if edit(&after); after == before {
		return nil
	}
	service := cmp.Or(after.Service, before.Service)
	return client.Do(ctx, api.Request{Method: http.MethodPatch, Path: domainsPath + api.Path(id), JSON: after.body(), Service: service, Idempotent: true}, nil)
}

func domainResource() *schema.Resource {
	return crud.Lifecycle{
		Noun:        "the domain",
		Description: "A versionless domain. It belongs to the account, and is linked to a service with no new version.",
		Attributes: crud.Attributes{
			"fqdn":        crud.SuppressEquivalent(crud.Validated(crud.RequiredForceNew("The domain name."), checkDomain), tidyDomain),
			"description": crud.OptionalString("A note for people."),
			"service_id":  crud.OptionalString("ID of the service that answers for the domain. Leave it out where a `fastly_domain_service_link` sets it."),
			"domain_id":   crud.ComputedString("ID of the domain."),
		},
		Plan: func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
			if crud.PlansChange(d, "service_id") && crud.RawAttribute(d.GetRawConfig(), "service_id").IsNull() {
				shim.Warn(ctx, "A domain will be unlinked from its service", crud.GetString(d, "fqdn")+" will stop being served. "+
					"If a fastly_domain_service_link manages the link, add lifecycle { ignore_changes = [service_id] } to the domain.")
			}
			return nil
		},
		Create: createDomain,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			found, err := getDomain(ctx, client, d.Id())
			if err != nil {
				return err
			}
			values := crud.Values{"fqdn": found.FQDN, "description": found.Description, "domain_id": found.ID}
			// A link that this resource did not make is another's, except on import.
			if crud.GetString(d, "service_id") != "" || crud.GetString(d, "fqdn") == "" {
				values["service_id"] = found.Service
			}
			return crud.SetAll(d, keepSpelling(d, values, "fqdn"))
		},
		Update: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return editDomain(ctx, client, d.Id(), func(o *domain) {
				if o.Description = crud.GetString(d, "description"); d.HasChange("service_id") {
					o.Service = crud.GetString(d, "service_id")
				}
			})
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Delete(ctx, api.Request{Path: domainsPath + api.Path(d.Id()), Service: crud.GetString(d, "service_id")})
		},
	}.Resource()
}

func createDomain(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	name := tidyDomain(crud.GetString(d, "fqdn"))
	wanted := domain{Description: crud.GetString(d, "description"), Service: crud.GetString(d, "service_id")}
	body := wanted.body()
	body["fqdn"] = name
	var namesakes []string
	id, err := client.CreateOnce(ctx, api.Request{Path: domainsPath, JSON: body, Service: wanted.Service}, name, func(ctx context.Context) ([]string, error) {
		alike, err := listDomains(ctx, client, url.Values{"fqdn": {name}})
		namesakes = crud.Map(slices.DeleteFunc(alike, func(o domain) bool { return tidyDomain(o.FQDN) != name }), func(o domain) string { return o.ID })
		return namesakes, err
	})
	d.SetId(id)
	if err != nil && len(namesakes) > 0 {
		return fmt.Errorf("%w: the account has %s already, so import it as %s", err, name, namesakes[0])
	}
	return err
}

func linkResource() *schema.Resource {
	return crud.Lifecycle{
		Noun:        "the domain's link",
		Description: "Has a service answer for a versionless domain that is managed elsewhere. Destroying it leaves the domain with no service.",
		Attributes: crud.Attributes{
			"domain_id":  crud.RequiredString("ID of the domain. Changing it replaces the resource."),
			"service_id": crud.RequiredString("ID of the service."),
		},
		Plan: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if crud.PlansChange(d, "domain_id") {
				return d.ForceNew("domain_id")
			}
			return nil
		},
		Create: link, Update: link,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			found, err := getDomain(ctx, client, d.Id())
			if err != nil {
				return err
			}
			if found.Service == "" {
				return crud.ErrGone
			}
			return crud.SetAll(d, crud.Values{"domain_id": found.ID, "service_id": found.Service})
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return editDomain(ctx, client, d.Id(), func(o *domain) {
				if o.Service == crud.GetString(d, "service_id") {
					o.Service = ""
				}
			})
		},
	}.Resource()
}

func link(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	id := crud.GetString(d, "domain_id")
	err := editDomain(ctx, client, id, func(o *domain) { o.Service = crud.GetString(d, "service_id") })
	if err == nil {
		d.SetId(id)
	}
	return err
}

func domainsDataSource() *schema.Resource {
	return crud.DataSource("the domains", "The account's versionless domains.", crud.Attributes{
		"total": {Type: schema.TypeInt, Optional: true, Computed: true, Description: "How many there are."},
		"domains": crud.ComputedSet("Every domain.", crud.Attributes{
			"id":         crud.ComputedString("Its ID."),
			"fqdn":       crud.ComputedString("Its name."),
			"service_id": crud.ComputedString("ID of its service, if it has one."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		all, err := listDomains(ctx, client, nil)
		rows := crud.Map(all, func(o domain) any { return crud.Values{"id": o.ID, "fqdn": o.FQDN, "service_id": o.Service} })
		return crud.Values{"total": len(all), "domains": rows}, err
	})
}
