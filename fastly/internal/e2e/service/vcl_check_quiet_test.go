package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

var (
	usesOfficeACL  = snippetOf("office", "recv", "if (client.ip ~ office) { unset req.http.A; }")
	callsElsewhere = snippetOf("call", "recv", "call elsewhere;")
)

// knownLater declares a text that is unknown in the first plan, as terraform_data.later.output.
func knownLater(text string) string {
	return `resource "terraform_data" "later" { input = "` + text + `" }` + "\n"
}

func TestTheVCLCheckIsQuietAboutWhatItCannotKnow(t *testing.T) {
	const later = "terraform_data.later.output"
	quiet := map[string]string{
		"unknown-text":    callsElsewhere + site.Block("snippet", "init", `type = "init"; content = `+later),
		"unknown-type":    callsElsewhere + site.Block("snippet", "init", `content = "sub elsewhere {}"; type = `+later),
		"unknown-name":    usesOfficeACL + "acl { name = " + later + " }",
		"unknown-blocks":  usesOfficeACL + "dynamic \"acl\" {\nfor_each = toset([" + later + "])\ncontent { name = acl.value }\n}",
		"dynamic":         callsElsewhere + site.Block("dynamicsnippet", "theirs", `type = "init"`),
		"ignored-acl":     usesOfficeACL + `ignore_objects = ["acl/off*"]`,
		"ignored-snippet": callsElsewhere + `ignore_objects = ["snippet/theirs"]`,
		"ignored-vcl":     callsElsewhere + `ignore_objects = ["vcl/*"]`,
		"unknown-ignored": usesOfficeACL + `ignore_objects = ["acl/${` + later + `}"]`,
		"waf":             callsElsewhere + "product_enablement {\nngwaf {\nenabled = true\nworkspace_id = \"w\"\n}\n}",
		"other-rule": site.Block("condition", "ok", `type = "RESPONSE"; statement = "resp.status == 200"`) +
			site.Block("header", "a", `type = "request"; action = "delete"; destination = "http.A"; response_condition = "ok"`),
		"no-log-statement": site.Block("logging_syslog", "all", `address = "logs.example.net"; placement = "none"; format = "%%{beresp.ttl}V"; condition = "beresp.ttl > 0s"`),
	}
	config := knownLater("init") + namedSite("fastly_service", "no-acl", usesOfficeACL+`ignore_objects = ["acl/other"]`) +
		namedSite("fastly_service", "no-subroutine", callsElsewhere) +
		namedSite("fastly_service_vcl", "official", usesOfficeACL) +
		namedSite("fastly_service_vcl", "official-with-acl", usesOfficeACL+site.Block("acl", "home", ""))
	for name, body := range quiet {
		config += namedSite("fastly_service", name, body)
	}
	w := acctest.New(t)
	w.Provider(`vcl_check = "warn"`)
	text := w.Plan(config).Text()
	for name := range quiet {
		assert.NotContains(t, text, `The VCL of service "`+name+`"`)
	}
	assert.Contains(t, text, `The VCL of service "no-acl" has 1 error`)
	assert.Contains(t, text, `The VCL of service "no-subroutine" has 1 error`)
	assert.Contains(t, text, `The VCL of service "official" has 1 warning`)
	assert.Contains(t, text, `The VCL of service "official-with-acl" has 1 error`)
}

func TestVCLThatWasUnknownIsCheckedWhenApplyPlansAgain(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`vcl_check = "error"`)
	result := w.ApplyFails(knownLater("unset req.http.A")+site.Config(site.Block("snippet", "tag", `type = "recv"; content = terraform_data.later.output`)),
		"terraform_data.later: Creation complete", `The VCL of service "www" has 1 error`)
	assert.NotContains(t, result.Text(), "Warning: The VCL of")
	assert.Empty(t, w.Writes())
}

func TestVCLMayUseAnObjectUnderIgnoreChanges(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`vcl_check = "error"`)
	const ignoresACLs = "lifecycle { ignore_changes = [acl] }\n"
	w.ApplyOnly(site.Config(ignoresACLs))
	r := site.At(w, site.WWW)
	r.Hotfix(func(version string) { w.Do("POST", version+"/acl", "name", "office") })

	assert.NotContains(t, w.Plan(site.Config(ignoresACLs+usesOfficeACL)).Text(), "The VCL of")
	w.PlanFails(site.Config(ignoresACLs+strings.ReplaceAll(usesOfficeACL, "~ office", "~ offices")), `The VCL of service "www" has 1 error`)
}

// The apply plans the new service with no trace of the old one, so a finding that the plan dropped would stop it after the destroy.
func TestAReplacementIsCheckedAsANewServiceBeforeTheDestroy(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`vcl_check = "warn"`)
	w.ApplyOnly(site.Config(snippetOf("old", "deliver", "unset beresp.http.A;")))
	w.Emulator().ResetRequests()

	w.Provider(`vcl_check = "error"`)
	assert.Contains(t, w.Run("apply", "-auto-approve", "-replace=fastly_service.www").Text(), `set vcl_check = "warn"`)
	assert.Empty(t, w.Writes())
}
