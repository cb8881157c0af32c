package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// pinnedList declares one resource for each name, under count.
func pinnedList(kind, arguments string, names ...string) string {
	return pinned(kind, "all", 1, fmt.Sprintf(`count = %d; name = ["%s"][count.index]; %s`, len(names), strings.Join(names, `","`), arguments))
}

// pinnedFill gives every dictionary of version 1 an item, outside Terraform.
func (r remote) pinnedFill() {
	for _, id := range r.Get(r.path("1") + "/dictionary").Each("id") {
		r.Do("POST", "/service/"+r.id+"/dictionary/"+id+"/item", "item_key", "key", "item_value", "value")
	}
}

// pinnedDictionaries returns the ID and the keys of each dictionary of version 1, by name.
func (r remote) pinnedDictionaries() map[string]string {
	all := map[string]string{}
	for _, dictionary := range r.Get(r.path("1") + "/dictionary").Items() {
		id := dictionary.Text("id")
		all[dictionary.Text("name")] = fmt.Sprint(id, r.Get("/service/"+r.id+"/dictionary/"+id+"/items").Each("item_key"))
	}
	return all
}

func TestAShiftingListCannotLoseContents(t *testing.T) {
	w := acctest.New(t)
	config := func(names ...string) string {
		return bareService + pinnedList("dictionary", "force_destroy = true", names...) +
			pinnedList("acl", "force_destroy = true", names...) + pinnedList("dynamicsnippet", `type = "recv"`, names...)
	}
	w.ApplyOnly(config("a", "b", "c"))
	r := remoteOf(w, www)
	r.pinnedFill()
	w.Do("POST", "/service/"+r.id+"/acl/"+w.Get(r.path("1")+"/acl/c").Text("id")+"/entry", "ip", "192.0.2.1")
	w.Do("PUT", "/service/"+r.id+"/snippet/"+w.Get(r.path("1")+"/snippet/b").Text("id"), "content", "# from another tool")
	want := r.pinnedDictionaries()
	w.Emulator().ResetRequests()

	refused := w.ApplyFails(config("b", "c"), "passes from one resource to another", "Use for_each in place of count").Text()
	for _, loss := range []string{"and it has items", "and it has entries", "and it has content that the configuration does not"} {
		assert.Contains(t, refused, loss)
	}
	assert.Empty(t, w.Writes())

	// The way out that the error gives removes the first of each list, and nothing else.
	moved := bareService
	for kind, arguments := range map[string]string{"dictionary": "force_destroy = true", "acl": "force_destroy = true", "dynamicsnippet": `type = "recv"`} {
		moved += pinned(kind, "all", 1, `for_each = toset(["b", "c"]); name = each.key; `+arguments)
		for i, name := range []string{"b", "c"} {
			moved += fmt.Sprintf("moved {\nfrom = fastly_service_%s.all[%d]\nto = fastly_service_%[1]s.all[%[3]q]\n}\n", kind, i+1, name)
		}
	}
	w.ApplyOnly(moved)
	delete(want, "a")
	assert.Equal(t, want, r.pinnedDictionaries())
	assert.Len(t, w.Writes(), 3)
}

// Whichever of the two resources that have b in state is refreshed first, and whichever is applied first, b survives.
func TestTheRerunOfAHalfShiftedListKeepsWhatIsDeclared(t *testing.T) {
	for name, order := range map[string][2]string{
		"the one that keeps b goes first":    {"", "depends_on = [fastly_service_backend.first]"},
		"the one that gives b up goes first": {"depends_on = [fastly_service_backend.second]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := acctest.New(t)
			config := func(first, second string, order [2]string) string {
				return bareService + pinned("backend", "first", 1, fmt.Sprintf(`name = %q; address = "%[1]s.example.net"; %s`, first, order[0])) +
					pinned("backend", "second", 1, fmt.Sprintf(`name = %q; address = "%[1]s.example.net"; %s`, second, order[1]))
			}
			w.ApplyOnly(config("a", "b", [2]string{}))
			version := remoteOf(w, www).path("1")
			w.Do("POST", version+"/director", "name", "pool")
			w.Do("POST", version+"/director/pool/backend/b")
			on(w, "POST /backend", with(refusal))
			w.ApplyFails(config("b", "c", [2]string{"", "depends_on = [fastly_service_backend.first]"}), "Fastly's own reason")

			w.Apply(config("b", "c", order))
			assert.Equal(t, []string{"b.example.net", "c.example.net"}, w.Get(version+"/backend").Each("address"))
			assert.Equal(t, []string{"b"}, w.Get(version+"/director/pool").At("backends").Each())
		})
	}
}

func TestTwoResourcesForOneObject(t *testing.T) {
	w := acctest.New(t)
	backend := func(label string, port int) string {
		return pinned("backend", label, 1, fmt.Sprintf(`name = "origin"; address = "origin.example.net"; port = %d`, port))
	}
	const clash = "is declared by two resources, which would overwrite each other's port"
	w.ApplyFails(bareService+backend("one", 80)+backend("two", 443), clash)
	assert.Len(t, w.Writes(), 2, "the service and one backend, since the service's ID was unknown in the plan")
	w.PlanFails(bareService+backend("one", 80)+backend("two", 443)+pinnedList("dictionary", "", "d", "d"), clash, "removing either could delete its contents")

	assert.Contains(t, w.Apply(bareService+backend("one", 80)+backend("two", 80)).Text(), "Two resources manage one object")
	w.ApplyOnly(bareService + backend("two", 80))
	assert.Equal(t, "80", w.Get(remoteOf(w, www).path("1")+"/backend").Text("origin", "port"))
}

func TestAnUnknownServiceIDIsNoChangeToAPinnedResource(t *testing.T) {
	w := acctest.New(t)
	config := func(target string, revision int) string {
		return bareService + strings.ReplaceAll(bareService, "www", "other") + fmt.Sprintf(`
resource "terraform_data" "id" {
  input            = fastly_service.%s.id
  triggers_replace = %d
}
`, target, revision) + strings.Replace(pinned("dictionary", "d", 1, `name = "d"; force_destroy = true`), "fastly_service.www.id", "terraform_data.id.output", 1)
	}
	w.ApplyOnly(config("www", 1))
	r, other := remoteOf(w, www), remoteOf(w, "fastly_service.other")
	r.pinnedFill()
	want := r.pinnedDictionaries()
	w.Emulator().ResetRequests()

	assert.Contains(t, w.ApplyOnly(config("www", 2)).Text(), "If either changes, its contents do not follow it")
	assert.Equal(t, want, r.pinnedDictionaries())
	assert.Empty(t, w.Writes())

	w.Apply(config("other", 2))
	assert.Empty(t, r.pinnedDictionaries())
	assert.Equal(t, map[string]string{"d": w.State("fastly_service_dictionary.d").Text("dictionary_id") + "[]"}, other.pinnedDictionaries())

	known := strings.Replace(config("other", 2), "terraform_data.id.output", "fastly_service.www.id", 1)
	assert.Contains(t, w.ApplyOnly(known).Text(), "fastly_service_dictionary.d must be replaced")
	assert.Empty(t, other.pinnedDictionaries())
	assert.Contains(t, r.pinnedDictionaries(), "d")
}

func TestADeposedPinnedResourceLeavesItsObject(t *testing.T) {
	w := acctest.New(t)
	// Terraform destroys a deposed object after whatever depends on its resource, so a failure there leaves it for a later run.
	config := func(port int) string {
		return bareService + pinned("backend", "origin", 1, fmt.Sprintf(`name = "origin"; address = "o.example.net"; port = %d; depends_on = [fastly_service_dictionary.all]`, port)) +
			pinnedList("dictionary", "force_destroy = true; lifecycle { create_before_destroy = true }", "a", "b", "c", "d")
	}
	w.ApplyOnly(config(1))
	r := remoteOf(w, www)
	r.pinnedFill()
	want := r.pinnedDictionaries()
	replaceAll := []string{"apply", "-auto-approve"}
	for i := range len(want) {
		replaceAll = append(replaceAll, fmt.Sprintf("-replace=fastly_service_dictionary.all[%d]", i))
	}
	w.Must(replaceAll...)
	assert.Equal(t, want, r.pinnedDictionaries())

	for port, parallelism := range []string{"-parallelism=1", "-parallelism=10"} {
		w.Config(config(port + 2))
		on(w, "PUT /backend/origin", with(refusal))
		require.Equal(t, 1, w.Run(replaceAll...).Status)
		require.Contains(t, w.Read("terraform.tfstate"), `"deposed"`)
		on(w, "PUT /backend/origin", with(refusal))
		w.ApplyFails(config(port+2), "Fastly's own reason")
		w.Must("apply", "-auto-approve", parallelism)
		assert.NotContains(t, w.Read("terraform.tfstate"), `"deposed"`)
		assert.Equal(t, want, r.pinnedDictionaries())
	}
	w.RequireEmptyPlan()
}

func TestAPinnedResourceStaysInStateWhenTheTokenCannotSeeItsService(t *testing.T) {
	w := acctest.New(t)
	r := madeInTheUI(w, "www", "vcl")
	w.ApplyOnly(strings.Replace(pinned("dictionary", "d", 1, `name = "d"`), "fastly_service.www.id", `"`+r.id+`"`, 1))
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Status: http.StatusNotFound, Body: `{"msg":"Record not found","detail":"Cannot find 'nil_class'"}`}
	})
	for _, command := range [][]string{{"apply", "-auto-approve"}, {"destroy", "-auto-approve", "-refresh=false"}} {
		assert.Contains(t, w.Run(command...).Text(), "use a token that has access to it")
		assert.NotEmpty(t, w.IDOf("fastly_service_dictionary.d"))
	}
	assert.Contains(t, r.pinnedDictionaries(), "d")
}

func TestTheActivateActionWarnsOfItemsThatLeaveProduction(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.14.0")
	r := madeInTheUI(w, "www", "vcl")
	for _, name := range []string{"kept", "remade"} {
		w.Do("POST", r.path("1")+"/dictionary", "name", name)
	}
	r.pinnedFill()
	w.Do("POST", r.path("1")+"/dictionary", "name", "empty")
	w.Do("PUT", r.path("1")+"/activate")
	w.Do("PUT", r.path("1")+"/clone")
	w.Do("DELETE", r.path("2")+"/dictionary/empty")
	w.Do("DELETE", r.path("2")+"/dictionary/remade")
	w.Do("POST", r.path("2")+"/dictionary", "name", "remade")

	output := r.invoke("activate", 2).Text()
	assert.Contains(t, output, "Activating version 2 takes entries out of production")
	assert.Contains(t, output, `dictionary "remade": it has items`)
	assert.NotRegexp(t, `"kept"|"empty"`, output)
	assert.Equal(t, "2", r.active())
}
