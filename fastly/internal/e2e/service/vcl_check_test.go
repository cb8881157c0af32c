package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// namedSite is like ConfigOf, for a configuration with several services.
func namedSite(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %[2]q {\nname = %[2]q\nforce_destroy = true\ndomain { name = \"%[2]s.${local.domain}\" }\n%s\n}\n", resourceType, name, body)
}

func snippetOf(name, snippetType, content string) string {
	return fmt.Sprintf("snippet {\nname = %q\ntype = %q\ncontent = %q\n}\n", name, snippetType, content)
}

const (
	lacksSemicolon = "set req.http.A = \"1\";\nunset req.http.B\n"
	howToTurnOff   = `set vcl_check = "off"`
	likelyToFail   = "the apply is likely to fail"
)

func TestThePlanWarnsOfMistakesInVCL(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`vcl_check = "warn"`)
	text := w.Plan(
		namedSite("fastly_service", "semicolon", snippetOf("tag", "recv", lacksSemicolon)) +
			namedSite("fastly_service_vcl", "scope", snippetOf("ttl", "deliver", `set resp.http.Hunter2 = beresp.http.A "s3cret";`)) +
			namedSite("fastly_service", "quotes", site.Block("ordered_header", "env", `type = "request"; action = "set"; destination = "http.Env"; source = "production"`)) +
			namedSite("fastly_service", "inline", site.Block("response_object", "gone", `initial_condition = "beresp.status == 404"`)) +
			namedSite("fastly_service", "log", site.Block("logging_syslog", "all", `address = "logs.example.net"; format = "%%{beresp.ttl}V"`)) +
			namedSite("fastly_service", "many", snippetOf("all", "deliver", strings.Repeat("set beresp.ttl = 1s;\n", 23))) +
			namedSite("fastly_service", "valid", site.Production),
	).Text()
	for _, phrase := range []string{
		`Warning: The VCL of service "semicolon" has 1 error`, `[error] snippet "tag", content, line 2, column `,
		`Warning: The VCL of service "scope" has 1 error`, `[error] snippet "ttl", content, line 1, column 25: `,
		`Warning: The VCL of service "quotes" has 1 error`, `[error] ordered_header "env", source, line 1, column 1: `,
		`[error] inline condition of response_object "gone", initial_condition, line 1, column 1: `,
		`logging_syslog "all", format, line 1, column 3: `,
		`The VCL of service "many" has 23 errors`, `snippet "all", content, line 20,`, "This list leaves out 3 more findings.",
		likelyToFail, howToTurnOff,
	} {
		assert.Contains(t, text, phrase)
	}
	assert.NotContains(t, text, `snippet "all", content, line 21,`)
	assert.NotContains(t, text, `The VCL of service "valid" has 1 error`)
	_, diagnostics, _ := strings.Cut(text, "Warning: ")
	assert.NotContains(t, diagnostics, "s3cret")
	for _, request := range w.Emulator().Requests() {
		assert.Contains(t, []string{"/service", "/domain-management/v1/domains"}, request.Path, "only the search for the new domains asks Fastly")
	}
}

func TestVCLCheckFailsThePlanOnlyForErrors(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`plan_summary = "full"`)
	failed := w.PlanFails(site.Config(snippetOf("ttl", "deliver", `set resp.http.A = "https://me:hunter2222@example.net/" beresp.ttl;`)),
		`Error: The VCL of service "www" has 1 error`, howToTurnOff)
	line := `    set resp.http.A = "https://[secret]@example.net/" beresp.ttl;`
	assert.Contains(t, failed.Output, line+"\n"+strings.Repeat(" ", strings.Index(line, "beresp"))+"^\n")
	assert.NotContains(t, failed.Text(), likelyToFail)
	assert.NotContains(t, failed.Text(), "hunter2222")

	warned := w.Plan(site.Config(snippetOf("unused", "none", "unset req.http.A;"))).Text()
	assert.Contains(t, warned, `Warning: The VCL of service "www" has 1 warning`)
	assert.Contains(t, warned, `[warning] snippet "unused"`)
	assert.Contains(t, warned, howToTurnOff)
	assert.NotContains(t, warned, likelyToFail)
}

func TestTheVCLCheckArgumentOverridesItsVariable(t *testing.T) {
	w := acctest.New(t)
	w.UseBinary()
	config := site.Config(snippetOf("tag", "recv", lacksSemicolon))
	w.Env = []string{"FASTLY_VCL_CHECK=strict"}
	w.PlanFails(config, `FASTLY_VCL_CHECK is "strict": set it to warn, error or off`)
	w.Env = []string{"FASTLY_VCL_CHECK=Error\n"}
	w.PlanFails(config, `The VCL of service "www" has 1 error`)
	w.Provider(`vcl_check = "off"`)
	assert.NotContains(t, w.Plan(config).Text(), "The VCL of")
}

func TestResourcesWithAPartOfAServiceGetOnlyTheirSyntaxChecked(t *testing.T) {
	w := acctest.New(t)
	w.Provider(`vcl_check = "error"`)
	parts := func(statement, condition string) string {
		return fmt.Sprintf(`
resource "fastly_service" "www" { name = "www" }
resource "fastly_service_snippet" "tag" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "tag"
  type       = "recv"
  content    = %[1]q
}
resource "fastly_service_custom_vcl" "library" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "library"
  content    = %[2]q
}
resource "fastly_service_condition" "office" {
  service_id = fastly_service.www.id
  version    = 1
  name       = "office"
  type       = "REQUEST"
  statement  = %[3]q
}
resource "fastly_service_dynamic_snippet_content" "statements" {
  service_id = fastly_service.www.id
  snippet_id = "one"
  content    = %[1]q
}
resource "fastly_service_dynamic_snippet_content" "declarations" {
  service_id = fastly_service.www.id
  snippet_id = "two"
  content    = %[2]q
}
`, statement, "sub route {\n"+statement+"\n}", condition)
	}
	assert.NotContains(t, w.Plan(parts("set req.backend = F_elsewhere;", "client.ip ~ office")).Text(), "The VCL of")
	w.PlanFails(parts(lacksSemicolon, "client.ip ~"), `The VCL of snippet "tag" has 1 error`, `The VCL of vcl "library" has 1 error`,
		`The VCL of condition "office" has 1`, "The VCL of dynamic snippet one has 1 error", "The VCL of dynamic snippet two has 1 error",
		"fastly_service_dynamic_snippet_content, content, line 2, column ")
}
