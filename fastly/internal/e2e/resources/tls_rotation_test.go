package resources

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

func TestAKeyIsRotatedWithItsCertificatesInOneApply(t *testing.T) {
	const curve = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
	for name, with := range map[string]func(config string) string{
		"plainly": strings.Clone,
		"with create_before_destroy": func(config string) string {
			return strings.Replace(config, `name    = "key"`, "name = \"key\"\nlifecycle { create_before_destroy = true }", 1)
		},
		"when the plan does not know it": func(config string) string {
			return strings.Replace(config, `file("key.pem")`, "terraform_data.key.output", 1) + `resource "terraform_data" "key" { input = file("key.pem") }`
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := fixture.TLSWorkspace(t)
			config := with(fixture.OwnCertificates) + "\n" + `resource "terraform_data" "user" { input = fastly_tls_private_key.x.id }`
			w.ApplyOnly(config)
			old, next := w.IDOf("fastly_tls_private_key.x"), fixture.NewKey(t)
			w.Write("key.pem", curve+next.PEM)
			w.Write("certificate.pem", next.Sign(2, "*.example.com"))
			w.Apply(config)
			id := w.IDOf("fastly_tls_private_key.x")
			assert.NotEqual(t, old, id)
			assert.Equal(t, id, w.State("terraform_data.user").Text("output", "value"))
			assert.Equal(t, []string{id}, w.Get("/tls/private_keys").At("data").Each("id"))
			assert.Equal(t, []string{"2"}, w.Get("/tls/certificates").At("data").Each("attributes", "serial_number"))
			assert.Len(t, fixture.TLSActivated(w, "tls_domain"), 2)
		})
	}
}

func TestThePlanRefusesACertificateThatFastlyWouldRefuse(t *testing.T) {
	const expiredIn2023 = -28000 // Sign counts days from 2100.
	w, key := fixture.TLSWorkspace(t)
	w.ApplyOnly(fixture.OwnCertificates)
	w.Write("certificate.pem", key.Sign(2, "a.example.com"))
	config := fixture.OwnCertificates
	for name, body := range map[string]string{"expired": key.Sign(expiredIn2023, "c.example.com"), "stranger": fixture.NewKey(t).Sign(3, "d.example.com")} {
		config += fmt.Sprintf("resource \"fastly_tls_certificate\" %q {\n certificate_body = %q\n depends_on = [fastly_tls_private_key.x]\n}\n", name, body)
	}
	w.PlanFails(config, "expired at 2023", "No private key matches", "these TLS activations: "+w.IDOf("fastly_tls_activation.b")+".")
}

// A proxy may open a new connection for each request, as the provider has to here.
func TestAnApplyWaitsForANewDomainsCertificateWithNoConnectionKept(t *testing.T) {
	w := acctest.New(t)
	proxy := httptest.NewUnstartedServer(w.Emulator())
	proxy.Config.SetKeepAlivesEnabled(false)
	proxy.Start()
	t.Cleanup(proxy.Close)
	w.Write("proxy_override.tf", fmt.Sprintf(`provider "fastly" { base_url = %q }`, proxy.URL))
	w.ApplyOnly(fixture.Subscribed(`["a.example.com"]`, "") + fixture.Validated)
	w.Apply(fixture.Subscribed(`["a.example.com", "b.example.com"]`, "force_update = true") + fixture.Validated)
	assert.Equal(t, []string{"a.example.com", "b.example.com"}, fixture.TLSActivated(w, "tls_domain"))
}

func TestAKeyIsRotatedUnderANewAddress(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	for _, name := range []string{"old", "new"} {
		key := fixture.NewKey(t)
		w.ApplyOnly(fmt.Sprintf(`
			resource "fastly_tls_private_key" "x" {
			  for_each = toset([%[1]q])
			  name     = each.key
			  key_pem  = %[2]q
			  lifecycle { create_before_destroy = true }
			}
			resource "fastly_tls_certificate" "x" {
			  for_each         = fastly_tls_private_key.x
			  certificate_body = %[3]q
			  lifecycle { create_before_destroy = true }
			}
			resource "fastly_tls_activation" "x" {
			  certificate_id = fastly_tls_certificate.x[%[1]q].id
			  domain         = "a.example.com"
			}`, name, key.PEM, key.Sign(1, "a.example.com")))
		assert.Equal(t, []string{name}, w.Get("/tls/private_keys").At("data").Each("attributes", "name"))
	}
}
