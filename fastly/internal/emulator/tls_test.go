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
	c.post(draft+"/resource", "resource_id="+store).has(wire{"name": "settings", "resource_type": "config"})
	c.put(draft + "/activate").ok()
	c.delete(configStores.path+"/"+store).refused(409, "linked")
	c.put(draft + "/deactivate").ok()
	c.delete(configStores.path + "/" + store).ok()
}

func TestAFailingComputeACLBatchKeepsItsStart(t *testing.T) {
	c := newClient(t, Options{})
	entries := computeACLs.path + "/" + c.post(computeACLs.path, "name=a").id() + "/entries"
	create := wire{"op": "create", "prefix": "192.0.2.7/24", "action": "block"}
	c.json(http.MethodPatch, entries, wire{"entries": []wire{create, create}}).refused(400, "Cannot create")
	c.get(entries).has(wire{"entries": []wire{{"prefix": "192.0.2.0/24", "action": "BLOCK"}}})
	c.get(entries+"?cursor=!").refused(400, "cursor")
}

func TestTLSObjectsDependOnEachOther(t *testing.T) {
	c := newClient(t, Options{})
	_, keyless := selfSigned(t, "example.com")
	c.submit(certificates.path, wire{"cert_blob": keyless}, nil).refused(400, "upload the key first")

	certificate := c.uploadCertificate("*.example.com")
	activate := func(domain string) reply {
		return c.submit(activations.path, nil, map[string]string{certificateType: certificate, tlsDomainType: domain})
	}
	activate("example.org").refused(400, "does not cover")
	activate("www.example.com").made()
	activate("www.example.com").refused(400, "already been taken")
	c.delete(certificates.path+"/"+certificate).refused(400, "in use")
	c.delete(privateKeys.path+"/"+c.server.account.entities(privateKeyType).inOrder()[0].id).refused(400, "in use")
}

func TestSubscriptionIsIssuedOnItsThirdRead(t *testing.T) {
	c := newClient(t, Options{})
	subscribe := func() reply {
		return c.submit(subscriptions.path, nil, map[string]string{"tls_domains": "Example.com"})
	}
	path := subscriptions.path + "/" + subscribe().made()
	subscribe().refused(400, "already has a subscription")
	for _, state := range []string{"pending", "pending", "issued"} {
		assert.Equal(t, state, c.get(path).ok()["data"].(wire)["attributes"].(wire)["state"])
	}
	assert.Len(t, c.get(activations.path).ok()["data"], 1)
	c.delete(path).refused(400, "active domains")
	assert.Equal(t, http.StatusNoContent, c.delete(path+"?force=true").status)
	assert.Empty(t, c.get(activations.path).ok()["data"])
}
