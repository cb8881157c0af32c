package emulator

import "regexp"

var aclKind = &kind{
	path: "acl", model: "ACL", namespace: "acl", hasID: true, versionAsDigits: true,
	embedding: embedding{key: "acls", neverSeen: true},
	fields:    schema{containerNameField},
	stored: func(w *write) {
		if w.prior == nil {
			w.service.acls[w.next.id] = &aclContents{
				id: w.next.id, serviceID: w.service.id, entries: newPagedSet[*object](), idByRange: map[string]string{},
			}
		}
	},
}

var dictionaryKind = &kind{
	path: "dictionary", model: "Dictionary", namespace: "dictionary", hasID: true,
	embedding: embedding{key: "dictionaries", neverSeen: true},
	fields:    schema{containerNameField, boolean("write_only").or("0").immutable()},
	stored: func(w *write) {
		if w.prior == nil {
			w.service.dictionaries[w.next.id] = &dictionaryContents{
				id: w.next.id, serviceID: w.service.id, writeOnly: w.next.values["write_only"] == "1", items: newPagedSet[*object](),
			}
		}
	},
}

var containerName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_\s]*$`)

var containerNameField = nameField.checked(func(_, value string) error {
	if !containerName.MatchString(value) {
		return badRequest("Name must start with alphabetical and contain only alphanumeric, underscore, and whitespace")
	}
	return nil
})
