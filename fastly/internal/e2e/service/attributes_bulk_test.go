//go:build !race

package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func TestEveryAttributeIsSetChangedAndCleared(t *testing.T) {
	for _, c := range []struct {
		resourceType, arguments string
		serviceType             catalog.ServiceType
	}{
		{"fastly_service", "", catalog.Delivery},
		{"fastly_service", `type = "compute"`, catalog.Compute},
		{"fastly_service_vcl", "", catalog.Delivery},
		{"fastly_service_compute", "", catalog.Compute},
	} {
		t.Run(c.resourceType+"/"+string(c.serviceType), func(t *testing.T) {
			w := acctest.New(t)
			w.Emulator()
			s := site.NewSamples(w, c.serviceType)
			config := func(blocks model.Blocks) string {
				return fmt.Sprintf("resource %q \"www\" {\nname = \"www\"\n%s\n%s}\n", c.resourceType, c.arguments, acctest.HCL(blocks))
			}
			for step, round := range acctest.Rounds {
				blocks := s.Blocks(round)
				assert.NotContains(t, w.Apply(config(blocks)).Text(), "differs from what was sent")
				r := site.At(w, c.resourceType+".www")
				assert.Equal(t, step+1, r.Versions())
				w.AssertVersionHas(r.Path(r.Active()), c.serviceType, blocks)
				hasProducts(r, t, c.serviceType, blocks.One(catalog.Products))

				// Our own state answers for a locked version, so only an import reads every kind back.
				if c.resourceType == "fastly_service" && step < 3 {
					other := w.Sibling()
					other.Config(config(blocks) + fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", site.WWW, r.ID))
					plan := other.Must("plan").Text()
					assert.NotContains(t, plan, `Service "www"`, "only force_destroy, which is in state alone, may differ")
				}
			}
		})
	}
}

func hasProducts(r site.Remote, t *testing.T, serviceType catalog.ServiceType, products catalog.Object) {
	t.Helper()
	for _, product := range catalog.For(serviceType).Get(catalog.Products).Fields[1:] {
		wanted := products[product.Name]
		on, settings := r.Product(product.Name)
		assert.Equal(t, wanted.Bool || wanted.Block[catalog.Enabled].Bool, on, product.Name)
		for _, setting := range product.Fields {
			if value, set := wanted.Block[setting.Name]; set && setting.Name != catalog.Enabled {
				assert.Equal(t, setting.Format(value), settings.Text(setting.Name), setting.Name)
			}
		}
	}
}
