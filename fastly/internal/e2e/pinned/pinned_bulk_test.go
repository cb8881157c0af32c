//go:build !race

package pinned

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func TestEveryAttributeOfThePinnedResources(t *testing.T) {
	for _, serviceType := range []catalog.ServiceType{catalog.Delivery, catalog.Compute} {
		t.Run(string(serviceType), func(t *testing.T) {
			w := acctest.New(t)
			w.Emulator()
			fixture.UseRemoteState(t, w)
			s := site.NewSamples(w, serviceType)
			var r site.Remote
			for step, round := range acctest.Rounds {
				blocks := s.Blocks(round)
				delete(blocks, catalog.OrderedHeader)
				// Two resources cannot swap a store in one run: each would have to go first.
				blocks[catalog.ResourceLink] = blocks[catalog.ResourceLink][:min(1, len(blocks[catalog.ResourceLink]))]
				own := fmt.Sprintf("type = %q\n%s", serviceType, acctest.HCL(model.Blocks{catalog.Products: blocks[catalog.Products]}))
				if step == 0 {
					site.ApplyPinnedShields(w, serviceType, blocks)
				} else {
					w.Do("PUT", r.Path(fmt.Sprint(step))+"/activate")
					w.Do("PUT", r.Path(fmt.Sprint(step))+"/clone")
				}
				w.Apply(strings.Replace(site.Bare, "force_destroy = true", own, 1) + site.AsResources(serviceType, blocks, step+1, ""))
				r = site.At(w, site.WWW)
				w.AssertVersionHas(r.Path(fmt.Sprint(step+1)), serviceType, blocks)
				assert.Equal(t, step+1, r.Versions(), "they never clone")
				assert.NotEqual(t, fmt.Sprint(step+1), r.Active(), "they never activate")
			}
		})
	}
}

func TestPinnedResourcesShareTheirReads(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Bare + site.Pinned("header", "many", 1,
		`count = 195; name = "h${count.index}"; priority = 500 - count.index; type = "request"; action = "delete"; destination = "http.X"`) +
		site.Pinned("logging_datadog", "some", 1, `count = 5; name = "l${count.index}"; token = "t"`))
	headers := w.Get(site.At(w, site.WWW).Path("1") + "/header")
	for i := range 195 {
		assert.Equal(t, fmt.Sprint(500-i), headers.Text(fmt.Sprint("h", i), "priority"))
	}
	w.Emulator().ResetRequests()
	w.RequireEmptyPlan()
	assert.Len(t, w.Emulator().Requests(), 3, "the service, the version's details, and one list")
}

func TestMovingFromBlocksToPinnedResourcesWritesNothing(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	fixture.UseRemoteState(t, w)
	blocks := acctest.Samples(catalog.Delivery, acctest.Set)
	delete(blocks, catalog.OrderedHeader)
	delete(blocks, catalog.Products)
	delete(blocks, catalog.ImageOptimizer)
	w.ApplyOnly(strings.Replace(site.Bare, "}", acctest.HCL(blocks)+"}", 1))
	w.Emulator().ResetRequests()

	unmanaged := strings.Replace(site.Bare, "}", "manage_versions = false\n}", 1)
	applied := w.Apply(unmanaged + site.AsResources(catalog.Delivery, blocks, 1, site.At(w, site.WWW).ID))
	assert.Contains(t, applied.Text(), "its versions are no longer managed")
	assert.Empty(t, w.Writes())
	assert.Empty(t, w.State(site.WWW).At("backend").Items())
}
