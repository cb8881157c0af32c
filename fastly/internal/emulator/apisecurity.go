package emulator

import (
	"cmp"
	"encoding/json"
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
