package tls

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	removed                                    = resourcetest.Removed
	keyType, certificateType, subscriptionType = "fastly_tls_private_key", "fastly_tls_certificate", "fastly_tls_subscription"
	validationType                             = "fastly_tls_subscription_validation"
	activationType, mutualType                 = "fastly_tls_activation", "fastly_tls_mutual_authentication"
)

// withKey has uploaded a key. The variables first and second are certificates for it, and second has one more domain.
func withKey(t *testing.T) *resourcetest.Account {
	a, key := resourcetest.New(t, Types()), newKey(t)
	a.Vars["key"], a.Vars["same_key"] = key.spellings(t)
	a.Vars["first"], a.Vars["second"] = key.certificate(t, 10, "a.example.com"), key.certificate(t, 20, "a.example.com", "b.example.com")
	a.Vars["key_id"] = a.Create(keyType, `name = "k", key_pem = key`).Get("id")
	return a
}

func TestAKeyIsComparedByItsFingerprintAndNeverPrinted(t *testing.T) {
	a := withKey(t)
	a.Vars["other"], _ = newKey(t).spellings(t)
	r := a.Resource(keyType)
	r.Import("${key_id}").OK()
	assert.False(t, r.Plan(`name = "k", key_pem = same_key`).OK().Changes)
	assert.Equal(t, "unknown", r.Plan(`name = "k", key_pem = other`).OK().Planned.Get("id"))
	assert.True(t, privateKeySchema()["key_pem"].Sensitive)

	a.Inject(func(request emulator.Request) *emulator.Fault {
		if !request.IsWrite() {
			return nil
		}
		return &emulator.Fault{Status: 400, Body: `{"errors":[{"title":"bad","detail":"` + strings.ReplaceAll(a.Vars["other"], "\n", `\n`) + `"}]}`}
	})
	a.Resource(keyType).Apply(`name = "k", key_pem = other`).Fails("bad").Hides(strings.Split(a.Vars["other"], "\n")[1])
}

func TestACertificateIsRotatedInPlaceAndReadBack(t *testing.T) {
	for _, resourceType := range []string{certificateType, "fastly_tls_platform_certificate"} {
		a, rest := withKey(t), ""
		if resourceType != certificateType {
			a.Vars["platform"] = a.Read("fastly_tls_configuration", `tls_service = "PLATFORM"`).OK().Planned.Get("id")
			rest = "intermediates_blob = first, configuration_id = platform, allow_untrusted_root = true, "
		}
		r := a.Create(resourceType, rest+`certificate_body = first`)
		assert.False(t, r.Plan(rest+`certificate_body = "${first}\n\n"`).OK().Changes)
		assert.Equal(t, "unknown", r.Plan(rest+`certificate_body = unknown`).OK().Planned.Get("domains"))
		plan := r.Plan(rest + `certificate_body = second`).OK()
		assert.False(t, plan.Replaces)
		assert.JSONEq(t, `["a.example.com","b.example.com"]`, plan.Planned.Get("domains"))

		a.Fail("PATCH", "", emulator.Fault{Body: `{"data":{"id":"a"}}`})
		r.Apply(rest + `certificate_body = second`).Fails("certificate_body")
		a.Inject(nil)
		r.Converges(rest + `certificate_body = second`)
		assert.Equal(t, r.Get("id"), a.Read(resourceType, `domains = ["B.example.com"]`).OK().Planned.Get("id"))
	}
}

func TestASearchFindsExactlyOne(t *testing.T) {
	a := withKey(t)
	a.Create(certificateType, `certificate_body = first`)
	a.Create(certificateType, `certificate_body = second`)
	a.Read(certificateType, `domains = ["a.example.com"]`).Fails("2 certificates match")
	a.Read(certificateType, `domains = ["a.example.com", "c.example.com"]`).Fails("no certificate matches")
	a.Read("fastly_tls_domain", `domain = "B.example.com"`).OK()
	a.Read("fastly_tls_domain", `domain = "c.example.com"`).Fails("no certificate or subscription")
}

func TestClientsStayAuthenticatedUntilTheResourceThatAskedForItSaysOtherwise(t *testing.T) {
	const domain = `domain = "A.example.com", `
	a := withKey(t)
	a.Vars["old"], a.Vars["next"] = a.Create(certificateType, `certificate_body = first`).Get("id"), a.Create(certificateType, `certificate_body = second`).Get("id")
	r := a.Create(activationType, domain+`certificate_id = old`)
	a.Vars["activation"] = r.Get("id")
	a.Resource(activationType).Apply(domain + `certificate_id = next`).Refused("already has this object")
	mutual := a.Create(mutualType, `cert_bundle = first, activation_ids = [activation]`)
	a.Vars["mutual"] = mutual.Get("id")
	isAttached := func() bool {
		return strings.Contains(a.Send("GET /tls/mutual_authentications/${mutual}"), a.Vars["activation"])
	}

	r.Converges(domain + `certificate_id = next`)
	assert.True(t, isAttached(), "after a new certificate")
	a.Resource(mutualType).Apply(`cert_bundle = first, activation_ids = [activation]`).Refused("has another mutual authentication")
	mutual.Converges(`cert_bundle = first, activation_ids = []`)
	assert.False(t, isAttached())

	r.Converges(domain + `certificate_id = next, mutual_authentication_id = mutual`)
	mutual.Converges(`cert_bundle = first, enforced = true`)
	assert.True(t, isAttached(), "after an update of a resource that did not attach it")
	r.Converges(domain + `certificate_id = next`)
	assert.False(t, isAttached())

	mutual.Converges(`cert_bundle = first, activation_ids = [activation]`)
	mutual.Apply(removed).OK()
	r.Apply(removed).OK()
}

func TestASubscriptionPlansItsChallengesByDomain(t *testing.T) {
	const authority = `certificate_authority = "lets-encrypt", `
	r := resourcetest.New(t, Types()).Resource(subscriptionType)
	r.Plan(authority + `domains = ["a.example.com"], common_name = "b.example.com"`).Fails("not one of domains")
	r.Plan(authority + `domains = ["a.example.com", "A.example.com"]`).Fails("two spellings")
	r.Converges(authority + `domains = ["*.a.example.com"]`)
	planned := r.Plan(authority + `domains = ["a.example.com", "b.example.com"]`).OK().Planned
	assert.Equal(t, []string{"unknown", "unknown"}, []string{planned.Get("dns_challenge_names"), planned.Get("common_name")})
	assert.JSONEq(t, `{"a.example.com":"_acme-challenge.a.example.com"}`, r.Plan(authority+`domains = ["a.example.com"]`).OK().Planned.Get("dns_challenge_names"))
}

func TestAnIssuedSubscriptionIsForcedOnlyOnRequest(t *testing.T) {
	const one, two = `certificate_authority = "certainly", domains = ["a.example.com"], `, `certificate_authority = "certainly", domains = ["a.example.com", "b.example.com"], `
	a := resourcetest.New(t, Types())
	r := a.Create(subscriptionType, one)
	a.Vars["subscription"] = r.Get("id")
	a.SetSubscriptionState(r.Get("id"), stateFailed)
	assert.True(t, r.Plan(two).OK().Replaces)
	stale := a.Stored("fastly_tls_subscription_validation", `id = subscription, subscription_id = subscription`)
	stale.Apply(`subscription_id = subscription`).Fails("_acme-challenge.a.example.com CNAME")

	a.SetSubscriptionState(r.Get("id"), statePending)
	assert.NotEmpty(t, a.Create("fastly_tls_subscription_validation", `subscription_id = subscription`).Get("certificate_id"))
	r.Apply(removed).Fails("needs force_destroy = true").Warns("cannot delete")
	r.Apply(two + `force_destroy = true`).Refused("needs force_update = true")
	assert.False(t, r.Apply(two+`force_update = true, force_destroy = true`).OK().Replaces)
	r.Apply(removed).OK().Warns("")
}

func TestAnActivationIsCreatedWithItsConfigurationAndMutualAuthentication(t *testing.T) {
	a := withKey(t)
	a.Vars["certificate"], a.Vars["mutual"] = a.Create(certificateType, `certificate_body = first`).Get("id"), a.Create(mutualType, `cert_bundle = first`).Get("id")
	a.Vars["configuration"] = a.Read("fastly_tls_configuration", `default = true, tls_service = "CUSTOM"`).OK().Planned.Get("id")
	a.ResetRequests()
	r := a.Resource(activationType)
	r.Converges(`domain = "a.example.com", certificate_id = certificate, configuration_id = configuration, mutual_authentication_id = mutual`)
	assert.Contains(t, a.Writes()[0], a.Vars["configuration"])
	assert.Contains(t, a.Send("GET /tls/mutual_authentications/${mutual}"), r.Get("id"))
	assert.Equal(t, "a.example.com", a.Read(activationType, `id = "`+r.Get("id")+`"`).OK().Planned.Get("domain"))

	// Fastly's recorded replies leave the mutual authentication out of an activation.
	a.Fail("GET", r.Get("id"), emulator.Fault{Body: `{"data":{"id":"` + r.Get("id") + `","type":"tls_activation","attributes":{}}}`})
	a.Resource(mutualType).Apply(`cert_bundle = first, activation_ids = ["` + r.Get("id") + `"]`).Refused("is attached to " + a.Vars["mutual"])
	r.Refresh().OK()
	assert.Equal(t, a.Vars["mutual"], r.Get(mutualArgument))
}

func TestASubscriptionOrdersNoCertificateThatItHasOrderedAlready(t *testing.T) {
	const one, two = `certificate_authority = "certainly", domains = ["a.example.com"], `, `certificate_authority = "certainly", domains = ["a.example.com", "b.example.com"], `
	a := resourcetest.New(t, Types())
	r := a.Create(subscriptionType, one)
	assert.Equal(t, "a.example.com", r.Get("common_name"))
	assert.Equal(t, "unknown", r.Plan(one+`domains = unknown`).OK().Planned.Get("dns_challenge_names"))
	a.ResetRequests()
	r.Apply(one + `force_update = true`).OK()
	assert.Empty(t, a.Writes())
	a.Fail("PATCH", "", emulator.Fault{Status: 503, AfterEffect: true})
	r.Apply(two + `force_update = true`).OK()
	assert.Len(t, a.Writes(), 1)
}

func TestAnIssuedSubscriptionHasTheConfigurationOfItsActivations(t *testing.T) {
	const config = `certificate_authority = "certainly", domains = ["a.example.com"], force_update = true, `
	a := resourcetest.NewWith(t, Types(), emulator.Options{TLSConfigurations: []string{"other"}})
	r := a.Create(subscriptionType, config)
	issue(a, r)
	r.Plan(config + `force_update = false`).OK().Hides("force_destroy is false")
	r.Plan(config + `force_destroy = true`).OK().Warns("cannot delete")
	activatedOn := func() []string {
		return a.Live("/tls/activations").Each("data", "relationships.tls_configuration.data.id")
	}
	r.Converges(config + `configuration_id = "other"`)
	assert.Equal(t, []string{"other"}, activatedOn())

	// A later change must not send the original configuration back.
	r.Apply(config + `domains = ["a.example.com", "b.example.com"]`).OK()
	issue(a, r)
	assert.Equal(t, []string{"other", "other"}, activatedOn())
	found := a.Read(subscriptionType, `configuration_id = "other"`).OK().Planned
	assert.Equal(t, []string{r.Get("id"), "other"}, []string{found.Get("id"), found.Get("configuration_id")})
}

func TestOnlyAFailedSubscriptionIsReplaced(t *testing.T) {
	const one = `certificate_authority = "lets-encrypt", force_update = true, force_destroy = true, domains = ["a.example.com"], `
	const two, awaited = one + `domains = ["a.example.com", "b.example.com"]`, "subscription_id = subscription"
	a := resourcetest.New(t, Types())
	r := a.Create(subscriptionType, one)
	validation, id := issue(a, r), r.Get("id")
	subscribed := func() []string {
		return a.Live("/tls/subscriptions").Each("data.0.relationships.tls_domains.data", "id")
	}

	a.SetSubscriptionState(id, "renewing")
	assert.False(t, a.Plan(r.To(one), validation.To(awaited)).OK().Changes)
	r.Apply(two).Refused("is renewing. Apply again")
	assert.Equal(t, []string{"a.example.com"}, subscribed())

	a.SetSubscriptionState(id, stateFailed)
	assert.False(t, a.Plan(r.To(one), validation.To(awaited)).OK().Changes)
	r.Apply(two).OK()
	assert.NotEqual(t, id, r.Get("id"))
	assert.Equal(t, []string{"a.example.com", "b.example.com"}, subscribed())
}

// issue waits for a pending subscription, at which the emulator issues it.
func issue(a *resourcetest.Account, r *resourcetest.Resource) *resourcetest.Resource {
	a.Vars["subscription"] = r.Get("id")
	return a.Create(validationType, `subscription_id = subscription`)
}

func TestThePlanSaysWhatAnIssuedSubscriptionWouldLose(t *testing.T) {
	const config = `certificate_authority = "certainly", domains = ["a.example.com", "b.example.com"], force_update = true, `
	a := resourcetest.New(t, Types())
	r := a.Create(subscriptionType, config)
	r.Plan(config + `domains = ["a.example.com"]`).OK().Warns("")
	r.Plan(config + `certificate_authority = "lets-encrypt"`).OK().Warns("")
	issue(a, r)
	r.Plan(config + `domains = ["A.example.com", "c.example.com"]`).OK().Warns("loses 1 domain").Hides("b.example.com")
	for _, kept := range []string{`["*.example.com"]`, `["a.example.com", "b.example.com", "c.example.com"]`, `["a.example.com", unknown]`} {
		r.Plan(config + `domains = ` + kept).OK().Warns("")
	}

	r.Plan(config + `certificate_authority = unknown`).OK()
	r.Apply(config + `certificate_authority = "lets-encrypt", force_destroy = true`).Refused("cannot be replaced")
	r.Apply(config + `force_destroy = true`).OK()
	assert.True(t, r.Apply(config+`certificate_authority = "lets-encrypt", force_destroy = true`).OK().Hides("force_destroy is false").Replaces)
	assert.Equal(t, []string{"lets-encrypt"}, a.Live("/tls/subscriptions").Each("data", "attributes.certificate_authority"))
}
