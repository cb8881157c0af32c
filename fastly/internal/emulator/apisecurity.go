package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	apiSecurityPath          = "/api-security/v1/services/{service}"
	operationsPath           = apiSecurityPath + "/operations"
	operationTagsPath        = apiSecurityPath + "/tags"
	discoveredOperationsPath = apiSecurityPath + "/discovered-operations"
)

var apiOperations = restCollection{
	path: operationsPath, checkOwner: checkServiceIsLive, paging: pagesFromZero,
	fields: schema{
		text("method").required().oneOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"),
		text("domain").required(), text("path").required(), text("description").maxLength(140), list("tag_ids"),
		text("status").withDefault("SAVED").required().oneOf("SAVED", "IGNORED"),
	},
	clearedByOmission: []string{"description", "tag_ids"},
	omittedWhenEmpty:  []string{"description", "tag_ids"},
	finishWrite: func(c *call, _ *object, values fieldValues) error {
		return checkEach(decodeList(values["tag_ids"]), func(id string) error {
			if c.objectsAt(operationTagsPath).get(id) == nil {
				return badRequest("Cannot find tag '%s'", id)
			}
			return nil
		})
	},
	finishReply: addTraffic,
	arrangeList: func(c *call, all []*object) []*object {
		tagID := c.query.Get("tag_id")
		return slices.DeleteFunc(all, func(o *object) bool {
			return !passesOperationFilters(c, o, "SAVED") || (tagID != "" && !hasTag(o, tagID))
		})
	},
}

var operationTags = restCollection{
	path: operationTagsPath, checkOwner: checkServiceIsLive, paging: pagesFromZero,
	fields:            schema{text("name").required().maxLength(64), text("description").neverEmpty().maxLength(255)},
	neededInUpdate:    []string{"name"},
	clearedByOmission: []string{"description"},
	omittedWhenEmpty:  []string{"description"},
	beforeDelete: func(c *call, tag *object) error {
		if countOperationsWith(c, tag) > 0 {
			return badRequest("Could not delete tag: it is currently being used by an operation")
		}
		return nil
	},
	finishReply: func(c *call, tag *object, out jsonObject) {
		if count := countOperationsWith(c, tag); count > 0 {
			out["count"] = count
		}
	},
	arrangeList: func(_ *call, all []*object) []*object {
		return slices.SortedFunc(slices.Values(all), func(a, b *object) int { return cmp.Compare(a.id, b.id) })
	},
}

var discoveredOperations = restCollection{
	path: discoveredOperationsPath, checkOwner: checkServiceIsLive, paging: pagesFromZero, writeMethods: []string{http.MethodPatch},
	fields: schema{
		text("method").readOnly(), text("domain").readOnly(), text("path").readOnly(),
		text("status").required().oneOf("DISCOVERED", "SAVED", "IGNORED"),
	},
	finishReply: func(_ *call, o *object, out jsonObject) {
		delete(out, "created_at")
		renderTraffic(o.values, out)
	},
	arrangeList: func(c *call, all []*object) []*object {
		return slices.DeleteFunc(all, func(o *object) bool { return !passesOperationFilters(c, o, "") })
	},
}

func apiSecurityRoutes(r *router) {
	apiOperations.addRoutes(r)
	operationTags.addRoutes(r)
	discoveredOperations.addRoutes(r)
	apiSecurityBulkRoutes(r)
}

func checkServiceIsLive(c *call) error {
	if c.service.checkNotDeleted() != nil {
		return errRESTNotFound
	}
	return nil
}

func passesOperationFilters(c *call, o *object, defaultStatus string) bool {
	return passesListFilter(o.values["method"], c.query.Get("method")) && passesListFilter(o.values["domain"], c.query.Get("domain")) &&
		passesOptionalFilter(o.values["path"], c.query.Get("path")) && passesOptionalFilter(o.values["status"], cmp.Or(c.query.Get("status"), defaultStatus))
}

func hasTag(operation *object, tagID string) bool {
	return slices.Contains(decodeList(operation.values["tag_ids"]), tagID)
}

func countOperationsWith(c *call, tag *object) int {
	return len(slices.DeleteFunc(c.objectsAt(operationsPath).inCreationOrder(), func(o *object) bool { return !hasTag(o, tag.id) }))
}

// addTraffic gives an operation the traffic of the discovered operation that has its method, domain and path.
func addTraffic(c *call, operation *object, out jsonObject) {
	var traffic fieldValues
	for _, discovered := range c.objectsAt(discoveredOperationsPath).inCreationOrder() {
		differs := func(name string) bool { return discovered.values[name] != operation.values[name] }
		if !slices.ContainsFunc([]string{"method", "domain", "path"}, differs) {
			traffic = discovered.values
		}
	}
	renderTraffic(traffic, out)
}

func renderTraffic(traffic fieldValues, out jsonObject) {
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

// DiscoverOperation adds a discovered operation to a service and returns its ID. No request can add one, because
// Fastly finds them in traffic. A saved operation with the same method, domain and path reports its RPS and LastSeenAt.
func (s *Server) DiscoverOperation(serviceID string, operation DiscoveredOperation) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	discovered := &object{id: newID(), timestamps: timestampsAt(s.options.Now().UTC()), values: fieldValues{
		"method": operation.Method, "domain": operation.Domain, "path": operation.Path,
		"status": cmp.Or(operation.Status, "DISCOVERED"), "rps": strconv.FormatFloat(operation.RPS, 'f', -1, 64),
	}}
	if !operation.LastSeenAt.IsZero() {
		discovered.values["last_seen_at"] = operation.LastSeenAt.UTC().Format(time.RFC3339)
	}
	s.account.restObjects(strings.Replace(discoveredOperationsPath, "{service}", serviceID, 1)).put(discovered.id, discovered)
	return discovered.id
}

// apiSecurityBulkRoutes registers the calls that write several operations. They answer 207 with a status for each
// operation, and one that fails does not stop the rest.
func apiSecurityBulkRoutes(r *router) {
	apiOperations.addRoute(r, http.MethodPost, "-bulk", withStatus(http.StatusMultiStatus, createOperations))
	apiOperations.addRoute(r, http.MethodPost, "-bulk-tags", withStatus(http.StatusMultiStatus, tagOperations))
	discoveredOperations.addRoute(r, http.MethodPatch, "-bulk", withStatus(http.StatusMultiStatus, func(c *call) (any, error) {
		return updateOperations(c, discoveredOperations, func(*object) params { return c.params })
	}))
}

func createOperations(c *call) (any, error) {
	var operations []params
	if err := cmp.Or(decodeMember(c.params, "operations", &operations), checkPresent("operations", c.params.has("operations"))); err != nil {
		return nil, err
	}
	return jsonObject{"data": mapSlice(operations, func(sent params) jsonObject {
		created, err := apiOperations.create(c.withParams(sent))
		if err != nil {
			return jsonObject{"status_code": statusOf(err)}
		}
		return jsonObject{"id": created.(jsonObject)["id"], "status_code": http.StatusCreated, "operation": created}
	})}, nil
}

func tagOperations(c *call) (any, error) {
	var added []string
	if err := decodeMember(c.params, "tag_ids", &added); err != nil {
		return nil, err
	}
	return updateOperations(c, apiOperations, func(operation *object) params {
		all := slices.Sorted(slices.Values(append(decodeList(operation.values["tag_ids"]), added...)))
		return params{"tag_ids": {text: encodeList(slices.Compact(all))}}
	})
}

// updateOperations applies a change to each operation that the request's operation_ids names.
func updateOperations(c *call, k restCollection, change func(*object) params) (any, error) {
	var ids []string
	if err := cmp.Or(decodeMember(c.params, "operation_ids", &ids), checkPresent("operation_ids", c.params.has("operation_ids"))); err != nil {
		return nil, err
	}
	return jsonObject{"data": mapSlice(ids, func(id string) jsonObject {
		status := http.StatusNotFound
		if operation := c.objectsAt(k.path).get(id); operation != nil {
			_, err := k.update(c.withParams(change(operation)), operation)
			status = statusOf(err)
		}
		return jsonObject{"id": id, "status_code": status}
	})}, nil
}

// withParams returns a copy of the call with another body, so that one element of a bulk call is served as a request of its own.
func (c *call) withParams(sent params) *call {
	element := *c
	element.params = maps.Clone(sent)
	return &element
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return refusal.status
	}
	return http.StatusOK
}
