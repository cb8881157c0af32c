package emulator

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

var kvStores = &storeKind{
	path: "/resources/stores/kv", linkType: "object-store", newError: storeProblem,
	render: func(s *store) jsonObject {
		return jsonObject{"id": s.id, "name": s.name, "created_at": s.created.Format(time.DateTime), "updated_at": s.updated.Format(time.DateTime)}
	},
}

const kvPageSize = 1000

func kvStoreRoutes(r *router) {
	k := kvStores
	handle := func(method, suffix string, h storeHandler) {
		r.addUnlimited(method, k.path+"/{store}"+suffix, k.withStore(h))
	}
	upload := func(suffix string, h storeHandler) {
		r.add(http.MethodPut, &route{pattern: k.path + "/{store}" + suffix, handler: k.withStore(h), rawBody: true})
	}
	r.addUnlimited(http.MethodPost, k.path, withStatus(http.StatusCreated, func(c *call) (any, error) {
		if !slices.Contains([]string{"", "US", "EU", "ASIA", "AUS"}, c.query.Get("location")) {
			return nil, storeProblem(http.StatusBadRequest, "Unknown location")
		}
		return k.create(c)
	}))
	r.addUnlimited(http.MethodGet, k.path, func(c *call) (any, error) {
		out, err := k.page(c, kvPageSize, kvPageSize)
		out["meta"].(jsonObject)["total"] = len(k.storesNamed(c.account, c.query.Get("name")))
		return out, err
	})
	handle(http.MethodGet, "", (*store).get)
	handle(http.MethodPut, "", (*store).rename)
	handle(http.MethodDelete, "", func(s *store, c *call) (any, error) {
		if len(s.items.members) > 0 {
			return nil, storeProblem(http.StatusConflict, "The store is not empty")
		}
		c.status = http.StatusNoContent
		return s.delete(c)
	})
	handle(http.MethodGet, "/keys", (*store).listKeys)
	handle(http.MethodGet, "/keys/{key}", (*store).getValue)
	handle(http.MethodDelete, "/keys/{key}", (*store).deleteValue)
	upload("/keys/{key}", (*store).putValue)
	upload("/batch", (*store).putValues)
}

func (s *store) listKeys(c *call) (any, error) {
	prefix := c.query.Get("prefix")
	matching := slices.DeleteFunc(s.keys(), func(key string) bool { return !strings.HasPrefix(key, prefix) })
	keys, meta, err := cursorPage(c, matching, identity, kvPageSize, kvPageSize)
	if prefix != "" {
		meta["prefix"] = prefix
	}
	if c.query.Get("consistency") == "eventual" {
		meta["consistency"] = "eventual"
	}
	return jsonObject{"data": append([]string{}, keys...), "meta": meta}, err
}

func (s *store) getValue(c *call) (any, error) {
	item := s.items.get(c.pathValues["key"])
	if item == nil {
		return nil, storeProblem(http.StatusNotFound, "No such key")
	}
	c.replyHeader.Set("Generation", item.id)
	if metadata := item.values["metadata"]; metadata != "" {
		c.replyHeader.Set("Metadata", metadata)
	}
	return rawReply{"application/octet-stream", item.values["value"]}, nil
}

// failsPrecondition reports whether the condition of a conditional write is not met. If so, it also sets the
// reply's status to 412.
func (s *store) failsPrecondition(c *call) bool {
	item := s.items.get(c.pathValues["key"])
	failed := addsExistingKey(c, item) || expectsAnotherGeneration(c, item)
	if failed {
		c.status = http.StatusPreconditionFailed
	}
	return failed
}

func addsExistingKey(c *call, item *object) bool { return c.query.Get("add") == "true" && item != nil }

// expectsAnotherGeneration reports whether If-Generation-Match names a generation that the item does
// not have. A KV item keeps its generation in its id.
func expectsAnotherGeneration(c *call, item *object) bool {
	expected := c.header.Get("If-Generation-Match")
	if expected == "" {
		return false
	}
	return item == nil || item.id != expected
}

func (s *store) putValue(c *call) (any, error) {
	if s.failsPrecondition(c) {
		return nil, nil
	}
	value := c.request.Body
	if prior := s.items.get(c.pathValues["key"]); prior != nil && c.query.Get("append") == "true" {
		value = prior.values["value"] + value
	} else if prior != nil && c.query.Get("prepend") == "true" {
		value += prior.values["value"]
	}
	s.setValue(c, c.pathValues["key"], fieldValues{"value": value, "metadata": c.header.Get("Metadata")})
	return nil, nil
}

func (s *store) putValues(c *call) (any, error) {
	for lines := json.NewDecoder(strings.NewReader(c.request.Body)); lines.More(); {
		var line struct {
			Key, Metadata string
			Value         []byte
		}
		if lines.Decode(&line) != nil || line.Key == "" {
			return nil, storeProblem(http.StatusBadRequest, "Each line needs a key, and a value in base64")
		}
		s.setValue(c, line.Key, fieldValues{"value": string(line.Value), "metadata": line.Metadata})
	}
	return jsonObject{"type": "", "title": "success", "errors": []jsonObject{}}, nil
}

func (s *store) setValue(c *call, key string, values fieldValues) {
	c.account.lastKVGeneration++
	s.items.put(key, &object{id: strconv.Itoa(c.account.lastKVGeneration), values: values})
}

func (s *store) deleteValue(c *call) (any, error) {
	if s.items.get(c.pathValues["key"]) == nil && c.query.Get("force") != "true" {
		return nil, storeProblem(http.StatusNotFound, "No such key")
	}
	if !s.failsPrecondition(c) {
		s.items.remove(c.pathValues["key"])
		c.status = http.StatusNoContent
	}
	return nil, nil
}
