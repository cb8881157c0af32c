package emulator

import "cmp"

var resourceLinkKind = &kind{
	path: "resource", model: "Link", namespace: "resource", hasID: true, keyedByID: true,
	fields: schema{
		text("name"),
		text("resource_id").required(),
		text("resource_type").readOnly(),
		text("href").readOnly(),
	},
	settle: []func(*write) error{settleResourceLink},
}

// linkable is a store that a version can link to.
type linkable struct{ name, resourceType string }

// findLinkable takes every ID for a KV store of that name, because the emulator holds no stores.
func findLinkable(id string) linkable { return linkable{name: id, resourceType: "object-store"} }

func settleResourceLink(w *write) error {
	values := w.next.values
	target := findLinkable(values["resource_id"])
	values["name"], values["resource_type"] = cmp.Or(values["name"], target.name), target.resourceType
	return nil
}
