package tls

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
)

// tlsDomain is a domain that a certificate or a subscription covers. Fastly can only list them.
type tlsDomain struct {
	Name          string               `json:"id"`
	Activations   jsonapi.Relationship `json:"tls_activations"`
	Certificates  jsonapi.Relationship `json:"tls_certificates"`
	Subscriptions jsonapi.Relationship `json:"tls_subscriptions"`
	// IncludedActivations is filled only by a list that asks for them.
	IncludedActivations []activation `json:"included"`
}

func (t tlsDomain) ObjectID() string { return t.Name }

var tlsDomains = api.Collection[tlsDomain]{Path: "/tls/domains", Paging: api.JSONAPIPaging, Encoding: api.JSONAPIEncoding("tls_domain")}

func dataSourceDomain() crud.Resource {
	return crud.DataSource("the TLS domain", "Finds the TLS activations, certificates and subscriptions of one domain.", crud.Attributes{
		"domain":               crud.RequiredString("The domain name."),
		"tls_activation_ids":   crud.Computed(schema.TypeSet, "IDs of the domain's activations."),
		"tls_certificate_ids":  crud.Computed(schema.TypeSet, "IDs of the certificates that cover the domain."),
		"tls_subscription_ids": crud.Computed(schema.TypeSet, "IDs of the subscriptions that cover the domain."),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		name := crud.NormalizeDomain(crud.GetString(d, "domain"))
		listed, err := tlsDomains.List(ctx, client, nil)
		if err != nil {
			return nil, err
		}
		for _, found := range listed {
			if crud.NormalizeDomain(found.Name) == name {
				return crud.Values{
					"id": name, "tls_activation_ids": found.Activations.IDs,
					"tls_certificate_ids": found.Certificates.IDs, "tls_subscription_ids": found.Subscriptions.IDs,
				}, nil
			}
		}
		return nil, errors.New("no certificate or subscription names the domain. Check the domain argument, or create a certificate or a subscription for it first")
	})
}
