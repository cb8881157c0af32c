// Package apisecurity emulates a service's API operations, their tags, and discovered operations.
//
// # Where the API's behaviour is unknown
//
//   - A deleted service gets status 404.
//   - Repeating an operation or a tag creates a second one.
//   - An operation's tags must exist, and a tag cannot be deleted while an operation has it.
//
// # What the emulator simplifies
//
//   - Operations are discovered only through Server.DiscoverOperation.
package apisecurity

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

const (
	apiSecurityPath          = "/api-security/v1/services/{service}"
	operationsPath           = apiSecurityPath + "/operations"
	operationTagsPath        = apiSecurityPath + "/tags"
	discoveredOperationsPath = apiSecurityPath + "/discovered-operations"
)

// pagesOfOperations counts from 0, as API security is known to. The highest limit is the reference's.
var pagesOfOperations = rest.Paging{DefaultLimit: 100, MaxLimit: 1000, TakesPage: true}.Page

var apiOperations = rest.Collection{
	Path: operationsPath, CheckOwner: checkServiceIsLive, Paging: pagesOfOperations,
	Fields: rest.Schema{
		rest.Text("method").Required().OneOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"),
		rest.Text("domain").Required(), rest.Text("path").Required(), rest.Text("description").MaxLength(140), rest.List("tag_ids"),
		rest.Text("status").WithDefault("SAVED").Required().OneOf("SAVED", "IGNORED"),
	},
	ClearedByOmission: []string{"description", "tag_ids"},
	OmittedWhenEmpty:  []string{"description", "tag_ids"},
	FinishWrite: func(c *rest.Call, _ *rest.Object, values rest.Values) error {
		return rest.CheckEach(rest.DecodeList(values["tag_ids"]), func(id string) error {
			if c.ObjectsAt(operationTagsPath).Get(id) == nil {
				return rest.BadRequest("Cannot find tag '%s'", id)
			}
			return nil
		})
	},
	FinishReply: addTraffic,
	ArrangeList: func(c *rest.Call, all []*rest.Object) []*rest.Object {
		tagID := c.Query.Get("tag_id")
		return slices.DeleteFunc(all, func(o *rest.Object) bool {
			return !passesOperationFilters(c, o, "SAVED") || (tagID != "" && !hasTag(o, tagID))
		})
	},
}

var operationTags = rest.Collection{
	Path: operationTagsPath, CheckOwner: checkServiceIsLive, Paging: pagesOfOperations,
	Fields:            rest.Schema{rest.Text("name").Required().MaxLength(64), rest.Text("description").NeverEmpty().MaxLength(255)},
	NeededInUpdate:    []string{"name"},
	ClearedByOmission: []string{"description"},
	OmittedWhenEmpty:  []string{"description"},
	BeforeDelete: func(c *rest.Call, tag *rest.Object) error {
		if countOperationsWith(c, tag) > 0 {
			return rest.BadRequest("Could not delete tag: it is currently being used by an operation")
		}
		return nil
	},
	FinishReply: func(c *rest.Call, tag *rest.Object, out rest.JSON) {
		if count := countOperationsWith(c, tag); count > 0 {
			out["count"] = count
		}
	},
	ArrangeList: func(_ *rest.Call, all []*rest.Object) []*rest.Object {
		return slices.SortedFunc(slices.Values(all), func(a, b *rest.Object) int { return cmp.Compare(a.ID, b.ID) })
	},
}

var discoveredOperations = rest.Collection{
	Path: discoveredOperationsPath, CheckOwner: checkServiceIsLive, Paging: pagesOfOperations, WriteMethods: []string{http.MethodPatch},
	Fields: rest.Schema{
		rest.Text("method").ReadOnly(), rest.Text("domain").ReadOnly(), rest.Text("path").ReadOnly(),
		rest.Text("status").Required().OneOf("DISCOVERED", "SAVED", "IGNORED"),
	},
	FinishReply: func(_ *rest.Call, o *rest.Object, out rest.JSON) {
		delete(out, "created_at")
		renderTraffic(o.Values, out)
	},
	ArrangeList: func(c *rest.Call, all []*rest.Object) []*rest.Object {
		return slices.DeleteFunc(all, func(o *rest.Object) bool { return !passesOperationFilters(c, o, "") })
	},
}

// AddRoutes registers the routes of operations, tags and discovered operations.
func AddRoutes(r *rest.Router) {
	apiOperations.AddRoutes(r)
	operationTags.AddRoutes(r)
	discoveredOperations.AddRoutes(r)
	apiSecurityBulkRoutes(r)
}

func checkServiceIsLive(c *rest.Call) error {
	if err := service.CheckPath(c); err != nil {
		return err
	}
	if !service.Exists(c.Account, c.PathValues["service"]) {
		return rest.ErrNotFound
	}
	return nil
}

func passesOperationFilters(c *rest.Call, o *rest.Object, defaultStatus string) bool {
	return rest.PassesListFilter(o.Values["method"], c.Query.Get("method")) && rest.PassesListFilter(o.Values["domain"], c.Query.Get("domain")) &&
		rest.PassesOptionalFilter(o.Values["path"], c.Query.Get("path")) && rest.PassesOptionalFilter(o.Values["status"], cmp.Or(c.Query.Get("status"), defaultStatus))
}

func hasTag(operation *rest.Object, tagID string) bool {
	return slices.Contains(rest.DecodeList(operation.Values["tag_ids"]), tagID)
}

func countOperationsWith(c *rest.Call, tag *rest.Object) int {
	return len(slices.DeleteFunc(c.ObjectsAt(operationsPath).InCreationOrder(), func(o *rest.Object) bool { return !hasTag(o, tag.ID) }))
}

// addTraffic gives an operation the traffic of the discovered operation that has its method, domain and path.
func addTraffic(c *rest.Call, operation *rest.Object, out rest.JSON) {
	var traffic rest.Values
	for _, discovered := range c.ObjectsAt(discoveredOperationsPath).InCreationOrder() {
		differs := func(name string) bool { return discovered.Values[name] != operation.Values[name] }
		if !slices.ContainsFunc([]string{"method", "domain", "path"}, differs) {
			traffic = discovered.Values
		}
	}
	renderTraffic(traffic, out)
}

func renderTraffic(traffic rest.Values, out rest.JSON) {
	out["rps"] = json.Number(cmp.Or(traffic["rps"], "0"))
	if seen := traffic["last_seen_at"]; seen != "" {
		out["last_seen_at"] = seen
	}
}

// DiscoveredOperation is an operation that Fastly has seen in a service's traffic.
type DiscoveredOperation struct {
	Method, Domain, Path string
	// Status defaults to DISCOVERED.
	Status string
	RPS    float64
	// LastSeenAt is left out of replies if it is zero.
	LastSeenAt time.Time
}

// apiSecurityBulkRoutes registers the calls that write several operations. They answer 207 with a status for each
// operation, and one that fails does not stop the rest.
func apiSecurityBulkRoutes(r *rest.Router) {
	apiOperations.AddRoute(r, http.MethodPost, "-bulk", rest.WithStatus(http.StatusMultiStatus, createOperations))
	apiOperations.AddRoute(r, http.MethodPost, "-bulk-tags", rest.WithStatus(http.StatusMultiStatus, tagOperations))
	discoveredOperations.AddRoute(r, http.MethodPatch, "-bulk", rest.WithStatus(http.StatusMultiStatus, func(c *rest.Call) (any, error) {
		return updateOperations(c, discoveredOperations, func(*rest.Object) rest.Params { return c.Params })
	}))
}

func createOperations(c *rest.Call) (any, error) {
	var operations []rest.Params
	if err := cmp.Or(rest.DecodeMember(c.Params, "operations", &operations), rest.CheckPresent("operations", c.Params.Has("operations"))); err != nil {
		return nil, err
	}
	return rest.JSON{"data": rest.MapSlice(operations, func(sent rest.Params) rest.JSON {
		created, err := apiOperations.Create(c.WithParams(sent))
		if err != nil {
			return rest.JSON{"status_code": rest.StatusOf(err)}
		}
		return rest.JSON{"id": created.(rest.JSON)["id"], "status_code": http.StatusCreated, "operation": created}
	})}, nil
}

func tagOperations(c *rest.Call) (any, error) {
	var added []string
	if err := rest.DecodeMember(c.Params, "tag_ids", &added); err != nil {
		return nil, err
	}
	return updateOperations(c, apiOperations, func(operation *rest.Object) rest.Params {
		all := slices.Sorted(slices.Values(append(rest.DecodeList(operation.Values["tag_ids"]), added...)))
		return rest.Params{"tag_ids": {Text: rest.EncodeList(slices.Compact(all))}}
	})
}

// updateOperations applies a change to each operation that the request's operation_ids names.
func updateOperations(c *rest.Call, k rest.Collection, change func(*rest.Object) rest.Params) (any, error) {
	var ids []string
	if err := cmp.Or(rest.DecodeMember(c.Params, "operation_ids", &ids), rest.CheckPresent("operation_ids", c.Params.Has("operation_ids"))); err != nil {
		return nil, err
	}
	return rest.JSON{"data": rest.MapSlice(ids, func(id string) rest.JSON {
		status := http.StatusNotFound
		if operation := c.ObjectsAt(k.Path).Get(id); operation != nil {
			_, err := k.Update(c.WithParams(change(operation)), operation)
			status = rest.StatusOf(err)
		}
		return rest.JSON{"id": id, "status_code": status}
	})}, nil
}

// DiscoverOperation adds a discovered operation to a service and returns its ID.
func DiscoverOperation(a *rest.Account, serviceID string, operation DiscoveredOperation, now time.Time) string {
	discovered := &rest.Object{ID: rest.NewID(), Timestamps: rest.TimestampsAt(now), Values: rest.Values{
		"method": operation.Method, "domain": operation.Domain, "path": operation.Path,
		"status": cmp.Or(operation.Status, "DISCOVERED"), "rps": strconv.FormatFloat(operation.RPS, 'f', -1, 64),
	}}
	if !operation.LastSeenAt.IsZero() {
		discovered.Values["last_seen_at"] = operation.LastSeenAt.UTC().Format(time.RFC3339)
	}
	a.Objects(strings.Replace(discoveredOperationsPath, "{service}", serviceID, 1)).Put(discovered.ID, discovered)
	return discovered.ID
}
