package resources

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

const (
	validation = "fastly_tls_subscription_validation.x"
	forced     = "force_update = true\nforce_destroy = true"
)

func subscribedDomains(w *acctest.Workspace) []string {
	return w.Get(fixture.SubscriptionsPath).At("data", "0", "relationships", "tls_domains", "data").Each("id")
}

func TestSubscriptionFromPendingToIssued(t *testing.T) {
	w := acctest.New(t)
	requireRecords := func(count int) {
		t.Helper()
		offered := map[string]bool{}
		for _, authorization := range w.Get(fixture.SubscriptionsPath + "?include=tls_authorizations").At("included").Items() {
			challenge := authorization.At("attributes", "challenges", "0")
			offered[challenge.Text("record_name")+" "+challenge.Text("values", "0")] = true
		}
		made := w.Parse([]byte(w.Read("terraform.tfstate"))).At("outputs", "records", "value").Each()
		require.Len(t, made, count)
		for _, record := range made {
			require.Contains(t, offered, record)
		}
	}

	w.FailEachOnce(true)
	w.Apply(fixture.Subscribed(`["Example.com", "*.example.com"]`, "") + fixture.ChallengeRecords + fixture.Validated)
	require.Len(t, w.Get(fixture.SubscriptionsPath).At("data").Items(), 1)
	requireRecords(1)
	certificate := w.Get(fixture.SubscriptionsPath).Text("data", "0", "relationships", "tls_certificates", "data", "0", "id")
	require.NotEmpty(t, certificate)
	assert.Equal(t, certificate, w.State(validation).Text("certificate_id"))
	assert.Equal(t, []string{"A", "CNAME"}, w.State(fixture.SubscriptionAddress).At("managed_http_challenges").Each("record_type"))
	assert.Equal(t, "_acme-challenge.example.com", w.State(fixture.SubscriptionAddress).Text("managed_dns_challenge", "record_name"))
	w.ImportsCleanly(fixture.Subscribed(`["example.com", "*.example.com"]`, "")+fixture.Validated, fixture.SubscriptionAddress, validation)

	w.Emulator().Inject(nil)
	w.PlanFails(fixture.Subscribed(`["Example.com", "b.example.org"]`, "")+fixture.ChallengeRecords, "needs force_update = true")
	assert.Equal(t, []string{"*.example.com", "Example.com"}, w.State(fixture.SubscriptionAddress).At("domains").Each())
	w.Config(fixture.Subscribed(`["Example.com", "*.example.com"]`, "") + fixture.ChallengeRecords)
	assert.Contains(t, w.Run("destroy", "-auto-approve", "-target="+fixture.SubscriptionAddress).Text(), "needs force_destroy = true")

	id := w.IDOf(fixture.SubscriptionAddress)
	w.ApplyOnly(fixture.Subscribed(`["Example.com", "*.example.com"]`, forced) + fixture.ChallengeRecords)
	w.FailEachOnce(true)
	assert.Contains(t, w.Apply(fixture.Subscribed(`["Example.com", "b.example.org"]`, forced)+fixture.ChallengeRecords).Output, "1 added, 1 changed, 0 destroyed")
	assert.Equal(t, []string{"b.example.org", "example.com"}, subscribedDomains(w))
	assert.Equal(t, id, w.IDOf(fixture.SubscriptionAddress))
	requireRecords(2)

	w.Do("DELETE", fixture.SubscriptionsPath+"/"+id+"?force=true")
	w.ApplyOnly(fixture.Subscribed(`[terraform_data.late.output]`, forced) + `resource "terraform_data" "late" { input = "late.example.com" }`)
	assert.Equal(t, []string{"late.example.com"}, w.State(fixture.SubscriptionAddress).At("dns_challenge_values").Keys())
	w.Destroy()
	assert.Empty(t, w.Get(fixture.SubscriptionsPath).At("data").Items())
}

func TestAValidationThatTimesOutNamesTheRecordsThatAreMissing(t *testing.T) {
	w := acctest.New(t)
	config := fixture.Subscribed(`["a.example.com", "b.example.com"]`, "")
	w.ApplyOnly(config)
	require.True(t, w.Emulator().SetSubscriptionState(w.IDOf(fixture.SubscriptionAddress), "processing"))
	w.ApplyFails(config+fixture.OnLines(`resource "fastly_tls_subscription_validation" "x" { subscription_id = fastly_tls_subscription.x.id; timeouts { create = "1s" } }`),
		"Creating the subscription's validation failed", "state is processing", "_acme-challenge.b.example.com CNAME")
}

func TestBadTLSInputIsRefusedInThePlan(t *testing.T) {
	w := acctest.New(t)
	w.PlanFails(fixture.Subscribed(`["a.example.com"]`, `common_name = "b.example.com"`), `common_name is not one of domains`)

	key := fixture.NewKey(t)
	refused := w.PlanFails(fixture.Subscribed(`["https://a.example.com/"]`, "")+fmt.Sprintf(`
		resource "fastly_domain" "x" { fqdn = "a b.example.com" }
		resource "fastly_tls_certificate" "x" { certificate_body = sensitive(%q) }
		resource "fastly_tls_mutual_authentication" "x" { cert_bundle = "ca.pem" }
		resource "fastly_tls_private_key" "x" {
		  name    = "x"
		  key_pem = "hunter2"
		}`, key.Sign(1, "a.example.com")+key.PEM),
		"domains.0 is not a domain name", "fqdn is not a domain name",
		"certificate_body holds something other than certificates", "cert_bundle is not PEM", "key_pem is not a private key")
	assert.Equal(t, 5, strings.Count(refused.Output, "Error:"))
	assert.Empty(t, w.Emulator().Requests())
}
