package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

const movingDomain = `domain { name = "moving.example.com" }` + "\n"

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
		if remoteOf(w, "fastly_service."+name).live("domain").Text("moving.example.com", "name") != "" {
			names = append(names, name)
		}
	}
	return names
}

func TestADomainMovesBetweenServicesInOneApply(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(giverAndReceiver(movingDomain, ""))
	assert.Contains(t, w.Plan(giverAndReceiver("", movingDomain+asDraft)).Text(), "A domain moves to a version that is not activated")

	// The giver's activation starts only once the receiver has asked for the domain, and then takes as long as a recorded one.
	giver, asked := w.IDOf("fastly_service.giver"), make(chan struct{})
	ask := sync.OnceFunc(func() { close(asked) })
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if request.Method == "POST" && strings.HasSuffix(request.Path, "/domain") {
			ask()
		} else if strings.Contains(request.Path, giver) && strings.HasSuffix(request.Path, "/activate") {
			<-asked
			time.Sleep(1600 * time.Millisecond)
		}
		return nil
	})
	w.Apply(giverAndReceiver("", movingDomain))
	assert.Equal(t, []string{"receiver"}, servicesWithTheMovingDomain(w))
}

func TestADomainThatItsReceiverFailsToTakeStaysWithItsGiver(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(giverAndReceiver(movingDomain, ""))
	giver := remoteOf(w, "fastly_service.giver")
	broken := block("snippet", "broken", `type = "recv"; content = "{"`)

	// This receiver fails after the giver's activation.
	w.ApplyFails(giverAndReceiver(origin, movingDomain+broken), "did not validate", "was given back to service "+giver.id)
	assert.Equal(t, []string{"giver"}, servicesWithTheMovingDomain(w))
	assert.Len(t, giver.live("backend").Items(), 1, "the giver's other changes stay")

	// This one fails while the giver is still validating, if not before.
	refused := make(chan struct{})
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		switch ofGiver := strings.Contains(request.Path, giver.id); {
		case !ofGiver && strings.HasSuffix(request.Path, "/clone"):
			close(refused)
			return &refusal
		case ofGiver && strings.HasSuffix(request.Path, "/validate"):
			<-refused
			time.Sleep(200 * time.Millisecond)
		}
		return nil
	})
	w.ApplyFails(giverAndReceiver("", movingDomain), `service "receiver" failed to take`)
	assert.Equal(t, []string{"giver"}, servicesWithTheMovingDomain(w))
	w.Emulator().Inject(nil)

	// A receiver that has to run first waits in vain, and its giver then never starts.
	w.ApplyFails(giverAndReceiver("depends_on = [fastly_service.receiver]", movingDomain), "already taken", "depends_on")
	assert.Equal(t, []string{"giver"}, servicesWithTheMovingDomain(w))

	w.Apply(giverAndReceiver("", movingDomain+"depends_on = [fastly_service.giver]"))
	assert.Equal(t, []string{"receiver"}, servicesWithTheMovingDomain(w))
}

func TestReplacingADomainBlockWithAVersionlessDomain(t *testing.T) {
	w := acctest.New(t)
	const versionless = `
resource "fastly_domain" "moving" { fqdn = "Moving.example.com" }
resource "fastly_domain_service_link" "moving" {
  domain_id  = fastly_domain.moving.id
  service_id = fastly_service.www.id
}`
	const warning = "A domain will be without a service for a while"
	w.ApplyOnly(site(movingDomain))
	r := remoteOf(w, www)
	record := func() acctest.JSON { return w.Get(domainsPath+"?fqdn=moving.example.com").At("data", "0") }
	existing := record().Text("id")
	assert.Contains(t, w.Plan(site("")+versionless).Text(), warning)

	onlyDomain, _, _ := strings.Cut(versionless, `resource "fastly_domain_service_link"`)
	w.ApplyOnly(site(movingDomain) + onlyDomain)
	assert.Equal(t, existing, w.IDOf("fastly_domain.moving"), "it takes over the record that Fastly has")
	assert.Contains(t, w.Plan(site("")+versionless).Text(), warning)

	assert.NotContains(t, w.ApplyOnly(site(movingDomain)+versionless).Text(), warning)
	assert.NotContains(t, w.Apply(site("")+versionless).Text(), warning)
	assert.Equal(t, r.id, record().Text("service_id"))
	assert.Len(t, r.live("domain").Items(), 1)
}

func TestAReplacedVersionlessDomainKeepsTheRecordThatItTookOver(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly("resource \"fastly_domain\" \"a\" {\nfqdn = \"a.example.com\"\nlifecycle { create_before_destroy = true }\n}")
	w.Must("apply", "-auto-approve", "-replace=fastly_domain.a")
	assert.Equal(t, []string{w.IDOf("fastly_domain.a")}, w.Get(domainsPath).At("data").Each("id"))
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
	a, b := domainsPath+"/"+w.IDOf("fastly_domain.a"), domainsPath+"/"+w.IDOf("fastly_domain.b")
	assert.Equal(t, []string{"PATCH " + b, "PATCH " + a}, w.Writes())
	assert.Equal(t, []string{"", service}, []string{w.Get(a).Text("service_id"), w.Get(b).Text("service_id")})
}
