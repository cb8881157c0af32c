package emulator

import "cmp"

var resourceLinkKind = &kind{
	path: "resource", modelName: "Link", namespace: "resource", hasID: true, keyedByID: true,
	fields: schema{
		text("name"),
		text("resource_id").required(),
		text("resource_type").readOnly(),
		text("href").readOnly(),
	},
	normalize: []func(*objectWrite) error{normalizeResourceLink},
}

func normalizeResourceLink(w *objectWrite) error {
	values := w.next.values
	target := w.account.stores[values["resource_id"]]
	if target == nil {
		return badRequest("Cannot find resource '%s'", values["resource_id"])
	}
	values["name"], values["resource_type"] = cmp.Or(values["name"], target.name), target.kind.linkType
	return nil
}
