package tls

import (
	"context"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type activation struct {
	ID                   string           `json:"id,omitempty"`
	CreatedAt            string           `json:"created_at,omitempty"`
	Certificate          api.Relationship `json:"tls_certificate,omitzero"`
	Configuration        api.Relationship `json:"tls_configuration,omitzero"`
	Domain               api.Relationship `json:"tls_domain,omitzero"`
	MutualAuthentication api.Relationship `json:"mutual_authentication,omitzero"`
}

func (a activation) ObjectID() string { return a.ID }

var activations = api.Collection[activation]{
	Path:     "/tls/activations",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_activation"),
	Filter:   func(sent activation) url.Values { return url.Values{"filter[tls_domain.id]": {sent.Domain.ID()}} },
	Matches: func(sent, listed activation) bool {
		return listed.Domain.ID() == sent.Domain.ID() && listed.Certificate.ID() == sent.Certificate.ID()
	},
}

func activationSchema() crud.Attributes {
	domain := crud.Validated(crud.RequiredForceNew("The domain to serve over TLS. The certificate must cover it."), crud.CheckDomain)
	configuration := crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration. Defaults to the account's default configuration. Changing it replaces the resource.")
	configuration.ForceNew = true
	return crud.Attributes{
		"certificate_id":   crud.RequiredString("ID of the certificate."),
		"domain":           crud.SuppressEquivalent(domain, crud.NormalizeDomain),
		"configuration_id": configuration,
		"mutual_authentication_id": crud.OptionalComputed(schema.TypeString, "ID of the `fastly_tls_mutual_authentication` that clients must pass. "+
			"Leaving this argument out does not detach a mutual authentication that is already attached."),
		"created_at": crud.ComputedString(describeCreatedAt),
	}
}

// expandActivation leaves out the mutual authentication, which Fastly's reference allows only in an update.
func expandActivation(d *schema.ResourceData) activation {
	expanded := activation{Certificate: api.ToOne("tls_certificate", crud.GetString(d, "certificate_id"))}
	if d.Id() == "" {
		expanded.Domain = api.ToOne("tls_domain", crud.NormalizeDomain(crud.GetString(d, "domain")))
		expanded.Configuration = expandConfigurationID(d)
	}
	return expanded
}

func flattenActivation(_ *schema.ResourceData, a activation) crud.Values {
	return crud.Values{
		"certificate_id": relatedID(a.Certificate), "configuration_id": relatedID(a.Configuration), "domain": relatedID(a.Domain),
		"mutual_authentication_id": relatedID(a.MutualAuthentication), "created_at": a.CreatedAt,
	}
}

func resourceActivation() *schema.Resource {
	return crud.Lifecycle[activation]{
		Noun: "the TLS activation",
		Description: "Turns on TLS for a domain, with a certificate that you provide. " +
			"A `fastly_tls_subscription` needs no activation, because Fastly activates its domains.",
		Schema:     activationSchema(),
		Collection: activations,
		Expand:     expandActivation,
		Flatten:    keepingDomainSpelling(flattenActivation, "domain"),
		Create:     createActivation,
		Update:     updateActivation,
	}.Resource()
}

func createActivation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.Create(ctx, client, d, activations, expandActivation(d)); err != nil {
		return err
	}
	if id := crud.GetString(d, "mutual_authentication_id"); id != "" {
		return setMutualAuthentication(ctx, client, d.Id(), id)
	}
	return nil
}

func updateActivation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if d.HasChange("certificate_id") {
		if err := activations.Update(ctx, client, d.Id(), expandActivation(d)); err != nil {
			return err
		}
	}
	if d.HasChange("mutual_authentication_id") {
		return setMutualAuthentication(ctx, client, d.Id(), crud.GetString(d, "mutual_authentication_id"))
	}
	return nil
}

// setMutualAuthentication attaches a mutual authentication to an activation. An empty ID detaches the one that it has.
func setMutualAuthentication(ctx context.Context, client *api.Client, activationID, id string) error {
	return activations.Update(ctx, client, activationID, activation{MutualAuthentication: api.ToOne("mutual_authentication", id)})
}
