//go:build !race

package lifecycle

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

func init() {
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name:  "ngwaf_settings",
		Needs: `resource "fastly_ngwaf_workspace" "ngwaf_settings" { count = 2; name = "settings${count.index}"; description = "Settings"; mode = "block"; attack_signal_thresholds {} }`,
		Rows:  append(ngwafSettingsRows(), ngwafAlertRows()...),
	})
}

// settingsRow returns a row in the area's first workspace. A stage after the first whose Replaces starts with workspace_id is in the second.
func settingsRow(kind, name, collection string, stages ...lifecycleStage) lifecycleRow {
	for i, stage := range stages {
		workspace := 0
		if i > 0 && len(stage.Replaces) > 0 && stage.Replaces[0] == "workspace_id" {
			workspace = 1
		}
		stages[i].Config = fmt.Sprintf("workspace_id = fastly_ngwaf_workspace.ngwaf_settings[%d].id; %s", workspace, stage.Config)
	}
	return lifecycleRow{
		Type: "fastly_ngwaf_" + kind, Name: name, Stages: stages,
		Path: "/ngwaf/v1/workspaces/{workspace_id}/" + collection + "/{id}", ImportID: "{workspace_id}/{id}",
	}
}

func ngwafSettingsRows() []lifecycleRow {
	moved := []string{"workspace_id"}
	const firstThreshold = `{ name = "Too much SQLI", signal = "SQLI", action = "block", limit = 10, interval = 60, duration = 86400, enabled = true, dont_notify = false }`
	const otherThreshold = `name = "a & é"; signal = "XSS"; action = "log"; limit = 1; interval = 3600; enabled = false; dont_notify = true`
	patch := settingsRow("virtual_patches", "", "virtual-patches",
		lifecycleStage{Config: fixture.StrutsPatch, Holds: `{ mode = "block", enabled = true }`, Replaces: []string{"workspace_id", "virtual_patch_id"}},
		lifecycleStage{Config: `virtual_patch_id = "CVE-2017-5638"; action = "log"; enabled = false`, Holds: `{ mode = "log", enabled = false }`},
		lifecycleStage{Config: `virtual_patch_id = "CVE-2021-44228"; action = "log"; enabled = true`, Holds: `{ mode = "log", enabled = true }`, Replaces: []string{"workspace_id", "virtual_patch_id"}})
	patch.AfterDestroy = `{ enabled = false }`
	return []lifecycleRow{
		patch,
		settingsRow("thresholds", "", "thresholds",
			lifecycleStage{Config: fixture.SQLIThreshold, Holds: firstThreshold},
			lifecycleStage{
				Config: otherThreshold + "; duration = 1",
				Holds:  `{ name = "a & é", signal = "XSS", action = "log", limit = 1, interval = 3600, duration = 1, enabled = false, dont_notify = true }`,
			},
			lifecycleStage{Config: otherThreshold + "; duration = 600", Holds: `{ duration = 600 }`}),
		settingsRow("thresholds", "moved", "thresholds",
			lifecycleStage{Config: otherThreshold, Holds: `{ signal = "XSS" }`, Replaces: moved},
			lifecycleStage{Config: otherThreshold, Holds: `{ signal = "XSS" }`, Replaces: moved}),
		settingsRow("redaction", "", "redactions",
			lifecycleStage{Config: `field = "Authorization"; type = "request_header"`, Holds: `{ field = "authorization", type = "request_header" }`, Replaces: moved},
			lifecycleStage{Config: `field = "Clé"; type = "request_parameter"`, Holds: `{ field = "clé", type = "request_parameter" }`},
			lifecycleStage{Config: `field = "Clé"; type = "request_parameter"`, Holds: `{ field = "clé" }`, Replaces: moved}),
	}
}

// ngwafAlertRows gives each kind one row for its updates and one for its replacements.
func ngwafAlertRows() (rows []lifecycleRow) {
	// stage takes the arguments that an alert's config must hold. Arguments in more are configured besides.
	stage := func(config, more string, replaces ...string) lifecycleStage {
		return lifecycleStage{Config: config + "; " + more, Holds: "{ config = {" + strings.ReplaceAll(strings.TrimPrefix(config, "; "), "; ", ", ") + "} }", Replaces: replaces}
	}
	replaced := func(kind, config string) lifecycleRow {
		described := stage(config, `description = "a & é"`, "description")
		described.Holds = `{ description = "a & é" }`
		return settingsRow(kind, "replaced", "alerts",
			stage(config, "", "workspace_id", "description"), described, stage(config, `description = "second"`, "workspace_id", "description"))
	}
	const mailingList = "alert_mailing_list_integration"
	rows = append(rows, replaced(mailingList, `address = "a@example.com"`),
		settingsRow(mailingList, "", "alerts", stage(`address = "b@example.com"`, ""), stage(`address = "c@example.com"`, "")))

	// These are the settings of the second and the third stage.
	later := map[string][2]string{
		"datadog": {`site = "eu1"`, `site = "us3"`},
		"jira":    {`host = "https://b.example.com"; username = "b"; project = "B"; issue_type = "Bug"`, fixture.JiraSettings + `; issue_type = "Story"`},
	}
	for _, kind := range fixture.AlertsWithSecrets {
		name := "alert_" + kind.Name + "_integration"
		plain := func(settings string, number int) string {
			return fmt.Sprintf("%s; %s = %q", settings, kind.Secret, fixture.AlertSecret(number))
		}
		twin := func(settings string, version int) lifecycleStage {
			held := stage(plain(settings, version), "")
			held.Config = fmt.Sprintf("%[1]s; %[2]s_wo = %[3]q; %[2]s_wo_version = %[4]d", settings, kind.Secret, fixture.AlertSecret(version), version)
			return held
		}
		updated := settingsRow(name, "", "alerts",
			stage(plain(kind.Settings, 3), ""), stage(plain(later[kind.Name][0], 4), ""), twin(later[kind.Name][1], 1), twin(kind.Settings, 2))
		// The other row shows that an import reads the secret.
		updated.Unreadable = []string{kind.Secret, kind.Secret + "_wo_version"}
		rows = append(rows, updated, replaced(name, plain(kind.Settings, 5)))
	}
	return rows
}
