package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

const bareService = `
resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true
}
`

func pinned(kind, label string, version int, arguments string) string {
	return fmt.Sprintf("resource \"fastly_service_%s\" %q {\nservice_id = fastly_service.www.id\nversion = %d\n%s\n}\n",
		kind, label, version, strings.ReplaceAll(arguments, "; ", "\n"))
}

// asResources writes each block as a resource that depends on the kinds that it refers to. Given a service, it imports each too.
func asResources(serviceType catalog.ServiceType, blocks service.Blocks, version int, importFrom string) string {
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
				arguments += acctest.HCL(service.Blocks{catalog.HTTP3: blocks[catalog.HTTP3]})
			}
			for _, field := range kind.Fields {
				after = append(after, addresses[field.RefersTo]...)
			}
			address := fmt.Sprintf("fastly_service_%s.n%d", typeName, i)
			addresses[kind.Name] = append(addresses[kind.Name], address)
			config.WriteString(pinned(typeName, fmt.Sprint("n", i), version, arguments+"depends_on = ["+strings.Join(after, ",")+"]"))
			if importFrom != "" {
				fmt.Fprintf(&config, "import {\nto = %s\nid = %q\n}\n", address, service.PinnedID(importFrom, version, object.Name()))
			}
		}
	}
	return config.String()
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
				own := fmt.Sprintf("type = %q\n%s", serviceType, acctest.HCL(service.Blocks{catalog.Products: blocks[catalog.Products]}))
				if step > 0 {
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

func TestPinsAndLockedVersions(t *testing.T) {
	w := acctest.New(t)
	config := func(version, port int, more string) string {
		return bareService + pinned("domain", "www", version, `name = "www.${local.domain}"`) +
			pinned("backend", "origin", version, fmt.Sprintf(`name = "a/b c"; address = "origin.example.net"; port = %d`, port)) +
			pinned("dictionary", "d", version, `name = "d"`) +
			`resource "terraform_data" "items" { triggers_replace = fastly_service_dictionary.d.dictionary_id }` + "\n" + more
	}
	extra := func(version int, name string) string {
		return pinned("snippet", "extra", version, fmt.Sprintf(`name = %q; type = "recv"; content = "#"`, name))
	}
	w.Apply(config(1, 80, extra(1, "extra")))
	r := remoteOf(w, www)
	assert.Equal(t, "false", w.State(www).Text("manage_versions"))
	w.Do("PUT", r.path("1")+"/activate")
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning", "an unchanged object on a version that has been activated")

	w.Emulator().ResetRequests()
	const nextStep = "is active or locked, and cannot change: clone it, then pin the new number"
	assert.Contains(t, w.Plan(config(1, 443, extra(1, "extra"))).Text(), nextStep)
	w.ApplyFails(config(1, 443, extra(1, "extra")), "Updating the backend failed", nextStep)
	w.ApplyFails(config(2, 443, extra(2, "extra")), "has no version 2: clone one")
	assert.Empty(t, w.Writes())
	assert.Equal(t, "80", w.State("fastly_service_backend.origin").Text("port"))
	assert.Equal(t, "1", w.State("fastly_service_backend.origin").Text("version"))

	w.Do("PUT", r.path("1")+"/clone")
	w.ApplyFails(config(1, 80, ""), `the draft 2 still has snippet "extra"`, "pin version 2, apply, then remove the resource")
	w.Do("DELETE", r.path("2")+"/domain/www."+w.Domain)
	applied := w.Apply(config(2, 443, extra(2, "renamed")))
	assert.NotContains(t, applied.Text(), "terraform_data.items must be replaced", "a stable ID stays known")
	assert.ElementsMatch(t, []string{
		"POST " + r.path("2") + "/domain", "PUT " + r.path("2") + "/backend/a%2Fb%20c",
		"POST " + r.path("2") + "/snippet", "DELETE " + r.path("2") + "/snippet/extra",
	}, w.Writes(), "what is missing is created, and what matches is not written")
	assert.Equal(t, "80", r.live("backend").Text("a/b c", "port"))

	w.Apply(config(2, 443, ""))
	assert.Empty(t, w.Get(r.path("2")+"/snippet").Items())

	w.Must("state", "rm", "fastly_service_backend.origin")
	assert.Contains(t, w.Run("import", "fastly_service_backend.origin", r.id+"/2").Text(), "not of the form service_id/version/name")
	w.Must("import", "fastly_service_backend.origin", r.id+"/2/a/b c")
	w.RequireEmptyPlan()

	w.Config(config(2, 8443, ""))
	w.Must("plan", "-out", "plan")
	w.Do("PUT", r.path("2")+"/activate")
	assert.Contains(t, w.Run("apply", "plan").Text(), nextStep, "activated between plan and apply")

	destroyed := w.Destroy().Text()
	assert.Contains(t, destroyed, "cannot be removed from a locked version")
	assert.Contains(t, destroyed, "An object was left in a locked version")
	assert.NotEmpty(t, r.details().Text("deleted_at"))
}

func TestPinnedResourcesNeverDeleteEachOthersObjects(t *testing.T) {
	w := acctest.New(t)
	config := func(label string, names ...string) string {
		list := `["` + strings.Join(names, `","`) + `"]`
		return bareService + pinned("acl", label, 1, fmt.Sprintf("count = %d; name = %s[count.index]", len(names), list))
	}
	held := func() []string { return w.Get(remoteOf(w, www).path("1") + "/acl").Each("name") }
	names := []string{"a", "b", "c", "d", "e", "f"}
	w.ApplyOnly(config("old", names...))
	w.ApplyOnly(config("old", names[1:]...))
	assert.Equal(t, names[1:], held(), "a list that shifts")
	w.Apply(config("new", names[1:]...))
	assert.Equal(t, names[1:], held(), "a new address")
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
