package resources

import (
	"fmt"
	"net/http"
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

func (i apiInventory) operation(name, arguments string) string {
	return i.declare("resource", fixture.OperationType, name, fmt.Sprintf(`method = "get"; domain = "API.example.com"; path = "/%s, é"; %s`, name, arguments))
}

func (i apiInventory) tag(name, arguments string) string {
	return i.declare("resource", fixture.OperationTagType, name, fmt.Sprintf("name = %q; %s", name, arguments))
}

func (i apiInventory) operationPath(name string) string {
	return i.operations + "/" + i.State(fixture.OperationType+"."+name).Text("operation_id")
}

func (i apiInventory) tagID(name string) string {
	return i.State(fixture.OperationTagType + "." + name).Text("tag_id")
}

func operationTags(names ...string) (argument string) {
	for _, name := range names {
		argument += fixture.OperationTagType + "." + name + ".tag_id,"
	}
	return "tag_ids = [" + argument + "]"
}

func TestAPISecurityOperationsAndTags(t *testing.T) {
	w := newAPIInventory(t)
	w.FailEachOnce(true)
	// The empty plan after the apply shows that a method in lower case does not replace the operation.
	w.Apply(w.tag("kept", `description = "old"`) + w.tag("gone", "") +
		w.operation("a", `description = "a & b"; `+operationTags("kept")) + w.operation("b", operationTags("kept", "gone")) + w.operation("c", `tag_ids = [""]`))
	w.Emulator().Inject(nil)
	assert.Equal(t, []string{"gone", "kept"}, w.Get(w.tags).At("data").Each("name"))
	assert.Equal(t, []string{"/a, é", "/b, é", "/c, é"}, w.Get(w.operations).At("data").Each("path"))
	a := w.Get(w.operationPath("a"))
	assert.Equal(t, []string{"GET", "api.example.com", "a & b"}, []string{a.Text("method"), a.Text("domain"), a.Text("description")})
	assert.Equal(t, []string{w.tagID("kept")}, a.At("tag_ids").Each())
	assert.Equal(t, w.service+"/"+a.Text("id"), w.IDOf(fixture.OperationType+".a"))
	assert.Equal(t, w.service+"/"+w.tagID("kept"), w.IDOf(fixture.OperationTagType+".kept"))

	// Operation a loses its last tag and its description.
	changed := w.tag("kept", "") + w.tag("gone", "") + w.operation("a", "") + w.operation("b", operationTags("kept")) + w.operation("c", `description = "new"`)
	assert.Contains(t, w.Apply(changed).Output, "0 added, 4 changed, 0 destroyed")
	assert.Equal(t, []string{"", ""}, w.Get(w.tags).At("data").Each("description"))
	assert.Equal(t, []string{"", "", "new"}, w.Get(w.operations).At("data").Each("description"))
	assert.Empty(t, w.Get(w.operationPath("a")).At("tag_ids").Items())
	assert.Equal(t, []string{w.tagID("kept")}, w.Get(w.operationPath("b")).At("tag_ids").Each())
	w.ImportsCleanly(changed, fixture.OperationTagType+".kept", fixture.OperationTagType+".gone", fixture.OperationType+".a", fixture.OperationType+".b", fixture.OperationType+".c")

	w.Do("DELETE", w.operationPath("a"))
	assert.Contains(t, w.ApplyOnly(changed).Output, "1 added, 0 changed, 0 destroyed")
	w.Destroy()
	assert.Empty(t, w.Get(w.operations).At("data").Items())
	assert.Empty(t, w.Get(w.tags).At("data").Items())
	assert.Zero(t, w.Emulator().Overlaps())
}

func TestAPISecurityRefusals(t *testing.T) {
	w := newAPIInventory(t)
	w.PlanFails(w.tag(strings.Repeat("e", 65), fmt.Sprintf("description = %q", strings.Repeat("e", 256)))+
		strings.Replace(w.operation("a", fmt.Sprintf(`description = %q; tag_ids = ["service/tag"]`, strings.Repeat("é", 141))), `"get"`, `"PURGE"`, 1),
		"name has 65 characters", "description has 256 characters", "description has 141 characters", "Use the tag_id attribute", "method has a value that Fastly may refuse")

	config := w.tag("t", "") + w.operation("a", fmt.Sprintf("description = %q", strings.Repeat("é", 140)))
	w.ApplyOnly(config)
	w.Emulator().Inject(func(emulator.Request) *emulator.Fault { return &emulator.Fault{Status: http.StatusNotFound} })
	w.PlanFails(config, "the API token may not see this service")
	w.Emulator().Inject(nil)
	w.Do("DELETE", "/service/"+w.service)
	assert.Contains(t, w.Plan(config).Output, "2 to add, 0 to change, 0 to destroy")
	w.PlanFails(w.declare("data", "fastly_api_security_operations", "all", ""), "Reading the API operations failed", "status 404")
}

func TestAPISecurityDataSourcesFilterAndReadEveryPage(t *testing.T) {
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
