package ngwaf_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// newWorkspaceClient starts a server with one workspace, and returns the workspace's ID and path.
func newWorkspaceClient(t *testing.T, options emulator.Options) (c apitest.Client, id, workspace string) {
	c = apitest.NewClient(t, options)
	id = c.NewWorkspace()
	return c, id, "/ngwaf/v1/workspaces/" + id
}

func TestWorkspaceDefaultsAndUpdates(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 123456789, time.UTC)
	c := apitest.NewClient(t, emulator.Options{Now: func() time.Time { return now }})
	created := c.Post("/ngwaf/v1/workspaces", "name=shop", "mode=log").Created()
	assert.Equal(t, "2030-01-01T00:00:00.123456789Z", created["updated_at"])
	assert.NotContains(t, created, "default_redirect_url")
	workspace := "/ngwaf/v1/workspaces/" + created["id"].(string)
	c.Get(workspace).Has(rest.JSON{
		"description": "", "attack_signal_thresholds": rest.JSON{}, "ip_anonymization": nil, "client_ip_headers": []string{}, "default_blocking_response_code": 406,
	})

	now = now.Add(time.Hour)
	c.Patch(workspace, rest.JSON{"ip_anonymization": "hashed", "attack_signal_thresholds": rest.JSON{"one_hour": 5, "immediate": true}}).
		Has(rest.JSON{"updated_at": "2030-01-01T00:00:00.123Z"})
	c.Patch(workspace, rest.JSON{"ip_anonymization": nil, "attack_signal_thresholds": rest.JSON{"immediate": false}}).
		Has(rest.JSON{"ip_anonymization": "hashed", "attack_signal_thresholds": rest.JSON{"one_hour": 5}, "updated_at": "2030-01-01T01:00:00.123Z"})
	c.Patch(workspace, rest.JSON{"ip_anonymization": ""}).Has(rest.JSON{"ip_anonymization": nil})

	c.Patch(workspace, rest.JSON{"name": "ab"}).Refused(400, `"title":"The request is not valid"`)
	c.Patch(workspace, rest.JSON{"default_blocking_response_code": 303}).Refused(400, "301, 302")
	c.Patch(workspace, rest.JSON{"attack_signal_thresholds": rest.JSON{"one_minute": 0}}).Refused(400, "'one_minute'")
}

func TestEmptyValuesClearOnlyOnRequest(t *testing.T) {
	for _, clears := range []bool{false, true} {
		c, _, workspace := newWorkspaceClient(t, emulator.Options{EmptyValuesClear: clears})
		c.Patch(workspace, rest.JSON{"client_ip_headers": []string{"X-Real-IP"}}).OK()
		headers := c.Patch(workspace, rest.JSON{"client_ip_headers": []string{}}).OK()["client_ip_headers"]
		assert.Equal(t, clears, len(headers.([]any)) == 0)
	}
}

func TestDeletingAWorkspace(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, emulator.Options{})
	signal := c.Create(workspace+"/signals", rest.JSON{"name": "held"})
	service, _ := c.NewService("vcl")
	c.Put(apitest.ProductPath("ngwaf", service), "workspace_id="+id).OK()
	c.Delete(workspace).Refused(400, "used by service")
	c.Put(apitest.ProductPath("ngwaf", service), "workspace_id=made-up").OK()
	rule := c.Create("/ngwaf/v1/rules", sampleRule("account", id))
	c.Delete(workspace).Refused(400, "used by a rule")
	c.Delete(rule).Deleted()
	c.Delete(workspace).Deleted()
	for _, path := range []string{workspace, signal, workspace + "/rules", workspace + "/virtual-patches"} {
		c.Get(path).Refused(404, "This resource does not exist")
	}
}

func TestNGWAFPaging(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, emulator.Options{})
	for i := range 101 {
		name := fmt.Sprintf("name %03d", i)
		c.Create(workspace+"/rules", apitest.WithMembers(sampleRule("workspace", id), rest.JSON{"description": name}))
		c.Create(workspace+"/signals", rest.JSON{"name": name})
		c.Create(workspace+"/lists", rest.JSON{"name": name, "type": "string", "entries": []string{"a"}})
		c.Create(workspace+"/redactions", rest.JSON{"field": name, "type": "request_header"})
		c.Create(workspace+"/thresholds", sampleThreshold)
		c.Create(workspace+"/alerts", sampleAlert("slack", rest.JSON{"webhook": "https://example.com"}))
	}
	for query, want := range map[string]int{
		"/rules": 100, "/rules?limit=500": 100, "/rules?page=1": 100, "/rules?page=2": 1, "/rules?page=9223372036854775807": 0,
		"/lists?limit=1": 101, "/redactions": 10, "/virtual-patches?limit=30&page=2": 6,
	} {
		assert.Len(t, c.Get(workspace+query).Data(), want, query)
	}
	for _, collection := range []string{"/signals", "/thresholds", "/alerts", "/redactions"} {
		first := c.Get(workspace + collection + "?limit=100").Data()
		assert.Len(t, first, 100, collection)
		assert.Equal(t, first, c.Get(workspace+collection+"?limit=100&page=2").Data(), "%s ignores the page", collection)
		assert.Len(t, c.Get(workspace+collection+"?limit=5000").Data(), 101, collection)
	}
	c.Get(workspace + "/thresholds?limit=5000").Has(rest.JSON{"meta": rest.JSON{"limit": 1000}})
	c.Get(workspace+"/rules?page=0").Refused(400, "'page'")
	c.Get(workspace+"/rules?limit=0").Refused(400, "'limit'")

	c.Post("/ngwaf/v1/workspaces", "name=another", "mode=block").Created()
	assert.Equal(t, []any{"another"}, apitest.ValuesOf(c.Get("/ngwaf/v1/workspaces?limit=1&page=0").Data(), "name"))
	assert.Equal(t, []any{"held"}, apitest.ValuesOf(c.Get("/ngwaf/v1/workspaces?mode=log").Data(), "name"))
}

func TestListsAndSignals(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, emulator.Options{})
	body := rest.JSON{"name": "Café IPs!", "type": "string", "entries": []string{"b", "a", "b"}}
	c.Patch(c.Create(workspace+"/lists", body), rest.JSON{"name": "renamed", "type": "ip"}).
		Has(rest.JSON{"name": "Café IPs!", "type": "string", "reference_id": "site.caf-ips", "entries": []string{"a", "b"}})
	c.JSON(http.MethodPost, workspace+"/lists", apitest.WithMembers(body, rest.JSON{"name": "caf ips"})).Refused(400, "already taken")
	c.Create("/ngwaf/v1/workspaces/"+c.NewWorkspace()+"/lists", body)

	c.Post(workspace+"/signals", "name=under_score").Refused(400, "letters, digits")
	narrowed := c.Create("/ngwaf/v1/signals", rest.JSON{"name": "Bad Bot", "scope": rest.JSON{"type": "account", "applies_to": []string{id}}})
	c.Get(narrowed).Has(rest.JSON{"id": "corp.bad-bot", "scope": rest.JSON{"type": "account", "applies_to": []string{"*"}}})
}

var sampleThreshold = rest.JSON{"name": "logins", "signal": "SQLI", "action": "block", "limit": 1, "interval": 60}

func TestThresholdsRedactionsAndVirtualPatches(t *testing.T) {
	c, _, workspace := newWorkspaceClient(t, emulator.Options{})
	threshold := c.Create(workspace+"/thresholds", sampleThreshold)
	c.Patch(threshold, rest.JSON{"limit": 2}).Refused(400, "'action' is required")
	c.Patch(threshold, rest.JSON{"action": "log", "duration": 0}).Refused(400, "'duration'")
	c.Patch(threshold, rest.JSON{"action": "log", "signal": "site.absent"}).Refused(400, "Cannot find signal")

	redaction := c.Create(workspace+"/redactions", rest.JSON{"field": "Authorization", "type": "request_header"})
	c.Patch(redaction, rest.JSON{"type": "request_header"}).Has(rest.JSON{"field": "authorization"})
	c.Post(workspace+"/redactions", "field=AUTHORIZATION", "type=request_header").Refused(400, "already exists")

	const patch = "/virtual-patches/CVE-2021-44228"
	c.Patch(workspace+patch, rest.JSON{"enabled": true, "action": nil}).Has(rest.JSON{"enabled": true, "mode": "log"})
	c.Get("/ngwaf/v1/workspaces/" + c.NewWorkspace() + patch).Has(rest.JSON{"enabled": false})
	c.Get(workspace+"/virtual-patches/CVE-1999-0001").Refused(404, "Not found")
	c.Delete(workspace+patch).Refused(404, "<h1>")
}

func sampleAlert(alertType string, config rest.JSON) rest.JSON {
	return rest.JSON{"type": alertType, "config": config, "events": []string{"flag"}, "description": "first"}
}

func TestWorkspaceAlerts(t *testing.T) {
	c, _, workspace := newWorkspaceClient(t, emulator.Options{})
	config := rest.JSON{"host": "h", "username": "u", "key": "k", "project": "p"}
	jira := c.Create(workspace+"/alerts", sampleAlert("jira", apitest.WithMembers(config, rest.JSON{"issue_type": "Bug"})))
	for _, sent := range []rest.JSON{config, apitest.WithMembers(config, rest.JSON{"issue_type": ""})} {
		c.Patch(jira, rest.JSON{"config": sent, "events": nil, "description": "second"}).
			Has(rest.JSON{"config": apitest.WithMembers(config, rest.JSON{"issue_type": "Task"}), "events": []string{"flag"}, "description": "first"})
	}
	c.Patch(jira, rest.JSON{"config": rest.JSON{"key": "k2"}}).Refused(400, "'host' is required")
	c.Get(jira+"/signing-key").Refused(400, "Only a webhook")

	key := c.Create(workspace+"/alerts", sampleAlert("webhook", rest.JSON{"webhook": "https://example.com"})) + "/signing-key"
	first, rotated := c.Get(key).OK(), c.Post(key).OK()
	assert.NotEqual(t, first, rotated)
	assert.Equal(t, rotated, c.Get(key).OK())
}

// Inside synctest the clock is virtual, so concurrent writes are certain to overlap.
func TestOverlapsInAWorkspace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _, workspace := newWorkspaceClient(t, emulator.Options{})
		other := "/ngwaf/v1/workspaces/" + c.NewWorkspace()
		for path, want := range map[string]int{workspace: 1, workspace + "/virtual-patches/CVE-2021-44228": 1, other: 0} {
			before := c.Server.Overlaps()
			var both sync.WaitGroup
			both.Go(func() { c.Post(workspace + "/signals") })
			both.Go(func() { c.Patch(path, rest.JSON{}) })
			both.Wait()
			assert.Equal(t, want, c.Server.Overlaps()-before, path)
		}
	})
}
