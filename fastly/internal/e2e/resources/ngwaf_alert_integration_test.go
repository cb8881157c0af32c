package resources

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func (b bareWorkspace) alert(w *acctest.Workspace, kind string) acctest.JSON {
	return w.Get(b.path + "/alerts/" + w.IDOf("fastly_ngwaf_alert_"+kind+"_integration.it"))
}

// savedPlanText returns the files inside a saved plan, which include the state that the plan refreshed.
func savedPlanText(t *testing.T, w *acctest.Workspace, name string) (text string) {
	archive, err := zip.OpenReader(filepath.Join(w.Dir, name))
	require.NoError(t, err)
	defer func() { assert.NoError(t, archive.Close()) }()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
		text += string(content)
	}
	return text
}

func TestNGWAFAlertSecretsStayOutOfStateWithTheWriteOnlyTwin(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.11.0")
	in := newBareWorkspace(w, "alerted")
	// config gives every kind the arguments, with the name of the kind's secret in place of SECRET.
	config := func(arguments string) string {
		text := "variable \"secret\" {\nephemeral = true\n}\n"
		for _, kind := range fixture.AlertsWithSecrets {
			text += in.resource("alert_"+kind.Name+"_integration", "it", kind.Settings+"; "+strings.ReplaceAll(arguments, "SECRET", kind.Secret))
		}
		return text
	}
	offer := func(number int) { w.Env = []string{"TF_VAR_secret=" + fixture.AlertSecret(number) + "\r\n"} }
	requireAtFastly := func(number int) {
		t.Helper()
		for _, kind := range fixture.AlertsWithSecrets {
			stored := in.alert(w, kind.Name)
			require.Equal(t, kind.WireType, stored.Text("type"))
			require.Equal(t, fixture.AlertSecret(number), stored.Text("config", kind.Secret), kind.Name)
			require.Equal(t, []string{"flag"}, stored.At("events").Each())
		}
		require.NotContains(t, w.Read("terraform.tfstate"), "s3cret")
	}

	offer(2)
	w.ApplyOnly(config(fmt.Sprintf("SECRET = %q", fixture.AlertSecret(1))))
	require.Equal(t, len(fixture.AlertsWithSecrets), strings.Count(w.Read("terraform.tfstate"), fixture.AlertSecret(1)))

	twin := config("SECRET_wo = var.secret; SECRET_wo_version = 1")
	assert.Contains(t, w.ApplyOnly(twin).Output, "0 added, 7 changed, 0 destroyed")
	requireAtFastly(2)

	// Fastly needs the secret in every update, but a new one has to wait for a new version.
	offer(3)
	assert.Contains(t, w.ApplyOnly(strings.Replace(twin, "us1", "eu1", 1)).Output, "0 added, 1 changed, 0 destroyed")
	assert.Equal(t, "eu1", in.alert(w, "datadog").Text("config", "site"))
	requireAtFastly(2)

	w.ApplyOnly(config("SECRET_wo = var.secret; SECRET_wo_version = 2"))
	requireAtFastly(3)

	// The replacement runs in the built provider, whose log Terraform collects.
	offer(4)
	w.UseBinary()
	w.Env = append(w.Env, "TF_LOG=DEBUG", "TF_LOG_PROVIDER_FASTLY=TRACE", "TF_LOG_SDK=TRACE", "TF_LOG_PATH="+filepath.Join(w.Dir, "debug.log"))
	described := config(`SECRET_wo = var.secret; SECRET_wo_version = 2; description = "new"`)
	w.Config(described)
	output := w.Must("plan", "-out=saved").Output + w.Must("apply", "saved").Output
	assert.Contains(t, output, "7 added, 0 changed, 7 destroyed")
	requireAtFastly(4)
	require.Contains(t, w.Read("debug.log"), in.path+"/alerts")
	for place, text := range map[string]string{"output": output, "plan": savedPlanText(t, w, "saved"), "log": w.Read("debug.log")} {
		assert.NotContains(t, text, "s3cret", "the secret is in the %s", place)
	}

	other := w.Sibling()
	other.Env = w.Env[:1]
	other.UseBinary()
	for _, kind := range fixture.AlertsWithSecrets {
		described += in.importing("alert_"+kind.Name+"_integration.it", in.alert(w, kind.Name).Text("id")+"/2")
	}
	other.Config(described)
	assert.Contains(t, other.Must("plan", "-out=saved").Output, "7 to import, 0 to add, 0 to change, 0 to destroy")
	assert.NotContains(t, savedPlanText(t, other, "saved"), "s3cret", "the secret is in the plan of the import")
}

func TestNGWAFAlertRefusalsDoNotRepeatASecret(t *testing.T) {
	w := acctest.New(t)
	w.NeedsTerraform("1.11.0")
	in := newBareWorkspace(w, "alerted")
	const secret = `key_wo = file("key.txt"); key_wo_version = 1`
	w.Write("key.txt", fixture.AlertSecret(1))
	w.ApplyOnly(in.resource("alert_datadog_integration", "it", secret+`; site = "us1"`))

	// The update sends the secret that Fastly has, which the configuration no longer holds.
	w.Write("key.txt", fixture.AlertSecret(2))
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() {
			return nil
		}
		return &emulator.Fault{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"title": "The request is not valid", "detail": %q}`, r.Body)}
	})
	result := w.ApplyFails(in.resource("alert_datadog_integration", "it", secret+`; site = "eu1"`) + in.resource("alert_opsgenie_integration", "it", secret))
	assert.Equal(t, 2, strings.Count(result.Output, "[secret]"), result.Output)
	assert.NotContains(t, result.Output+w.Read("terraform.tfstate"), "s3cret")
	assert.Equal(t, "us1", w.State("fastly_ngwaf_alert_datadog_integration.it").Text("site"))
}

func TestNGWAFAlertImportRefusesAnotherKindAndAMalformedID(t *testing.T) {
	w := acctest.New(t)
	in := newBareWorkspace(w, "alerted")
	id := w.DoJSON("POST", in.path+"/alerts", object{"type": "slack", "events": []string{"flag"}, "config": object{"webhook": fixture.AlertSecret(1)}}).Text("id")
	result := w.PlanFails(
		in.resource("alert_webhook_integration", "it", `webhook = "https://example.com"`)+in.importing("alert_webhook_integration.it", id)+
			in.resource("alert_slack_integration", "it", `webhook = "https://example.com"`)+in.importing("alert_slack_integration.it", id+"/0")+
			in.resource("alert_mailing_list_integration", "it", `address = "a@example.com"`)+in.importing("alert_mailing_list_integration.it", id+"/1"),
		`has the type "slack"`, "Import it as a fastly_ngwaf_alert_slack_integration",
		`/0" is not of the form {workspace_id}/{id}, or {workspace_id}/{id}/{webhook_wo_version}`, `/1" is not of the form {workspace_id}/{id}`)
	assert.NotContains(t, result.Output, "s3cret")
}

func TestNGWAFJiraAlertWithoutAnIssueTypeSettles(t *testing.T) {
	w := acctest.New(t)
	in := newBareWorkspace(w, "alerted")
	config := func(more string) string {
		return in.resource("alert_jira_integration", "it", fixture.JiraSettings+`; key = "a-token"; `+more)
	}
	issueType := func() string { return in.alert(w, "jira").Text("config", "issue_type") }
	w.Apply(config(""))
	assert.Equal(t, "Task", issueType())
	w.Config(config(`issue_type = "Task"`))
	w.RequireEmptyPlan()

	// A value that is not known in the plan must not pass for an unset one.
	w.ApplyOnly(config("issue_type = terraform_data.later.output") + `resource "terraform_data" "later" { input = "Bug" }`)
	assert.Equal(t, "Bug", issueType())

	w.Apply(config(""))
	assert.Equal(t, "Task", issueType())
}
