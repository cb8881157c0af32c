package service_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

func TestServicesPage(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	for _, name := range []string{"b", "c", "a"} {
		c.Post("/service", "name="+name).OK()
	}
	assert.Equal(t, []any{"a", "c"}, apitest.ValuesOf(c.Get("/service?per_page=2&direction=descend").List(), "name"))
	assert.Equal(t, []any{"a", "b", "c"}, apitest.ValuesOf(c.Get("/service?sort=name").List(), "name"))
	assert.Empty(t, c.Get("/service?page=2").List())

	link := func(page int, relation string) string {
		return fmt.Sprintf(`<http://example.com/service?page=%d&per_page=1>; rel=%q`, page, relation)
	}
	assert.Equal(t, link(3, "last")+", "+link(3, "next")+", "+link(1, "prev")+", "+link(1, "first"),
		c.Get("/service?page=2&per_page=1").Header.Get("Link"))
}

func TestProducts(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	c.Put(apitest.ProductPath("fanout", service)).Refused(400, "fanout not available for vcl services")
	c.Put(apitest.ProductPath("ngwaf", service)).Refused(400, "'workspace_id' is required")
	c.Get(apitest.ProductPath("ngwaf", service)).Refused(400, "no product on service")

	settings := draft + "/image_optimizer_default_settings"
	c.Get(settings).Refused(404, "not enabled")
	c.JSON(http.MethodPatch, settings, rest.JSON{"webp": true}).Refused(400, "not enabled")
	c.Post(draft+"/backend", "name=b", "address=a", "shield=amsterdam-nl").OK()
	c.Put(apitest.ProductPath("image_optimizer", service)).OK()
	c.JSON(http.MethodPatch, settings, rest.JSON{"webp": true}).Has(rest.JSON{"webp": true})
}

func TestImageOptimizerNeedsEveryBackendShielded(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	product := apitest.ProductPath("image_optimizer", service)
	c.Put(product).Refused(400, "shield")
	c.Post(draft+"/backend", "name=a", "address=a", "shield=amsterdam-nl").OK()
	c.Post(draft+"/backend", "name=b", "address=b").OK()
	c.Put(product).Refused(400, "shield")
	c.Put(draft+"/backend/b", "shield=amsterdam-nl").OK()
	c.Put(product).OK()

	compute, _ := c.NewService("wasm")
	c.Put(apitest.ProductPath("image_optimizer", compute)).Refused(400, "image_optimizer not available for wasm services")
}

func TestDDoSProtectionTakesClientChallenge(t *testing.T) {
	c, service, _ := apitest.NewDraft(t)
	c.Put(apitest.ProductPath("ddos_protection", service), "mode=client_challenge").OK()
	c.Get(apitest.ProductPath("ddos_protection", service) + "/configuration").Has(rest.JSON{"configuration": rest.JSON{"mode": "client_challenge"}})
}
