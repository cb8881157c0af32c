package service

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

// staged is the number of the version that Fastly has in the staging environment.
func (s story) staged() string {
	var details struct{ Environments []api.Record }
	require.NoError(s.t, json.Unmarshal([]byte(s.Send("GET /service/"+s.id()+"/details")), &details))
	for _, environment := range details.Environments {
		if environment["name"] == "staging" {
			return text(environment, "active_version")
		}
	}
	return ""
}

func TestDraftsAndStaging(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.VCLCheck = "off" // Broken VCL has to reach Fastly.
	numbers := func() string {
		return fmt.Sprintf("active %s, staged %s, cloned %s", s.state.Get("active_version"), s.state.Get("staged_version"), s.state.Get("cloned_version"))
	}
	const stage = "stage = true, "
	assert.Contains(t, s.apply(www+onPort(1)+asDraft), "will be left as a draft")
	assert.Equal(t, "active 0, staged 0, cloned 1", numbers())
	assert.Empty(t, s.active())
	s.applyOnly(www + onPort(1))
	assert.Equal(t, "active 1, staged 0, cloned 1", numbers())

	s.applyFails(www+asDraft+brokenSnippet, "version 2 did not validate", "snippet 'broken'")
	s.apply(www + onPort(2) + asDraft)
	assert.Equal(t, "active 1, staged 0, cloned 3", numbers())
	assert.Contains(t, s.apply(www+onPort(2)+asDraft+stage), "version 3 will be staged")
	assert.Equal(t, "active 1, staged 3, cloned 3", numbers())
	s.apply(www + onPort(3) + asDraft + stage)
	assert.Equal(t, "active 1, staged 4, cloned 4", numbers())
	assert.Equal(t, "4", s.staged())
	assert.Equal(t, "1", s.live("backend/origin", "port"))

	promoted := www + onPort(3) + stage
	s.state.Refresh().OK()
	s.send("PUT version/4/backend/origin?port=99")
	s.fails(s.ApplyUnplanned(s.state.To(promoted)), "someone changed version 4 after the plan was made", `backend "origin": port 3 -> 99`)
	s.send("PUT version/4/backend/origin?port=3")
	s.apply(promoted)
	assert.Equal(t, "active 4, staged 4, cloned 4", numbers())
	assert.Equal(t, 4, s.versionCount(), "promotion makes no version")

	s.applyOnly(www + onPort(4) + asDraft)
	s.hotfix("PUT /backend/origin?port=5")
	assert.Contains(t, s.plan(www+onPort(4)+asDraft), "port 5 -> 4", "a later activation supersedes our draft")

	s.applyOnly(strings.Replace(www, "force_destroy", "reuse", 1) + onPort(5))
	id := s.id()
	s.applyOnly(removed)
	details := servicetest.Send(t, s.Server, id, "GET details")
	assert.Empty(t, details["active_version"])
	assert.Empty(t, details["deleted_at"])
}

func TestAVersionIsStagedBeforeItIsActivated(t *testing.T) {
	s := newStory(t, "fastly_service")
	assert.Contains(t, s.apply(www+onPort(1)+"stage = true"), "Version 1 was not staged")
	s.send("PUT version/1/deactivate")
	s.applyOnly(www + onPort(2) + "stage = true")
	releases := slices.DeleteFunc(s.writes(), func(write string) bool { return !strings.Contains(write, "/activate") })
	assert.Equal(t, []string{"PUT version/1/activate/staging", "PUT version/1/activate", "PUT version/2/activate/staging", "PUT version/2/activate"}, releases)
	assert.Equal(t, "2", s.staged())
}

func TestANewServiceThatCannotBeStagedIsKept(t *testing.T) {
	s := newStory(t, "fastly_service")
	assert.Contains(t, s.applyOnly(www+asDraft+"stage = true"), "Version 1 was not staged")
	assert.Equal(t, "0", s.state.Get("staged_version"))
}

func TestPromotingADraftListsItsDifferencesFromTheActiveVersion(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + onPort(1) + `logging_datadog = [{ name = "old", token = "t" }]`)
	s.applyOnly(www + onPort(2) + asDraft)

	staging := s.plan(www + onPort(2) + asDraft + "stage = true")
	assert.Contains(t, staging, "version 2 will be staged, with 2 changes from the active version 1")
	edited := s.plan(www + onPort(2) + "default_ttl = 1")
	assert.Contains(t, edited, "3 changes from the active version 1, in a clone of version 2 that will be activated")
	promoted := s.applyOnly(www + onPort(2))
	assert.Contains(t, promoted, "version 2 will be activated, with 2 changes from the active version 1")
	for _, summary := range []string{staging, edited, promoted} {
		assert.Contains(t, summary, `~ backend "origin": port 1 -> 2 - logging_datadog "old"`)
	}
	assert.Equal(t, "2", s.active())
}

func TestAnOmittedVersionCommentLeavesOthersCommentsAlone(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + onPort(1) + `version_comment = "ours"`)
	comment := func(version string) string { return s.read("version/"+version, "comment") }

	s.hotfix("PUT ?comment=incident 7")
	assert.NotContains(t, s.applyOnly(www+onPort(1)), `Service "www"`)
	assert.Equal(t, "incident 7", comment("2"))
	s.hotfix("PUT ?comment=incident 7")
	s.requireEmptyPlan(www + onPort(1))
	s.applyOnly(www + onPort(2))
	assert.Equal(t, []string{"incident 7", ""}, []string{comment("3"), comment("4")}, "our own version does not inherit it")
}

func TestTypeAndManageVersions(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.apply(www + onPort(80) + `condition = [{ name = "unused", type = "CACHE", statement = "true" }]`)

	s.planFails(www+`type = "compute"`, "cannot turn a delivery service into a compute one")
	s.planFails(named, "set manage_versions = true to delete them all", "or manage_versions = false to leave them")
	s.planFails(www+"manage_versions = false", `domain "www.`, "this resource does not manage versions")

	s.apply(named + "manage_versions = false")
	s.hotfix("PUT /backend/origin?port=81")
	s.apply(named + `comment = "still unmanaged"`)
	assert.Equal(t, "false", s.state.Get("manage_versions"), "only writing it changes it")
	assert.Equal(t, "2", s.state.Get("active_version"))
	assert.Equal(t, 2, s.versionCount())
	s.planFails(www, "set manage_versions = true")

	// The plan could not show the condition, so the apply leaves it for the next one.
	s.applyOnly(www + onPort(80) + "manage_versions = true")
	assert.Equal(t, "80", s.live("backend/origin", "port"))
	assert.Equal(t, []string{"unused"}, s.liveNames("condition"))
	assert.Contains(t, s.apply(www+onPort(80)), `- condition "unused"`)
	assert.Empty(t, s.liveNames("condition"))
}

func TestSharingAService(t *testing.T) {
	first := newStory(t, "fastly_service")
	first.applyOnly(www + onPort(80))
	first.hotfix(
		"POST /snippet?name=ngwaf_init&type=init&dynamic=1&content=# waf",
		"POST /vcl?name=theirs&content=#&main=1",
		"POST /condition?name=waf on&type=REQUEST&statement=true",
		"POST /logging/papertrail?name=siem&address=siem.example.net&port=1",
		"POST /dictionary?name=Edge_Security")
	first.addItem("Edge_Security", "Enabled")
	const ignoring = `ignore_objects = ["snippet/ngwaf_*", "dictionary/Edge_Security", "vcl/theirs", "condition/waf *", "logging_*/siem"], `

	s := first.imported("")
	untouched := func() {
		assert.Contains(t, s.liveNames("snippet"), "ngwaf_init")
		assert.Equal(t, []string{"Edge_Security"}, s.liveNames("dictionary"))
		assert.Equal(t, []string{"siem"}, s.liveNames("logging/papertrail"))
	}
	assert.NotContains(t, s.apply(www+ignoring+onPort(80)), "- dictionary")
	assert.Equal(t, 2, s.versionCount())

	s.apply(www + ignoring + `vcl = [{ name = "ours", content = "#" }], backend = [{ name = "origin", address = "a", request_condition = "waf on" }]`)
	assert.Equal(t, "[]", s.state.Get("dictionary"), "the next refresh drops them")
	assert.Equal(t, "waf on", s.live("backend/origin", "request_condition"))
	untouched()

	// Taking objects over: the plan shows them as new, so the apply has to look for itself.
	const rest = `ignore_objects = ["vcl/theirs", "condition/waf *", "logging_*/siem"], dynamicsnippet = [{ name = "ngwaf_init", type = "init", content = "# ours" }], `
	s.applyFails(www+rest+`dictionary = [{ name = "Edge_Security", write_only = true }]`, "it would be recreated, and it has items")
	s.apply(www + rest + `dictionary = [{ name = "Edge_Security" }]`)
	assert.Equal(t, "# ours", s.read("snippet/"+s.live("snippet/ngwaf_init", "id"), "content"))
	untouched()
}

// A service's details do not embed Datadog endpoints, so for a locked version the provider would take them from state.
func TestAnObjectThatIsNoLongerIgnoredIsRead(t *testing.T) {
	s := newStory(t, "fastly_service")
	const ignoring = `ignore_objects = ["logging_datadog/theirs"]`
	s.applyOnly(www + ignoring)
	s.hotfix("POST /logging/datadog?name=theirs&token=old")
	s.apply(www + ignoring)

	s.apply(www + `logging_datadog = [{ name = "theirs", token = "new" }]`)
	assert.Equal(t, "new", s.live("logging/datadog/theirs", "token"))
}

func TestALockedVersionIsStagedAsAClone(t *testing.T) {
	for _, activate := range []string{"true", "false"} {
		s := newStory(t, "fastly_service")
		s.applyOnly(www + onPort(1))
		s.send("PUT version/1/deactivate")
		s.apply(www + onPort(1) + "stage = true, activate = " + activate)
		assert.Equal(t, "2", s.state.Get("staged_version"), "activate = %s", activate)
	}
}
