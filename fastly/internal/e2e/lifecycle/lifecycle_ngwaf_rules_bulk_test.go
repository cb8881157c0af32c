//go:build !race

package lifecycle

import (
	"fmt"

	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// everyRuleCondition returns a block of every shape in every place, and the array that Fastly must then hold.
// Its two variants, 0 and 1, differ in every argument.
func everyRuleCondition(variant int) (config, holds string) {
	pick := func(values ...string) string { return values[variant] }
	single := func(field, value string) (string, string) {
		arguments := fmt.Sprintf(`field = %q; operator = %q; value = %q`, field, pick("equals", "contains"), value+pick(" & é", " again"))
		return "condition { " + arguments + " }\n", `{ type = "single"; ` + arguments + " }"
	}
	multival := func(value string) (string, string) {
		arguments := fmt.Sprintf(`field = %q; operator = %q; group_operator = %q`,
			pick("request_header", "request_cookie"), pick("exists", "does_not_exist"), pick("any", "all"))
		block, held := single(pick("name", "value"), value)
		return "multival_condition { " + arguments + "\n" + block + "}\n", `{ type = "multival"; ` + arguments + "; conditions = [" + held + "] }"
	}
	top, topHeld := single(pick("path", "domain"), "top")
	grouped, groupedHeld := single(pick("user_agent", "agent_name"), "grouped")
	search, searchHeld := multival("searched")
	nested, nestedHeld := multival("nested")
	operator := fmt.Sprintf("group_operator = %q\n", pick("all", "any"))
	// The blocks are written in the reverse of the order in which they are sent.
	return search + "group_condition { " + operator + nested + grouped + "}\n" + top,
		fmt.Sprintf(`conditions = [%s, { type = "group"; %s conditions = [%s, %s] }, %s]`, topHeld, operator, groupedHeld, nestedHeld, searchHeld)
}

func init() {
	const (
		inFirst     = "workspace_id = fastly_ngwaf_workspace.rules[0].id; "
		inSecond    = "workspace_id = fastly_ngwaf_workspace.rules[1].id; "
		plain       = `description = ""; enabled = true; condition { field = "path"; operator = "equals"; value = "" }; `
		excludes    = `type = "signal"; action { type = "exclude_signal"; signal = "SQLI" }`
		blocks      = `type = "request"; action { type = "block" }`
		limits      = `type = "rate_limit"; action { type = "log_request"; signal = fastly_ngwaf_account_signal.rules[0].reference_id }; `
		workspaceID = "fastly_ngwaf_workspace.rules[%d].id"
	)
	first, firstHeld := everyRuleCondition(0)
	second, secondHeld := everyRuleCondition(1)
	// requestStages takes what each scope adds to the three stages: its arguments, and what Fastly must hold.
	requestStages := func(added ...lifecycleStage) []lifecycleStage {
		stages := []lifecycleStage{{
			Config: plain,
			Holds: `description = null; enabled = true; group_operator = "all"; request_logging = "sampled"; expires_at = null
				conditions = [{ type = "single", field = "path", value = null }]`,
		}, {
			Config: `description = "a & é"; enabled = false; group_operator = "all"; request_logging = "sampled"; expires_at = "2099-01-01T01:00:00+01:00"; ` + first,
			Holds:  `description = "a & é"; enabled = false; expires_at = "2099-01-01T00:00:00Z"; ` + firstHeld,
		}, {
			Config: `description = "second"; enabled = true; group_operator = "any"; request_logging = "none"; expires_at = "2098-01-01T00:00:00Z"; ` + second,
			Holds:  `description = "second"; enabled = true; group_operator = "any"; request_logging = "none"; expires_at = "2098-01-01T00:00:00Z"; ` + secondHeld,
		}}
		for i, stage := range stages {
			stages[i] = lifecycleStage{Config: `type = "request"; ` + stage.Config + added[i].Config, Holds: expandHCL("{ " + stage.Holds + "; " + added[i].Holds + " }")}
		}
		return stages
	}
	groupedStages := func(scope string) []lifecycleStage {
		return []lifecycleStage{
			{Config: scope + plain + blocks, Holds: `{ conditions = [{ type = "single" }] }`},
			{Config: scope + fixture.BlockingRule + `; group_condition { group_operator = "any"; ` + fixture.OnLoginPath + " }", Holds: `{ conditions = [{ type = "group" }] }`},
		}
	}
	limitByPayload := func(signal string) lifecycleStage {
		identifier := fmt.Sprintf(`{ type = "signal_payload"; signal = %q }`, signal)
		return lifecycleStage{
			Config: inFirst + plain + limits + `rate_limit { signal = "corp.rules-0"; threshold = 1; interval = 60; duration = 300; client_identifiers ` + identifier + " }",
			Holds:  expandHCL(`{ rate_limit = { client_identifiers = [` + identifier + `] } }`),
		}
	}
	onAccount := func(name string, stages ...lifecycleStage) lifecycleRow {
		return lifecycleRow{Type: "fastly_ngwaf_account_rule", Name: name, Path: fixture.AccountRulesPath + "/{id}", Stages: stages}
	}
	inWorkspace := func(name string, stages ...lifecycleStage) lifecycleRow {
		return lifecycleRow{
			Type: "fastly_ngwaf_workspace_rule", Name: name, Path: fixture.WorkspaceRulesPath("{workspace_id}") + "/{id}", ImportID: "{workspace_id}/{id}", Stages: stages,
		}
	}
	both := fmt.Sprintf("["+workspaceID+", "+workspaceID+"]", 1, 0)
	one := fmt.Sprintf("["+workspaceID+"]", 1)

	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name: "rules",
		Needs: `resource "fastly_ngwaf_workspace" "rules" { count = 2; name = "rules${count.index}"; description = "rules"; mode = "log"; attack_signal_thresholds {} }
			resource "fastly_ngwaf_account_signal" "rules" { count = 2; name = "rules ${count.index}"; applies_to = ["*"] }`,
		Rows: []lifecycleRow{
			onAccount("row", requestStages(lifecycleStage{
				Config: `applies_to = ` + one + `; action { type = "allow" }`,
				Holds:  `scope = { applies_to = ` + one + ` }; actions = [{ type = "allow", signal = null }]`,
			}, lifecycleStage{
				Config: `applies_to = ` + both + `; action { type = "add_signal"; signal = fastly_ngwaf_account_signal.rules[0].reference_id }`,
				Holds:  `scope = { applies_to = toset(` + both + `) }; actions = [{ type = "add_signal", signal = "corp.rules-0" }]`,
			}, lifecycleStage{
				Config: `applies_to = ["*"]; action { type = "add_signal"; signal = fastly_ngwaf_account_signal.rules[1].reference_id }; action { type = "block" }`,
				Holds:  `scope = { applies_to = ["*"] }; actions = [{ signal = "corp.rules-1" }, { type = "block" }]`,
			})...),
			onAccount("grouped", groupedStages(`applies_to = ["*"]; `)...),
			inWorkspace("grouped", groupedStages(inFirst)...),
			onAccount("retyped",
				lifecycleStage{Config: `applies_to = ["*"]; ` + plain + blocks, Holds: `{ type = "request" }`, Replaces: []string{"type"}},
				lifecycleStage{Config: `applies_to = ["*"]; ` + plain + excludes, Holds: `{ type = "signal" }`, Replaces: []string{"type"}}),
			inWorkspace("row", requestStages(lifecycleStage{
				Config: inFirst + `action { type = "block" }`,
				Holds:  `actions = [{ type = "block", response_code = null, redirect_url = null }]`,
			}, lifecycleStage{
				Config: inFirst + `action { type = "block"; response_code = 301; redirect_url = "https://a.example/?b&c" }`,
				Holds:  `actions = [{ response_code = 301, redirect_url = "https://a.example/?b&c" }]`,
			}, lifecycleStage{
				Config: inFirst + `action { type = "block"; response_code = 302; redirect_url = "https://b.example/" }`,
				Holds:  `actions = [{ response_code = 302, redirect_url = "https://b.example/" }]`,
			})...),
			inWorkspace("challenge", lifecycleStage{
				Config: inFirst + plain + `type = "request"; action { type = "browser_challenge" }`,
				Holds:  `{ actions = [{ type = "browser_challenge", allow_interactive = false, signal = null }] }`,
			}, lifecycleStage{
				Config: inFirst + plain + `type = "request"; action { type = "browser_challenge"; allow_interactive = true; signal = fastly_ngwaf_account_signal.rules[0].id }`,
				Holds:  `{ actions = [{ allow_interactive = true, signal = "corp.rules-0" }] }`,
			}, lifecycleStage{
				Config: inFirst + plain + `type = "request"; action { type = "browser_challenge"; allow_interactive = false; signal = fastly_ngwaf_account_signal.rules[1].id }`,
				Holds:  `{ actions = [{ allow_interactive = false, signal = "corp.rules-1" }] }`,
			}),
			inWorkspace("deception",
				lifecycleStage{Config: inFirst + plain + `type = "request"; action { type = "allow" }`, Holds: `{ actions = [{ type = "allow", deception_type = null }] }`},
				lifecycleStage{Config: inFirst + plain + `type = "request"; action { type = "deception"; deception_type = "ato" }`, Holds: `{ actions = [{ deception_type = "ato" }] }`},
				lifecycleStage{
					Config: inFirst + plain + `type = "request"; action { type = "deception"; deception_type = "invalid_login_response" }`,
					Holds:  `{ actions = [{ deception_type = "invalid_login_response" }] }`,
				}),
			inWorkspace("limit", lifecycleStage{
				Config: inFirst + plain + limits + `rate_limit { signal = "corp.rules-0"; threshold = 1; interval = 60; duration = 300
					client_identifiers { type = "signal_payload"; signal = "corp.rules-1" } }`,
				Holds: `{ rate_limit = { signal = "corp.rules-0", threshold = 1, interval = 60, duration = 300
					client_identifiers = [{ type = "signal_payload", signal = "corp.rules-1", name = null, key = null }] } }`,
			}, lifecycleStage{
				Config: inFirst + plain + limits + `rate_limit { signal = "corp.rules-1"; threshold = 100000; interval = 3600; duration = 86400
					client_identifiers { type = "request_header"; name = "A"; key = "a" }; client_identifiers { type = "ip" } }`,
				Holds: `{ rate_limit = { signal = "corp.rules-1", threshold = 100000, interval = 3600, duration = 86400
					client_identifiers = toset([{ type = "ip", name = null, key = null }, { type = "request_header", name = "A", key = "a" }]) } }`,
			}, lifecycleStage{
				Config: inFirst + plain + limits + `rate_limit { signal = "corp.rules-1"; threshold = 2; interval = 600; duration = 600
					client_identifiers { type = "request_header"; name = "B"; key = "b" } }`,
				Holds: `{ rate_limit = { client_identifiers = [{ type = "request_header", name = "B", key = "b", signal = null }] } }`,
			}),
			inWorkspace("payload", limitByPayload("corp.rules-0"), limitByPayload("corp.rules-1")),
			inWorkspace("retyped", lifecycleStage{
				Config: inFirst + plain + blocks, Holds: `{ type = "request", rate_limit = null }`, Replaces: []string{"workspace_id"},
			}, lifecycleStage{
				Config: inFirst + plain + limits + `rate_limit { signal = "corp.rules-0"; threshold = 5; interval = 60; duration = 300; client_identifiers { type = "ip" } }`,
				Holds:  `{ type = "rate_limit", rate_limit = { threshold = 5 } }`, Replaces: []string{"type"},
			}, lifecycleStage{
				Config: inSecond + plain + blocks, Holds: `{ type = "request", rate_limit = null, scope = { applies_to = ` + one + ` } }`, Replaces: []string{"type", "workspace_id", "rate_limit"},
			}),
		},
	})
}
