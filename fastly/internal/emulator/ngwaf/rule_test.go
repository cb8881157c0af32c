package ngwaf_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var sampleCondition = rest.JSON{"type": "single", "field": "path", "operator": "equals", "value": "/login"}

func sampleRule(scopeType string, appliesTo ...string) rest.JSON {
	return rest.JSON{
		"type": "request", "scope": rest.JSON{"type": scopeType, "applies_to": appliesTo},
		"conditions": []rest.JSON{sampleCondition}, "actions": []rest.JSON{{"type": "block"}},
	}
}

func TestRuleDefaultsAndUpdates(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	c, id, workspace := newWorkspaceClient(t, emulator.Options{Now: func() time.Time { return now }})
	body := sampleRule("workspace", id)
	rule := c.Create(workspace+"/rules", apitest.WithMembers(body, rest.JSON{
		"group_operator": "", "request_logging": "", "actions": []rest.JSON{{"type": "block", "signal": "", "response_code": 0, "redirect_url": ""}},
	}))
	assert.Regexp(t, `/[0-9a-f]{24}$`, rule)
	c.Get(rule).Has(rest.JSON{"group_operator": "all", "request_logging": "sampled", "enabled": false, "actions": body["actions"]})

	c.Patch(rule, apitest.WithMembers(body, rest.JSON{"group_operator": "any", "enabled": true, "expires_at": "2030-01-01T03:00:00+02:00"})).OK()
	c.Patch(rule, apitest.WithMembers(body, rest.JSON{"group_operator": ""})).Has(rest.JSON{"group_operator": "any", "enabled": true, "expires_at": "2030-01-01T01:00:00Z"})
	now = now.Add(time.Hour)
	c.Get(rule).Has(rest.JSON{"enabled": false})
	c.Patch(rule, rest.JSON{"enabled": true}).Refused(400, "'scope'")
	c.Patch(rule, apitest.WithMembers(body, rest.JSON{"type": "signal"})).Refused(400, "'type' cannot be changed")

	templated := apitest.WithMembers(body, rest.JSON{"type": "templated_signal", "actions": []rest.JSON{{"type": "templated_signal", "signal": "LOGINATTEMPT"}}})
	rule = c.Create(workspace+"/rules", templated)
	c.Patch(rule, templated).Refused(400, "expect no actions")
	c.Patch(rule, apitest.WithMembers(templated, rest.JSON{"actions": nil})).Has(rest.JSON{"actions": templated["actions"]})
}

func TestInvalidRulesAreRefused(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, emulator.Options{})
	c.Create(workspace+"/signals", rest.JSON{"name": "held"})
	condition := func(changes rest.JSON) rest.JSON {
		return rest.JSON{"conditions": []rest.JSON{apitest.WithMembers(sampleCondition, changes)}}
	}
	action := func(a rest.JSON) rest.JSON { return rest.JSON{"actions": []rest.JSON{a}} }
	rateLimit := func(changes rest.JSON) rest.JSON {
		return rest.JSON{"type": "rate_limit", "rate_limit": apitest.WithMembers(rest.JSON{"signal": "site.held", "threshold": 1, "interval": 60, "duration": 300}, changes)}
	}
	identifiers := func(all ...rest.JSON) rest.JSON { return rateLimit(rest.JSON{"client_identifiers": all}) }
	cookie := rest.JSON{"type": "request_cookie", "name": "session"}
	for reason, changes := range map[string]rest.JSON{
		"'conditions' is required":        {"conditions": []rest.JSON{}},
		"at most 10":                      {"conditions": slices.Repeat([]rest.JSON{sampleCondition}, 11)},
		"Invalid value for 'conditions'":  condition(rest.JSON{"value": 404}),
		"'value_int' for 'field'":         condition(rest.JSON{"field": "value_int"}),
		"'exists' for 'operator'":         condition(rest.JSON{"operator": "exists"}),
		"'group' for 'type'":              condition(rest.JSON{"type": "group", "group_operator": "any", "conditions": []rest.JSON{{"type": "group"}}}),
		"Cannot find list 'bare'":         condition(rest.JSON{"operator": "in_list", "value": "bare"}),
		"'actions' is required":           {"actions": []rest.JSON{}},
		"'signal' is required":            action(rest.JSON{"type": "add_signal"}),
		"Cannot find signal 'held'":       action(rest.JSON{"type": "add_signal", "signal": "held"}),
		"Cannot find signal 'corp.held'":  action(rest.JSON{"type": "add_signal", "signal": "corp.held"}),
		"'allow_interactive' is required": action(rest.JSON{"type": "browser_challenge"}),
		"'deception_type'":                action(rest.JSON{"type": "deception"}),
		"301, 302":                        action(rest.JSON{"type": "block", "response_code": 200}),
		"needs 'rate_limit'":              {"type": "rate_limit"},
		"Only a rate_limit rule":          apitest.WithMembers(rateLimit(nil), rest.JSON{"type": "request"}),
		"a custom signal":                 rateLimit(rest.JSON{"signal": "SQLI"}),
		"'duration'":                      rateLimit(rest.JSON{"duration": 299}),
		"ip and one other":                identifiers(cookie, cookie),
		"'name' is required":              identifiers(rest.JSON{"type": "request_header"}),
		"can have 'key'":                  identifiers(apitest.WithMembers(cookie, rest.JSON{"key": "k"})),
		"own workspace":                   sampleRule("workspace", "*"),
	} {
		c.JSON(http.MethodPost, workspace+"/rules", apitest.WithMembers(sampleRule("workspace", id), changes)).Refused(400, reason)
	}
	for reason, changes := range map[string]rest.JSON{
		"'rate_limit' for 'type'":        {"type": "rate_limit"},
		"Only a blocking action":         action(rest.JSON{"type": "block", "response_code": 403}),
		"Cannot find signal 'site.held'": action(rest.JSON{"type": "add_signal", "signal": "site.held"}),
		"Cannot find workspace '*'":      sampleRule("account", "*", id),
	} {
		c.JSON(http.MethodPost, "/ngwaf/v1/rules", apitest.WithMembers(sampleRule("account", "*"), changes)).Refused(400, reason)
	}
	assert.Empty(t, c.Get(workspace+"/rules").Data())
}

func TestListsAndSignalsStayInUseAfterTheirRule(t *testing.T) {
	for _, prefix := range []string{"corp.", "site."} {
		c, id, workspace := newWorkspaceClient(t, emulator.Options{})
		owner := workspace
		if prefix == "corp." {
			owner = "/ngwaf/v1"
		}
		signal := c.Create(owner+"/signals", rest.JSON{"name": "used"})
		list := c.Create(owner+"/lists", rest.JSON{"name": "used", "type": "ip", "entries": []string{"192.0.2.1"}})
		inList := apitest.WithMembers(sampleCondition, rest.JSON{"operator": "in_list", "value": prefix + "used"})
		rule := c.Create(workspace+"/rules", apitest.WithMembers(sampleRule("workspace", id), rest.JSON{
			"conditions": []rest.JSON{{"type": "group", "group_operator": "all", "conditions": []rest.JSON{inList}}},
			"actions":    []rest.JSON{{"type": "add_signal", "signal": prefix + "used"}},
		}))
		for range 2 {
			c.Delete(signal).Refused(400, "Could not delete signal: it is currently being used by a rule")
			c.Delete(list).Refused(400, "Could not delete list")
		}
		c.Delete(rule).Deleted()
		for _, path := range []string{signal, list} {
			c.Delete(path).Refused(400, "being used by a rule")
			c.Delete(path).Deleted()
		}
	}
}

func TestAWorkspaceListsTheAccountRulesThatApplyToIt(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, emulator.Options{})
	for description, appliesTo := range map[string]string{"all": "*", "this": id, "other": c.NewWorkspace()} {
		c.Create("/ngwaf/v1/rules", apitest.WithMembers(sampleRule("account", appliesTo), rest.JSON{"description": description}))
	}
	c.Create(workspace+"/rules", apitest.WithMembers(sampleRule("workspace", id), rest.JSON{
		"description": "own", "type": "signal", "enabled": true, "actions": []rest.JSON{{"type": "exclude_signal", "signal": "XSS"}},
	}))
	for query, want := range map[string][]any{
		"": {"all", "this", "own"}, "types=signal,rate_limit": {"own"}, "enabled=true": {"own"}, "action=block": {"all", "this"},
	} {
		assert.ElementsMatch(t, want, apitest.ValuesOf(c.Get(workspace+"/rules?"+query).Data(), "description"), query)
	}
}
