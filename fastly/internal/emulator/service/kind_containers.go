package service

import (
	"cmp"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var aclKind = &kind{
	path: "acl", modelName: "ACL", namespace: "acl", hasID: true, versionAsString: true,
	details: detailsLayout{key: "acls", neverRecorded: true},
	fields:  rest.Schema{containerNameField},
	afterSave: func(w *objectWrite) {
		if w.prior == nil {
			w.service.acls[w.next.ID] = &aclContents{
				id: w.next.ID, serviceID: w.service.id, entries: rest.NewPagedSet[*rest.Object](), idByRange: map[string]string{},
			}
		}
	},
}

var dictionaryKind = &kind{
	path: "dictionary", modelName: "Dictionary", namespace: "dictionary", hasID: true,
	details: detailsLayout{key: "dictionaries", neverRecorded: true},
	fields:  rest.Schema{containerNameField, rest.Boolean("write_only").WithDefault("0").Immutable()},
	afterSave: func(w *objectWrite) {
		if w.prior == nil {
			w.service.dictionaries[w.next.ID] = &dictionaryContents{
				id: w.next.ID, serviceID: w.service.id, writeOnly: w.next.Values["write_only"] == "1", items: rest.NewPagedSet[*rest.Object](),
			}
		}
	},
}

// containerNameField is the name of a dictionary or an ACL, which has stricter rules than the names of other
// objects.
var containerNameField = nameField.Matching(`^[A-Za-z][A-Za-z0-9_\s]*$`,
	"Name must start with alphabetical and contain only alphanumeric, underscore, and whitespace")

var resourceLinkKind = &kind{
	path: "resource", modelName: "Link", namespace: "resource", hasID: true, keyedByID: true,
	fields: rest.Schema{
		rest.Text("name"),
		rest.Text("resource_id").Required(),
		rest.Text("resource_type").ReadOnly(),
		rest.Text("href").ReadOnly(),
	},
	normalize: []func(*objectWrite) error{normalizeResourceLink},
}

func normalizeResourceLink(w *objectWrite) error {
	values := w.next.Values
	name, linkType, found := w.neighbours.FindStore(w.Account, values["resource_id"])
	if !found {
		return rest.BadRequest("Cannot find resource '%s'", values["resource_id"])
	}
	values["name"], values["resource_type"] = cmp.Or(values["name"], name), linkType
	return nil
}

func (v *version) linksTo(storeID string) bool {
	return slices.ContainsFunc(v.sorted(resourceLinkKind), func(link *rest.Object) bool { return link.Values["resource_id"] == storeID })
}
