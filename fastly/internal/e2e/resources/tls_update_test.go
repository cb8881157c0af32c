package resources

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func TestWhatUsesACertificatesDomainsFollowsARotation(t *testing.T) {
	w, key := fixture.TLSWorkspace(t)
	w.ApplyOnly(fixture.OwnCertificates)

	w.Write("certificate.pem", key.Sign(2, "*.example.com", "Example.org"))
	w.Apply(fixture.OwnCertificates + `
		resource "fastly_tls_activation" "each" {
		  for_each       = setsubtract(fastly_tls_certificate.x.domains, ["*.example.com"])
		  certificate_id = fastly_tls_certificate.x.id
		  domain         = each.key
		}`)
	assert.Equal(t, []string{"a.example.com", "b.example.com", "example.org"}, fixture.TLSActivated(w, "tls_domain"))

	// Here the new certificate is not known until the apply.
	late := strings.ReplaceAll(fixture.OwnCertificates, `file("certificate.pem")`, "terraform_data.late.output") + fmt.Sprintf(`
		resource "terraform_data" "late" { input = %q }
		resource "terraform_data" "user" { input = flatten([fastly_tls_certificate.x.domains, fastly_tls_platform_certificate.x.domains]) }`, key.Sign(3, "*.example.com", "example.org", "example.net"))
	w.Apply(late)
	assert.Equal(t, []string{"*.example.com", "*.example.com", "example.net", "example.net", "example.org", "example.org"},
		w.State("terraform_data.user").At("output", "value").Each())
}

func TestAnUpdatePlansWhatItChangesAsUnknown(t *testing.T) {
	w, _ := fixture.TLSWorkspace(t)
	w.ApplyOnly(fixture.OwnCertificates + fixture.Subscribed(`["shop.example.com"]`, ""))
	w.Config(strings.NewReplacer(
		`"fastly_tls_certificate" "x" {`, `"fastly_tls_certificate" "x" {`+"\nname = \"renamed\"",
		`"fastly_tls_platform_certificate" "x" {`, `"fastly_tls_platform_certificate" "x" {`+"\nallow_untrusted_root = true",
		"enforced       = true", "enforced = false",
	).Replace(fixture.OwnCertificates) + fixture.Subscribed(`["shop.example.com", "cart.example.com"]`, ""))
	w.Must("plan", "-out=plan")
	unknown := map[string]acctest.JSON{}
	for _, change := range w.Parse([]byte(w.Must("show", "-json", "plan").Output)).At("resource_changes").Items() {
		unknown[change.Text("type")] = change.At("change", "after_unknown")
	}
	for _, name := range []string{"certificate", "platform_certificate", "mutual_authentication", "subscription"} {
		assert.Equal(t, "true", unknown["fastly_tls_"+name].Text("updated_at"), name)
	}
	assert.Equal(t, "true", unknown["fastly_tls_subscription"].Text("certificate_id"))

	// A change that Fastly does not hold must not move updated_at either.
	w.Emulator().ResetRequests()
	w.ApplyOnly(strings.ReplaceAll(fixture.OwnCertificates, `certificate" "x" {`, `certificate" "x" {`+"\ntimeouts { update = \"5m\" }") + fixture.Subscribed(`["shop.example.com"]`, ""))
	assert.Empty(t, w.Writes())
}

func TestAnotherCertificateKeepsAnActivationsMutualAuthentication(t *testing.T) {
	w, key := fixture.TLSWorkspace(t)
	w.Write("next.pem", key.Sign(2, "*.example.com"))
	config := fixture.OwnCertificates + `
		resource "fastly_tls_certificate" "next" {
		  certificate_body = file("next.pem")
		  depends_on       = [fastly_tls_private_key.x]
		}`
	w.ApplyOnly(config)
	mutual := w.IDOf("fastly_tls_mutual_authentication.x")

	// With no refresh, state does not know that the mutual authentication attached itself to activation a.
	w.Config(strings.ReplaceAll(config, "fastly_tls_certificate.x.id", "fastly_tls_certificate.next.id"))
	w.Must("apply", "-auto-approve", "-refresh=false")
	next := w.IDOf("fastly_tls_certificate.next")
	assert.Equal(t, []string{next, next}, fixture.TLSActivated(w, "tls_certificate"))
	assert.Equal(t, []string{mutual, mutual}, fixture.TLSActivated(w, "mutual_authentication"))

	// No recorded activation reports its mutual authentication.
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() || !strings.HasPrefix(r.Path, "/tls/activations/") {
			return nil
		}
		_, body := w.Emulator().Do(http.MethodGet, r.Path, nil)
		return &emulator.Fault{Body: strings.Replace(string(body), `"mutual_authentication":`, `"other":`, 1)}
	})
	w.ApplyOnly(config)
	assert.NotContains(t, fixture.TLSActivated(w, "tls_certificate"), next)
	assert.Equal(t, []string{mutual, mutual}, fixture.TLSActivated(w, "mutual_authentication"))
}

func TestAnUnknownValueThatEndsTheSameReplacesNothing(t *testing.T) {
	w, _ := fixture.TLSWorkspace(t)
	configurationID := func(bulk bool) string {
		return w.Get(fmt.Sprint("/tls/configurations?filter[bulk]=", bulk)).Text("data", "0", "id")
	}
	standard, platform := configurationID(false), configurationID(true)
	config := func(run int, activated string) string {
		return strings.NewReplacer(
			"data.fastly_tls_configuration.platform.id", "terraform_data.late.output.platform",
			`"A.example.com"`, "terraform_data.late.output.domain\nconfiguration_id = terraform_data.late.output.activated",
			`"lets-encrypt"`, "terraform_data.late.output.authority",
			`"Kim+cdn@Example.com"`, "terraform_data.late.output.login",
		).Replace(fixture.OwnCertificates+fixture.Subscribed(`["shop.example.com"]`, forced)+fixture.User("Kim", "user")) + fmt.Sprintf(`
			resource "terraform_data" "late" {
			  input = { run = %d, platform = %q, activated = %q, domain = "A.example.com", authority = "lets-encrypt", login = "Kim@example.com" }
			}`, run, platform, activated)
	}
	w.ApplyOnly(config(1, standard))
	w.Emulator().ResetRequests()
	assert.Contains(t, w.ApplyOnly(config(2, standard)).Text(), "The plan does not know")
	assert.Empty(t, w.Writes())

	// Terraform does not let an update become a replacement, so a value that does change takes a second apply.
	w.ApplyFails(config(3, platform), "inconsistent final plan")
	assert.Empty(t, w.Writes())
	w.ApplyOnly(config(3, platform))
	replaced := w.Get("/tls/activations?filter[tls_domain.id]=a.example.com").At("data", "0", "relationships")
	assert.Equal(t, platform, replaced.Text("tls_configuration", "data", "id"))
	assert.Equal(t, w.IDOf("fastly_tls_mutual_authentication.x"), replaced.Text("mutual_authentication", "data", "id"))
}

func TestThePlanWarnsThatASubscriptionCannotBeDeleted(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	const warning = "force_destroy is false in the state of the subscription"
	w.ApplyOnly(fixture.Subscribed(`["a.example.com"]`, "") + fixture.Validated)
	assert.Contains(t, w.Must("plan", "-destroy").Text(), warning)

	w.Config(fixture.Subscribed(`["a.example.com"]`, forced))
	assert.Contains(t, w.Must("plan", "-replace="+fixture.SubscriptionAddress).Text(), warning)

}
