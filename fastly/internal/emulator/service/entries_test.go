package service_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator/apitest"
	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

func itemOp(op, key string) rest.JSON {
	return rest.JSON{"op": op, "item_key": key, "item_value": op}
}

func TestLargeDictionaryPagesByLinks(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	id := c.Post(draft+"/dictionary", "name=d").ID()
	items := service + "/dictionary/" + id + "/items"
	var want []any
	for range 25 {
		var batch []rest.JSON
		for range 1000 {
			key := fmt.Sprint("key", len(want))
			want, batch = append(want, key), append(batch, itemOp("create", key))
		}
		c.JSON(http.MethodPatch, items, rest.JSON{"items": append(batch, itemOp("create", "extra"))}).Refused(400, "at most 1000")
		c.JSON(http.MethodPatch, items, rest.JSON{"items": batch}).OK()
	}

	var got []any
	nextLink := regexp.MustCompile(`<([^>]+)>; rel="next"`)
	for next := []string{"", items + "?per_page=5000"}; next != nil; {
		page := c.Get(next[1])
		keys := apitest.ValuesOf(page.List(), "item_key")
		require.Len(t, keys, 1000)
		got, next = append(got, keys...), nextLink.FindStringSubmatch(page.Header.Get("Link"))
	}
	assert.Equal(t, want, got)
	c.Get(draft + "/dictionary/" + id + "/info").Has(rest.JSON{"item_count": len(want)})
}

func TestFailingBatchKeepsEarlierOperations(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	id := c.Post(draft+"/dictionary", "name=d").ID()
	items, info := service+"/dictionary/"+id+"/items", draft+"/dictionary/"+id+"/info"
	emptyDigest := c.Get(info).OK()["digest"]
	batch := func(ops ...rest.JSON) apitest.Reply { return c.JSON(http.MethodPatch, items, rest.JSON{"items": ops}) }

	batch(itemOp("create", "a"), itemOp("delete", "missing"), itemOp("create", "b")).Refused(404, "missing")
	batch(itemOp("create", "a")).Refused(409, "Duplicate")
	batch(itemOp("update", "b")).Refused(404, "DictionaryItem")
	batch(itemOp("rename", "a")).Refused(400, "Invalid op")
	assert.Equal(t, []any{"a"}, apitest.ValuesOf(c.Get(items).List(), "item_key"))
	assert.NotEqual(t, emptyDigest, c.Get(info).OK()["digest"])
}

func TestWriteOnlyDictionary(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	dictionary := service + "/dictionary/" + c.Post(draft+"/dictionary", "name=d", "write_only=1").ID()
	c.Put(dictionary+"/item/key", "item_value=v").OK()
	c.Get(dictionary+"/item/key").Refused(400, "Not allowed to read contents of write_only dictionary")
	c.Get(dictionary+"/items").Refused(400, "Not allowed to read contents of write_only dictionary")
}

func TestACLBatch(t *testing.T) {
	c, service, draft := apitest.NewDraft(t)
	entries := service + "/acl/" + c.Post(draft+"/acl", "name=a").ID() + "/entries"
	batch := func(ops ...rest.JSON) apitest.Reply {
		return c.JSON(http.MethodPatch, entries, rest.JSON{"entries": ops})
	}
	everyone, host := rest.JSON{"op": "create", "ip": "0.0.0.0", "subnet": 0}, rest.JSON{"op": "create", "ip": "2001:db8::1"}

	batch(everyone, host).OK()
	batch(host).Refused(409, "Duplicate")
	batch(rest.JSON{"op": "create", "ip": "192.0.2.0", "subnet": 33}).Refused(400, "Invalid IP")
	listed := c.Get(entries).List()
	assert.Equal(t, []any{0.0, nil}, apitest.ValuesOf(listed, "subnet"))

	batch(rest.JSON{"op": "update", "id": listed[0]["id"], "negated": 1}, rest.JSON{"op": "delete", "id": listed[1]["id"]}, host).OK()
	assert.Equal(t, []any{"1", "0"}, apitest.ValuesOf(c.Get(entries).List(), "negated"))
	batch(rest.JSON{"op": "delete", "id": listed[1]["id"]}).Refused(404, "ACLEntry")
}
