package resources

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func newRuleWorkspace(w *acctest.Workspace, name string) (id string) {
	return w.DoJSON("POST", "/ngwaf/v1/workspaces", object{"name": name, "description": name, "mode": "log"}).Text("id")
}

// ruleHCL writes a rule of the workspace, or of the account if workspaceID is empty. The arguments are separated by semicolons.
func ruleHCL(workspaceID, name string, arguments ...string) string {
	resourceType := "fastly_ngwaf_account_rule"
	if workspaceID != "" {
		resourceType, arguments = "fastly_ngwaf_workspace_rule", append(arguments, fmt.Sprintf("workspace_id = %q", workspaceID))
	}
	body := strings.NewReplacer("; ", "\n", "{ ", "{\n", " }", "\n}").Replace(strings.Join(arguments, "\n"))
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", resourceType, name, body)
}

func TestRuleChecks(t *testing.T) {
	w := acctest.New(t)
	const (
		later   = "resource \"terraform_data\" \"later\" {}\n"
		unknown = `condition { field = "path"; operator = "equals"; value = terraform_data.later.id }`
		limited = `type = "rate_limit"; description = ""; enabled = true; ` + fixture.OnLoginPath
	)
	limit := func(arguments string) string {
		return `rate_limit { signal = terraform_data.later.id; ` + arguments + ` }`
	}
	refused := w.PlanFails(later+
		ruleHCL("", "bare", fixture.BlockingRule, `applies_to = ["*"]; expires_at = "tomorrow"`)+
		ruleHCL("w", "group", fixture.BlockingRule, `group_condition { group_operator = "some"; `+unknown+` }`, `group_condition { group_operator = "any" }`)+
		ruleHCL("w", "templated", `type = "templated_signal"; description = "a"; enabled = true; action { type = "templated_signal"; signal = "A" }`)+
		ruleHCL("w", "unlimited", limited, `action { type = "block" }`)+
		ruleHCL("w", "interval", limited, `action { type = "block_signal" }`, limit(`threshold = 0; interval = 61; duration = 300; client_identifiers { type = "ip" }`)),
		"The rule has no conditions", "not a time in RFC 3339 format", "group_condition.0.group_operator to be one of", "block to group_condition.1,",
		"cannot have a description", "The rule has no rate_limit block", "rate_limit.0.interval to be one of", "rate_limit.0.threshold to be in the range")
	assert.Equal(t, 8, strings.Count(refused.Output, "Error: "), refused.Output)
	assert.NotContains(t, refused.Output, "Warning: ")

	warned := w.Plan(later +
		ruleHCL("", "new", fixture.BlockingRule, `applies_to = ["*", "w"]; action { type = "tarpit" }; action { type = "add_signal" }`,
			`condition { field = "asn"; operator = "near"; value = "1" }`, strings.Repeat(unknown+"\n", 10)) +
		ruleHCL("w", "limit", limited, `action { type = "deception" }; action { type = "block" }`,
			limit(`threshold = 1; interval = 60; duration = 10; client_identifiers { type = "ja4" }; client_identifiers { type = "signal_payload" }`)) +
		ruleHCL("w", "stray", fixture.BlockingRule, fixture.OnLoginPath, limit(`threshold = 1; interval = 60; duration = 300; client_identifiers { type = "ip" }`)))
	for _, phrase := range []string{
		"action.1.type has a value that", "condition.0.field has a value that", "condition.0.operator has a value that", "The rule has 11 conditions", `Give either "*" alone`,
		"action block of type add_signal", "That type needs deception_type", "exactly one action", "refuse rate_limit.0.duration", "type has a value that",
		"client_identifiers block of type signal_payload", `two of which one has type = "ip"`, "refuse or ignore the rate_limit block",
	} {
		assert.Contains(t, warned.Text(), phrase)
	}
}

func TestRulesWithUnknownValues(t *testing.T) {
	w := acctest.New(t)
	id, other := newRuleWorkspace(w, "first"), newRuleWorkspace(w, "second")
	const each = `dynamic "condition" { for_each = terraform_data.later.output.paths; content { field = "path"; operator = "equals"; value = condition.value } }`
	config := func(paths, appliesTo string, enabled bool) string {
		return fmt.Sprintf("resource \"terraform_data\" \"later\" {\ninput = { paths = %s, other = %q, templated = true, operator = %q }\n}\n",
			paths, other, map[bool]string{false: "all", true: "any"}[enabled]) +
			ruleHCL(id, "top", fixture.BlockingRule, each, "group_operator = terraform_data.later.output.operator") +
			ruleHCL(id, "templated", `type = "templated_signal"; description = ""; enabled = terraform_data.later.output.templated`,
				`action { type = "templated_signal"; signal = "AWS-SSRF" }`) +
			ruleHCL("", "nested", fixture.BlockingRule, "applies_to = "+appliesTo, `group_condition { group_operator = "any"; `+each+` }`) +
			ruleHCL(id, "groups", fixture.BlockingRule, `dynamic "group_condition" { for_each = terraform_data.later.output.paths`,
				`content { group_operator = "any"; `+each+` } }`)
	}
	stored := func(name string) acctest.JSON {
		return w.Get(fixture.WorkspaceRulesPath(id) + "/" + w.IDOf("fastly_ngwaf_workspace_rule."+name))
	}
	assert.NotContains(t, w.ApplyOnly(config(`["/a", "/b"]`, fmt.Sprintf("[%q, terraform_data.later.output.other]", id), false)).Output, "Warning: ")
	assert.Equal(t, []string{"/a", "/b"}, stored("top").At("conditions").Each("value"))
	assert.Len(t, stored("groups").At("conditions").Items(), 2)

	w.Apply(config(`["/c"]`, fmt.Sprintf("[terraform_data.later.output.other, %q]", id), true))
	assert.Equal(t, []string{"/c"}, stored("top").At("conditions").Each("value"))
	assert.Equal(t, "any", stored("top").Text("group_operator"))
	assert.Equal(t, "true", stored("templated").Text("enabled"))
	assert.Equal(t, []string{"/c"}, w.Get(fixture.AccountRulesPath).At("data", "0", "conditions", "0", "conditions").Each("value"))

	w.Emulator().ResetRequests()
	w.ApplyFails(config(`[]`, fmt.Sprintf("[%q]", id), true), "The rule has no conditions", "A group_condition is empty")
	assert.NotContains(t, strings.Join(w.Writes(), "\n"), "PATCH")
}

func TestRuleEditsThatFastlyTreatsSpecially(t *testing.T) {
	w := acctest.New(t)
	id, other := newRuleWorkspace(w, "first"), newRuleWorkspace(w, "second")
	w.DoJSON("POST", "/ngwaf/v1/workspaces/"+id+"/signals", object{"name": "counted", "description": ""})
	config := func(description, signal, expiry string, appliesTo ...string) string {
		common := fmt.Sprintf("description = %q; enabled = true; %s", description, fixture.OnLoginPath)
		return ruleHCL(id, "deception", common, `type = "request"; action { type = "deception"; deception_type = "ato" }`) +
			ruleHCL(id, "challenge", common, `type = "request"; action { type = "browser_challenge"; allow_interactive = true }`) +
			ruleHCL(id, "limit", common, `type = "rate_limit"; request_logging = "none"; action { type = "block_signal" }`,
				`rate_limit { signal = "site.counted"; threshold = 1; interval = 60; duration = 300; client_identifiers { type = "ip" } }`) +
			ruleHCL(id, "templated", fmt.Sprintf(`type = "templated_signal"; description = ""; enabled = true; action { type = "templated_signal"; signal = %q }`, signal)) +
			ruleHCL(id, "expiring", fixture.BlockingRule, fixture.OnLoginPath, "expires_at = "+expiry) +
			ruleHCL("", "both", fixture.BlockingRule, fixture.OnLoginPath, `applies_to = ["`+strings.Join(appliesTo, `", "`)+`"]`)
	}
	stored := func(name string) acctest.JSON {
		return w.Get(fixture.WorkspaceRulesPath(id) + "/" + w.IDOf("fastly_ngwaf_workspace_rule."+name))
	}
	w.Apply(config("old", "AWS-SSRF", `"2001-01-01t01:00:00.5+01:00\n"`, id, other))
	assert.Equal(t, []string{"false", "2001-01-01T00:00:00Z"}, []string{stored("expiring").Text("enabled"), stored("expiring").Text("expires_at")})

	w.Emulator().ResetRequests()
	applied := w.Apply(config("new", "LOGINATTEMPT", "null", other, id))
	assert.Contains(t, applied.Output, "1 added, 4 changed, 1 destroyed")
	assert.Equal(t, "ato", stored("deception").Text("actions", "0", "deception_type"))
	assert.Equal(t, "true", stored("challenge").Text("actions", "0", "allow_interactive"))
	assert.Equal(t, "site.counted", stored("limit").Text("actions", "0", "signal"))
	assert.Equal(t, "LOGINATTEMPT", stored("templated").Text("actions", "0", "signal"))
	assert.Equal(t, []string{"true", ""}, []string{stored("expiring").Text("enabled"), stored("expiring").Text("expires_at")})
	for _, request := range w.Emulator().Requests() {
		if request.Method == http.MethodPatch {
			assert.NotContains(t, request.Body, `"conditions"`, "conditions that did not change may include some that no block can hold")
		}
	}

	// The emulator holds neither a rate limit on a request rule nor a condition of a new shape, so these replies are injected.
	odd := func(name string, change func(rule object)) (path, body string) {
		rule := stored(name).Value.(object)
		change(rule)
		encoded, err := json.Marshal(rule)
		require.NoError(t, err)
		return fixture.WorkspaceRulesPath(id) + "/" + rule["id"].(string), string(encoded)
	}
	limitedPath, limited := odd("challenge", func(rule object) { rule["rate_limit"] = stored("limit").At("rate_limit").Value })
	newShapePath, newShape := odd("deception", func(rule object) {
		rule["conditions"] = append(rule["conditions"].([]any), object{"type": "script"})
	})
	stuckPath, stuck := odd("expiring", func(rule object) { rule["expires_at"] = "2099-01-01T00:00:00Z" })
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if body, found := map[string]string{limitedPath: limited, newShapePath: newShape, stuckPath: stuck}[r.Path]; found && !r.IsWrite() {
			return &emulator.Fault{Body: body}
		}
		return nil
	})
	applied = w.ApplyFails(w.Read("main.tf"), "another value for expires_at")
	assert.Contains(t, applied.Output, "fastly_ngwaf_workspace_rule.challenge must be replaced")
}

// Each create fails twice: first with no effect while someone else adds a similar rule, and then with its reply lost.
func TestIdenticalRulesSurviveLostReplies(t *testing.T) {
	w := acctest.New(t)
	id := newRuleWorkspace(w, "first")
	rules := fixture.WorkspaceRulesPath(id)
	older := w.DoJSON("POST", rules, fixture.BlockingRuleJSON("workspace", id, "/login")).Text("id")
	var posts atomic.Int32
	w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method != http.MethodPost {
			return nil
		}
		takesEffect := posts.Add(1)%2 == 0
		if !takesEffect {
			w.DoJSON("POST", rules, fixture.BlockingRuleJSON("workspace", id, "/elsewhere"))
			w.DoJSON("POST", fixture.AccountRulesPath, fixture.BlockingRuleJSON("account", id, "/login"))
		}
		return &emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: takesEffect}
	})
	w.ApplyOnly(ruleHCL(id, "a", fixture.BlockingRule, fixture.OnLoginPath) + ruleHCL(id, "b", fixture.BlockingRule, fixture.OnLoginPath) + ruleHCL(id, "c", fixture.BlockingRule, fixture.OnLoginPath))

	var onLogin []string
	for _, rule := range w.Get(rules).At("data").Items() {
		if rule.Text("scope", "type") == "workspace" && rule.Text("conditions", "0", "value") == "/login" {
			onLogin = append(onLogin, rule.Text("id"))
		}
	}
	const address = "fastly_ngwaf_workspace_rule."
	assert.ElementsMatch(t, []string{older, w.IDOf(address + "a"), w.IDOf(address + "b"), w.IDOf(address + "c")}, onLogin)
}

func TestRuleDataSourcesReadEveryPage(t *testing.T) {
	w := acctest.New(t)
	id := newRuleWorkspace(w, "first")
	created := map[string][]string{}
	for i := range 250 {
		for scope, path := range map[string]string{"workspace": fixture.WorkspaceRulesPath(id), "account": fixture.AccountRulesPath} {
			created[scope] = append(created[scope], w.DoJSON("POST", path, fixture.BlockingRuleJSON(scope, id, fmt.Sprint("/", i))).Text("id"))
		}
	}
	w.ApplyOnly(fmt.Sprintf("data \"fastly_ngwaf_account_rules\" \"all\" {}\ndata \"fastly_ngwaf_workspace_rules\" \"all\" { workspace_id = %q }", id))
	for scope, ids := range created {
		var listed []string
		rules := w.State("data.fastly_ngwaf_" + scope + "_rules.all").At("rules")
		for _, rule := range rules.Items() {
			listed = append(listed, rule.Text("id"))
		}
		assert.Equal(t, ids, listed, scope)
		last := rules.At("249")
		assert.Equal(t, []string{"request", "same", "true"}, []string{last.Text("type"), last.Text("description"), last.Text("enabled")})
		assert.Regexp(t, `^([\d-]{10}T[\d:]{8}Z){2}$`, last.Text("created_at")+last.Text("updated_at"))
	}
}
