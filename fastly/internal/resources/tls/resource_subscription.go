package tls

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
)

// These are the states of a subscription that the provider acts on.
const (
	statePending  = "pending"
	stateIssued   = "issued"
	stateRenewing = "renewing"
	stateFailed   = "failed"
)

type subscription struct {
	ID                   string               `json:"id,omitempty"`
	CertificateAuthority string               `json:"certificate_authority,omitempty"`
	State                string               `json:"state,omitempty"`
	CreatedAt            string               `json:"created_at,omitempty"`
	UpdatedAt            string               `json:"updated_at,omitempty"`
	Domains              jsonapi.Relationship `json:"tls_domains,omitzero"`
	CommonName           jsonapi.Relationship `json:"common_name,omitzero"`
	Configuration        jsonapi.Relationship `json:"tls_configuration,omitzero"`
	Certificates         jsonapi.Relationship `json:"tls_certificates,omitzero"`
	Authorizations       []authorization      `json:"included,omitempty"`

	// configurationMayBeOld is true if the subscription has a certificate, but no activation that shows its current configuration.
	configurationMayBeOld bool
	// hasActiveDomains is true if an activation uses the subscription's certificate.
	hasActiveDomains bool
}

func (s subscription) ObjectID() string { return s.ID }

var subscriptions = api.Collection[subscription]{
	Path:     "/tls/subscriptions",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_subscription"),
	GetQuery: url.Values{"include": {"tls_authorizations"}},
	Filter: func(sent subscription) url.Values {
		return url.Values{"filter[tls_domains.id]": {sent.CommonName.ID()}}
	},
	Matches: sameDomains,
}

func sameDomains(sent, found subscription) bool {
	return slices.Equal(sent.Domains.IDs, crud.NormalizeDomains(found.Domains.IDs))
}

func subscriptionSchema() crud.Attributes {
	commonName := crud.OptionalComputed(schema.TypeString, "The domain to use as the certificate's common name. It must be one of `domains`. "+
		"Defaults to the first of them in alphabetical order.")
	return crud.Merged(challengeSchema(), crud.Attributes{
		"certificate_authority": crud.OneOf(crud.RequiredForceNew("The authority that issues the certificate."), "lets-encrypt", "globalsign", "certainly"),
		"domains": {
			Type: schema.TypeSet, Required: true, MinItems: 1, Elem: crud.Validated(&schema.Schema{Type: schema.TypeString}, crud.CheckDomain),
			Description: describeDomains,
		},
		"common_name":      crud.SuppressEquivalent(commonName, crud.NormalizeDomain),
		"configuration_id": crud.OptionalComputed(schema.TypeString, "ID of the TLS configuration. Defaults to the account's default configuration."),
		"force_update":     crud.OptionalBool("Allows the subscription to be changed while it has active domains. A domain that you remove can stop being served over TLS."),
		"force_destroy":    crud.OptionalBool("Allows the subscription to be destroyed while it has active domains. Apply this setting before you destroy or replace the subscription."),
		"certificate_id":   crud.ComputedString("ID of the certificate, once one has been issued."),
		"state":            crud.ComputedString(describeSubscriptionState),
		"created_at":       crud.ComputedString(describeCreatedAt),
		"updated_at":       crud.ComputedString(describeUpdatedAt),
	})
}

func expandSubscription(d *schema.ResourceData) subscription {
	domains := crud.NormalizeDomains(crud.KnownStrings(crud.RawAttribute(d.GetRawPlan(), "domains")))
	commonName := crud.NormalizeDomain(crud.GetString(d, "common_name"))
	if !slices.Contains(domains, commonName) {
		commonName = cmp.Or(domains...)
	}
	expanded := subscription{Domains: jsonapi.ToMany("tls_domain", domains...), CommonName: jsonapi.ToOne("tls_domain", commonName), Configuration: expandConfigurationID(d)}
	if d.Id() == "" {
		expanded.CertificateAuthority = crud.GetString(d, "certificate_authority")
	}
	return expanded
}

func flattenSubscription(d *schema.ResourceData, s subscription) crud.Values {
	values := crud.Merged(flattenChallenges(d, s), s.sharedValues())
	values["certificate_id"] = relatedID(s.Certificates)
	if s.configurationMayBeOld && crud.GetString(d, "configuration_id") != "" {
		values["configuration_id"] = crud.Unchanged
	}
	return crud.KeepDomainSpelling(d, values, "domains", "common_name")
}

// sharedValues returns the attributes that both the resource and the data source have.
func (s subscription) sharedValues() crud.Values {
	return crud.Values{
		"certificate_authority": s.CertificateAuthority, "domains": relatedIDs(s.Domains), "common_name": relatedID(s.CommonName),
		"configuration_id": relatedID(s.Configuration), "state": s.State, "created_at": s.CreatedAt, "updated_at": s.UpdatedAt,
	}
}

func resourceSubscription() crud.Resource {
	return crud.Lifecycle[subscription]{
		Noun: "the TLS subscription",
		Description: "A TLS certificate that Fastly obtains and renews for you. A change to its domains, common name or configuration is made in place, " +
			"unless its state is `failed`. A failed subscription is replaced.",
		Schema:        subscriptionSchema(),
		CustomizeDiff: planSubscription,
		Collection:    subscriptions,
		Expand:        expandSubscription,
		Flatten:       flattenSubscription,
		AfterGet:      withCurrentConfiguration,
		Update:        updateSubscription,
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return suggestForce(subscriptionsForcedBy(d, "force_destroy").Delete(ctx, client, d.Id()), d, "force_destroy")
		},
	}.Resource()
}

func updateSubscription(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if !d.HasChanges(updatableArguments...) {
		return nil
	}
	wanted := expandSubscription(d)
	var current subscription
	isUpToDate := func(ctx context.Context) (_ bool, err error) {
		current, err = readSubscription(ctx, client, d.Id())
		return err == nil && current.satisfies(wanted), err
	}
	if done, err := isUpToDate(ctx); done || err != nil {
		return err
	}
	request, err := subscriptionsForcedBy(d, "force_update").UpdateRequest(d.Id(), wanted)
	if err != nil {
		return err
	}
	// An attempt that took effect has ordered a new certificate, and Fastly may refuse a repeat while that order is open.
	request.TookEffect = isUpToDate
	err = client.Do(ctx, request, nil)
	if err != nil && current.State != stateIssued && current.State != statePending {
		return fmt.Errorf("%w. The subscription's state is %s, so apply again once that has changed", err, current.State)
	}
	return suggestForce(err, d, "force_update")
}

// satisfies reports whether the subscription already has everything that an update would send.
func (s subscription) satisfies(wanted subscription) bool {
	sameConfiguration := wanted.Configuration.ID() == "" || s.Configuration.ID() == wanted.Configuration.ID()
	return sameDomains(wanted, s) && crud.NormalizeDomain(s.CommonName.ID()) == wanted.CommonName.ID() && sameConfiguration
}

// subscriptionsForcedBy returns the collection, whose writes carry force=true if the named argument is set.
func subscriptionsForcedBy(d *schema.ResourceData, argument string) api.Collection[subscription] {
	collection := subscriptions
	if d.Get(argument).(bool) {
		collection.WriteQuery = url.Values{"force": {"true"}}
	}
	return collection
}

// suggestForce names the argument that could get past a refusal, unless that argument is already set.
func suggestForce(err error, d *schema.ResourceData, argument string) error {
	_, invalid := api.Refusal(err, http.StatusBadRequest)
	if (invalid || api.IsConflict(err)) && !d.Get(argument).(bool) {
		return fmt.Errorf("%w. A subscription with active domains needs %s = true. Set it and apply, in a run that does not replace the subscription", err, argument)
	}
	return err
}
