package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

const asDraft = "activate = false\n"

func TestADraftIsStagedAndThenPromoted(t *testing.T) {
	w := acctest.New(t)
	versions := func() string {
		state := w.State(site.WWW)
		return fmt.Sprintf("active %s, staged %s, cloned %s", state.Text("active_version"), state.Text("staged_version"), state.Text("cloned_version"))
	}
	w.ApplyOnly(site.Config(site.OnPort(1)))
	r := site.At(w, site.WWW)

	w.Apply(site.Config(site.OnPort(2) + asDraft + "stage = true"))
	assert.Equal(t, "active 1, staged 2, cloned 2", versions())
	assert.Equal(t, "2", r.Details().Text("environments", "staging", "active_version"))
	assert.Equal(t, "1", r.Live("backend").Text("origin", "port"))

	w.Apply(site.Config(site.OnPort(2) + "stage = true"))
	assert.Equal(t, "active 2, staged 2, cloned 2", versions())
	assert.Equal(t, "2", r.Live("backend").Text("origin", "port"))
}

func TestWhatOthersAddToADraftDoesNotGoLiveUnseen(t *testing.T) {
	w := acctest.New(t)
	config := func(body string) string { return site.ConfigOf("fastly_service_vcl", body) }
	w.ApplyOnly(config(site.OnPort(1)))
	w.ApplyOnly(config(site.OnPort(2) + asDraft))
	r := site.At(w, "fastly_service_vcl.www")
	w.Do("POST", r.Path("2")+"/logging/datadog", "name", "before the plan", "token", "t")

	w.Config(config(site.OnPort(2)))
	assert.Contains(t, w.Must("plan", "-out", "plan").Text(), `+ logging_datadog "before the plan"`)
	w.Do("POST", r.Path("2")+"/logging/datadog", "name", "after the plan", "token", "t")
	assert.Contains(t, w.Run("apply", "plan").Text(), "someone changed version 2 after the plan was made")
	assert.Equal(t, "1", r.Active())

	assert.Contains(t, w.Apply(config(site.OnPort(2))).Text(), `+ logging_datadog "after the plan"`)
	assert.Len(t, r.Live("logging/datadog").Items(), 2)
}

func TestOfficialResourcesOwnOnlyTheKindsThatTheyHave(t *testing.T) {
	w := acctest.New(t)
	const address = "fastly_service_vcl.www"
	config := func(body string) string { return site.ConfigOf("fastly_service_vcl", "activate = false\n"+body) }
	w.ApplyOnly(config(site.Origin))
	r := site.At(w, address)
	w.Do("POST", r.Path("1")+"/healthcheck", "name", "from the UI", "host", "h", "path", "/")
	w.Do("POST", r.Path("1")+"/logging/syslog", "name", "from the UI", "address", "logs.example.net")
	w.RequireEmptyPlan()

	referring := site.Block("backend", "origin", `address = "a"; healthcheck = "from the UI"; condition = "true"`)
	w.Apply(site.ConfigOf("fastly_service_vcl", referring))
	assert.Len(t, r.Live("healthcheck").Items(), 1)
	assert.Len(t, r.Live("logging/syslog").Items(), 1)

	moved := w.Sibling()
	moved.Write("terraform.tfstate", w.Read("terraform.tfstate"))
	moved.NeedsTerraform("1.8.0")
	moving := site.Config(referring+`ignore_objects = ["*/from the UI"]`) + "moved {\nfrom = " + address + "\nto = " + site.WWW + "\n}"
	moved.ApplyOnly(moving)
	// Terraform plans an update with nothing in it once, when the last block with a sensitive field leaves state in a refresh.
	assert.NotContains(t, moved.Apply(moving).Text(), `Service "www"`)
	assert.Equal(t, "delivery", moved.State(site.WWW).Text("type"))
	assert.Equal(t, 2, r.Versions(), "a move makes no version")

	r.Hotfix(func(string) {})
	assert.Contains(t, w.Plan(site.ConfigOf("fastly_service_vcl", site.Origin)).Text(), `- logging_syslog "from the UI"`, "an activation from outside reads every kind")
}
