package e2e

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// A service's details do not embed Datadog endpoints, so for a locked version the provider takes them from state.
// The tests here are about when it must not.

func datadog(name, token string) string {
	return block("logging_datadog", name, `token = "`+token+`"`)
}

func TestAnObjectThatIsNoLongerIgnoredIsRead(t *testing.T) {
	w := acctest.New(t)
	const ignoring = `ignore_objects = ["logging_datadog/theirs"]`
	w.ApplyOnly(site(ignoring))
	r := remoteOf(w, www)
	r.hotfix(func(version string) { w.Do("POST", version+"/logging/datadog", "name", "theirs", "token", "old") })
	w.Apply(site(ignoring))

	w.Apply(site(datadog("theirs", "new")))
	assert.Equal(t, "new", r.live("logging/datadog").Text("theirs", "token"))
}

func TestACacheThatCannotBeTrustedIsNotUsed(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site(datadog("logs", "live-token")))
	state := w.Read("terraform.tfstate")
	private := w.Parse([]byte(state)).Text("resources", "0", "instances", "0", "private")
	decoded, err := base64.StdEncoding.DecodeString(private)
	require.NoError(t, err)

	// An older catalog may have lacked the field, and an earlier release cached endpoints that it had not read back.
	for current, older := range map[string]string{catalog.Hash(): "an older catalog", `"verified":true`: `"verified":false`} {
		require.Contains(t, string(decoded), current)
		olderPrivate := base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(decoded), current, older, 1)))
		w.Write("terraform.tfstate", strings.NewReplacer(private, olderPrivate, "live-token", "").Replace(state))
		w.RequireEmptyPlan()
	}
}

func TestAnObjectOfANewlyOwnedKindShowsInTheNextPlan(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(siteOf("fastly_service_vcl", "activate = false"))
	r := remoteOf(w, "fastly_service_vcl.www")
	w.Do("POST", r.path("1")+"/logging/datadog", "name", "from the UI", "token", "t")

	config := siteOf("fastly_service_vcl", datadog("ours", "t"))
	w.ApplyOnly(config)
	assert.Equal(t, []string{"from the UI", "ours"}, r.live("logging/datadog").Each("name"), "the plan did not show it going")
	assert.Contains(t, w.Plan(config).Text(), `- logging_datadog "from the UI"`)
}
