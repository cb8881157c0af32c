package examples

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// testedService has one backend that leaves its port out, and one that sets it.
const testedService = `
	variable "force_destroy" { default = true }
	resource "fastly_service_vcl" "www" {
	  name          = "www"
	  force_destroy = var.force_destroy
	  domain { name = "www.example.com" }
	  backend {
	    name    = "plain"
	    address = "plain.example.com"
	  }
	  backend {
	    name    = "secure"
	    address = "secure.example.com"
	    port    = 443
	  }
	}
	locals {
	  plain  = one([for b in fastly_service_vcl.www.backend : b if b.name == "plain"])
	  secure = one([for b in fastly_service_vcl.www.backend : b if b.name == "secure"])
	}
`

// testRun is a run block of a test file, with one assertion.
func testRun(name, command, condition string) string {
	return fmt.Sprintf("run %q {\n command = %s\n assert {\n condition = %s\n error_message = \"It is false.\"\n}\n}\n", name, command, condition)
}

func TestTerraformTestDestroysASubscriptionThatNothingWaitsFor(t *testing.T) {
	w := acctest.New(t)
	e := useEmulatorProcess(t, w)
	w.NeedsTerraform("1.6.0")
	w.Config(testedService + fixture.Subscribed(`["www.example.com"]`, "") + fixture.ChallengeRecords + `
		data "fastly_tls_subscription" "x" {
		  count = 2
		  id    = fastly_tls_subscription.x.id
		}
		resource "fastly_tls_subscription" "awaited" {
		  certificate_authority = "certainly"
		  domains               = ["awaited.example.com"]
		  force_destroy         = true
		}
		resource "fastly_tls_subscription_validation" "awaited" { subscription_id = fastly_tls_subscription.awaited.id }`)
	const pending = `fastly_tls_subscription.x.state == "pending" && data.fastly_tls_subscription.x[1].state == "pending"`
	runs := testRun("create", "apply", pending+` && length(fastly_tls_subscription_validation.awaited.certificate_id) > 0`)
	for i, command := range []string{"plan", "apply", "plan"} {
		runs += testRun(fmt.Sprint("later", i), command, pending+` && fastly_tls_subscription.awaited.state == "issued"`)
	}
	w.Write("main.tftest.hcl", runs)

	assert.Contains(t, w.Must("test").Text(), "4 passed, 0 failed")
	assert.Empty(t, e.get(fixture.SubscriptionsPath).At("data").Items())
	assert.Empty(t, e.get("/service").Items())
}

func TestTerraformTestCannotDestroyWhatIsActiveWithoutForceDestroy(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.6.0")
	w.UseBinary()
	w.Config(testedService + fixture.Subscribed(`["www.example.com"]`, "") + fixture.Validated)
	w.Write("main.tftest.hcl", "variables { force_destroy = false }\nrun \"create\" {}\n")

	result := w.Run("test")
	assert.NotZero(t, result.Status)
	assert.Contains(t, result.Text(), "force_destroy")
	assert.Equal(t, []string{"issued"}, w.Get(fixture.SubscriptionsPath).At("data").Each("attributes", "state"))
	assert.Len(t, w.Get("/service").Items(), 1)
}

func TestWhatTheGuideSaysOfMockProvider(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.NeedsTerraform("1.15.0")
	w.UseBinary()
	guide, err := os.ReadFile(acctest.InRepository("website/docs/guides/testing.md"))
	require.NoError(t, err)
	withDefaults := regexp.MustCompile("(?ms)^mock_provider .*?^}\n").FindString(string(guide))
	require.NotEmpty(t, withDefaults)
	duringPlan := strings.Replace(withDefaults, "defaults =", "override_during = plan\ndefaults =", 1)
	const (
		bare     = "mock_provider \"fastly\" {}\n"
		set      = `local.secure.port == 443`
		defaults = set + ` && local.plain.port == 80 && local.plain.ssl_check_cert`
		counted  = `length(fastly_service_vcl.www.backend) == 2`
	)
	w.Config(testedService)
	files := map[string]struct{ content, outcome string }{
		"emulator":          {testRun("a", "plan", defaults+" && "+counted) + testRun("b", "apply", defaults+` && local.plain.shield == ""`), "pass"},
		"invented":          {bare + testRun("a", "plan", set) + testRun("b", "apply", set+` && local.plain.port == 0 && !local.plain.ssl_check_cert && length(local.plain.shield) > 0`), "pass"},
		"unknown_argument":  {bare + testRun("a", "plan", "local.plain.port >= 0"), "fail"},
		"unknown_length":    {bare + testRun("a", "plan", counted), "fail"},
		"defaults":          {withDefaults + testRun("a", "apply", defaults), "pass"},
		"during_plan":       {duringPlan + testRun("a", "plan", defaults+" && "+counted), "pass"},
		"during_plan_apply": {duringPlan + testRun("a", "apply", defaults), "fail"},
	}
	for name, file := range files {
		w.Write(name+".tftest.hcl", file.content)
	}

	output := w.Run("test").Text()
	for name, file := range files {
		assert.Contains(t, output, " "+name+".tftest.hcl... "+file.outcome)
	}
	assert.Equal(t, 2, strings.Count(output, "Error: Unknown condition value"))
	assert.Contains(t, output, "inconsistent final plan")
}
