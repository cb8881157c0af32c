package apisecurity_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var sampleOperation = rest.JSON{"method": "GET", "domain": "example.com", "path": "/a"}

func TestAPISecurityNeedsALiveService(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	id := c.NewServiceWithAPIDiscovery()
	tags := apitest.APISecurityPathOf(id) + "/tags"
	c.Create(tags, rest.JSON{"name": "t"})
	assert.Empty(t, c.Get(apitest.APISecurityPathOf(c.NewServiceWithAPIDiscovery())+"/tags").Data())
	c.Delete(apitest.ProductPath("api_discovery", "/service/"+id)).Deleted()
	c.Get(tags).OK()
	c.Delete("/service/" + id).OK()
	c.Get(tags).Refused(404, "Not found")
}

func TestOperationsAndTags(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	service := apitest.APISecurityPathOf(c.NewServiceWithAPIDiscovery())
	tag := c.Create(service+"/tags", rest.JSON{"name": "t"})
	tagID := c.Get(tag).ID()
	c.Patch(tag, rest.JSON{"description": "d"}).Refused(400, "'name' is required")
	c.Patch(tag, rest.JSON{"name": "t", "description": ""}).Refused(400, "cannot be empty")

	tagged := c.Create(service+"/operations", apitest.WithMembers(sampleOperation, rest.JSON{"tag_ids": []string{tagID}}))
	c.Create(service+"/operations", apitest.WithMembers(sampleOperation, rest.JSON{"method": "PUT", "path": "/b"}))
	c.Create(service+"/operations", apitest.WithMembers(sampleOperation, rest.JSON{"status": "IGNORED", "path": "/c"}))
	for query, want := range map[string][]any{
		"": {"/a", "/b"}, "status=IGNORED": {"/c"}, "method=POST,PUT": {"/b"}, "method=put": nil, "domain=example.org": nil, "tag_id=" + tagID: {"/a"},
	} {
		assert.Equal(t, want, apitest.ValuesOf(c.Get(service+"/operations?"+query).Data(), "path"), query)
	}
	c.Patch(tagged, rest.JSON{"method": "get"}).Refused(400, "'method'")
	c.Patch(tagged, rest.JSON{"tag_ids": []string{"absent"}}).Refused(400, "Cannot find tag")
	c.Get(tag).Has(rest.JSON{"count": 1})
	c.Delete(tag).Refused(400, "used by an operation")
	c.Patch(tagged, rest.JSON{"description": "only this"}).OK()
	c.Delete(tag).Deleted()
}

func TestDiscoveredOperations(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	id := c.NewServiceWithAPIDiscovery()
	discovered := apitest.APISecurityPathOf(id) + "/discovered-operations"
	seen := c.Server.DiscoverOperation(id, emulator.DiscoveredOperation{
		Method: "GET", Domain: "example.com", Path: "/a", RPS: 1.5, LastSeenAt: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
	})
	c.Server.DiscoverOperation(id, emulator.DiscoveredOperation{Method: "GET", Domain: "example.com", Path: "/b", Status: "IGNORED"})
	assert.Len(t, c.Get(discovered).Data(), 2)
	assert.Equal(t, []any{seen}, apitest.ValuesOf(c.Get(discovered+"?status=DISCOVERED").Data(), "id"))
	traffic := rest.JSON{"rps": 1.5, "last_seen_at": "2030-01-01T00:00:00Z"}
	c.Get(discovered + "/" + seen).Has(traffic)
	c.Get(c.Create(apitest.APISecurityPathOf(id)+"/operations", sampleOperation)).Has(traffic)
}

func TestABulkCallGoesOnAfterAFailure(t *testing.T) {
	c := apitest.NewClient(t, emulator.Options{})
	service := apitest.APISecurityPathOf(c.NewServiceWithAPIDiscovery())
	bulk := func(suffix string, body rest.JSON) []rest.JSON {
		got := c.JSON(http.MethodPost, service+"/operations-bulk"+suffix, body)
		require.Equal(t, http.StatusMultiStatus, got.Status)
		got.Status = http.StatusOK
		return got.Data()
	}
	created := bulk("", rest.JSON{"operations": []rest.JSON{{"method": "GET"}, sampleOperation}})
	require.Equal(t, []any{400.0, 201.0}, apitest.ValuesOf(created, "status_code"))
	tagIDs := []any{c.Post(service+"/tags", "name=t").Created()["id"]}
	tagged := bulk("-tags", rest.JSON{"operation_ids": []any{"absent", created[1]["id"]}, "tag_ids": tagIDs})
	assert.Equal(t, []any{404.0, 200.0}, apitest.ValuesOf(tagged, "status_code"))
	assert.Equal(t, []any{tagIDs}, apitest.ValuesOf(c.Get(service+"/operations").Data(), "tag_ids"))
}
