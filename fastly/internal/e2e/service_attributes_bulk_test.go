//go:build !race

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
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
			s := newSamples(w, c.serviceType)
			config := func(blocks model.Blocks) string {
				return fmt.Sprintf("resource %q \"www\" {\nname = \"www\"\n%s\n%s}\n", c.resourceType, c.arguments, acctest.HCL(blocks))
			}
			for step, round := range acctest.Rounds {
				blocks := s.blocks(round)
				assert.NotContains(t, w.Apply(config(blocks)).Text(), "differs from what was sent")
				r := remoteOf(w, c.resourceType+".www")
				assert.Equal(t, step+1, r.versions())
				w.AssertVersionHas(r.path(r.active()), c.serviceType, blocks)
				r.hasProducts(t, c.serviceType, blocks.One(catalog.Products))

				// Our own state answers for a locked version, so only an import reads every kind back.
				if c.resourceType == "fastly_service" && step < 3 {
					other := w.Sibling()
					other.Config(config(blocks) + fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", www, r.id))
					plan := other.Must("plan").Text()
					assert.NotContains(t, plan, `Service "www"`, "only force_destroy, which is in state alone, may differ")
				}
			}
		})
	}
}

func (r remote) hasProducts(t *testing.T, serviceType catalog.ServiceType, products catalog.Object) {
	t.Helper()
	for _, product := range catalog.For(serviceType).Get(catalog.Products).Fields[1:] {
		wanted := products[product.Name]
		on, settings := r.product(product.Name)
		assert.Equal(t, wanted.Bool || wanted.Block[catalog.Enabled].Bool, on, product.Name)
		for _, setting := range product.Fields {
			if value, set := wanted.Block[setting.Name]; set && setting.Name != catalog.Enabled {
				assert.Equal(t, setting.Format(value), settings.Text(setting.Name), setting.Name)
			}
		}
	}
}

// samples fills in what the shared samples cannot know: the stores that a Compute service links to.
type samples struct {
	serviceType catalog.ServiceType
	stores      map[string]string
	code        string
}

func newSamples(w *acctest.Workspace, serviceType catalog.ServiceType) samples {
	s := samples{serviceType: serviceType, stores: map[string]string{}}
	if serviceType == catalog.Compute {
		s.code = w.Package("app.tar.gz", "code")
		for _, name := range []string{"resourceid0", "resourceid1"} {
			s.stores[name] = w.Do("POST", "/resources/stores/config", "name", name).Text("id")
		}
	}
	return s
}

func (s samples) blocks(round acctest.Round) model.Blocks {
	blocks := acctest.Samples(s.serviceType, round)
	for _, link := range blocks[catalog.ResourceLink] {
		link["resource_id"] = catalog.Value{Text: s.stores[link["resource_id"].Text]}
	}
	if s.code != "" {
		blocks[catalog.Package] = []catalog.Object{{"filename": {Text: s.code}}}
	}
	return blocks
}
