package emulator

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTLSObjectsDependOnEachOther(t *testing.T) {
	c := newClient(t, Options{})
	_, keyless := selfSigned(t, "example.com")
	c.postJSONAPI(certificates.path, jsonObject{"cert_blob": keyless}, nil).refused(400, "upload the key first")

	certificate := c.uploadCertificate("*.example.com")
	activate := func(domain string) reply {
		return c.postJSONAPI(activations.path, nil, map[string]string{certificateType: certificate, tlsDomainType: domain})
	}
	activate("example.org").refused(400, "does not cover")
	activate("www.example.com").createdID()
	activate("www.example.com").refused(400, "already been taken")
	c.delete(certificates.path+"/"+certificate).refused(400, "in use")
	c.delete(privateKeys.path+"/"+c.server.account.entities(privateKeyType).inCreationOrder()[0].id).refused(400, "in use")
}

func TestSubscriptionIsIssuedOnItsThirdRead(t *testing.T) {
	c := newClient(t, Options{})
	subscribe := func() reply {
		return c.postJSONAPI(subscriptions.path, nil, map[string]string{"tls_domains": "Example.com"})
	}
	path := subscriptions.path + "/" + subscribe().createdID()
	subscribe().refused(400, "already has a subscription")
	for _, state := range []string{"pending", "pending", "issued"} {
		assert.Equal(t, state, c.get(path).ok()["data"].(jsonObject)["attributes"].(jsonObject)["state"])
	}
	assert.Len(t, c.get(activations.path).ok()["data"], 1)
	c.delete(path).refused(400, "active domains")
	assert.Equal(t, http.StatusNoContent, c.delete(path+"?force=true").status)
	assert.Empty(t, c.get(activations.path).ok()["data"])
}
