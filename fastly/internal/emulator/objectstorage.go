package emulator

import "net/http"

const accessKeysPath = "/resources/object-storage/access-keys"

var accessKeyFields = schema{
	text("description").required(), list("buckets"),
	text("permission").required().oneOf("read-write-admin", "read-only-admin", "read-write-objects", "read-only-objects"),
}

func objectStorageRoutes(r *router) {
	handle := func(method string, h func(*call, *object) any) {
		r.addUnlimited(method, accessKeysPath+"/{id}", func(c *call) (any, error) {
			key, exists := c.account.accessKeys.get(c.pathValues["id"])
			if !exists {
				return nil, storeProblem(http.StatusNotFound, "")
			}
			return h(c, key), nil
		})
	}
	r.addUnlimited(http.MethodGet, accessKeysPath, func(c *call) (any, error) {
		return jsonObject{"data": mapSlice(c.account.accessKeys.inCreationOrder(), renderAccessKey), "meta": jsonObject{}}, nil
	})
	r.addUnlimited(http.MethodPost, accessKeysPath, withStatus(http.StatusCreated, createAccessKey))
	handle(http.MethodGet, func(_ *call, key *object) any { return renderAccessKey(key) })
	handle(http.MethodDelete, func(c *call, key *object) any {
		c.account.accessKeys.remove(key.id)
		c.status = http.StatusNoContent
		return nil
	})
}

// createAccessKey gives the only reply that holds the key's secret.
func createAccessKey(c *call) (any, error) {
	values, err := accessKeyFields.mergeAndValidate(nil, c.params)
	if err != nil {
		return nil, storeProblem(http.StatusBadRequest, detailOf(err))
	}
	key := &object{id: newID(), values: values, timestamps: timestampsAt(c.now)}
	c.account.accessKeys.put(key.id, key)
	out := renderAccessKey(key)
	out["secret_key"] = "secret-of-" + key.id
	return out, nil
}

func renderAccessKey(key *object) jsonObject {
	out := accessKeyFields.render(key.values)
	out["access_key"], out["created_at"] = key.id, key.created.Format("2006-01-02T15:04:05.000Z07:00")
	return out
}
