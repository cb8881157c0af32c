//go:build !race

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// asResources writes each block as a resource that depends on the kinds that it refers to. Given a service, it imports each too.
func asResources(serviceType catalog.ServiceType, blocks model.Blocks, version int, importFrom string) string {
	var config strings.Builder
	addresses := map[string][]string{}
	for _, kind := range catalog.For(serviceType) {
		typeName := strings.Replace(kind.Name, catalog.VCL, "custom_vcl", 1)
		for i, object := range blocks[kind.Name] {
			if kind.Versionless || kind.Name == catalog.HTTP3 {
				continue
			}
			arguments, after := acctest.Arguments(kind.Fields, object), []string{"fastly_service.www"}
			if kind.Name == catalog.Settings {
				arguments += acctest.HCL(model.Blocks{catalog.HTTP3: blocks[catalog.HTTP3]})
			}
			for _, field := range kind.Fields {
				after = append(after, addresses[field.RefersTo]...)
			}
			address := fmt.Sprintf("fastly_service_%s.n%d", typeName, i)
			addresses[kind.Name] = append(addresses[kind.Name], address)
			config.WriteString(pinned(typeName, fmt.Sprint("n", i), version, arguments+"depends_on = ["+strings.Join(after, ",")+"]"))
			if importFrom != "" {
				fmt.Fprintf(&config, "import {\nto = %s\nid = %q\n}\n", address, model.PinnedID(importFrom, version, object.Name()))
			}
		}
	}
	return config.String()
}

// applyPinnedShields applies the first step towards a service with Image Optimizer whose backends are pinned resources. The
// service enables its products before any pinned resource exists, and Image Optimizer needs the shields to be there already.
func applyPinnedShields(w *acctest.Workspace, serviceType catalog.ServiceType, blocks model.Blocks) {
	if serviceType == catalog.Delivery {
		backends := model.Blocks{catalog.Backend: blocks[catalog.Backend], catalog.Condition: blocks[catalog.Condition], "healthcheck": blocks["healthcheck"]}
		w.ApplyOnly(bareService + asResources(serviceType, backends, 1, ""))
	}
}

func TestEveryAttributeOfThePinnedResources(t *testing.T) {
	for _, serviceType := range []catalog.ServiceType{catalog.Delivery, catalog.Compute} {
		t.Run(string(serviceType), func(t *testing.T) {
			w := acctest.New(t)
			w.Emulator()
			s := newSamples(w, serviceType)
			var r remote
			for step, round := range acctest.Rounds {
				blocks := s.blocks(round)
				delete(blocks, catalog.OrderedHeader)
				// Two resources cannot swap a store in one run: each would have to go first.
				blocks[catalog.ResourceLink] = blocks[catalog.ResourceLink][:min(1, len(blocks[catalog.ResourceLink]))]
				own := fmt.Sprintf("type = %q\n%s", serviceType, acctest.HCL(model.Blocks{catalog.Products: blocks[catalog.Products]}))
				if step == 0 {
					applyPinnedShields(w, serviceType, blocks)
				} else {
					w.Do("PUT", r.path(fmt.Sprint(step))+"/activate")
					w.Do("PUT", r.path(fmt.Sprint(step))+"/clone")
				}
				w.Apply(strings.Replace(bareService, "force_destroy = true", own, 1) + asResources(serviceType, blocks, step+1, ""))
				r = remoteOf(w, www)
				w.AssertVersionHas(r.path(fmt.Sprint(step+1)), serviceType, blocks)
				assert.Equal(t, step+1, r.versions(), "they never clone")
				assert.NotEqual(t, fmt.Sprint(step+1), r.active(), "they never activate")
			}
		})
	}
}

func TestPinnedResourcesShareTheirReads(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(bareService + pinned("header", "many", 1,
		`count = 195; name = "h${count.index}"; priority = 500 - count.index; type = "request"; action = "delete"; destination = "http.X"`) +
		pinned("logging_datadog", "some", 1, `count = 5; name = "l${count.index}"; token = "t"`))
	headers := w.Get(remoteOf(w, www).path("1") + "/header")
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
	blocks := acctest.Samples(catalog.Delivery, acctest.Set)
	delete(blocks, catalog.OrderedHeader)
	delete(blocks, catalog.Products)
	delete(blocks, catalog.ImageOptimizer)
	w.ApplyOnly(strings.Replace(bareService, "}", acctest.HCL(blocks)+"}", 1))
	w.Emulator().ResetRequests()

	unmanaged := strings.Replace(bareService, "}", "manage_versions = false\n}", 1)
	applied := w.Apply(unmanaged + asResources(catalog.Delivery, blocks, 1, remoteOf(w, www).id))
	assert.Contains(t, applied.Text(), "its versions are no longer managed")
	assert.Empty(t, w.Writes())
	assert.Empty(t, w.State(www).At("backend").Items())
}
