package tls

import (
	"context"
	"net/url"
	"slices"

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
	domain := crud.Validated(crud.RequiredString("The domain to serve over TLS. The certificate must cover it. Changing it replaces the resource."), crud.CheckDomain)
	configuration := crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration. Defaults to the account's default configuration. Changing it replaces the resource.")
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
		Schema:        activationSchema(),
		CustomizeDiff: replacedOnKnownChange("domain", "configuration_id"),
		Collection:    activations,
		Expand:        expandActivation,
		Flatten:       keepingDomainSpelling(flattenActivation, "domain"),
		Create:        createActivation,
		Update:        updateActivation,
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
	if !d.HasChanges("certificate_id", "mutual_authentication_id") {
		return nil
	}
	unlock, err := lockActivation(ctx, client, d.Id())
	if err != nil {
		return err
	}
	defer unlock()

	// An update that leaves out the mutual authentication can detach it, so it is sent with every new certificate.
	update, mutualID := expandActivation(d), crud.GetString(d, "mutual_authentication_id")
	if !d.HasChange("mutual_authentication_id") {
		if mutualID, err = attachedMutualAuthentication(ctx, client, d.Id()); err != nil {
			return err
		}
	}
	update.MutualAuthentication = api.ToOne("mutual_authentication", mutualID)
	return activations.Update(ctx, client, d.Id(), update)
}

// attachedMutualAuthentication returns the ID of an activation's mutual authentication, or "" if it has none. State may not
// have that ID, because a fastly_tls_mutual_authentication can attach itself.
func attachedMutualAuthentication(ctx context.Context, client *api.Client, activationID string) (string, error) {
	current, err := activations.Get(ctx, client, activationID)
	if err != nil || current.MutualAuthentication.Reported {
		return current.MutualAuthentication.ID(), err
	}
	listed, err := mutualAuthentications.List(ctx, client, nil)
	for _, mutual := range listed {
		if slices.Contains(mutual.Activations.IDs, activationID) {
			return mutual.ID, err
		}
	}
	return "", err
}

// lockActivation keeps a mutual authentication from being attached or detached between an update's read and its write.
func lockActivation(ctx context.Context, client *api.Client, id string) (unlock func(), err error) {
	return client.Lock(ctx, activations.ObjectPath(id))
}

// setMutualAuthentication attaches a mutual authentication to an activation. An empty ID detaches the one that it has.
func setMutualAuthentication(ctx context.Context, client *api.Client, activationID, id string) error {
	unlock, err := lockActivation(ctx, client, activationID)
	if err != nil {
		return err
	}
	defer unlock()
	return activations.Update(ctx, client, activationID, activation{MutualAuthentication: api.ToOne("mutual_authentication", id)})
}
