package ngwaf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	removed         = resourcetest.Removed
	workspaceConfig = `name = "site", description = "", mode = "block", attack_signal_thresholds = [{}], `
	inWorkspace     = "workspace_id = workspace, "
	ruleType        = "fastly_ngwaf_workspace_rule"
	request         = inWorkspace + `type = "request", description = "d", enabled = true, `
	blocks          = `action = [{ type = "block" }], `
	onPath          = `condition = [{ field = "path", operator = "equals", value = "/s3cret" }], `
)

func withWorkspace(t *testing.T) (*resourcetest.Account, *resourcetest.Resource) {
	a := resourcetest.New(t, Types())
	r := a.Create("fastly_ngwaf_workspace", workspaceConfig)
	a.Vars["workspace"] = r.Get("id")
	return a, r
}

func TestAWorkspaceThatHoldsAnythingNeedsForceDestroy(t *testing.T) {
	for _, row := range []struct{ resourceType, config, problem string }{
		{"workspace_rule", request + blocks + onPath, "rules (1)"},
		{"workspace_list", inWorkspace + `name = "list", type = "ip", entries = ["10.0.0.2 # b", "", "10.0.0.1"]`, "lists (1)"},
		{"workspace_signal", inWorkspace + `name = "signal"`, "signals (1)"},
		{"redaction", inWorkspace + `field = "Token", type = "request_header"`, "redactions (1)"},
		{"thresholds", inWorkspace + `name = "limit", action = "log", enabled = true, signal = "SQLI", interval = 60, limit = 5, duration = 60, dont_notify = false`, "thresholds (1)"},
		{"alert_slack_integration", inWorkspace + `webhook = "https://hooks.slack.com/s3cret"`, "alerts (1)"},
		{"account_rule", `applies_to = [workspace], type = "request", description = "d", enabled = true, ` + blocks + onPath, "DELETE"},
	} {
		t.Run(row.resourceType, func(t *testing.T) {
			a, r := withWorkspace(t)
			a.Resource("fastly_ngwaf_" + row.resourceType).Converges(row.config)
			r.Apply(removed).Fails(row.problem)
			if row.resourceType != "account_rule" {
				r.Converges(workspaceConfig + "force_destroy = true")
				r.Apply(removed).OK()
			}
		})
	}
}

func TestWhatARuleNamesIsNotDeleted(t *testing.T) {
	const list, signal = `name = "My Name", type = "ip", entries = ["10.0.0.1"]`, `name = "My Name"`
	const inGroup = blocks + `group_condition = [{ group_operator = "any", condition = [{ field = "ip", operator = "not_in_list", value = reference }] }]`
	for _, row := range []struct{ resourceType, config, reference, use string }{
		{"workspace_list", inWorkspace + list, "site.my-name", inGroup},
		{"account_list", list, "corp.my-name", inGroup},
		{"workspace_signal", inWorkspace + signal, "site.my-name", onPath + `action = [{ type = "add_signal", signal = reference }]`},
		{"account_signal", `applies_to = ["*"], ` + signal, "corp.my-name", blocks + `multival_condition = [{ field = "signal", operator = "exists", group_operator = "all",
			condition = [{ field = "signal_id", operator = "equals", value = reference }] }]`},
	} {
		t.Run(row.resourceType, func(t *testing.T) {
			a, _ := withWorkspace(t)
			a.Vars["reference"] = row.reference
			r, user := a.Resource("fastly_ngwaf_"+row.resourceType), a.Resource(ruleType)
			assert.Equal(t, row.reference, r.Apply(row.config).OK().Planned.Get("reference_id"))
			a.Resource("fastly_ngwaf_" + row.resourceType).Apply(row.config).Refused("already has this object")
			user.Converges(request + row.use)
			r.Apply(removed).Fails("the rule " + user.Get("id") + " still uses it")
			a.Fail("GET", "/${workspace}/rules", emulator.Fault{Status: 403})
			r.Apply(removed).Fails("403")
			a.Inject(nil)
			user.Apply(removed).OK()
			r.Apply(removed).OK()
		})
	}
}

func TestWhatAPlanRefusesOrWarnsOf(t *testing.T) {
	a, _ := withWorkspace(t)
	for _, row := range []struct{ resourceType, config, problem, warning string }{
		{"workspace_rule", request + blocks, "has no conditions", ""},
		{"workspace_rule", request + blocks + "condition = unknown", "", ""},
		{"workspace_rule", request + blocks + `group_condition = [{ group_operator = "any" }]`, "is empty", ""},
		{"workspace_rule", request + onPath + `action = [{ type = "add_signal" }]`, "", "needs signal"},
		{"workspace_rule", request + onPath + blocks + `expires_at = "tomorrow"`, "RFC 3339", ""},
		{"workspace_rule", request + onPath + blocks + `type = "rate_limit"`, "no rate_limit block", ""},
		{"workspace_rule", request + blocks + `type = "templated_signal"`, "cannot have a description", ""},
		{"account_list", `name = "l", type = "ip", entries = ["10.0.0.0/8", "s3cret"]`, "entries[1] is not an IP", ""},
		{"account_rule", `applies_to = ["*", "a"], type = "request", description = "d", enabled = true, ` + blocks + onPath, "", "applies_to"},
		{"workspace_rule", request + onPath + `action = [{ type = "block_signal" }]`, "", "needs signal"},
		{"workspace_rule", request + blocks + "type = unknown", "", ""},
		{"workspace_signal", inWorkspace + `name = "ab"`, "has 2 characters", ""},
		{"account_list", `name = "l", type = "ip", entries = unknown`, "", ""},
		{"account_list", `name = "l", type = "ip", entries = ["# only a comment"]`, "at least one entry", ""},
		{"workspace_signal", inWorkspace + `name = "a_b"`, "a character that Fastly refuses", ""},
		{"workspace", workspaceConfig + `default_blocking_response_code = 303`, "301 or 302", ""},
		{"virtual_patches", inWorkspace + `virtual_patch_id = "CVE-0", action = "log", enabled = true`, "no such virtual patch", ""},
	} {
		a.Resource("fastly_ngwaf_" + row.resourceType).Plan(row.config).Fails(row.problem).Warns(row.warning).Hides("s3cret")
	}
}

func TestAnUpdateOfARuleSendsOnlyWhatItMust(t *testing.T) {
	const expiry = `expires_at = "2099-01-01T01:00:00+01:00", `
	a, _ := withWorkspace(t)
	r := a.Resource(ruleType)
	a.Fail("POST", "/rules", emulator.Fault{Status: 503, AfterEffect: true})
	a.ResetRequests()
	r.Converges(request + blocks + onPath + expiry)
	assert.Len(t, a.Writes(), 1, "a rule whose reply was lost is found, and not created again")
	r.Converges(request + blocks + onPath + expiry + "enabled = false")
	assert.NotRegexp(t, "conditions|expires_at", a.Writes()[0])
	r.Converges(request + blocks + onPath)
	r.Converges(request + onPath + `action = [{ type = "browser_challenge" }, { type = "block", response_code = 302, redirect_url = "/" }]`)

	a.Fail("POST", "/rules", emulator.Fault{Status: 400, Body: `{"title":"bad /s3cret"}`})
	a.Resource(ruleType).Apply(request + blocks + onPath).Fails("bad").Hides("s3cret")
}

func TestAChangeThatAnUpdateCannotMakeReplacesARule(t *testing.T) {
	a, _ := withWorkspace(t)
	busy := a.Create("fastly_ngwaf_workspace_signal", inWorkspace+`name = "busy"`)
	const limited = request + onPath + `type = "rate_limit", action = [{ type = "block_signal" }],
		rate_limit = [{ signal = "site.busy", threshold = %d, interval = 60, duration = 300, client_identifiers = [{ type = "ip" }] }]`
	r := a.Resource(ruleType)
	r.Converges(fmt.Sprintf(limited, 5))
	assert.False(t, r.Plan(fmt.Sprintf(limited, 6)).OK().Replaces)
	assert.Contains(t, a.Writes()[2], `{"type":"block_signal","signal":"site.busy"}`)
	busy.Apply(removed).Fails("still uses it")
	const templated = request + onPath + `type = "templated_signal", description = "", action = [{ type = "templated_signal", signal = "LOGINATTEMPT" }], `
	assert.True(t, a.Create(ruleType, templated).Plan(templated+"enabled = false").OK().Replaces)
}

func TestAWriteOnlySecretStaysOutOfState(t *testing.T) {
	const slack, config = "fastly_ngwaf_alert_slack_integration", inWorkspace + `webhook_wo = "https://hooks.slack.com/s3cret-%d", webhook_wo_version = %[1]d`
	a, _ := withWorkspace(t)
	r, imported := a.Create(slack, fmt.Sprintf(config, 1)), a.Resource(slack)
	a.Vars["alert"] = r.Get("id")
	r.Converges(fmt.Sprintf(config, 2))
	assert.Contains(t, a.Send("GET /ngwaf/v1/workspaces/${workspace}/alerts/${alert}"), "s3cret-2")
	imported.Import("${workspace}/${alert}/0").Fails("not of the form")
	imported.Import("${workspace}/${alert}/2").OK()
	assert.NotContains(t, r.Get("")+imported.Get(""), "s3cret")
	a.Resource("fastly_ngwaf_alert_webhook_integration").Import("${workspace}/${alert}").Fails("Import it as a " + slack)

	a.Fail("PATCH", "", emulator.Fault{Status: 400, Body: `{"title":"bad https://hooks.slack.com/s3cret-2 https://hooks.slack.com/s3cret-3"}`})
	r.Apply(fmt.Sprintf(config, 3)).Fails("bad").Hides("s3cret")
}

func TestADestroyTurnsOffAPatchUnlessThisApplyHasSetIt(t *testing.T) {
	const patchType, config = "fastly_ngwaf_virtual_patches", inWorkspace + `virtual_patch_id = "cve-2017-5638", action = "block", enabled = true`
	const read = "GET /ngwaf/v1/workspaces/${workspace}/virtual-patches/CVE-2017-5638"
	a, _ := withWorkspace(t)
	old, next := a.Create(patchType, config), a.Resource(patchType)
	a.ApplyUnplanned(next.To(config), old.To(removed)).OK()
	assert.Contains(t, a.Send(read), `"enabled":true`)
	next.Apply(removed).OK()
	assert.Contains(t, a.Send(read), `"enabled":false`)
}

func TestAListKeepsItsSpellingAndShowsDrift(t *testing.T) {
	written := []string{"10.0.0.2 # b", "# a comment", "10.0.0.1\r", "10.0.0.1", "10.0.0.3"}
	assert.Equal(t, []string{"10.0.0.2 # b", "10.0.0.1", "10.0.0.3"}, cleanElements(written, listType("ip").toSend))
	assert.Equal(t, append(written[:4:4], "10.0.0.9"), keepWrittenOrder(written, []string{"10.0.0.9", "10.0.0.1", "10.0.0.2"}, listType("ip").normalize))
	assert.Equal(t, " A # b ", listType("string").normalize(" A # b \r\n"))
	assert.Empty(t, workspaceScope.referenceIDOf("two  spaces"))
}

func TestAnAlertIsToldFromOthersByItsKindAndItsSecret(t *testing.T) {
	const slack = "fastly_ngwaf_alert_slack_integration"
	a, _ := withWorkspace(t)
	r := a.Create(slack, inWorkspace+`webhook = "https://hooks.slack.com/ours"`)
	a.Vars["alert"] = r.Get("id")
	a.Send(`PATCH /ngwaf/v1/workspaces/${workspace}/alerts/${alert} {"config":{"webhook":"https://hooks.slack.com/theirs"},"events":["flag"]}`)
	assert.True(t, r.Plan(inWorkspace+`webhook = "https://hooks.slack.com/ours"`).OK().Changes)
	assert.False(t, alertCollection().Matches(alert{Config: map[string]any{"webhook": "ours"}}, alert{Config: map[string]any{"webhook": "theirs"}}))

	other := a.Create("fastly_ngwaf_alert_webhook_integration", inWorkspace+`webhook = "https://example.com/"`)
	listed := a.Read(slack, inWorkspace).OK().Planned.Get("")
	assert.Contains(t, listed, r.Get("id"))
	assert.NotContains(t, listed, other.Get("id"))
}

func TestTheWorkspacesOfAnAccountsRuleAreCheckedAtFastly(t *testing.T) {
	const rule = `type = "request", description = "d", enabled = true, ` + blocks + onPath
	a, _ := withWorkspace(t)
	a.Vars["other"] = a.Create("fastly_ngwaf_workspace", workspaceConfig+`name = "other"`).Get("id")
	r := a.Create("fastly_ngwaf_account_rule", rule+`applies_to = [workspace, other]`)
	assert.False(t, r.Plan(rule+`applies_to = [other, workspace]`).OK().Changes)
	assert.NotContains(t, a.Read("fastly_ngwaf_workspace_rules", inWorkspace).OK().Planned.Get(""), r.Get("id"))
	imported := a.Resource("fastly_ngwaf_account_rule")
	imported.Import(r.Get("id")).OK()
	assert.Contains(t, imported.Get("applies_to"), a.Vars["other"])
}

func TestAThresholdThatReadsBackWithZerosHasTheDefaults(t *testing.T) {
	a, _ := withWorkspace(t)
	a.Make("threshold", `POST /ngwaf/v1/workspaces/${workspace}/thresholds {"name":"now","signal":"SQLI","action":"block_immediately"}`)
	assert.Contains(t, a.Send("GET /ngwaf/v1/workspaces/${workspace}/thresholds/${threshold}"), `"limit":0`)
	r := a.Resource("fastly_ngwaf_thresholds")
	r.Import("${workspace}/${threshold}").OK()
	const config = inWorkspace + `name = "now", signal = "SQLI", action = "block_immediately", enabled = false, dont_notify = false, interval = 3600, `
	assert.False(t, r.Plan(config+"limit = 10").OK().Changes)
	r.Plan(config + "limit = 100000").OK() // Fastly's own clients disagree about the highest limit.
}

func TestAListFromAFileHasNoByteOrderMark(t *testing.T) {
	for listType, entry := range map[string]string{"string": "a", "wildcard": "a*", "ip": "10.0.0.1", "country": "NL", "signal": "SQLI"} {
		a, _ := withWorkspace(t)
		config := inWorkspace + fmt.Sprintf(`name = "list", type = %q, entries = ["\uFEFF%s\r", "\r", ""]`, listType, entry)
		r := a.Resource("fastly_ngwaf_workspace_list")
		r.Converges(config)
		path, clean := "/ngwaf/v1/workspaces/${workspace}/lists/"+r.Get("id"), `"entries":["`+entry+`"]`
		assert.Contains(t, a.Send("GET "+path), clean)
		if listType == "string" {
			// Another provider sends the mark, and the next apply repairs the entry.
			a.Send("PATCH " + path + ` {"entries":["\ufeffa"]}`)
			r.Converges(config)
			assert.Contains(t, a.Send("GET "+path), clean)
		}
	}
}

func TestAWebhookIsReplacedOnlyForANewDescription(t *testing.T) {
	const config, warning = inWorkspace + `webhook = "https://example.com/ours\n", description = `, "The webhook will have a new signing key"
	const alerts = "/ngwaf/v1/workspaces/${workspace}/alerts"
	a, _ := withWorkspace(t)
	r := a.Resource("fastly_ngwaf_alert_webhook_integration")
	signingKey := func() string { return a.Live(alerts + "/" + r.Get("id") + "/signing-key").Get("signing_key") }
	r.Apply(config + `"first"`).OK().Hides(warning)
	firstKey := signingKey()

	// A secret that was changed elsewhere is put back in place, and white space around a description is no change.
	a.Send("PATCH " + alerts + "/" + r.Get("id") + ` {"config":{"webhook":"https://example.com/theirs"},"events":["flag"]}`)
	r.Apply(config + `"first\r\n"`).OK().Hides(warning)
	assert.Equal(t, "https://example.com/ours", a.Live(alerts+"/"+r.Get("id")).Get("config.webhook"))
	assert.Equal(t, firstKey, signingKey())

	r.Apply(config + `"second"`).OK().Warns(warning)
	assert.False(t, r.Plan(config+`"second"`).OK().Changes)
	assert.Equal(t, []string{"second"}, a.Live(alerts).Each("data", "description"))
	assert.Equal(t, "https://example.com/ours", a.Live(alerts+"/"+r.Get("id")).Get("config.webhook"))
	assert.NotEqual(t, firstKey, signingKey())
}

func TestAWorkspaceIsComparedWithWhatFastlyHolds(t *testing.T) {
	const workspaceType = "fastly_ngwaf_workspace"
	a := resourcetest.New(t, Types())
	a.Make("bare", `POST /ngwaf/v1/workspaces {"name":"site","description":"","mode":"block"}`)
	assert.Empty(t, a.Live("/ngwaf/v1/workspaces/${bare}").Each("attack_signal_thresholds", ""))
	r := a.Resource(workspaceType)
	r.Import("${bare}").OK()
	assert.False(t, r.Plan(workspaceConfig).OK().Changes, "no thresholds are the default ones")

	// The emulator ignores an empty list.
	r.Apply(workspaceConfig + `client_ip_headers = ["X-Real-IP"]`).OK()
	r.Apply(workspaceConfig).Fails("another value for client_ip_headers.")

	a.Fail("POST", "", emulator.Fault{Status: 404, Body: `{"title":"This resource does not exist","detail":"Not found"}`})
	a.Resource(workspaceType).Apply(workspaceConfig + `name = "other"`).Fails("Check that the account has the Next-Gen WAF")
}
