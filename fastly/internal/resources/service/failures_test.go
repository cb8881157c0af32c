package service

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

func TestAFailedUpdateLeavesStateTrue(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.VCLCheck = "off" // Broken VCL has to reach Fastly.
	s.applyOnly(www + onPort(1) + `snippet = [{ name = "old", type = "recv", content = "#" }]`)
	// The shim puts placeholders for the texts that a failed apply was changing, so this compares what else tells the versions apart.
	stored := func() (values []string) {
		for _, path := range []string{"active_version", "cloned_version", "default_ttl", "stage", "ignore_objects", "backend.0.port", "snippet.0.priority", "dictionary"} {
			values = append(values, s.state.Get(path))
		}
		return values
	}
	before := stored()
	changed := strings.Replace(www, `"www"`, `"renamed"`, 1) + onPort(2) + `default_ttl = 1, stage = true, ignore_objects = ["acl/x"], dictionary = [{ name = "new" }]`

	for request, phrase := range map[string]string{
		"PUT .*/clone":          "cloning version 1",
		"PUT .*/backend/origin": `updating backend "origin" in version`,
		"POST .*/dictionary":    `creating dictionary "new" in version`,
		"DELETE .*/snippet/old": `deleting snippet "old" in version`,
		"PUT .*/staging":        "staging version",
	} {
		s.failOnce(request, refusal)
		s.applyFails(changed, phrase, "Fastly's own reason")
		assert.Equal(t, before, stored(), request)
		assert.Equal(t, "1", s.active())
	}
	s.applyFails(www+onPort(2)+brokenSnippet, "did not validate", "Syntax error in snippet 'broken'")
	assert.Equal(t, before, stored())

	s.failOnce("POST .*/dictionary", emulator.Fault{Body: `{"name":"new","id":"never made","write_only":false}`})
	s.applyFails(changed, "is not what was planned", `+ dictionary "new"`)
	assert.Equal(t, "1", s.active())

	s.failOnce("DELETE .*/snippet/old", emulator.Fault{Body: `{"status":"ok"}`})
	s.applyFails(changed, "is not what was planned", `- snippet "old"`)
	assert.Equal(t, "1", s.active())

	const rename = `PUT /service/\w+$`
	s.failOnce(rename, refusal)
	s.applyFails(changed, "writing the service's name")
	assert.NotEqual(t, "renamed", s.state.Get("name"))
	assert.Equal(t, []string{s.active(), "2"}, []string{s.state.Get("active_version"), s.state.Get("backend.0.port")})

	count := s.versionCount()
	s.failOnce(rename, emulator.Fault{Drop: true, AfterEffect: true})
	s.apply(changed)
	assert.Equal(t, "renamed", s.read("details", "name"))
	assert.Equal(t, count, s.versionCount())
}

func TestAVersionThatIsNotAsPlannedIsNotActivated(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + `logging_datadog = [{ name = "kept", token = "old" }, { name = "untouched", token = "t" }]`)
	const config = www + `logging_datadog = [{ name = "kept", token = "new" }, { name = "untouched", token = "t" }, { name = "added", token = "t" }]`
	failsAt := func(line string) {
		t.Helper()
		s.applyFails(config, "is not what was planned", line)
		assert.Equal(t, "1", s.active())
	}
	othersSend := func(request string) {
		servicetest.Before(s.Server, "PUT .*/datadog/kept", func() { s.send(strings.Replace(request, "DRAFT", fmt.Sprint(s.versionCount()), 1)) })
	}

	s.failOnce("POST .*/datadog", emulator.Fault{Body: `{"name":"added"}`})
	failsAt(`+ logging_datadog "added"`)
	s.failOnce("PUT .*/datadog/kept", emulator.Fault{Body: `{"name":"kept"}`})
	failsAt(`~ logging_datadog "kept": token`)
	othersSend("POST version/DRAFT/logging/heroku?name=theirs&url=https://a.example.net&token=t")
	failsAt(`- logging_heroku "theirs"`)
	othersSend("PUT version/DRAFT/logging/datadog/untouched?token=theirs")
	failsAt(`~ logging_datadog "untouched": token`)

	s.apply(config)
	assert.Equal(t, []string{"new", "t", "t"}, s.list("version/"+s.active()+"/logging/datadog", "token"))
}

func TestAFailedReadIsNeverAbsence(t *testing.T) {
	s := newStory(t, "fastly_service")
	config := www + onPort(80) + products("websockets = true")
	s.applyOnly(config)
	for _, c := range []struct {
		request string
		fault   emulator.Fault
		phrase  string
	}{
		{"GET .*/details", emulator.Fault{Status: http.StatusNotFound}, "/details: status 404"},
		{"GET .*/details", emulator.Fault{Body: `{"id":"` + s.id()}, "/details: status 200: unexpected reply"},
		{"GET /enabled-products/", emulator.Fault{Status: http.StatusBadRequest}, "reading the product websockets"},
	} {
		s.failOnce(c.request, c.fault)
		s.planFails(config, c.phrase)
	}
}

func TestAServiceThatTheTokenCannotSeeIsNotDestroyed(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www)
	servicetest.Fail(s.Server, "", emulator.Fault{Status: http.StatusNotFound, Body: `{"msg":"Record not found","detail":"Cannot find 'nil_class'"}`})
	s.ApplyUnplanned(s.state.To(removed)).Fails("the API token may not see")
	require.True(t, s.state.Exists())
	assert.Contains(t, s.Send("GET /service"), s.id())
}

func TestNoHotfixIsLost(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.applyOnly(www + onPort(1))
	hotfix := func() { s.hotfix("PUT /backend/origin?port=911") }
	s.state.Refresh().OK()
	hotfix()
	s.writes()
	s.ApplyUnplanned(s.state.To(www + onPort(2))).Fails("version 2 was activated by someone else since the plan was made")
	assert.Empty(t, s.writes())

	servicetest.Before(s.Server, "GET .*/validate", hotfix)
	s.applyFails(www+onPort(2), "version 4 was activated by someone else", "ours was not activated")
	assert.Equal(t, "911", s.live("backend/origin", "port"))
}
