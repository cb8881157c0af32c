package subcommands

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// runCheck runs the built binary's check with no environment. Its result has the standard output and the standard error.
func runCheck(t *testing.T, w *acctest.Workspace, input string, arguments ...string) acctest.Result {
	check := exec.CommandContext(t.Context(), w.UseBinary(), append([]string{"check"}, arguments...)...)
	check.Dir, check.Env, check.Stdin = w.Dir, []string{}, strings.NewReader(input)
	output, _ := check.CombinedOutput()
	return acctest.Result{Output: string(output), Status: check.ProcessState.ExitCode()}
}

// checkedPlaces returns the severity and the file of each finding that check --json printed.
func checkedPlaces(w *acctest.Workspace, result acctest.Result) (places []string) {
	for _, finding := range w.Parse([]byte(result.Output)).At("findings").Items() {
		places = append(places, finding.Text("severity")+" in "+finding.Text("file"))
	}
	return slices.Compact(places)
}

func TestCheckReportsMistakesInFiles(t *testing.T) {
	w := acctest.New(t)
	const wrongScope = "sub vcl_deliver {\n#FASTLY deliver\n\tset beresp.http.Key = \"hunter2\";\n}\n"
	w.Write("good.vcl", "sub vcl_recv {\n#FASTLY recv\n  set req.backend = F_elsewhere;\n}\n")
	w.Write("bad.vcl", wrongScope)
	w.Write("windows.vcl", "\ufeff"+strings.ReplaceAll(wrongScope, "\n", "\r\n"))
	assert.Equal(t, acctest.Result{}, runCheck(t, w, "", "good.vcl"))
	assert.JSONEq(t, `{"findings": [], "omitted": 0}`, runCheck(t, w, "", "--json", "good.vcl").Output)

	bad := runCheck(t, w, "", "bad.vcl", "good.vcl")
	assert.Equal(t, 1, bad.Status)
	assert.Regexp(t, `^bad\.vcl:3:6: error: .*beresp.*\n$`, bad.Output)
	assert.NotContains(t, bad.Output, "hunter2")
	assert.Equal(t, strings.Replace(bad.Output, "bad.vcl", "windows.vcl", 1), runCheck(t, w, "", "windows.vcl").Output)
	assert.Equal(t, strings.Replace(bad.Output, "bad.vcl", "<stdin>", 1), runCheck(t, w, wrongScope, "-").Output)

	asJSON := runCheck(t, w, "", "--json", "bad.vcl")
	assert.Equal(t, 1, asJSON.Status)
	finding := w.Parse([]byte(asJSON.Output)).At("findings", "0")
	assert.Equal(t, []string{"column", "file", "line", "message", "severity"}, finding.Keys())
	assert.Equal(t, bad.Output, fmt.Sprintf("%s:%s:%s: %s: %s\n",
		finding.Text("file"), finding.Text("line"), finding.Text("column"), finding.Text("severity"), finding.Text("message")))

	const statement = "set beresp.ttl = 1s;\n"
	assert.Equal(t, acctest.Result{}, runCheck(t, w, statement, "--snippet", "fetch", "-"))
	many := runCheck(t, w, strings.Repeat(statement, 23), "--snippet", "deliver", "-")
	assert.Equal(t, 20, strings.Count(many.Output, ": error: "))
	assert.Contains(t, many.Output, "3 more findings not shown")

	warned := runCheck(t, w, "sub twice {}\nsub twice {}\n", "-")
	assert.Zero(t, warned.Status)
	assert.Contains(t, warned.Output, "<stdin>:2:5: warning: ")
}

func TestCheckRefusesBadInputInOneLine(t *testing.T) {
	w := acctest.New(t)
	w.Write("cut.json", `{"format_version": "1.2", "planned_values": {"secret": "hunter2`)
	w.Write("terraform.tfstate", `{"version": 4, "resources": []}`)
	w.Write("failed.json", `{"format_version": "1.2", "planned_values": {}, "errored": true}`)
	w.Write("tfplan", "PK\x03\x04\x00\x00")
	for arguments, phrase := range map[string]string{
		"":                           "give the files to check",
		"missing.vcl":                "missing.vcl: no such file",
		".":                          "is a directory",
		"-":                          "<stdin> is empty",
		"--snippet vcl_recv -":       "give one of init, recv,",
		"--snippet= -":               "is not a type of snippet",
		"--snippet recv failed.json": "leave out --snippet",
		"cut.json":                   "is not the output of terraform show -json",
		"terraform.tfstate":          "is not the output of terraform show -json",
		"failed.json":                "is a plan that failed",
		"tfplan":                     "is neither VCL nor JSON",
		"provider.tf":                "is neither VCL nor JSON",
	} {
		result := runCheck(t, w, "", strings.Fields(arguments)...)
		assert.Equal(t, 1, result.Status, arguments)
		assert.Regexp(t, `^Error: .*\n$`, result.Output)
		assert.Contains(t, result.Output, phrase)
		assert.NotContains(t, result.Output, "hunter2")
	}
}

func TestCheckReportsWhatAPlanAddsAndAllThatAStateHas(t *testing.T) {
	w := acctest.New(t)
	w.Emulator()
	w.Provider(`vcl_check = "off"`)
	snippet := func(name, content string) string {
		return site.Block("snippet", name, fmt.Sprintf(`type = "recv"; content = %q`, content))
	}
	route, accepted := snippet("route", "set req.backend = F_origin;"), snippet("accepted", "set beresp.ttl = 1s;")
	w.Write("child/main.tf", "terraform {\nrequired_providers {\nfastly = { source = \"terraform.local/unofficial/fastly\" }\n}\n}\n"+
		site.Named("fastly_service_vcl", "child", accepted))
	const child = "module \"child\" { source = \"./child\" }\n"
	w.Config(child)
	w.Must("get")
	w.ApplyOnly(child + site.Config(site.Origin+route+accepted))
	state := runCheck(t, w, w.Must("show", "-json").Output, "--json", "-")
	assert.Equal(t, 1, state.Status)
	assert.ElementsMatch(t, []string{
		`error in fastly_service.www, snippet "accepted", content`, `error in module.child.fastly_service_vcl.child, snippet "accepted", content`,
	}, checkedPlaces(w, state))

	const later = "terraform_data.later.id"
	w.Write("child/more.tf", site.Named("fastly_service_vcl", "new", site.Origin+snippet("syntax", "esi }")+snippet("ui", `if (client.ip ~ office) {}`)))
	w.Config(child + site.LaterValue + site.Config(site.Block("backend", "renamed", `address = "a"`)+route+accepted) +
		site.Named("fastly_service", "unknown_name", route+"backend {\nname = "+later+"\naddress = \"a\"\n}") +
		site.Named("fastly_service", "unknown_blocks", route+"dynamic \"backend\" {\nfor_each = split(\",\", "+later+")\ncontent {\nname = backend.value\naddress = \"a\"\n}\n}") +
		site.Named("fastly_service", "unknown_text", route+site.Block("snippet", "init", `type = "init"; content = `+later)) +
		site.Named("fastly_service", "ignored", route+`ignore_objects = ["backend/*"]`) +
		site.Named("fastly_service", "product", route+"product_enablement {\nddos_protection {\nenabled = true\nmode = \"log\"\n}\n}") +
		site.Named("fastly_service_compute", "wasm", fmt.Sprintf("package { filename = %q }", w.Package("app.tar.gz", "code"))) +
		site.PinnedTo(later, "snippet", "good", `name = "good"; type = "recv"; content = "set req.backend = F_elsewhere;"`) +
		site.PinnedTo(later, "custom_vcl", "bad", `name = "main"; content = "sub vcl_recv {"`) +
		"resource \"fastly_service_dynamic_snippet_content\" \"bad\" {\nservice_id = " + later + "\nsnippet_id = " + later + "\ncontent = \"set req.url = ;\"\n}\n")
	w.Must("plan", "-out=tfplan")
	w.Write("plan.json", w.Must("show", "-json", "tfplan").Output)
	plan := runCheck(t, w, "", "--json", "plan.json")
	assert.Equal(t, 1, plan.Status)
	assert.ElementsMatch(t, []string{
		`error in fastly_service.www, snippet "route", content`,
		`error in fastly_service_custom_vcl.bad, vcl "main", content`,
		`error in fastly_service_dynamic_snippet_content.bad, content`,
		`error in module.child.fastly_service_vcl.new, snippet "syntax", content`,
		`warning in module.child.fastly_service_vcl.new, snippet "ui", content`,
	}, checkedPlaces(w, plan))
	assert.Contains(t, runCheck(t, w, "", "plan.json").Output, `fastly_service.www, snippet "route", content:1:19: error: `)
}

func TestCheckReportsAnEditToSnippetContent(t *testing.T) {
	result := runCheck(t, acctest.New(t), `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
		"address": "fastly_service_dynamic_snippet_content.a", "mode": "managed", "type": "fastly_service_dynamic_snippet_content",
		"change": {"actions": ["update"], "before": {"snippet_id": "s", "content": "esi;"},
			"after": {"snippet_id": "s", "content": "set req.url = ;", "manage_snippets": false}}}]}`, "-")
	assert.Equal(t, 1, result.Status, result.Output)
	assert.Contains(t, result.Output, "content:1:15: error: ")
}
