package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// The engine's TestWhatAPlanUndoes has the finer cases, and the runbook's tests have more of those that need Terraform.

const (
	wouldUndo = "the plan would undo changes made outside this resource"
)

func TestAnUndoingThatIsUnknownInThePlanIsRefusedDuringApply(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Refusing + site.OnPort(1)))
	r := site.At(w, site.WWW)
	r.Hotfix(func(version string) { w.Do("PUT", version+"/backend/origin", "port", "2") })
	w.Config(`resource "terraform_data" "port" { input = 1 }` + site.Config(site.Refusing+strings.Replace(site.OnPort(1), "= 1", "= terraform_data.port.output", 1)))
	assert.Contains(t, w.Must("plan", "-out=plan").Text(), "may undo changes made outside this resource")
	assert.Contains(t, w.Run("apply", "plan").Text(), wouldUndo)
	assert.Equal(t, 2, r.Versions())

	assert.Contains(t, w.Run("plan", "-replace="+site.WWW).Text(), wouldUndo)
	assert.Contains(t, w.Must("plan", "-destroy").Text(), "to destroy")
	w.ApplyOnly("")
	assert.NotEmpty(t, r.Details().Text("deleted_at"), "removing the resource is not refused")
}

func TestAHotfixCanBeShielded(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Refusing + site.OnPort(1)))
	r := site.At(w, site.WWW)
	r.Hotfix(func(version string) {
		w.Do("PUT", version+"/backend/origin", "port", "2")
		w.Do("POST", version+"/dictionary", "name", "Edge_Security")
	})
	w.Config(site.Config(site.Refusing + site.OnPort(1) + "activate = false\ndefault_ttl = 5"))
	assert.Contains(t, w.Run("apply", "-auto-approve", "-refresh=false").Text(), "since the plan was made, so the apply stopped")

	const ignoring, shielded = `ignore_objects = ["dictionary/Edge_Security"]`, "default_ttl = 5\nlifecycle { ignore_changes = [backend] }\n"
	w.PlanFails(site.Config(site.Refusing+site.OnPort(1)), wouldUndo, ignoring)
	w.ApplyOnly(site.Config(site.Refusing + site.OnPort(1) + shielded + ignoring))
	removed := w.ApplyOnly(site.Config(site.Refusing + site.OnPort(1) + shielded)).Text()
	assert.Contains(t, removed, `The next plan will delete objects from service "www"`)
	assert.Contains(t, removed, `- dictionary "Edge_Security"`)

	assert.Equal(t, "2", r.Live("backend").Text("origin", "port"))
	assert.Contains(t, w.Plan(site.Config(site.OnPort(1))).Text(), `Next-Gen WAF from service "www"`)
}

func TestAComputeRollbackIsRememberedAcrossAMove(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.8.0")
	body := site.Refusing + "package { filename = \"" + w.Package("app.tar.gz", "good") + "\" }\n"
	w.ApplyOnly(site.ConfigOf("fastly_service_compute", body+`version_comment = "from a variable"`))
	r := site.At(w, "fastly_service_compute.www")
	w.Package("app.tar.gz", "bad")
	w.ApplyOnly(site.ConfigOf("fastly_service_compute", body))
	w.Do("PUT", r.Path("1")+"/activate")
	refused := w.PlanFails(site.ConfigOf("fastly_service_compute", body), wouldUndo, "with version 1 (comment shown with", "~ package")
	assert.NotContains(t, refused.Text(), "from a variable")

	w.Package("app.tar.gz", "rebuilt")
	w.Must("apply", "-refresh-only", "-auto-approve")
	w.PlanFails(site.Config(body)+"moved {\nfrom = fastly_service_compute.www\nto = fastly_service.www\n}", wouldUndo)
	require.Equal(t, "1", r.Active())
}
