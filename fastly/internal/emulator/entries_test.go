package emulator

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func itemOp(op, key string) jsonObject {
	return jsonObject{"op": op, "item_key": key, "item_value": op}
}

func TestLargeDictionaryPagesByLinks(t *testing.T) {
	c, service, draft := newDraft(t)
	id := c.post(draft+"/dictionary", "name=d").id()
	items := service + "/dictionary/" + id + "/items"
	var want []any
	for range 25 {
		var batch []jsonObject
		for range maxBatchOperations {
			key := fmt.Sprint("key", len(want))
			want, batch = append(want, key), append(batch, itemOp("create", key))
		}
		c.json(http.MethodPatch, items, jsonObject{"items": append(batch, itemOp("create", "extra"))}).refused(400, "at most 1000")
		c.json(http.MethodPatch, items, jsonObject{"items": batch}).ok()
	}

	var got []any
	nextLink := regexp.MustCompile(`<([^>]+)>; rel="next"`)
	for next := []string{"", items + "?per_page=5000"}; next != nil; {
		page := c.get(next[1])
		keys := valuesOf(page.list(), "item_key")
		require.Len(t, keys, 1000)
		got, next = append(got, keys...), nextLink.FindStringSubmatch(page.header.Get("Link"))
	}
	assert.Equal(t, want, got)
	c.get(draft + "/dictionary/" + id + "/info").has(jsonObject{"item_count": len(want)})
}

func TestFailingBatchKeepsEarlierOperations(t *testing.T) {
	c, service, draft := newDraft(t)
	id := c.post(draft+"/dictionary", "name=d").id()
	items, info := service+"/dictionary/"+id+"/items", draft+"/dictionary/"+id+"/info"
	emptyDigest := c.get(info).ok()["digest"]
	batch := func(ops ...jsonObject) reply { return c.json(http.MethodPatch, items, jsonObject{"items": ops}) }

	batch(itemOp("create", "a"), itemOp("delete", "missing"), itemOp("create", "b")).refused(404, "missing")
	batch(itemOp("create", "a")).refused(409, "Duplicate")
	batch(itemOp("update", "b")).refused(404, "DictionaryItem")
	batch(itemOp("rename", "a")).refused(400, "Invalid op")
	assert.Equal(t, []any{"a"}, valuesOf(c.get(items).list(), "item_key"))
	assert.NotEqual(t, emptyDigest, c.get(info).ok()["digest"])
}

func TestWriteOnlyDictionary(t *testing.T) {
	c, service, draft := newDraft(t)
	dictionary := service + "/dictionary/" + c.post(draft+"/dictionary", "name=d", "write_only=1").id()
	c.put(dictionary+"/item/key", "item_value=v").ok()
	c.get(dictionary+"/item/key").refused(400, "Not allowed to read contents of write_only dictionary")
	c.get(dictionary+"/items").refused(400, "Not allowed to read contents of write_only dictionary")
}

func TestACLBatch(t *testing.T) {
	c, service, draft := newDraft(t)
	entries := service + "/acl/" + c.post(draft+"/acl", "name=a").id() + "/entries"
	batch := func(ops ...jsonObject) reply { return c.json(http.MethodPatch, entries, jsonObject{"entries": ops}) }
	everyone, host := jsonObject{"op": "create", "ip": "0.0.0.0", "subnet": 0}, jsonObject{"op": "create", "ip": "2001:db8::1"}

	batch(everyone, host).ok()
	batch(host).refused(409, "Duplicate")
	batch(jsonObject{"op": "create", "ip": "192.0.2.0", "subnet": 33}).refused(400, "Invalid IP")
	listed := c.get(entries).list()
	assert.Equal(t, []any{0.0, nil}, valuesOf(listed, "subnet"))

	batch(jsonObject{"op": "update", "id": listed[0]["id"], "negated": 1}, jsonObject{"op": "delete", "id": listed[1]["id"]}, host).ok()
	assert.Equal(t, []any{"1", "0"}, valuesOf(c.get(entries).list(), "negated"))
	batch(jsonObject{"op": "delete", "id": listed[1]["id"]}).refused(404, "ACLEntry")
}
