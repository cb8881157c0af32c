package emulator

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var sampleOperation = jsonObject{"method": "GET", "domain": "example.com", "path": "/a"}

func TestAPISecurityNeedsALiveService(t *testing.T) {
	c := newClient(t, Options{})
	id := c.newServiceWithAPIDiscovery()
	tags := apiSecurityPathOf(id) + "/tags"
	c.create(tags, jsonObject{"name": "t"})
	assert.Empty(t, c.get(apiSecurityPathOf(c.newServiceWithAPIDiscovery())+"/tags").data())
	c.delete(productPath("api_discovery", "/service/"+id)).deleted()
	c.get(tags).ok()
	c.delete("/service/" + id).ok()
	c.get(tags).refused(404, "Not found")
}

func TestOperationsAndTags(t *testing.T) {
	c := newClient(t, Options{})
	service := apiSecurityPathOf(c.newServiceWithAPIDiscovery())
	tag := c.create(service+"/tags", jsonObject{"name": "t"})
	tagID := c.get(tag).id()
	c.patch(tag, jsonObject{"description": "d"}).refused(400, "'name' is required")
	c.patch(tag, jsonObject{"name": "t", "description": ""}).refused(400, "cannot be empty")

	tagged := c.create(service+"/operations", withMembers(sampleOperation, jsonObject{"tag_ids": []string{tagID}}))
	c.create(service+"/operations", withMembers(sampleOperation, jsonObject{"method": "PUT", "path": "/b"}))
	c.create(service+"/operations", withMembers(sampleOperation, jsonObject{"status": "IGNORED", "path": "/c"}))
	for query, want := range map[string][]any{
		"": {"/a", "/b"}, "status=IGNORED": {"/c"}, "method=POST,PUT": {"/b"}, "method=put": nil, "domain=example.org": nil, "tag_id=" + tagID: {"/a"},
	} {
		assert.Equal(t, want, valuesOf(c.get(service+"/operations?"+query).data(), "path"), query)
	}
	c.patch(tagged, jsonObject{"method": "get"}).refused(400, "'method'")
	c.patch(tagged, jsonObject{"tag_ids": []string{"absent"}}).refused(400, "Cannot find tag")
	c.get(tag).has(jsonObject{"count": 1})
	c.delete(tag).refused(400, "used by an operation")
	c.patch(tagged, jsonObject{"description": "only this"}).ok()
	c.delete(tag).deleted()
}

func TestDiscoveredOperations(t *testing.T) {
	c := newClient(t, Options{})
	id := c.newServiceWithAPIDiscovery()
	discovered := apiSecurityPathOf(id) + "/discovered-operations"
	seen := c.server.DiscoverOperation(id, DiscoveredOperation{
		Method: "GET", Domain: "example.com", Path: "/a", RPS: 1.5, LastSeenAt: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
	})
	c.server.DiscoverOperation(id, DiscoveredOperation{Method: "GET", Domain: "example.com", Path: "/b", Status: "IGNORED"})
	assert.Len(t, c.get(discovered).data(), 2)
	assert.Equal(t, []any{seen}, valuesOf(c.get(discovered+"?status=DISCOVERED").data(), "id"))
	traffic := jsonObject{"rps": 1.5, "last_seen_at": "2030-01-01T00:00:00Z"}
	c.get(discovered + "/" + seen).has(traffic)
	c.get(c.create(apiSecurityPathOf(id)+"/operations", sampleOperation)).has(traffic)
}

func TestABulkCallGoesOnAfterAFailure(t *testing.T) {
	c := newClient(t, Options{})
	service := apiSecurityPathOf(c.newServiceWithAPIDiscovery())
	bulk := func(suffix string, body jsonObject) []jsonObject {
		got := c.json(http.MethodPost, service+"/operations-bulk"+suffix, body)
		require.Equal(t, http.StatusMultiStatus, got.status)
		got.status = http.StatusOK
		return got.data()
	}
	created := bulk("", jsonObject{"operations": []jsonObject{{"method": "GET"}, sampleOperation}})
	require.Equal(t, []any{400.0, 201.0}, valuesOf(created, "status_code"))
	tagIDs := []any{c.post(service+"/tags", "name=t").created()["id"]}
	tagged := bulk("-tags", jsonObject{"operation_ids": []any{"absent", created[1]["id"]}, "tag_ids": tagIDs})
	assert.Equal(t, []any{404.0, 200.0}, valuesOf(tagged, "status_code"))
	assert.Equal(t, []any{tagIDs}, valuesOf(c.get(service+"/operations").data(), "tag_ids"))
}
