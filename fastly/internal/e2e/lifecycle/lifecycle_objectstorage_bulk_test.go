//go:build !race

package lifecycle

func init() {
	everyArgument := []string{"description", "permission", "buckets"}
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name: "objectstorage",
		Rows: []lifecycleRow{{
			Type: "fastly_object_storage_access_keys", Path: "/resources/object-storage/access-keys/{id}", NeedsReply: true,
			Stages: []lifecycleStage{{
				Config: `description = "all"; permission = "read-write-admin"`,
				Holds:  `{ description = "all", permission = "read-write-admin", buckets = null }`, Replaces: everyArgument,
			}, {
				Config: `description = "logs"; permission = "read-only-objects"; buckets = ["b", "a"]`,
				Holds:  `{ description = "logs", permission = "read-only-objects", buckets = ["b", "a"] }`, Replaces: everyArgument,
			}, {
				Config: `description = "logs"; permission = "read-only-objects"; buckets = ["b", "c"]`,
				Holds:  `{ buckets = ["b", "c"] }`, Replaces: []string{"buckets"},
			}},
		}},
	})
}
