package emulator

import "cmp"

var aclKind = &kind{
	path: "acl", modelName: "ACL", namespace: "acl", hasID: true, versionAsString: true,
	details: detailsLayout{key: "acls", neverRecorded: true},
	fields:  schema{containerNameField},
	afterSave: func(w *objectWrite) {
		if w.prior == nil {
			w.service.acls[w.next.id] = &aclContents{
				id: w.next.id, serviceID: w.service.id, entries: newPagedSet[*object](), idByRange: map[string]string{},
			}
		}
	},
}

var dictionaryKind = &kind{
	path: "dictionary", modelName: "Dictionary", namespace: "dictionary", hasID: true,
	details: detailsLayout{key: "dictionaries", neverRecorded: true},
	fields:  schema{containerNameField, boolean("write_only").withDefault("0").immutable()},
	afterSave: func(w *objectWrite) {
		if w.prior == nil {
			w.service.dictionaries[w.next.id] = &dictionaryContents{
				id: w.next.id, serviceID: w.service.id, writeOnly: w.next.values["write_only"] == "1", items: newPagedSet[*object](),
			}
		}
	},
}

// containerNameField is the name of a dictionary or an ACL, which has stricter rules than the names of other
// objects.
var containerNameField = nameField.matching(`^[A-Za-z][A-Za-z0-9_\s]*$`,
	"Name must start with alphabetical and contain only alphanumeric, underscore, and whitespace")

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
