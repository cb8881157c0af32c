package pinned

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func TestPinsAndLockedVersions(t *testing.T) {
	w := acctest.New(t)
	config := func(version, port int, more string) string {
		return site.Bare + site.Pinned("domain", "www", version, `name = "www.${local.domain}"`) +
			site.Pinned("backend", "origin", version, fmt.Sprintf(`name = "a/b c"; address = "origin.example.net"; port = %d`, port)) +
			site.Pinned("dictionary", "d", version, `name = "d"`) +
			`resource "terraform_data" "items" { triggers_replace = fastly_service_dictionary.d.dictionary_id }` + "\n" + more
	}
	extra := func(version int, name string) string {
		return site.Pinned("snippet", "extra", version, fmt.Sprintf(`name = %q; type = "recv"; content = "#"`, name))
	}
	w.ApplyOnly(config(1, 80, extra(1, "extra")))
	r := site.At(w, site.WWW)
	assert.Equal(t, "false", w.State(site.WWW).Text("manage_versions"))
	w.Do("PUT", r.Path("1")+"/activate")
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning", "an unchanged object on a version that has been activated")

	w.Emulator().ResetRequests()
	const nextStep = "is active or locked, and cannot change: clone it, then set version to the number of the clone"
	warnings, failure, _ := strings.Cut(w.ApplyFails(config(1, 443, extra(1, "extra"))).Text(), "Error: Updating the backend failed")
	assert.Contains(t, warnings, nextStep)
	assert.Contains(t, failure, nextStep)
	w.ApplyFails(config(2, 443, extra(2, "extra")), "has no version 2: clone one")
	assert.Empty(t, w.Writes())
	assert.Equal(t, "80", w.State("fastly_service_backend.origin").Text("port"))
	assert.Equal(t, "1", w.State("fastly_service_backend.origin").Text("version"))

	w.Do("PUT", r.Path("1")+"/clone")
	w.ApplyFails(config(1, 80, ""), `the draft 2 still has snippet "extra"`, "set version = 2, apply, then remove the resource")
	w.Do("DELETE", r.Path("2")+"/domain/www."+w.Domain)
	applied := w.Apply(config(2, 443, extra(2, "renamed")))
	assert.NotContains(t, applied.Text(), "terraform_data.items must be replaced", "a stable ID stays known")
	assert.ElementsMatch(t, []string{
		"POST " + r.Path("2") + "/domain", "PUT " + r.Path("2") + "/backend/a%2Fb%20c",
		"POST " + r.Path("2") + "/snippet", "DELETE " + r.Path("2") + "/snippet/extra",
	}, w.Writes(), "what is missing is created, and what matches is not written")
	assert.Equal(t, "80", r.Live("backend").Text("a/b c", "port"))

	w.ApplyOnly(config(2, 443, ""))
	assert.Empty(t, w.Get(r.Path("2")+"/snippet").Items())

	w.Must("state", "rm", "fastly_service_backend.origin")
	assert.Contains(t, w.Run("import", "fastly_service_backend.origin", r.ID+"/2").Text(), "not of the form service_id/version/name")
	w.Must("import", "fastly_service_backend.origin", r.ID+"/2/a/b c")
	w.RequireEmptyPlan()

	w.Config(config(2, 8443, ""))
	w.Must("plan", "-out", "plan")
	w.Do("PUT", r.Path("2")+"/activate")
	assert.Contains(t, w.Run("apply", "plan").Text(), nextStep, "activated between plan and apply")

	destroyed := w.Destroy().Text()
	assert.Contains(t, destroyed, "cannot be removed from a locked version")
	assert.NotEmpty(t, r.Details().Text("deleted_at"))
}
