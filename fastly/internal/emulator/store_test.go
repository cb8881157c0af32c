package emulator

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALinkNeedsAStoreAndHoldsIt(t *testing.T) {
	c, _, draft := newDraft(t)
	store := c.newStore("settings")
	c.post(configStores.path, "name=settings").refused(409, "taken")
	c.get(kvStores.path+"/"+store).refused(404, "")

	c.post(draft+"/resource", "resource_id=none").refused(400, "Cannot find resource")
	c.post(draft+"/resource", "resource_id="+store).has(jsonObject{"name": "settings", "resource_type": "config"})
	c.put(draft + "/activate").ok()
	c.delete(configStores.path+"/"+store).refused(409, "linked")
	c.put(draft + "/deactivate").ok()
	c.delete(configStores.path + "/" + store).ok()
}

func TestAFailingComputeACLBatchKeepsItsStart(t *testing.T) {
	c := newClient(t, Options{})
	entries := computeACLs.path + "/" + c.post(computeACLs.path, "name=a").id() + "/entries"
	create := jsonObject{"op": "create", "prefix": "192.0.2.7/24", "action": "block"}
	c.json(http.MethodPatch, entries, jsonObject{"entries": []jsonObject{create, create}}).refused(400, "Cannot create")
	c.get(entries).has(jsonObject{"entries": []jsonObject{{"prefix": "192.0.2.0/24", "action": "BLOCK"}}})
	c.get(entries+"?cursor=!").refused(400, "cursor")
}

func TestOnlyAConfigStoresNotFoundHasABody(t *testing.T) {
	c := newClient(t, Options{})
	for _, k := range []*storeKind{configStores, kvStores, secretStores, computeACLs} {
		missing := c.get(k.path + "/none")
		assert.Equal(t, http.StatusNotFound, missing.status, k.path)
		assert.Equal(t, k == configStores, len(missing.body) > 0, k.path)
	}
}
