package service

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/configured"
)

const oneError = `The VCL of service "www" has 1 error`

func snippet(name, snippetType, content string) string {
	return fmt.Sprintf("snippet = [{ name = %q, type = %q, content = %q }], ", name, snippetType, content)
}

func TestAFindingThatFastlyHasAcceptedIsDropped(t *testing.T) {
	s := newStory(t, "fastly_service")
	const accepted, added = "set resp.http.A = beresp.http.A;\n", "set resp.http.B = bereq.http.B;\n"
	config := func(content string) string { return www + snippet("old", "deliver", content) }
	s.VCLCheck = "warn"
	assert.Contains(t, s.applyOnly(config(accepted)), oneError)

	s.VCLCheck = "error"
	assert.NotContains(t, s.requireEmptyPlan(config(accepted)), "The VCL of")
	refused := s.planFails(config("# A new first line.\n"+accepted+added), oneError, `snippet "old", content, line 3,`)
	assert.NotContains(t, refused, "content, line 2,")
}

func TestVCLThatFastlyRefusedDoesNotCountAsAccepted(t *testing.T) {
	for _, release := range []string{"activate = true, ", asDraft} {
		t.Run(release, func(t *testing.T) {
			s := newStory(t, "fastly_service")
			s.VCLCheck = "warn"
			s.applyOnly(www + release + onPort(80))
			broken := www + release + onPort(80) + snippet("tag", "recv", "unset req.http.B\n")
			s.failOnce("GET .*/validate", emulator.Fault{Body: `{"status":"error","msg":"Syntax error","errors":["Syntax error"]}`})
			s.applyFails(broken, "did not validate")

			s.VCLCheck = "error"
			s.planFails(broken, oneError)
		})
	}
}

func TestRenamingABackendThatVCLUsesIsFound(t *testing.T) {
	for more, phrases := range map[string][]string{
		"": {oneError, `[error] snippet "route", content, line 1, column 19: `, "F_origin2"},
		// The dynamic snippet could declare the backend, so there the finding is only a warning.
		`dynamicsnippet = [{ name = "theirs", type = "init" }]`: {`The VCL of service "www" has 1 warning`},
	} {
		s := newStory(t, "fastly_service")
		config := www + onPort(80) + snippet("route", "recv", "set req.backend = F_origin;") + more
		assert.NotContains(t, s.applyOnly(config), "The VCL of")

		planRename := func(mode configured.VCLCheckMode) (plan string, requests int) {
			s.VCLCheck = mode
			s.ResetRequests()
			return s.plan(strings.Replace(config, `name = "origin"`, `name = "origin2"`, 1)), len(s.Requests())
		}
		plan, withCheck := planRename("warn")
		for _, phrase := range phrases {
			assert.Contains(t, plan, phrase)
		}
		_, withoutCheck := planRename("off")
		assert.Equal(t, withoutCheck, withCheck)
	}
}

func TestFastlysRefusalOfVCLNamesTheBlockAndTheLine(t *testing.T) {
	s := newStory(t, "fastly_service")
	base := www + onPort(80)
	s.applyOnly(base)
	const line = "set req.http.Refused = req.url;"
	message, err := json.Marshal("Syntax error: Expected string variable or constant\nat: (input Line 212 Pos 24)\n" + line + "\n-----------------------#######-")
	require.NoError(t, err)
	refused := emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"msg":"Bad request","detail":%s}`, message)}
	inSnippet := base + snippet("tag", "recv", "# Tag it.\n"+line+"\n")

	s.failOnce("GET .*/validate", emulator.Fault{Body: fmt.Sprintf(`{"status":"error","msg":%s,"errors":[%[1]s]}`, message)})
	s.applyFails(inSnippet, "did not validate", `The line that Fastly quotes is in: snippet "tag", content, line 2`)
	s.failOnce("PUT .*/activate", refused)
	s.applyFails(inSnippet, "activating version", `The line that Fastly quotes is in: snippet "tag", content, line 2`)
	s.failOnce("POST .*/vcl", refused)
	s.applyFails(base+fmt.Sprintf(`vcl = [{ name = "main", main = true, content = %q }]`, "sub vcl_recv {\n#FASTLY recv\n"+line+"\n}\n"),
		`The line that Fastly quotes is in: vcl "main", content, line 3`)
	assert.Equal(t, "1", s.active())
}
