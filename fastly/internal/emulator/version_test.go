package emulator

import (
	"crypto/sha512"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestActivationLocksAndBlocksDeletion(t *testing.T) {
	c, service, draft := newDraft(t)
	c.post(draft+"/domain", "name=example.com").ok()
	limiter := "/rate-limiters/" + c.post(draft+"/rate-limiters", limiterForm...).id()
	c.put(draft + "/activate").has(jsonObject{"active": true, "locked": true})

	for _, refused := range []reply{
		c.post(draft+"/domain", "name=late.example.com"), c.put(draft + "/settings"), c.delete(draft + "/http3"),
		c.post(draft + "/director/d/backend/b"), c.delete(limiter),
	} {
		refused.refused(422, "Version locked")
	}
	c.put(draft, "comment=still editable").has(jsonObject{"comment": "still editable"})
	c.delete(service).refused(400, "active version")

	_, elsewhere := c.newService(vclService)
	c.post(elsewhere+"/domain", "name=EXAMPLE.com").refused(400, "already taken")

	c.put(draft + "/deactivate").has(jsonObject{"active": false, "locked": true})
	c.put(draft+"/deactivate").refused(400, "not active")
	c.delete(service).ok()
	assert.NotNil(t, c.get(service + "/details").ok()["deleted_at"])
	assert.Len(t, c.get("/service").list(), 1)
	c.put(draft+"/clone").refused(400, "is deleted")
}

func TestStaging(t *testing.T) {
	c, service, first := newDraft(t)
	second := service + "/version/2"
	c.post(first+"/domain", "name=example.com").ok()
	c.put(first+"/activate/staging").refused(400, "production")
	c.put(first + "/activate").ok()
	c.put(first+"/activate/staging").refused(422, "Version locked")
	c.put(first + "/clone").ok()
	c.put(second+"/activate/preview").refused(400, "Unknown environment")
	c.put(second + "/activate/staging").has(jsonObject{"active": false, "locked": false})
	c.put(second + "/clone").ok()

	type details struct {
		Environments, Versions []jsonObject
		Version                jsonObject
		Active                 jsonObject `json:"active_version"`
	}
	got := decode[details](c.get(service + "/details"))
	assert.Equal(t, []any{"production", "staging"}, valuesOf(got.Environments, "name"))
	assert.Equal(t, []any{1.0, 2.0}, valuesOf(got.Environments, "active_version"))
	assert.Equal(t, []any{1.0, 3.0}, valuesOf([]jsonObject{got.Active, got.Version}, "number"))

	got = decode[details](c.get(service + "/details?version=2&filter[versions.staged]=true"))
	assert.Equal(t, []any{2.0, 2.0}, valuesOf(append(got.Versions, got.Version), "number"))

	c.put(second + "/deactivate/staging").has(jsonObject{"environments": []jsonObject{}})
}

func TestCloneSharesContentsButNotEveryID(t *testing.T) {
	c, service, first := newDraft(t)
	second := service + "/version/2"
	dictionary := c.post(first+"/dictionary", "name=d").id()
	dynamic := c.post(first+"/snippet", "name=dynamic", "type=recv", "dynamic=1", "content=# old").id()
	limiter := c.post(first+"/rate-limiters", limiterForm...).id()
	c.post(first+"/director", "name=pool").ok()
	c.post(first + "/director/pool/backend/b").ok()
	c.post(first + "/http3").ok()
	c.put(first + "/clone").ok()

	assert.Equal(t, dictionary, c.get(second+"/dictionary/d").id())
	renewed := c.get(second + "/rate-limiters").list()[0]["id"].(string)
	assert.NotEqual(t, limiter, renewed)
	c.put("/rate-limiters/"+renewed, "rps_limit=50").has(jsonObject{"version": 2, "rps_limit": 50})
	c.get("/rate-limiters/" + limiter).has(jsonObject{"version": 1, "rps_limit": 10})

	c.put(second+"/snippet/dynamic", "priority=5").has(jsonObject{"id": dynamic, "content": nil})
	c.put(service+"/snippet/"+dynamic, "content=# live").ok()
	c.put(second+"/snippet/dynamic", "priority=6").ok()
	c.get(service + "/snippet/" + dynamic).has(jsonObject{"content": "# live"})
	c.put(second+"/snippet/dynamic", "content=").ok()
	c.get(service + "/snippet/" + dynamic).has(jsonObject{"content": ""})

	c.delete(second + "/director/pool/backend/b").ok()
	c.get(first + "/director/pool").has(jsonObject{"backends": []string{"b"}})
	c.post(second+"/http3").refused(400, "already enabled")
}

func TestValidation(t *testing.T) {
	c, _, draft := newDraft(t)
	c.get(draft + "/validate").has(jsonObject{"status": "ok", "warnings": []string{"Warning: Version has no backends"}})
	c.post(draft+"/backend", "name=b", "address=a").ok()
	c.get(draft + "/validate").has(jsonObject{"status": "ok", "msg": nil})

	c.post(draft+"/vcl", "name=broken", "content=sub x {").refused(400, "VCL 'broken'")
	c.post(draft+"/snippet", "name=broken", "type=recv", "content=\n}").ok()
	c.get(draft + "/validate").has(jsonObject{"status": "error", "msg": "Syntax error in snippet 'broken': unexpected '}' at line 2"})
	c.put(draft+"/activate").refused(400, "snippet 'broken'")
	c.get(draft).has(jsonObject{"active": false, "locked": false})
}

func TestBraces(t *testing.T) {
	for _, vcl := range []string{
		"", "sub a { if (b) { } }\r\n", `set a = "}";`, `synthetic {"} " {"};`, `synthetic {JSON"{"a":"}"}"JSON};`,
		"# }", "// {\n", "/* { \n */", `set a = "http://b#c"; { }`,
	} {
		assert.NoError(t, checkBraces(vcl), vcl)
	}
	for _, vcl := range []string{"{", "} {", "{ # }", `set a = "`, `{" }`, "/* a"} {
		assert.Error(t, checkBraces(vcl), vcl)
	}
}

func TestPackage(t *testing.T) {
	c := newClient(t, Options{})
	service, draft := c.newService(computeService)
	c.post(draft+"/domain", "name=example.com").ok()
	c.get(draft+"/package").refused(404, "Package")
	c.put(draft+"/activate").refused(400, "no package")
	c.upload(draft+"/package", tarGz(t, archivedFile{"notes.txt", "text"})).refused(400, "Failed to extract")
	c.put(draft+"/package", "package=text").refused(400, "Failed to extract")

	const manifest = "name = \"app\"\n[setup]\nname = \"other\"\n"
	archive := tarGz(t, archivedFile{"a/fastly.toml", manifest}, archivedFile{"a/bin/main.wasm", "stale"}, archivedFile{"a/bin/main.wasm", "wasm"})
	c.upload(draft+"/package", archive[:len(archive)/2]).refused(400, "Failed to extract")
	c.upload(draft+"/package", archive).ok()
	c.put(draft + "/activate").has(jsonObject{"msg": nil})
	c.put(draft + "/clone").ok()
	c.get(service + "/version/2/package").has(jsonObject{"metadata": packageMetadata{
		Name: "app", Authors: []string{}, Size: int64(len(archive)),
		Hashsum:   fmt.Sprintf("%x", sha512.Sum512(archive)),
		FilesHash: fmt.Sprintf("%x", sha512.Sum512([]byte("wasm"+manifest))),
	}})

	c.post(service+"/version/2/header", "name=h").refused(400, "Compute")
	_, vclDraft := c.newService(vclService)
	c.upload(vclDraft+"/package", archive).refused(400, "Compute")
}
