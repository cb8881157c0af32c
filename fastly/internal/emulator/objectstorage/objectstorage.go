// Package objectstorage emulates the access keys of Object Storage.
//
// # Where the API's behaviour is unknown
//
//   - A 404 has no body.
package objectstorage

import (
	"net/http"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// AddRoutes registers the routes of access keys.
func AddRoutes(r *rest.Router) {
	accessKeys.AddRoutes(r)
}

var accessKeys = rest.Collection{
	Path: "/resources/object-storage/access-keys", Errors: rest.ProblemErrors, Paging: rest.Paging{OmitsTotal: true}.Page,
	WriteMethods: []string{http.MethodPost, http.MethodDelete},
	Fields: rest.Schema{
		rest.Text("description").Required(), rest.List("buckets"),
		rest.Text("permission").Required().OneOf("read-write-admin", "read-only-admin", "read-write-objects", "read-only-objects"),
	},
	FinishReply: func(c *rest.Call, key *rest.Object, out rest.JSON) {
		delete(out, "id")
		delete(out, "updated_at")
		out["access_key"], out["created_at"] = key.ID, key.Created.Format("2006-01-02T15:04:05.000Z07:00")
		// Only the reply to the create holds the key's secret.
		if c.Request.IsWrite() {
			out["secret_key"] = "secret-of-" + key.ID
		}
	},
}
