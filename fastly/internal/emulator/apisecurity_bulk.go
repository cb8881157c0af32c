package emulator

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
)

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
