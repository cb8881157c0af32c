package service

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func productPath(name string) string { return "/enabled-products/v1/" + name + "/services/$ID" }

func (s story) hasProduct(name string) bool {
	status, _ := s.Do(http.MethodGet, strings.Replace(productPath(name), "$ID", s.id(), 1), nil)
	return status == http.StatusOK
}

func (s story) ddosMode() string {
	return s.read(productPath("ddos_protection")+"/configuration", "configuration", "mode")
}

func products(arguments string) string { return "product_enablement = [{ " + arguments + " }], " }

func ddosProtection(mode string) string {
	return fmt.Sprintf("ddos_protection = [{ enabled = true, mode = %q }], ", mode)
}

const (
	shielded = `backend = [{ name = "origin", address = "origin.example.net", shield = "amsterdam-nl" }], `
	webp     = `image_optimizer_default_settings = [{ webp = true }], `
)

func TestProducts(t *testing.T) {
	s := newStory(t, "fastly_service")
	first := www + onPort(80) + products(ddosProtection("log")+"websockets = true")
	s.applyOnly(first)
	s.send("PUT " + productPath("origin_inspector"))
	s.requireEmptyPlan(first)

	s.writes()
	config := www + shielded + products("image_optimizer = true") + webp
	assert.Contains(t, s.apply(config), "websockets off (takes effect at once)")
	assert.Equal(t, []string{
		"PUT version/1/clone", "PUT version/2/backend/origin",
		"PUT " + productPath("image_optimizer"), "PATCH version/2/image_optimizer_default_settings",
		"PUT version/2/activate", "DELETE " + productPath("websockets"), "DELETE " + productPath("ddos_protection"),
	}, s.writes())

	s.send("DELETE " + productPath("image_optimizer"))
	s.apply(config)
	s.apply(www + shielded)
	assert.Equal(t, 2, s.versionCount(), "products make no version")
	assert.False(t, s.hasProduct("image_optimizer"))
	assert.True(t, s.hasProduct("origin_inspector"))
}

func TestProductsWaitForTheValidation(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.VCLCheck = "off" // Broken VCL has to reach Fastly.
	s.applyOnly(www + shielded + products(ddosProtection("log")))
	changed := www + shielded + products(ddosProtection("block")+"websockets = true, image_optimizer = true") + webp
	live := func() string {
		return fmt.Sprint(s.ddosMode(), " ", s.hasProduct("websockets"), s.hasProduct("image_optimizer"))
	}

	s.applyFails(changed+brokenSnippet, "did not validate", "enabled image_optimizer, which stays enabled")
	assert.Equal(t, "log false true", live())
	s.failOnce("PUT .*/activate$", refusal)
	s.applyFails(changed, "enabled websockets, which stays enabled")
	assert.Equal(t, "log true true", live())
	s.apply(changed)
	assert.Equal(t, "block true true", live())
}

func TestDDoSProtectionChallengesClients(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.apply(www + products(ddosProtection("client_challenge")))
	assert.Equal(t, "client_challenge", s.ddosMode())
}

func TestAProductThatIsNotNamedMayRefuseToBeRead(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(site + port80)
	other := s.imported("/domains")
	servicetest.Fail(s.Server, "/websockets/", emulator.Fault{Status: http.StatusForbidden})
	other.requireEmptyPlan(site + port80)
}

func TestShieldsAreQuietWhenUnchangedOrWhenThePOPsCannotBeRead(t *testing.T) {
	s := newStory(t, "fastly_service")
	const retired = `name = "origin", address = "a.example.net", shield = "retired-pop"`
	servicetest.Fail(s.Server, "/datacenters", emulator.Fault{Status: http.StatusForbidden})
	assert.NotContains(t, s.applyOnly(www+"backend = [{ "+retired+" }]"), "shield codes")
	assert.Equal(t, "retired-pop", s.live("backend/origin", "shield"))
	assert.Contains(t, fmt.Sprint(s.Requests()), "/datacenters")

	s.ResetRequests()
	s.plan(www + "backend = [{ " + retired + ", port = 8080 }]")
	assert.NotContains(t, fmt.Sprint(s.Requests()), "/datacenters")
}
