package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func giverAndReceiver(giver, receiver string) string {
	return fmt.Sprintf(`
resource "fastly_service" "giver" {
  name = "giver"
  domain { name = "giver.example.com" }
  %s
}
resource "fastly_service" "receiver" {
  name = "receiver"
  domain { name = "receiver.example.com" }
  %s
}`, giver, receiver)
}

// servicesWithTheMovingDomain names the services whose active version has the domain.
func servicesWithTheMovingDomain(w *acctest.Workspace) (names []string) {
	for _, name := range []string{"giver", "receiver"} {
		if site.At(w, "fastly_service."+name).Live("domain").Text("moving.example.com", "name") != "" {
			names = append(names, name)
		}
	}
	return names
}

func TestADomainMovesInOneApplyIfTheGapIsAccepted(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(giverAndReceiver(site.MovingDomain, ""))
	const accepted = "allow_domain_gap = true\n"
	// A receiver that has to run first fails at once, and its giver then never starts.
	w.ApplyFails(giverAndReceiver("depends_on = [fastly_service.receiver]", site.MovingDomain+accepted), "already taken", "Remove the domain from that service")
	assert.Equal(t, []string{"giver"}, servicesWithTheMovingDomain(w))

	w.Apply(giverAndReceiver("", site.MovingDomain+accepted+"depends_on = [fastly_service.giver]"))
	assert.Equal(t, []string{"receiver"}, servicesWithTheMovingDomain(w))
	w.Apply(giverAndReceiver("", site.MovingDomain))
}

func TestAServiceThatIsReplacedKeepsItsOwnDomain(t *testing.T) {
	w := acctest.New(t)
	config := site.Config("product_enablement {\nddos_protection {\nenabled = true\nmode = \"log\"\n}\n}")
	w.ApplyOnly(config)
	w.Must("apply", "-auto-approve", "-replace="+site.WWW)
	w.Destroy()

	// This create fails although its version is active, and Terraform taints the service.
	acctest.FaultOn(w, "PUT /activate", acctest.Always(emulator.Fault{Status: 400, AfterEffect: true}))
	w.ApplyFails(config, "activating version 1")
	w.Apply(config)
	assert.Equal(t, []string{w.IDOf(site.WWW)}, w.Get("/service").Each("id"))
}

func TestReplacingALinkedDomainReplacesItsLink(t *testing.T) {
	w := acctest.New(t)
	config := func(name string) string {
		return site.Config("") + site.Versionless("a", name, "") + site.LinkOf("a", "")
	}
	w.ApplyOnly(config("old.example.com"))
	w.Apply(config("new.example.com"))
	assert.Equal(t, "www", site.ServedDomains(w)["versionless new.example.com"])
	assert.NotContains(t, site.ServedDomains(w), "versionless old.example.com")
}

func TestAReplacedVersionlessDomainKeepsTheRecordThatItTookOver(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly("resource \"fastly_domain\" \"a\" {\nfqdn = \"a.example.com\"\nlifecycle { create_before_destroy = true }\n}")
	w.Must("apply", "-auto-approve", "-replace=fastly_domain.a")
	assert.Equal(t, []string{w.IDOf("fastly_domain.a")}, w.Get(site.DomainsPath).At("data").Each("id"))
}

func TestALinkWhoseDomainIDIsUnknownIsNotBroken(t *testing.T) {
	w := acctest.New(t)
	service := w.Do("POST", "/service", "name", "www").Text("id")
	config := func(generation int, domain string) string {
		return fmt.Sprintf(`
resource "fastly_domain" "a" { fqdn = "a.example.com" }
resource "fastly_domain" "b" { fqdn = "b.example.com" }
resource "terraform_data" "id" { input = [fastly_domain.%s.id, "%d"] }
resource "fastly_domain_service_link" "it" {
  domain_id  = terraform_data.id.output[0]
  service_id = %q
}
resource "terraform_data" "user" { input = fastly_domain_service_link.it.id }`, domain, generation, service)
	}
	w.ApplyOnly(config(1, "a"))
	w.Emulator().ResetRequests()
	w.ApplyOnly(config(2, "a"))
	assert.Empty(t, w.Writes())

	w.Apply(config(2, "b"))
	a, b := site.DomainsPath+"/"+w.IDOf("fastly_domain.a"), site.DomainsPath+"/"+w.IDOf("fastly_domain.b")
	assert.Equal(t, []string{"PATCH " + b, "PATCH " + a}, w.Writes())
	assert.Equal(t, []string{"", service}, []string{w.Get(a).Text("service_id"), w.Get(b).Text("service_id")})
}
