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
	"terraform-provider-fastly/fastly/internal/resources/pinned"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func TestEveryAttributeOfThePinnedResources(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	fixture.UseRemoteState(t, w)
	everyRound(t, w, catalog.Delivery, func(blocks model.Blocks, version int) site.Remote {
		if version == 1 {
			site.ApplyPinnedShields(w, catalog.Delivery, blocks)
		}
		products := acctest.HCL(model.Blocks{catalog.Products: blocks[catalog.Products]})
		w.Apply(strings.Replace(site.Bare, "force_destroy = true", products, 1) + site.AsResources(catalog.Delivery, blocks, version, ""))
		return site.At(w, site.WWW)
	})
}

// Terraform's part is the same for both types of service, so this one runs in process.
func TestEveryAttributeOfThePinnedResourcesOnCompute(t *testing.T) {
	t.Parallel()
	a := resourcetest.New(t, pinned.Types())
	a.Make("service", "POST /service name=app&type=wasm")
	w := acctest.On(t, a.Server)
	resources := map[string]*resourcetest.Resource{}
	everyRound(t, w, catalog.Compute, func(blocks model.Blocks, version int) site.Remote {
		var changes []resourcetest.Change
		for kind, object := range blocks.Each(catalog.For(catalog.Compute)) {
			if kind.PinnedType() == "" {
				continue
			}
			label := kind.Label(object)
			if resources[label] == nil {
				resources[label] = a.Resource(kind.PinnedType())
			}
			changes = append(changes, resources[label].To(fmt.Sprintf("service_id = service, version = %d\n%s", version, acctest.Arguments(kind.Fields, object))))
		}
		a.Apply(changes...).OK()
		if !assert.False(t, a.Plan(changes...).OK().Changes, "the next plan should be empty") {
			for _, change := range changes {
				plan := a.Plan(change)
				assert.False(t, plan.Changes, plan.Planned.Get(""))
			}
		}
		return site.ByID(w, a.Vars["service"])
	})
}

func TestTheResourcesThatOnlyComputeHas(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	samples := site.NewSamples(w, catalog.Compute).Blocks(acctest.Set)
	blocks := model.Blocks{catalog.Package: samples[catalog.Package], catalog.ResourceLink: samples[catalog.ResourceLink]}
	w.Apply(strings.Replace(site.Bare, "force_destroy = true", `type = "compute"`, 1) + site.AsResources(catalog.Compute, blocks, 1, ""))
	r := site.At(w, site.WWW)
	w.AssertVersionHas(r.Path("1"), catalog.Compute, blocks)
	assert.Equal(t, "app", w.Get(r.Path("1")+"/package").Text("metadata", "name"))
	assert.Empty(t, r.Active())
}

// everyRound has apply write each round's samples to a new version, and checks what that version then holds.
func everyRound(t *testing.T, w *acctest.Workspace, serviceType catalog.ServiceType, apply func(blocks model.Blocks, version int) site.Remote) {
	samples := site.NewSamples(w, serviceType)
	for i, round := range acctest.Rounds {
		blocks, version := samples.Blocks(round), i+1
		delete(blocks, catalog.OrderedHeader)
		// Two resources cannot swap a store in one run: each would have to go first.
		blocks[catalog.ResourceLink] = blocks[catalog.ResourceLink][:min(1, len(blocks[catalog.ResourceLink]))]
		r := apply(blocks, version)
		path := r.Path(fmt.Sprint(version))
		w.AssertVersionHas(path, serviceType, blocks)
		assert.Equal(t, version, r.Versions(), "they never clone")
		assert.NotEqual(t, fmt.Sprint(version), r.Active(), "they never activate")
		if version < len(acctest.Rounds) {
			w.Do("PUT", path+"/activate")
			w.Do("PUT", path+"/clone")
		}
	}
}

func TestPinnedResourcesShareTheirReads(t *testing.T) {
	const count = 12 // Terraform reads ten resources at a time.
	w, r := newDraft(t)
	w.ApplyOnly(r.Pinned("header", "many", 1,
		fmt.Sprint("count = ", count)+`; name = "h${count.index}"; priority = 500 - count.index; type = "request"; action = "delete"; destination = "http.X"`) +
		r.Pinned("logging_datadog", "some", 1, `count = 5; name = "l${count.index}"; token = "t"`))
	headers := w.Get(r.Path("1") + "/header")
	for i := range count {
		assert.Equal(t, fmt.Sprint(500-i), headers.Text(fmt.Sprint("h", i), "priority"))
	}
	w.Emulator().ResetRequests()
	w.RequireEmptyPlan()
	assert.Len(t, w.Emulator().Requests(), 2, "the service's details, and the list that they lack")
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
