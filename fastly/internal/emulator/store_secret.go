package emulator

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"regexp"
	"time"
)

var secretStores = &storeKind{
	path: "/resources/stores/secret", linkType: "secret-store", newError: storeProblem,
	render: func(s *store) jsonObject {
		return jsonObject{"id": s.id, "name": s.name, "created_at": s.created.Format(time.RFC3339)}
	},
}

const (
	secretPageSize    = 10
	maxSecretPageSize = 100
	maxSecretBytes    = 64 << 10
)

var secretNamePattern = regexp.MustCompile(`^[\w.-]{1,255}$`)

func secretStoreRoutes(r *router) {
	k := secretStores
	handle := func(method, suffix string, h storeHandler) {
		r.addUnlimited(method, k.path+"/{store}"+suffix, k.withStore(h))
	}
	r.addUnlimited(http.MethodPost, k.path, withStatus(http.StatusCreated, k.create))
	r.addUnlimited(http.MethodGet, k.path, func(c *call) (any, error) { return k.page(c, secretPageSize, maxSecretPageSize) })
	r.addUnlimited(http.MethodDelete, k.path+"/{store}", withStatus(http.StatusNoContent, k.withStore((*store).delete)))
	handle(http.MethodGet, "", (*store).get)
	handle(http.MethodGet, "/secrets", func(s *store, c *call) (any, error) {
		names, meta, err := cursorPage(c, s.keys(), identity, secretPageSize, maxSecretPageSize)
		return jsonObject{"data": mapSlice(names, s.renderSecret), "meta": meta}, err
	})
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch} {
		handle(method, "/secrets", (*store).saveSecret)
	}
	handle(http.MethodGet, "/secrets/{name}", (*store).getOrDeleteSecret)
	handle(http.MethodDelete, "/secrets/{name}", (*store).getOrDeleteSecret)
}

// saveSecret creates a secret on POST, replaces one on PATCH, and does either on PUT.
func (s *store) saveSecret(c *call) (any, error) {
	name := c.params["name"].text
	value, err := base64.StdEncoding.DecodeString(c.params["secret"].text)
	exists := s.items.get(name) != nil
	switch {
	case !secretNamePattern.MatchString(name):
		return nil, storeProblem(http.StatusBadRequest, "A name has up to 255 letters, digits, dashes, underscores and periods")
	case err != nil || len(value) == 0 || len(value) > maxSecretBytes:
		return nil, storeProblem(http.StatusBadRequest, "A secret is 1 byte to 64 KB, in base64")
	case exists && c.request.Method == http.MethodPost:
		return nil, storeProblem(http.StatusConflict, "The secret exists")
	case !exists && c.request.Method == http.MethodPatch:
		return nil, storeProblem(http.StatusNotFound, "No such secret")
	}
	// The digest is random, because the API gives the same value a different digest each time that it is
	// written.
	digest := sha256.Sum256([]byte(newID()))
	s.items.put(name, &object{values: fieldValues{"digest": base64.StdEncoding.EncodeToString(digest[:])}, timestamps: timestampsAt(c.now)})
	out := s.renderSecret(name)
	if exists {
		out["recreated"] = true
	}
	return out, nil
}

func (s *store) getOrDeleteSecret(c *call) (any, error) {
	name := c.pathValues["name"]
	if s.items.get(name) == nil {
		return nil, storeProblem(http.StatusNotFound, "No such secret")
	}
	if !c.request.IsWrite() {
		return s.renderSecret(name), nil
	}
	s.items.remove(name)
	c.status = http.StatusNoContent
	return nil, nil
}

func (s *store) renderSecret(name string) jsonObject {
	secret := s.items.get(name)
	return jsonObject{"name": name, "digest": secret.values["digest"], "created_at": secret.created.Format(time.RFC3339)}
}
