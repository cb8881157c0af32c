package pinned

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// newDraft makes a service outside Terraform, for a story that is not about the service's own resource.
func newDraft(t *testing.T) (*acctest.Workspace, site.Remote) {
	w := acctest.New(t)
	r := site.MadeInTheUI(w, "www", "vcl")
	t.Cleanup(func() { w.Do("DELETE", "/service/"+r.ID) })
	return w, r
}

// pinnedList declares one resource for each name, under count.
func pinnedList(r site.Remote, kind, arguments string, names ...string) string {
	return r.Pinned(kind, "all", 1, fmt.Sprintf(`count = %d; name = ["%s"][count.index]; %s`, len(names), strings.Join(names, `","`), arguments))
}

// pinnedFill gives every dictionary of version 1 an item, outside Terraform.
func pinnedFill(r site.Remote) {
	for _, id := range r.Get(r.Path("1") + "/dictionary").Each("id") {
		r.Do("POST", "/service/"+r.ID+"/dictionary/"+id+"/item", "item_key", "key", "item_value", "value")
	}
}

func TestAShiftingListCannotLoseContents(t *testing.T) {
	w, r := newDraft(t)
	config := func(names ...string) string {
		return pinnedList(r, "dictionary", "force_destroy = true", names...) +
			pinnedList(r, "acl", "force_destroy = true", names...) + pinnedList(r, "dynamicsnippet", `type = "recv"`, names...)
	}
	w.ApplyOnly(config("a", "b", "c"))
	pinnedFill(r)
	w.Do("POST", "/service/"+r.ID+"/acl/"+w.Get(r.Path("1")+"/acl/c").Text("id")+"/entry", "ip", "192.0.2.1")
	w.Do("PUT", "/service/"+r.ID+"/snippet/"+w.Get(r.Path("1")+"/snippet/b").Text("id"), "content", "# from another tool")
	want := r.PinnedDictionaries()
	w.Emulator().ResetRequests()

	w.PlanFails(config("b", "c"), "for_each in place of count")
	assert.Empty(t, w.Writes())

	// The way out that the error gives removes the first of each list, and nothing else.
	var moved string
	for kind, arguments := range map[string]string{"dictionary": "force_destroy = true", "acl": "force_destroy = true", "dynamicsnippet": `type = "recv"`} {
		moved += r.Pinned(kind, "all", 1, `for_each = toset(["b", "c"]); name = each.key; `+arguments)
		for i, name := range []string{"b", "c"} {
			moved += fmt.Sprintf("moved {\nfrom = fastly_service_%s.all[%d]\nto = fastly_service_%[1]s.all[%[3]q]\n}\n", kind, i+1, name)
		}
	}
	w.ApplyOnly(moved)
	delete(want, "a")
	assert.Equal(t, want, r.PinnedDictionaries())
	assert.Len(t, w.Writes(), 3)
}

func TestAFailedPinnedCreateOrRenameCanBeAppliedAgain(t *testing.T) {
	w, r := newDraft(t)
	base := r.Pinned("backend", "origin", 1, `name = "origin"; address = "o.example.net"`)
	config := func(name string) string {
		return base + r.Pinned("director", "pool", 1, fmt.Sprintf(`name = %q; backends = [fastly_service_backend.origin.name]`, name))
	}
	for _, name := range []string{"created", "renamed"} {
		acctest.FaultOn(w, "POST /director/"+name+"/backend/origin", acctest.Always(acctest.Refusal))
		w.ApplyFails(config(name), "Fastly's own reason")
		directors := r.Path("1") + "/director"
		require.Contains(t, w.Get(directors).Each("name"), name)
		w.Apply(config(name))
		assert.Equal(t, []string{name}, w.Get(directors).Each("name"))
		assert.Equal(t, []string{"origin"}, w.Get(directors).At(name, "backends").Each())
	}
	w.Must("apply", "-auto-approve", "-replace=fastly_service_backend.origin")
	w.RequireEmptyPlan()
}

func TestAnInterruptedPinnedCreateCanBeAppliedAgain(t *testing.T) {
	w, r := newDraft(t)
	config := r.Pinned("dictionary", "d", 1, `name = "d"`)
	acctest.InterruptDuring(t, w, config+`resource "terraform_data" "next" { input = fastly_service_dictionary.d.id }`, "POST /dictionary")
	require.Len(t, r.PinnedDictionaries(), 1)
	w.Apply(config)
}

func TestAPinnedObjectPassesToAnotherResourceThroughARemovedBlock(t *testing.T) {
	w, r := newDraft(t)
	w.NeedsTerraform("1.7.0")
	w.ApplyOnly(r.Pinned("dictionary", "old", 1, `name = "d"; force_destroy = true`))
	pinnedFill(r)
	want := r.PinnedDictionaries()
	w.Apply(r.Pinned("dictionary", "new", 1, `name = "d"; allow_overwrite = true`) +
		"removed {\nfrom = fastly_service_dictionary.old\nlifecycle { destroy = false }\n}\n")
	assert.Equal(t, want, r.PinnedDictionaries())
	assert.Contains(t, want["d"], w.State("fastly_service_dictionary.new").Text("dictionary_id"))

	// A dictionary that someone made under the same name in another version is not this resource's.
	w.Do("PUT", r.Path("1")+"/clone")
	w.Do("DELETE", r.Path("2")+"/dictionary/d")
	w.Do("POST", r.Path("2")+"/dictionary", "name", "d")
	w.PlanFails(r.Pinned("dictionary", "new", 2, `name = "d"`), `already has dictionary "d"`)
}

func TestAnUnknownServiceIDIsNoChangeToAPinnedResource(t *testing.T) {
	w := acctest.New(t)
	config := func(target string, revision int) string {
		return site.Bare + strings.ReplaceAll(site.Bare, "www", "other") + fmt.Sprintf(`
resource "terraform_data" "id" {
  input            = fastly_service.%s.id
  triggers_replace = %d
}
`, target, revision) + strings.Replace(site.Pinned("dictionary", "d", 1, `name = "d"; force_destroy = true`), "fastly_service.www.id", "terraform_data.id.output", 1)
	}
	w.ApplyOnly(config("www", 1))
	r, other := site.At(w, site.WWW), site.At(w, "fastly_service.other")
	pinnedFill(r)
	want := r.PinnedDictionaries()
	w.Emulator().ResetRequests()

	w.ApplyOnly(config("www", 2))
	assert.Equal(t, want, r.PinnedDictionaries())
	assert.Empty(t, w.Writes())

	w.ApplyFails(config("other", 2), "inconsistent final plan")
	assert.Empty(t, w.Writes())
	w.Apply(config("other", 2))
	assert.Empty(t, r.PinnedDictionaries())
	assert.Equal(t, map[string]string{"d": w.State("fastly_service_dictionary.d").Text("dictionary_id") + "[]"}, other.PinnedDictionaries())
}

func TestCreateBeforeDestroyLosesNoPinnedObject(t *testing.T) {
	w, r := newDraft(t)
	config := func(more string) string {
		return r.Pinned("dictionary", "d", 1, `name = "d"; force_destroy = true; lifecycle { create_before_destroy = true }; `+more)
	}
	const address = "fastly_service_dictionary.d"
	w.ApplyOnly(config("allow_overwrite = true"))
	pinnedFill(r)
	want := r.PinnedDictionaries()
	w.Must("apply", "-auto-approve", "-replace="+address)
	assert.Equal(t, want, r.PinnedDictionaries())

	w.Config(config(""))
	assert.Contains(t, w.Run("apply", "-auto-approve", "-replace="+address).Text(), "terraform state rm")
	w.Run("apply", "-auto-approve")
	assert.Equal(t, want, r.PinnedDictionaries())
	w.Must("state", "rm", address)
	w.Apply(config("allow_overwrite = true"))
	assert.Equal(t, want, r.PinnedDictionaries())
}

func TestAPinnedResourceStaysInStateWhenTheTokenCannotSeeItsService(t *testing.T) {
	w, r := newDraft(t)
	w.ApplyOnly(r.Pinned("dictionary", "d", 1, `name = "d"`))
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Status: http.StatusNotFound, Body: `{"msg":"Record not found","detail":"Cannot find 'nil_class'"}`}
	})
	for _, command := range [][]string{{"apply", "-auto-approve"}, {"destroy", "-auto-approve", "-refresh=false"}} {
		assert.Contains(t, w.Run(command...).Text(), "use a token that has access to it")
		assert.NotEmpty(t, w.IDOf("fastly_service_dictionary.d"))
	}
	assert.Contains(t, r.PinnedDictionaries(), "d")
}

func TestTheActivateActionKeepsItemsInProduction(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.14.0")
	r := site.MadeInTheUI(w, "www", "vcl")
	for _, name := range []string{"kept", "remade"} {
		w.Do("POST", r.Path("1")+"/dictionary", "name", name)
	}
	pinnedFill(r)
	w.Do("POST", r.Path("1")+"/dictionary", "name", "empty")
	w.Do("PUT", r.Path("1")+"/activate")
	w.Do("PUT", r.Path("1")+"/clone")
	w.Do("DELETE", r.Path("2")+"/dictionary/empty")
	w.Do("DELETE", r.Path("2")+"/dictionary/remade")
	w.Do("POST", r.Path("2")+"/dictionary", "name", "remade")

	output := invoke(r, "activate", 2).Text()
	assert.Contains(t, output, "set force_destroy = true in the action")
	assert.Contains(t, output, `dictionary "remade"`)
	assert.NotRegexp(t, `"kept"|"empty"`, output)
	assert.Equal(t, "1", r.Active())
	assert.Zero(t, invoke(r, "activate", 2, "force_destroy = true").Status)
	assert.Equal(t, "2", r.Active())
}
