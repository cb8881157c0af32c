package emulator

import "net/http"

var accessKeys = restCollection{
	path: "/resources/object-storage/access-keys", errors: problemErrors, paging: restPaging{omitsTotal: true}.page,
	writeMethods: []string{http.MethodPost, http.MethodDelete},
	fields: schema{
		text("description").required(), list("buckets"),
		text("permission").required().oneOf("read-write-admin", "read-only-admin", "read-write-objects", "read-only-objects"),
	},
	finishReply: func(c *call, key *object, out jsonObject) {
		delete(out, "id")
		delete(out, "updated_at")
		out["access_key"], out["created_at"] = key.id, key.created.Format("2006-01-02T15:04:05.000Z07:00")
		// Only the reply to the create holds the key's secret.
		if c.request.IsWrite() {
			out["secret_key"] = "secret-of-" + key.id
		}
	},
}
