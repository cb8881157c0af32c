package tls

import (
	"context"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/unique"
	"terraform-provider-fastly/fastly/internal/shim"
)

type activation struct {
	ID                   string               `json:"id,omitempty"`
	CreatedAt            string               `json:"created_at,omitempty"`
	Certificate          jsonapi.Relationship `json:"tls_certificate,omitzero"`
	Configuration        jsonapi.Relationship `json:"tls_configuration,omitzero"`
	Domain               jsonapi.Relationship `json:"tls_domain,omitzero"`
	MutualAuthentication jsonapi.Relationship `json:"mutual_authentication,omitzero"`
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

const mutualArgument = "mutual_authentication_id"

func activationSchema() crud.Attributes {
	domain := crud.Validated(crud.RequiredForceNew("The domain to serve over TLS. The certificate must cover it."), crud.CheckDomain)
	configuration := crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration. Defaults to the account's default configuration. Changing it replaces the resource.")
	configuration.ForceNew = true
	return crud.Attributes{
		"certificate_id":   crud.RequiredString("ID of the certificate."),
		"domain":           crud.SuppressEquivalent(domain, crud.NormalizeDomain),
		"configuration_id": configuration,
		mutualArgument: crud.OptionalComputed(schema.TypeString, "ID of the `fastly_tls_mutual_authentication` that clients must pass. "+
			"Removing this argument detaches the one that it attached. One that was attached in another way stays."),
		"created_at": crud.ComputedString(describeCreatedAt),
	}
}

// expandActivation leaves out the mutual authentication, which Fastly's reference allows only in an update.
func expandActivation(d *schema.ResourceData) activation {
	expanded := activation{Certificate: jsonapi.ToOne("tls_certificate", crud.GetString(d, "certificate_id"))}
	if d.Id() == "" {
		expanded.Domain = jsonapi.ToOne("tls_domain", crud.NormalizeDomain(crud.GetString(d, "domain")))
		expanded.Configuration = expandConfigurationID(d)
	}
	return expanded
}

func flattenActivation(_ *schema.ResourceData, a activation) crud.Values {
	return crud.Values{
		"certificate_id": relatedID(a.Certificate), "configuration_id": relatedID(a.Configuration), "domain": relatedID(a.Domain),
		mutualArgument: relatedID(a.MutualAuthentication), "created_at": a.CreatedAt,
	}
}

func resourceActivation() crud.Resource {
	return crud.Lifecycle[activation]{
		Noun: "the TLS activation",
		Description: "Turns on TLS for a domain, with a certificate that you provide. " +
			"A `fastly_tls_subscription` needs no activation, because Fastly activates its domains.",
		Schema:        activationSchema(),
		CustomizeDiff: customdiff.Sequence(checkCertificateCoversDomain, planDetachment),
		Collection:    activations,
		Expand:        expandActivation,
		Flatten:       keepingDomainSpelling(flattenActivation, "domain"),
		Create:        createActivation,
		Update:        updateActivation,
	}.Resource()
}

// findActivation goes by the domain alone, which can have only one.
func findActivation(ctx context.Context, client *api.Client, key unique.Key) (string, error) {
	byDomain := activations
	byDomain.Matches = func(sent, listed activation) bool { return listed.Domain.ID() == sent.Domain.ID() }
	return byDomain.FindDuplicate(ctx, client, activation{Domain: jsonapi.ToOne("tls_domain", key["domain"])})
}

// activationPrivateState tells a mutual authentication that the configuration named from one that attached itself.
type activationPrivateState struct {
	DeclaredMutualID string `json:"declared_mutual_authentication_id,omitempty"`
}

// planDetachment is needed because the SDK keeps the value of a computed argument that is removed or empty.
func planDetachment(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	call, declared := shim.CallFrom(ctx), shim.PrivateState[activationPrivateState](ctx).DeclaredMutualID
	if declared != "" && declared == call.Prior.GetString(mutualArgument, "") && !call.Config.AnyUnknown(mutualArgument) && call.Config.GetString(mutualArgument, "") == "" {
		return d.SetNew(mutualArgument, "")
	}
	return nil
}

func recordDeclaredMutual(ctx context.Context) {
	shim.SetPrivateState(ctx, activationPrivateState{shim.CallFrom(ctx).Config.GetString(mutualArgument, "")})
}

func createActivation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.Create(ctx, client, d, activations, expandActivation(d)); err != nil {
		return err
	}
	if id := crud.GetString(d, mutualArgument); id != "" {
		recordDeclaredMutual(ctx)
		return setMutualAuthentication(ctx, client, d.Id(), id)
	}
	return nil
}

func updateActivation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	// The plan is asked, because the SDK does not show an update that a computed argument became empty.
	call := shim.CallFrom(ctx)
	mutualID := call.Planned.GetString(mutualArgument, "")
	mutualChanges := mutualID != call.Prior.GetString(mutualArgument, "")
	if !d.HasChange("certificate_id") && !mutualChanges {
		return nil
	}
	unlock, err := lockAttachments(ctx, client)
	if err != nil {
		return err
	}
	defer unlock()

	// An update that leaves out the mutual authentication can detach it, so it is sent with every new certificate.
	if mutualChanges {
		err = d.Set(mutualArgument, mutualID)
	} else {
		mutualID, err = attachedMutualAuthentication(ctx, client, d.Id())
	}
	if err != nil {
		return err
	}
	update := expandActivation(d)
	update.MutualAuthentication = jsonapi.ToOne("mutual_authentication", mutualID)
	if err = activations.Update(ctx, client, d.Id(), update); err == nil {
		recordDeclaredMutual(ctx)
	}
	return err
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

// lockAttachments keeps a mutual authentication from being attached or detached between a read and the write that rests on it.
func lockAttachments(ctx context.Context, client *api.Client) (unlock func(), err error) {
	return client.Lock(ctx, mutualAuthentications.Path)
}

// setMutualAuthentication attaches a mutual authentication to an activation. An empty ID detaches the one that it has.
func setMutualAuthentication(ctx context.Context, client *api.Client, activationID, id string) error {
	return activations.Update(ctx, client, activationID, activation{MutualAuthentication: jsonapi.ToOne("mutual_authentication", id)})
}
