package emulator

import (
	"fmt"
	"maps"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newWorkspaceClient starts a server with one workspace, and returns the workspace's ID and path.
func newWorkspaceClient(t *testing.T, options Options) (c client, id, workspace string) {
	c = newClient(t, options)
	id = c.newWorkspace()
	return c, id, workspacesPath + "/" + id
}

// create posts an object to a collection and returns the object's path.
func (c client) create(collection string, body jsonObject) string {
	c.t.Helper()
	return collection + "/" + c.json(http.MethodPost, collection, body).created()["id"].(string)
}

func (c client) patch(path string, body jsonObject) reply {
	return c.json(http.MethodPatch, path, body)
}

func (r reply) deleted() {
	r.t.Helper()
	require.Equal(r.t, http.StatusNoContent, r.status, "%s", r.body)
}

func (r reply) data() []jsonObject {
	r.t.Helper()
	return decode[struct{ Data []jsonObject }](r).Data
}

func withMembers(base, changes jsonObject) jsonObject {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}

func TestWorkspaceDefaultsAndUpdates(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 123456789, time.UTC)
	c := newClient(t, Options{Now: func() time.Time { return now }})
	created := c.post(workspacesPath, "name=shop", "mode=log").created()
	assert.Equal(t, "2030-01-01T00:00:00.123456789Z", created["updated_at"])
	assert.NotContains(t, created, "default_redirect_url")
	workspace := workspacesPath + "/" + created["id"].(string)
	c.get(workspace).has(jsonObject{
		"description": "", "attack_signal_thresholds": jsonObject{}, "ip_anonymization": nil, "client_ip_headers": []string{}, "default_blocking_response_code": 406,
	})

	now = now.Add(time.Hour)
	c.patch(workspace, jsonObject{"ip_anonymization": "hashed", "attack_signal_thresholds": jsonObject{"one_hour": 5, "immediate": true}}).
		has(jsonObject{"updated_at": "2030-01-01T00:00:00.123Z"})
	c.patch(workspace, jsonObject{"ip_anonymization": nil, "attack_signal_thresholds": jsonObject{"immediate": false}}).
		has(jsonObject{"ip_anonymization": "hashed", "attack_signal_thresholds": jsonObject{"one_hour": 5}, "updated_at": "2030-01-01T01:00:00.123Z"})
	c.patch(workspace, jsonObject{"ip_anonymization": ""}).has(jsonObject{"ip_anonymization": nil})

	c.patch(workspace, jsonObject{"name": "ab"}).refused(400, `"title":"The request is not valid"`)
	c.patch(workspace, jsonObject{"default_blocking_response_code": 303}).refused(400, "301, 302")
	c.patch(workspace, jsonObject{"attack_signal_thresholds": jsonObject{"one_minute": 0}}).refused(400, "'one_minute'")
}

func TestEmptyValuesClearOnlyOnRequest(t *testing.T) {
	for _, clears := range []bool{false, true} {
		c, _, workspace := newWorkspaceClient(t, Options{EmptyValuesClear: clears})
		c.patch(workspace, jsonObject{"client_ip_headers": []string{"X-Real-IP"}}).ok()
		headers := c.patch(workspace, jsonObject{"client_ip_headers": []string{}}).ok()["client_ip_headers"]
		assert.Equal(t, clears, len(headers.([]any)) == 0)
	}
}

func TestDeletingAWorkspace(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, Options{})
	signal := c.create(workspace+"/signals", jsonObject{"name": "held"})
	service, _ := c.newService(vclService)
	c.put(productPath("ngwaf", service), "workspace_id="+id).ok()
	c.delete(workspace).refused(400, "used by service")
	c.put(productPath("ngwaf", service), "workspace_id=made-up").ok()
	rule := c.create(ngwafAccountPath+"/rules", sampleRule("account", id))
	c.delete(workspace).refused(400, "used by a rule")
	c.delete(rule).deleted()
	c.delete(workspace).deleted()
	for _, path := range []string{workspace, signal, workspace + "/rules", workspace + "/virtual-patches"} {
		c.get(path).refused(404, "This resource does not exist")
	}
}

func TestNGWAFPaging(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, Options{})
	for i := range 101 {
		name := fmt.Sprintf("name %03d", i)
		c.create(workspace+"/rules", withMembers(sampleRule("workspace", id), jsonObject{"description": name}))
		c.create(workspace+"/signals", jsonObject{"name": name})
		c.create(workspace+"/lists", jsonObject{"name": name, "type": "string", "entries": []string{"a"}})
		c.create(workspace+"/redactions", jsonObject{"field": name, "type": "request_header"})
		c.create(workspace+"/thresholds", sampleThreshold)
		c.create(workspace+"/alerts", sampleAlert("slack", jsonObject{"webhook": "https://example.com"}))
	}
	for query, want := range map[string]int{
		"/rules": 100, "/rules?limit=500": 100, "/rules?page=1": 100, "/rules?page=2": 1, "/rules?page=9223372036854775807": 0,
		"/lists?limit=1": 101, "/redactions": 10, "/virtual-patches?limit=30&page=2": 6,
	} {
		assert.Len(t, c.get(workspace+query).data(), want, query)
	}
	for _, collection := range []string{"/signals", "/thresholds", "/alerts", "/redactions"} {
		first := c.get(workspace + collection + "?limit=100").data()
		assert.Len(t, first, 100, collection)
		assert.Equal(t, first, c.get(workspace+collection+"?limit=100&page=2").data(), "%s ignores the page", collection)
		assert.Len(t, c.get(workspace+collection+"?limit=5000").data(), 101, collection)
	}
	c.get(workspace + "/thresholds?limit=5000").has(jsonObject{"meta": jsonObject{"limit": 1000}})
	c.get(workspace+"/rules?page=0").refused(400, "'page'")
	c.get(workspace+"/rules?limit=0").refused(400, "'limit'")

	c.post(workspacesPath, "name=another", "mode=block").created()
	assert.Equal(t, []any{"another"}, valuesOf(c.get(workspacesPath+"?limit=1&page=0").data(), "name"))
	assert.Equal(t, []any{"held"}, valuesOf(c.get(workspacesPath+"?mode=log").data(), "name"))
}

func TestListsAndSignals(t *testing.T) {
	c, id, workspace := newWorkspaceClient(t, Options{})
	body := jsonObject{"name": "Café IPs!", "type": "string", "entries": []string{"b", "a", "b"}}
	c.patch(c.create(workspace+"/lists", body), jsonObject{"name": "renamed", "type": "ip"}).
		has(jsonObject{"name": "Café IPs!", "type": "string", "reference_id": "site.caf-ips", "entries": []string{"a", "b"}})
	c.json(http.MethodPost, workspace+"/lists", withMembers(body, jsonObject{"name": "caf ips"})).refused(400, "already taken")
	c.create(workspacesPath+"/"+c.newWorkspace()+"/lists", body)

	c.post(workspace+"/signals", "name=under_score").refused(400, "letters, digits")
	narrowed := c.create(ngwafAccountPath+"/signals", jsonObject{"name": "Bad Bot", "scope": jsonObject{"type": "account", "applies_to": []string{id}}})
	c.get(narrowed).has(jsonObject{"id": "corp.bad-bot", "scope": jsonObject{"type": "account", "applies_to": []string{"*"}}})
}

var sampleThreshold = jsonObject{"name": "logins", "signal": "SQLI", "action": "block", "limit": 1, "interval": 60}

func TestThresholdsRedactionsAndVirtualPatches(t *testing.T) {
	c, _, workspace := newWorkspaceClient(t, Options{})
	threshold := c.create(workspace+"/thresholds", sampleThreshold)
	c.patch(threshold, jsonObject{"limit": 2}).refused(400, "'action' is required")
	c.patch(threshold, jsonObject{"action": "log", "duration": 0}).refused(400, "'duration'")
	c.patch(threshold, jsonObject{"action": "log", "signal": "site.absent"}).refused(400, "Cannot find signal")

	redaction := c.create(workspace+"/redactions", jsonObject{"field": "Authorization", "type": "request_header"})
	c.patch(redaction, jsonObject{"type": "request_header"}).has(jsonObject{"field": "authorization"})
	c.post(workspace+"/redactions", "field=AUTHORIZATION", "type=request_header").refused(400, "already exists")

	const patch = "/virtual-patches/CVE-2021-44228"
	c.patch(workspace+patch, jsonObject{"enabled": true, "action": nil}).has(jsonObject{"enabled": true, "mode": "log"})
	c.get(workspacesPath + "/" + c.newWorkspace() + patch).has(jsonObject{"enabled": false})
	c.get(workspace+"/virtual-patches/CVE-1999-0001").refused(404, "Not found")
	c.delete(workspace+patch).refused(404, "<h1>")
}

func sampleAlert(alertType string, config jsonObject) jsonObject {
	return jsonObject{"type": alertType, "config": config, "events": []string{"flag"}, "description": "first"}
}

func TestWorkspaceAlerts(t *testing.T) {
	c, _, workspace := newWorkspaceClient(t, Options{})
	config := jsonObject{"host": "h", "username": "u", "key": "k", "project": "p"}
	jira := c.create(workspace+"/alerts", sampleAlert("jira", withMembers(config, jsonObject{"issue_type": "Bug"})))
	for _, sent := range []jsonObject{config, withMembers(config, jsonObject{"issue_type": ""})} {
		c.patch(jira, jsonObject{"config": sent, "events": nil, "description": "second"}).
			has(jsonObject{"config": withMembers(config, jsonObject{"issue_type": "Task"}), "events": []string{"flag"}, "description": "first"})
	}
	c.patch(jira, jsonObject{"config": jsonObject{"key": "k2"}}).refused(400, "'host' is required")
	c.get(jira+"/signing-key").refused(400, "Only a webhook")

	key := c.create(workspace+"/alerts", sampleAlert("webhook", jsonObject{"webhook": "https://example.com"})) + "/signing-key"
	first, rotated := c.get(key).ok(), c.post(key).ok()
	assert.NotEqual(t, first, rotated)
	assert.Equal(t, rotated, c.get(key).ok())
}

// Inside synctest the clock is virtual, so concurrent writes are certain to overlap.
func TestOverlapsInAWorkspace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _, workspace := newWorkspaceClient(t, Options{})
		other := workspacesPath + "/" + c.newWorkspace()
		for path, want := range map[string]int{workspace: 1, workspace + "/virtual-patches/CVE-2021-44228": 1, other: 0} {
			before := c.server.Overlaps()
			var both sync.WaitGroup
			both.Go(func() { c.post(workspace + "/signals") })
			both.Go(func() { c.patch(path, jsonObject{}) })
			both.Wait()
			assert.Equal(t, want, c.server.Overlaps()-before, path)
		}
	})
}
