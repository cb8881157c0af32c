package tls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Some of a subscription's states.
const (
	pending  = "pending"
	issued   = "issued"
	renewing = "renewing"
	failed   = "failed"
)

var subscriptions = &kind{
	noun: "TLS subscription", path: "/tls/subscriptions", wireType: "tls_subscription", include: "tls_authorizations",
	fields: append([]field{
		text("certificate_authority", "Who issues its certificates.").as(filter),
		text("configuration_id", "ID of its TLS configuration.").from("tls_configuration").as(filter),
		text("common_name", "The domain in its certificate's subject.").from("common_name").domain(),
		text("certificate_id", "ID of its certificate, once one is issued.").from("tls_certificates").as(resourceOnly),
		text("certificate_ids", "IDs of its certificates.").of(schema.TypeSet).from("tls_certificates").as(dataSourceOnly),
		text("state", "`pending`, `processing`, `issued`, `renewing` or `failed`."),
		domainNames, createdAt, updatedAt,
	}, challengeFields...),
}

func subscriptionResource() *schema.Resource {
	resource := subscriptions.resource(crud.Lifecycle{
		Description: "A certificate that Fastly obtains and renews. It is changed in place, unless it has failed.",
		Attributes: crud.Attributes{
			"certificate_authority": crud.OneOf(crud.RequiredForceNew("Who issues the certificate."), "lets-encrypt", "globalsign", "certainly"),
			"domains": {
				Type: schema.TypeSet, Required: true, MinItems: 1, Elem: crud.Validated(&schema.Schema{Type: schema.TypeString}, checkDomain),
				Description: "The domains to cover.",
			},
			"common_name":      crud.SuppressEquivalent(chosen(schema.TypeString, "Which of `domains` is the certificate's subject. Defaults to the first in alphabetical order."), tidyDomain),
			"configuration_id": chosen(schema.TypeString, "ID of the TLS configuration. Defaults to the account's."),
			"force_update":     crud.OptionalBool("Allows a change while domains are active, which can end TLS for one that is removed."),
			"force_destroy":    crud.OptionalBool("Allows a destroy while domains are active, once this has been applied."),
			"dns_challenge_names": crud.Computed(schema.TypeMap, "Names of the CNAME records that prove control, by domain. Its keys are known in the first plan, "+
				"so it suits `for_each`. They are in lower case and have no `*.`, since a wildcard shares its base's record."),
			"dns_challenge_values": crud.Computed(schema.TypeMap, "Targets of those records, under the same keys."),
		},
		Plan:   planSubscription,
		Create: createSubscription,
		Update: updateSubscription,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			subscription, err := subscriptions.read(ctx, client, d)
			if err != nil {
				return err
			}
			return storeKeyedChallenges(d, subscription)
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			err := client.Delete(ctx, api.Request{Path: subscriptions.path + api.Path(d.Id()), Query: forcedBy(d, "force_destroy")})
			return suggestForce(err, d, "force_destroy")
		},
	})
	resource.Schema["managed_dns_challenge"].Deprecated = "Use dns_challenge_names and dns_challenge_values, which cover every domain."
	return resource
}

var orderArguments = []string{"domains", "common_name", "configuration_id"}

func planSubscription(_ context.Context, d *schema.ResourceDiff, _ any) error {
	configured, commonName := crud.RawAttribute(d.GetRawConfig(), "domains"), crud.RawAttribute(d.GetRawConfig(), "common_name")
	domains, known := tidyDomains(crud.KnownStrings(configured)), configured.IsWhollyKnown()
	if known && commonName.IsKnown() && !commonName.IsNull() && !slices.Contains(domains, tidyDomain(commonName.AsString())) {
		return fmt.Errorf("common_name %q is not one of domains: add it there, or choose another", commonName.AsString())
	}
	if known && len(domains) < configured.LengthInt() {
		return errors.New("domains holds a null, or one domain in two spellings: keep one of each")
	}
	if d.Id() != "" && !crud.PlansChange(d, orderArguments...) {
		return nil
	}
	for _, name := range orderArguments {
		if crud.GetString(d, "state") == failed && crud.PlansChange(d, name) {
			return d.ForceNew(name)
		}
	}

	unknown := []string{"state", "updated_at"}
	if d.Id() == "" || crud.PlansChange(d, "domains") {
		unknown = append(unknown, "managed_dns_challenge", "managed_dns_challenges", "managed_http_challenges")
		if commonName.IsNull() && (!known || !slices.Contains(domains, tidyDomain(crud.GetString(d, "common_name")))) {
			unknown = append(unknown, "common_name")
		}
		if !known {
			unknown = append(unknown, "dns_challenge_names", "dns_challenge_values")
		} else if err := planKeyedChallenges(d, domains); err != nil {
			return err
		}
	}
	return crud.PlanUnknown(d, unknown...)
}

// order is what a subscription asks for.
func order(d *schema.ResourceData) (domains []string, object api.Object) {
	domains = tidyDomains(crud.KnownStrings(crud.RawAttribute(d.GetRawPlan(), "domains")))
	commonName := tidyDomain(crud.GetString(d, "common_name"))
	if !slices.Contains(domains, commonName) {
		commonName = cmp.Or(domains...)
	}
	return domains, api.Object{Relationships: withConfiguration(d, relationships{
		"tls_domains": api.ToMany("tls_domain", domains...), "common_name": api.ToOne("tls_domain", commonName),
	})}
}

func createSubscription(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	domains, object := order(d)
	object.Attributes = api.Record{"certificate_authority": crud.GetString(d, "certificate_authority")}
	return subscriptions.create(ctx, client, d, object, url.Values{"filter[tls_domains.id]": {object.Related("common_name")}}, func(other api.Object) bool {
		return slices.Equal(domains, tidyDomains(other.Relationships["tls_domains"].IDs))
	})
}

// asks says whether a subscription already is what was ordered.
func asks(subscription, ordered api.Object) bool {
	for name, related := range ordered.Relationships {
		if !slices.Equal(tidyDomains(subscription.Relationships[name].IDs), tidyDomains(related.IDs)) {
			return false
		}
	}
	return true
}

func updateSubscription(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	_, ordered := order(d)
	var state string
	inPlace := func(ctx context.Context) (bool, error) {
		subscription, err := subscriptions.get(ctx, client, d.Id())
		state = subscription.Text("state")
		return err == nil && asks(subscription, ordered), err
	}
	if done, err := inPlace(ctx); done || err != nil {
		return err
	}
	// A repeat could be refused, now that the first attempt has started a new order.
	request := subscriptions.patch(d.Id(), ordered)
	request.Query, request.TookEffect = forcedBy(d, "force_update"), inPlace
	err := client.Do(ctx, request, nil)
	if err != nil && state != issued && state != pending {
		return fmt.Errorf("%w: the subscription's state is %s, so apply again once that has changed", err, state)
	}
	return suggestForce(err, d, "force_update")
}

func forcedBy(d *schema.ResourceData, argument string) url.Values {
	if d.Get(argument).(bool) {
		return url.Values{"force": {"true"}}
	}
	return nil
}

func suggestForce(err error, d *schema.ResourceData, argument string) error {
	_, invalid := api.Refusal(err, http.StatusBadRequest)
	if (invalid || api.IsConflict(err)) && forcedBy(d, argument) == nil {
		return fmt.Errorf("%w: a subscription with active domains needs %s = true to be applied", err, argument)
	}
	return err
}

const (
	validationTimeout = 45 * time.Minute
	firstPollWait     = 250 * time.Millisecond
	longestPollWait   = 10 * time.Second
)

func validationResource() *schema.Resource {
	resource := crud.Lifecycle{
		Noun: "the subscription's validation",
		Description: "Waits, for 45 minutes by default, until a subscription's certificate is issued. " +
			"Have it depend on the DNS records that answer the challenges. It changes nothing at Fastly.",
		Attributes: crud.Attributes{
			"subscription_id": crud.RequiredForceNew("ID of the subscription."),
			"certificate_id":  crud.ComputedString("ID of the certificate that was issued."),
		},
		Create: awaitCertificate,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			subscription, err := subscriptions.get(ctx, client, d.Id())
			if err != nil {
				return err
			}
			if !validated(subscription) {
				return crud.ErrGone
			}
			return crud.SetAll(d, crud.Values{"subscription_id": subscription.ID, "certificate_id": subscription.Related("tls_certificates")})
		},
		Delete: crud.Nothing,
	}.Resource()
	resource.Timeouts = &schema.ResourceTimeout{Create: new(validationTimeout)}
	return resource
}

func validated(subscription api.Object) bool {
	return subscription.Text("state") == issued || subscription.Text("state") == renewing
}

func awaitCertificate(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	for wait := firstPollWait; ; wait = min(2*wait, longestPollWait) {
		subscription, err := subscriptions.get(ctx, client, crud.GetString(d, "subscription_id"))
		if err != nil {
			return err
		}
		if validated(subscription) {
			d.SetId(subscription.ID)
			return nil
		}
		if subscription.Text("state") != failed {
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
			}
		}
		records := crud.Map(dnsChallenges(subscription), func(c challenge) string { return c.name + " " + c.recordType + " " + c.value() })
		return fmt.Errorf("the subscription's state is %s. Check that these DNS records exist, then apply again, replacing the subscription if it has failed:\n%s",
			subscription.Text("state"), strings.Join(slices.Compact(records), "\n"))
	}
}
