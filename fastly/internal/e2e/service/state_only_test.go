package service

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

const nothingChanges = `Nothing changes at Fastly for service "www"`

func TestTheSummaryIsPrintedByEachPlan(t *testing.T) {
	w := acctest.New(t)
	w.Config(site.Config(site.OnPort(1)))
	assert.Contains(t, w.Must("plan", "-out=plan").Text(), "will be created with")
	assert.Contains(t, w.Must("apply", "plan").Text(), "will be created with")

	w.Config(site.Config(site.OnPort(2)))
	assert.Contains(t, w.Must("plan", "-refresh=false").Text(), "port 1 -> 2")
}

func TestThePlanAfterASwitchIsExplained(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.8.0")
	body := site.Origin + site.Block("logging_sumologic", "sumo", `url = "https://logs.example.net"`)
	w.ApplyOnly(site.ConfigOf("fastly_service_vcl", body))

	// This is the state as the official provider leaves it: with sensitive backends, and with nothing that only this provider writes.
	state := w.Parse([]byte(w.Read("terraform.tfstate")))
	instance := state.At("resources", "0", "instances", "0").Value.(object)
	instance["sensitive_attributes"] = append(instance["sensitive_attributes"].([]any), []object{{"type": "get_attr", "value": "backend"}})
	delete(instance, "private")
	delete(instance["attributes"].(object), "outside_changes")
	official, err := json.Marshal(state.Value)
	require.NoError(t, err)
	w.Write("terraform.tfstate", string(official))

	w.Emulator().ResetRequests()
	for _, result := range []acctest.Result{w.Must("plan", "-refresh=false"), w.Must("apply", "-auto-approve")} {
		assert.Contains(t, result.Text(), "1 to change")
		assert.Contains(t, result.Text(), nothingChanges)
		assert.Contains(t, result.Text(), "The official provider marks backend blocks as sensitive")
		assert.NotContains(t, result.Text(), "outside_changes")
	}
	assert.NotContains(t, w.Must("plan", "-refresh=false", "-detailed-exitcode").Text(), "Warning")

	w.ApplyOnly(site.Config(body) + "moved {\nfrom = fastly_service_vcl.www\nto = fastly_service.www\n}")
	assert.NotContains(t, w.RequireEmptyPlan().Text(), "Warning")
	assert.Empty(t, w.Writes())
}
