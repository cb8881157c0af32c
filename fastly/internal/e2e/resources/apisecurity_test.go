package resources

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// apiInventory is a service that was made outside Terraform.
type apiInventory struct {
	*acctest.Workspace
	service, operations, tags string
}

func newAPIInventory(t *testing.T) apiInventory {
	w := acctest.New(t)
	service := w.Do("POST", "/service", "name", "api").Text("id")
	path := "/api-security/v1/services/" + service
	return apiInventory{w, service, path + "/operations", path + "/tags"}
}

// declare writes a resource or a data source of the service, from arguments that are separated by semicolons.
func (i apiInventory) declare(mode, typeName, name, arguments string) string {
	return fmt.Sprintf("%s %q %q {\nservice_id = %q\n%s\n}\n", mode, typeName, name, i.service, strings.ReplaceAll(arguments, "; ", "\n"))
}

func TestAPISecurityWritesToOneServiceDoNotOverlap(t *testing.T) {
	w := newAPIInventory(t)
	overlapped := w.WatchForOverlaps()
	w.ApplyOnly(w.declare("resource", fixture.OperationTagType, "x", `count = 2; name = "tag${count.index}"`) +
		w.declare("resource", fixture.OperationType, "x", `count = 2; method = "get"; domain = "API.example.com"; path = "/${count.index}"`))
	w.Destroy()
	assert.False(t, overlapped())
	assert.Zero(t, w.Emulator().Overlaps())
	assert.Len(t, w.Writes(), 8)
}

func TestAPISecurityDataSourcesFilterAndList(t *testing.T) {
	w := newAPIInventory(t)
	var paths []string
	for i := range 101 {
		path := fmt.Sprintf("/%03d", i)
		paths = append(paths, path)
		w.DoJSON("POST", w.tags, object{"name": path})
		w.DoJSON("POST", w.operations, object{"method": "GET", "domain": "a.example", "path": path})
		w.Emulator().DiscoverOperation(w.service, emulator.DiscoveredOperation{Method: "GET", Domain: "a.example", Path: path})
	}
	tagID := w.DoJSON("POST", w.tags, object{"name": "used", "description": "a tag"}).Text("id")
	saved := w.DoJSON("POST", w.operations, object{"method": "POST", "domain": "B.example", "path": "/a b", "description": "an operation", "tag_ids": []string{tagID}})
	discoveredID := w.Emulator().DiscoverOperation(w.service, emulator.DiscoveredOperation{
		Method: "POST", Domain: "B.example", Path: "/a b", Status: "SAVED", RPS: 1.5, LastSeenAt: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
	})

	const operations, discovered, tags = "fastly_api_security_operations", "fastly_api_security_discovered_operations", "fastly_api_security_operation_tags"
	config, ownFilters := w.declare("data", tags, "all", ""), table{operations: fmt.Sprintf("tag_id = %q", tagID), discovered: `status = "SAVED"`}
	for typeName, own := range ownFilters {
		for name, filter := range (table{"many": `domain = ["A.example"]`, "method": `method = ["post", "PUT"]`, "domain": `domain = ["B.example", "c.example"]`, "path": `path = "/a b"`, "own": own}) {
			config += w.declare("data", typeName, name, filter)
		}
	}
	w.ApplyOnly(config)
	for typeName := range ownFilters {
		assert.Equal(t, paths, w.State("data."+typeName+".many").At("operations").Each("path"))
		assert.Equal(t, "101", w.State("data."+typeName+".many").Text("total"))
		for _, name := range []string{"method", "domain", "path", "own"} {
			assert.Equal(t, []string{"/a b"}, w.State("data."+typeName+"."+name).At("operations").Each("path"), "%s.%s", typeName, name)
		}
	}
	assert.Equal(t, w.Get(w.operations+"/"+saved.Text("id")), w.State("data."+operations+".own").At("operations", "0"))
	assert.Equal(t, w.Get("/api-security/v1/services/"+w.service+"/discovered-operations/"+discoveredID), w.State("data."+discovered+".own").At("operations", "0"))

	listed := w.State("data." + tags + ".all")
	assert.Equal(t, "102", listed.Text("total"))
	assert.Equal(t, append(paths, "used"), listed.At("tags").Each("name"))
	used := listed.At("tags", "used")
	assert.Equal(t, []string{tagID, "a tag", "1"}, []string{used.Text("id"), used.Text("description"), used.Text("operation_count")})
}
